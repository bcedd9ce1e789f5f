//! The mate solver: finds a mate by checks alone, or proves that there is none.
//!
//! It is a depth-first proof-number search (df-pn). The attacker moves at OR nodes and the defender
//! at AND nodes. This file runs it with ever shorter limits, to find the shortest mate.

mod dfpn;
#[cfg(test)]
mod exhaustive;
mod node;
mod path;
mod pv;
mod result;
mod stop;
#[cfg(test)]
mod tests;
mod tt;

use crate::base::ResourceError;
use crate::game::{Mating, Move};
use dfpn::{Dfpn, RootResult};
use result::{INFINITE_PLIES, Plies};
use tt::{ProofTable, SearchId};

/// The longest mate that can be found. The longest composed problem has 1,525 plies.
const MAX_PLIES: Plies = 3999;
/// The nodes that the main search spends before the iterative deepening gets its first share.
const FIRST_BUDGET: u64 = 20_000;
/// Iterative deepening from one ply gets one node in this many.
const DEEPENING_SHARE: u64 = 16;

/// Whether the side to move mates by checks alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<M = Move> {
    /// Checks and defences, from the first check to mate.
    Mate(Vec<M>),
    /// It is proved that there is none.
    NoMate,
    /// The search ended without an answer.
    Timeout,
}

/// The answer to a mating problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution<M = Move> {
    /// The mate, if one was found.
    pub verdict: Verdict<M>,
    /// It is proved that no mate is shorter, and that no defence in the line could be better.
    pub is_shortest: bool,
    /// The positions expanded.
    pub nodes: u64,
}

impl<M> Solution<M> {
    pub(crate) fn map<N>(self, convert: fn(M) -> N) -> Solution<N> {
        let verdict = match self.verdict {
            Verdict::Mate(line) => Verdict::Mate(line.into_iter().map(convert).collect()),
            Verdict::NoMate => Verdict::NoMate,
            Verdict::Timeout => Verdict::Timeout,
        };
        Solution { verdict, is_shortest: self.is_shortest, nodes: self.nodes }
    }
}

/// Solves problems of either game, one at a time, on the caller's thread.
pub struct Solver {
    tt: ProofTable,
}

impl Solver {
    /// Reserves the memory, but touches it only as problems need it.
    pub fn new(megabytes: usize) -> Result<Self, ResourceError> {
        let tt = ProofTable::new(megabytes.saturating_mul(1 << 20))
            .ok_or(ResourceError::SolverMemory(megabytes))?;
        Ok(Self { tt })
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
        self.tt.clear();
        let mut dfpn = Dfpn::new(&mut self.tt, root.side(), should_stop);
        let (mut verdict, mut is_shortest) = (Verdict::Timeout, false);
        // A shorter mate than the best so far has a length in this range. The main search lowers
        // the upper bound. It can overlook a short mate for long, so iterative deepening raises the
        // lower one.
        let (mut lower, mut upper) = (1, MAX_PLIES);
        let mut deepening_nodes = 0;
        while lower <= upper && !dfpn.is_stopped() {
            let nodes = dfpn.nodes();
            let owed = (nodes / DEEPENING_SHARE).saturating_sub(deepening_nodes);
            let answer = if nodes >= FIRST_BUDGET && owed > 0 && lower < upper {
                let answer = dfpn.attempt(root, lower, SearchId::of_limit(lower), 2 * owed + 1);
                deepening_nodes += dfpn.nodes() - nodes;
                answer
            } else {
                dfpn.attempt(root, upper, SearchId::MAIN, FIRST_BUDGET.max(nodes))
            };
            match answer {
                RootResult::Unknown => {}
                RootResult::Disproven { plies: INFINITE_PLIES } if upper == MAX_PLIES => {
                    verdict = Verdict::NoMate;
                    break;
                }
                RootResult::Disproven { plies } => lower = plies.saturating_add(2),
                RootResult::Proven { plies, .. } => {
                    let Some(line) = pv::extract(&mut dfpn, root, plies, false) else {
                        break;
                    };
                    upper = (line.len() as Plies).saturating_sub(2);
                    if pv::never_repeats(root, &line) {
                        verdict = Verdict::Mate(line);
                        if !shortens {
                            break;
                        }
                    }
                }
            }
        }
        if let Verdict::Mate(line) = &mut verdict
            && line.len() <= lower.into()
            && let Some(best) = pv::extract(&mut dfpn, root, line.len() as Plies, true)
            && pv::never_repeats(root, &best)
        {
            (*line, is_shortest) = (best, true);
        }
        Solution { verdict, is_shortest, nodes: dfpn.nodes() }
    }
}
