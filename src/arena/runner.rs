//! Runs a match: resumes it, shares its games among pairs of engines, and saves each result.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::{io, iter, thread};

use serde_json::{Map, Value};

use super::config::MatchConfig;
use super::engine_pair::EnginePair;
use super::error::MatchError;
use super::export::Export;
use super::match_game::MatchGame;
use super::match_log::MatchLog;
use super::process::ShouldStop;
use super::schedule::Schedule;
use super::standings::Standings;

/// What a running match reports.
pub enum MatchEvent<'a> {
    Warning(&'a str),
    /// The engines are ready. The standings hold the games that the log had already.
    Started(&'a Standings),
    /// A game is finished and saved.
    Finished(&'a MatchGame, &'a Standings),
}

impl MatchConfig {
    /// Plays until the games are done, the SPRT is decided or `should_stop` says so.
    /// Games then in play are dropped. No engine is left running.
    pub fn run(
        &self,
        should_stop: ShouldStop,
        on_event: &mut dyn FnMut(MatchEvent),
    ) -> Result<Standings, MatchError> {
        let ended = AtomicBool::new(false);
        let should_stop = || ended.load(Relaxed) || should_stop();
        let mut first_pair = EnginePair::new(self, &should_stop);
        let mut warn = |text: &str| on_event(MatchEvent::Warning(text));
        let names = (0..self.engines.len()).map(|engine| first_pair.handshake(engine, &mut warn));
        let names = distinct(names.collect::<Result<_, _>>()?);

        let schedule = self.schedule();
        let (mut match_log, logged) = self.open_log(&schedule)?;
        let open = |(path, format): &(std::path::PathBuf, _)| {
            Export::open(path, *format, self.rules, &logged)
        };
        let mut exports = self.exports.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let mut standings = Standings::new(&names, schedule.clone());
        logged.iter().for_each(|game| standings.add(game));
        on_event(MatchEvent::Started(&standings));

        let is_decided = |standings: &Standings| {
            self.sprt.and_then(|it| it.accepted(standings.pairings[0].pairs)).is_some()
        };
        ended.store(is_decided(&standings), Relaxed);
        let done: HashSet<usize> = logged.into_iter().map(|game| game.number).collect();
        let (next, total) = (AtomicUsize::new(1), self.total_games());
        let next_game = || {
            let numbers = iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut numbers = numbers.take_while(|&number| number <= total && !should_stop());
            numbers.find(|number| !done.contains(number))
        };

        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let more_pairs = (1..self.concurrency).map(|_| EnginePair::new(self, &should_stop));
            for mut engines in iter::once(first_pair).chain(more_pairs) {
                let (sender, names, schedule, next_game, should_stop) =
                    (sender.clone(), &names, &schedule, &next_game, &should_stop);
                scope.spawn(move || {
                    while let Some(number) = next_game() {
                        let result = engines.play(number, schedule.fixture(number), names);
                        // Stopping the match fails every wait, which would be scored as a forfeit.
                        if should_stop() || sender.send(result).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            let collect = || {
                for result in results {
                    let game = result?;
                    match_log.iter_mut().try_for_each(|match_log| match_log.write(&game))?;
                    exports.iter_mut().try_for_each(|export| export.write(&game))?;
                    standings.add(&game);
                    on_event(MatchEvent::Finished(&game, &standings));
                    if is_decided(&standings) {
                        break;
                    }
                }
                Ok(standings)
            };
            let result = collect();
            ended.store(true, Relaxed);
            result
        })
    }

    fn open_log(
        &self,
        schedule: &Schedule,
    ) -> Result<(Option<MatchLog>, Vec<MatchGame>), MatchError> {
        let Some(path) = &self.log else { return Ok((None, Vec::new())) };
        let settings = self.settings().map_err(io::Error::other).map_err(MatchError::file(path))?;
        let mut numbers = HashSet::new();
        let (match_log, games) = MatchLog::open(path, settings, |game| {
            let number = game.number;
            if number == 0 || !numbers.insert(number) {
                return Err(format!("game number {number} is out of place"));
            }
            let board = game.replay(self.rules)?;
            let opening = self.openings.get(schedule.fixture(number).opening, self.rules);
            let same_opening = board.start().key() == opening.start().key()
                && board.history().get(..game.opening_plies) == Some(&opening.history());
            same_opening.then_some(()).ok_or(format!("game {number} had another opening"))
        })?;
        Ok((Some(match_log), games))
    }

    /// The settings that the log records, and that a resumed match may not change.
    fn settings(&self) -> serde_json::Result<Map<String, Value>> {
        let rules = self.rules.options().map(|(rule, value)| (rule.name, value));
        let fields = [
            ("game", self.rules.variant().game_name().into()),
            ("rules", rules.collect()),
            ("engine_count", self.engines.len().into()),
            ("adjudication", serde_json::to_value(self.adjudication)?),
        ];
        let mut settings = Map::from_iter(fields.map(|(key, value)| (key.to_owned(), value)));
        for (engine, number) in self.engines.iter().zip(1..) {
            settings.insert(format!("engine{number}"), serde_json::to_value(engine)?);
        }
        if self.engines.len() > 2 {
            settings.insert("tournament".to_owned(), serde_json::to_value(self.tournament)?);
        }
        Ok(settings)
    }
}

/// Adds its engine's number to each name that several have.
fn distinct(names: Vec<String>) -> Vec<String> {
    let numbered = |(name, number): (&String, usize)| {
        let is_shared = names.iter().filter(|&other| other == name).count() > 1;
        if is_shared { format!("{name} ({number})") } else { name.clone() }
    };
    names.iter().zip(1..).map(numbered).collect()
}
