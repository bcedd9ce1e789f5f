//! The mate solver: finds a mate by checks alone, or proves that there is none.

mod line;
mod node;
mod path;
#[cfg(test)]
mod plain;
mod prover;
mod status;
mod stop;
mod table;
#[cfg(test)]
mod tests;

use thiserror::Error;

use crate::game::Mating;
use prover::{Answer, Prover};
use status::{FOREVER, Plies};
use table::{Scope, Table};

/// The longest mate that can be found. The longest composed problem has 1,525 plies.
const MAX_PLIES: Plies = 3999;
/// The nodes that the main search spends before it first gives way.
const FIRST_SLICE: u64 = 20_000;
/// For so many nodes of the main search, one goes to searching the shortest lines thoroughly.
const MAIN_SHARE: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<M> {
    /// Checks and defences, from the first check to mate.
    Mate(Vec<M>),
    /// It is proved that there is none.
    NoMate,
    /// The search ended without an answer.
    Timeout,
}

#[derive(Clone, Debug)]
pub struct Solution<M> {
    pub verdict: Verdict<M>,
    /// It is proved that no mate is shorter, and that no defence in the line could be better.
    pub is_shortest: bool,
    pub nodes: u64,
}

/// The system refused the memory for a solver's table.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("cannot allocate {0} MB for the mate solver")]
pub struct MemoryError(usize);

/// Solves problems of either game, one at a time, on the caller's thread.
pub struct Solver {
    table: Table,
}

impl Solver {
    /// Reserves the memory, but touches it only as problems need it.
    pub fn new(megabytes: usize) -> Result<Self, MemoryError> {
        let table = Table::new(megabytes.saturating_mul(1 << 20)).ok_or(MemoryError(megabytes))?;
        Ok(Self { table })
    }

    /// Looks for a mate by the side to move, then for shorter ones until it has the shortest.
    /// `should_stop` is asked at least every few milliseconds; the best line so far is then returned.
    pub fn solve<G: Mating>(
        &mut self,
        position: &G,
        should_stop: &dyn Fn() -> bool,
    ) -> Solution<G::Move> {
        self.run(position, true, should_stop)
    }

    /// As [`solve`](Self::solve), but content with the first mate found.
    pub fn solve_any<G: Mating>(
        &mut self,
        position: &G,
        should_stop: &dyn Fn() -> bool,
    ) -> Solution<G::Move> {
        self.run(position, false, should_stop)
    }

    fn run<G: Mating>(
        &mut self,
        root: &G,
        shortens: bool,
        should_stop: &dyn Fn() -> bool,
    ) -> Solution<G::Move> {
        self.table.clear();
        let mut prover = Prover::new(&mut self.table, root.side(), should_stop);
        let (mut verdict, mut is_shortest) = (Verdict::Timeout, false);
        // Any mate that is still of interest has a length in this range. The main search works down
        // from the top. It can overlook a short mate for long, so another works up from the bottom.
        let (mut least, mut most) = (1, MAX_PLIES);
        let mut rising_nodes = 0;
        while least <= most && !prover.is_stopped() {
            let nodes = prover.nodes();
            let owed = (nodes / MAIN_SHARE).saturating_sub(rising_nodes);
            let answer = if nodes >= FIRST_SLICE && owed > 0 && least < most {
                let answer = prover.attempt(root, least, Scope::of_limit(least), 2 * owed + 1);
                rising_nodes += prover.nodes() - nodes;
                answer
            } else {
                prover.attempt(root, most, Scope::MAIN, FIRST_SLICE.max(nodes))
            };
            match answer {
                Answer::Unknown => {}
                Answer::Escape { plies: FOREVER } if most == MAX_PLIES => {
                    verdict = Verdict::NoMate;
                    break;
                }
                Answer::Escape { plies } => least = plies.saturating_add(2),
                Answer::Mate { plies, .. } => {
                    let Some(line) = line::longest_defence(&mut prover, root, plies, false) else {
                        break;
                    };
                    most = (line.len() as Plies).saturating_sub(2);
                    if line::never_repeats(root, &line) {
                        verdict = Verdict::Mate(line);
                        if !shortens {
                            break;
                        }
                    }
                }
            }
        }
        if let Verdict::Mate(line) = &mut verdict
            && line.len() <= least.into()
            && let Some(best) = line::longest_defence(&mut prover, root, line.len() as Plies, true)
            && line::never_repeats(root, &best)
        {
            (*line, is_shortest) = (best, true);
        }
        Solution { verdict, is_shortest, nodes: prover.nodes() }
    }
}
