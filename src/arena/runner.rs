//! Runs a match: resumes it, deals its games to the tables, and saves each result.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::{io, iter, thread};

use serde_json::{Map, Value};

use super::Match;
use super::error::MatchError;
use super::export::{Export, replay};
use super::journal::{Journal, Played};
use super::process::ShouldStop;
use super::table::Table;
use super::tally::Tally;
use super::variant::Variant;

/// News of a running match.
pub enum Event<'a> {
    Warning(&'a str),
    /// The engines are ready. The tally holds the games that the log had already.
    Started(&'a Tally),
    /// A game is finished and saved.
    Finished(&'a Played, &'a Tally),
}

impl<G: Variant> Match<G> {
    /// Plays until the games are done, the sequential test is decided or `should_stop` says so.
    /// Games then in play are dropped. No engine is left running.
    pub fn run(
        &self,
        should_stop: ShouldStop,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Tally, MatchError> {
        let ended = AtomicBool::new(false);
        let should_stop = || ended.load(Relaxed) || should_stop();
        let mut first_table = Table::new(self, &should_stop);
        let mut warn = |text: &str| on_event(Event::Warning(text));
        let mut names = [first_table.audition(0, &mut warn)?, first_table.audition(1, &mut warn)?];
        if names[0] == names[1] {
            names = [1, 2].map(|engine| format!("{} ({engine})", names[0]));
        }

        let (mut journal, logged) = self.open_journal()?;
        let open = |(path, format): &(std::path::PathBuf, _)| {
            Export::<G>::open(path, *format, self.rules, &logged)
        };
        let mut exports = self.exports.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let mut tally = Tally::new(names.clone());
        logged.iter().for_each(|played| tally.add(played));
        on_event(Event::Started(&tally));

        let is_decided =
            |tally: &Tally| self.sprt.and_then(|it| it.accepted(tally.pairs)).is_some();
        ended.store(is_decided(&tally), Relaxed);
        let done: HashSet<usize> = logged.into_iter().map(|played| played.number).collect();
        let next = AtomicUsize::new(1);
        let deal = || {
            let numbers = iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let mut numbers = numbers.take_while(|&number| number <= self.games && !should_stop());
            numbers.find(|number| !done.contains(number))
        };

        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let more_tables = (1..self.concurrency).map(|_| Table::new(self, &should_stop));
            for mut table in iter::once(first_table).chain(more_tables) {
                let (sender, names, deal, should_stop) =
                    (sender.clone(), &names, &deal, &should_stop);
                scope.spawn(move || {
                    while let Some(number) = deal() {
                        let result = table.play(number, names);
                        // A stop cuts every wait short, which looks like the engine's fault.
                        if should_stop() || sender.send(result).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            let collect = || {
                for result in results {
                    let played = result?;
                    journal.iter_mut().try_for_each(|journal| journal.write(&played))?;
                    exports.iter_mut().try_for_each(|export| export.write(&played))?;
                    tally.add(&played);
                    on_event(Event::Finished(&played, &tally));
                    if is_decided(&tally) {
                        break;
                    }
                }
                Ok(tally)
            };
            let result = collect();
            ended.store(true, Relaxed);
            result
        })
    }

    fn open_journal(&self) -> Result<(Option<Journal>, Vec<Played>), MatchError> {
        let Some(path) = &self.log else { return Ok((None, Vec::new())) };
        let settings = self.settings().map_err(io::Error::other).map_err(MatchError::file(path))?;
        let mut numbers = HashSet::new();
        let (journal, games) = Journal::open(path, settings, |played| {
            let number = played.number;
            if number == 0 || !numbers.insert(number) {
                return Err(format!("game number {number} is out of place"));
            }
            let (record, opening) = (replay::<G>(played, self.rules)?, self.opening(number));
            let same_opening = record.positions()[0].key() == opening.positions()[0].key()
                && record.moves().get(..played.opening_plies) == Some(opening.moves());
            same_opening.then_some(()).ok_or(format!("game {number} had another opening"))
        })?;
        Ok((Some(journal), games))
    }

    /// What must stay the same for games to count in one score.
    fn settings(&self) -> serde_json::Result<Map<String, Value>> {
        let rules = G::rule_options(self.rules).into_iter().map(|rule| (rule.usi, rule.value));
        let fields = [
            ("game", G::NAME.into()),
            ("rules", rules.collect()),
            ("engine1", serde_json::to_value(&self.engines[0])?),
            ("engine2", serde_json::to_value(&self.engines[1])?),
            ("adjudication", serde_json::to_value(self.adjudication)?),
        ];
        Ok(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}
