//! A pair of running engines that play one game after another.

use super::Match;
use super::error::MatchError;
use super::journal::{Played, engine_of};
use super::player::Player;
use super::process::{Process, ShouldStop};
use super::referee::{Referee, move_texts, setup_text};
use super::spec::Protocol;
use super::usi::UsiPlayer;
use super::variant::Variant;
use super::xboard::XBoardPlayer;
use crate::base::Colour;
use crate::game::Notation;

/// Its arrays are indexed by engine.
pub struct Table<'a, G: Variant> {
    plan: &'a Match<G>,
    should_stop: ShouldStop<'a>,
    /// `None` until an engine is needed, and after it has forfeited.
    players: [Option<Box<dyn Player + 'a>>; 2],
}

impl<'a, G: Variant> Table<'a, G> {
    pub fn new(plan: &'a Match<G>, should_stop: ShouldStop<'a>) -> Self {
        Self { plan, should_stop, players: [None, None] }
    }

    /// Starts an engine and checks that it can play the match. Returns its name.
    pub fn audition(
        &mut self,
        engine: usize,
        warn: &mut dyn FnMut(&str),
    ) -> Result<String, MatchError> {
        let spec = &self.plan.engines[engine];
        let mut player = self.start(engine)?;
        if spec.protocol == Protocol::XBoard
            && let Some(start) = self.plan.openings.lost_in(Notation::XBoard, self.plan.rules)
        {
            let sfen = start.to_text(Notation::Usi);
            let cause =
                format!("XBoard's FEN loses part of '{sfen}', so give that opening as moves");
            return Err(MatchError::Engine { name: spec.label(), cause });
        }
        let position = self.plan.openings.set_up_position();
        if let Some(setup) = position.and_then(|start| setup_text(start, spec.protocol.notation()))
            && spec.protocol == Protocol::XBoard
        {
            player.new_game(Some(&setup)).map_err(|fault| MatchError::Engine {
                name: spec.label(),
                cause: format!(
                    "takes no set-up position, so give openings as moves: {}",
                    fault.detail
                ),
            })?;
        }
        let own_name = player.introduction().name.clone().filter(|name| !name.is_empty());
        let name = spec.name.clone().or(own_name).unwrap_or_else(|| spec.label());
        for option in &player.introduction().unknown_options {
            warn(&format!("{name} has no option '{option}'"));
        }
        self.players[engine] = Some(player);
        Ok(name)
    }

    pub fn play(&mut self, number: usize, names: &[String; 2]) -> Result<Played, MatchError> {
        let plan = self.plan;
        let engines = Colour::BOTH.map(|side| engine_of(number, side));
        let [sente, gote] =
            engines.map(|it| self.players[it].take().map_or_else(|| self.start(it), Ok));
        let mut players = [sente?, gote?];

        let opening = plan.opening(number);
        let opening_plies = opening.moves().len();
        let mut referee =
            Referee::new(opening, engines.map(|it| &plan.engines[it]), plan.adjudication);
        let verdict =
            referee.play(players.each_mut().map(|player| &mut **player as &mut dyn Player));
        for (side, player) in Colour::BOTH.into_iter().zip(players) {
            let at_fault = verdict.forfeit.is_some() && verdict.winner != Some(side);
            self.players[engines[side]] = (!at_fault).then_some(player);
        }

        let line = referee.record.positions();
        let movers = line[opening_plies..line.len() - 1].iter().map(G::side);
        let [sente, gote] = engines.map(|engine| names[engine].clone());
        Ok(Played {
            number,
            sente,
            gote,
            winner: verdict.winner,
            reason: verdict.reason,
            forfeit: verdict.forfeit,
            sfen: line[0].to_text(Notation::Usi),
            moves: move_texts(&referee.record, Notation::Usi),
            opening_plies,
            engine_moves: Colour::BOTH.map(|side| movers.clone().filter(|&it| it == side).count()),
            engine_ms: referee.spent.map(|spent| spent.as_millis() as u64),
        })
    }

    fn start(&self, engine: usize) -> Result<Box<dyn Player + 'a>, MatchError> {
        let (spec, rules) = (&self.plan.engines[engine], self.plan.rules);
        let process =
            Process::spawn(spec, self.should_stop).map_err(|error| MatchError::Engine {
                name: spec.label(),
                cause: format!("cannot run '{}': {error}", spec.program.display()),
            })?;
        let player = match spec.protocol {
            Protocol::Usi => {
                UsiPlayer::start::<G>(process, spec, rules).map(|it| Box::new(it) as _)
            }
            Protocol::XBoard => {
                XBoardPlayer::start::<G>(process, spec, rules).map(|it| Box::new(it) as _)
            }
        };
        player.map_err(|fault| fault.of(&spec.label()))
    }
}
