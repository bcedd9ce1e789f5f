//! A pair of running engines that play one game after another.

use std::time::SystemTime;

use super::config::MatchConfig;
use super::error::MatchError;
use super::match_game::MatchGame;
use super::player::Player;
use super::process::{Process, ShouldStop};
use super::referee::Referee;
use super::schedule::Fixture;
use super::spec::Protocol;
use super::usi::UsiPlayer;
use super::xboard::XBoardPlayer;
use crate::base::Colour;
use crate::game::Notation;

/// A match has one for each game that it plays at once.
pub struct EnginePair<'a> {
    config: &'a MatchConfig,
    should_stop: ShouldStop<'a>,
    /// Indexed by engine. One runs from when it is needed until it forfeits or sits a game out.
    players: Vec<Option<Box<dyn Player + 'a>>>,
}

impl<'a> EnginePair<'a> {
    pub fn new(config: &'a MatchConfig, should_stop: ShouldStop<'a>) -> Self {
        Self { config, should_stop, players: config.engines.iter().map(|_| None).collect() }
    }

    /// Starts an engine and checks that it can play the match. Returns its name.
    pub fn handshake(
        &mut self,
        engine: usize,
        warn: &mut dyn FnMut(&str),
    ) -> Result<String, MatchError> {
        let spec = &self.config.engines[engine];
        self.quit_all_but([0, engine]);
        let mut player = self.start(engine)?;
        if spec.protocol.notation() == Notation::XBoard
            && let Some(start) = self.config.openings.inexpressible_in(Notation::XBoard)
        {
            let sfen = start.sfen();
            let cause = format!("FEN loses part of '{sfen}', so give that opening as moves");
            return Err(MatchError::Engine { name: spec.label(), cause });
        }
        if let Some(setup) = self.config.openings.any_setup_text(spec.protocol.notation())
            && spec.protocol == Protocol::XBoard
        {
            player.new_game(Some(&setup), None).map_err(|forfeit| MatchError::Engine {
                name: spec.label(),
                cause: format!(
                    "takes no set-up position, so give openings as moves: {}",
                    forfeit.detail
                ),
            })?;
        }
        let own_name = player.info().name.clone().filter(|name| !name.is_empty());
        let name = spec.name.clone().or(own_name).unwrap_or_else(|| spec.label());
        for option in &player.info().unknown_options {
            warn(&format!("{name} has no option '{option}'"));
        }
        self.players[engine] = Some(player);
        Ok(name)
    }

    pub fn play(
        &mut self,
        number: usize,
        fixture: Fixture,
        names: &[String],
    ) -> Result<MatchGame, MatchError> {
        let (config, engines) = (self.config, fixture.engines);
        self.quit_all_but(engines);
        let [sente, gote] =
            engines.map(|it| self.players[it].take().map_or_else(|| self.start(it), Ok));
        let mut players = [sente?, gote?];

        let opening = config.openings.get(fixture.opening, config.rules);
        let opening_plies = opening.plies_played();
        let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let specs = engines.map(|engine| &config.engines[engine]);
        let mut referee = Referee::new(opening, specs, config.adjudication);
        let result =
            referee.play(players.each_mut().map(|player| &mut **player as &mut dyn Player));
        for (side, mut player) in Colour::BOTH.into_iter().zip(players) {
            let has_forfeited = result.forfeit.is_some() && result.winner != Some(side);
            let is_sound = player.game_over(side, result.winner, &result.reason).is_ok();
            self.players[engines[side]] = (is_sound && !has_forfeited).then_some(player);
        }

        let (board, start) = (&referee.board, referee.board.start());
        let movers =
            (opening_plies..board.plies_played()).map(|ply| [start.side(), !start.side()][ply % 2]);
        let [sente, gote] = engines.map(|engine| names[engine].clone());
        Ok(MatchGame {
            number,
            started: Some(started),
            sente,
            gote,
            winner: result.winner,
            reason: result.reason,
            forfeit: result.forfeit,
            sfen: start.sfen(),
            moves: board.history_text(Notation::Usi),
            opening_plies,
            searches: referee.searches,
            engine_moves: Colour::BOTH.map(|side| movers.clone().filter(|&it| it == side).count()),
            engine_ms: referee.spent.map(|spent| spent.as_millis() as u64),
        })
    }

    /// Each engine holds a hash table, so a large field cannot be kept running.
    fn quit_all_but(&mut self, engines: [usize; 2]) {
        let others = self.players.iter_mut().enumerate().filter(|(it, _)| !engines.contains(it));
        others.for_each(|(_, player)| *player = None);
    }

    fn start(&self, engine: usize) -> Result<Box<dyn Player + 'a>, MatchError> {
        let (spec, rules) = (&self.config.engines[engine], self.config.rules);
        let process =
            Process::spawn(spec, self.should_stop).map_err(|error| MatchError::Engine {
                name: spec.label(),
                cause: format!("cannot run '{}': {error}", spec.program.display()),
            })?;
        let player = match spec.protocol {
            Protocol::Usi | Protocol::Uci => {
                UsiPlayer::start(process, spec, rules).map(|it| Box::new(it) as _)
            }
            Protocol::XBoard => {
                XBoardPlayer::start(process, spec, rules).map(|it| Box::new(it) as _)
            }
        };
        player.map_err(|forfeit| forfeit.into_match_error(&spec.label()))
    }
}
