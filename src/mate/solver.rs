//! Solves a problem from start to finish.

use super::dfpn::Dfpn;
use super::problem::Problem;
use super::solution::{Solution, Verdict};
use super::tt::ProofTable;
use super::{alternatives, shortest};
use crate::base::ResourceError;
use crate::game::Mating;

/// How much is asked beyond the first mate found.
#[derive(Clone, Copy)]
pub struct Goal {
    pub shortens: bool,
    /// For how many of the attacker's turns to list the other checks that mate.
    pub alternative_turns: usize,
}

impl Goal {
    pub const SHORTEST: Self = Self { shortens: true, alternative_turns: 0 };
}

/// The caller's view of a running solver. Both calls are given the nodes so far.
pub struct Watch<'a, M> {
    /// The share of its time that the solver has spent. At 1 it returns the best line so far. It
    /// asks at least every few milliseconds.
    pub spent: &'a dyn Fn(u64) -> f64,
    /// Hears of the first mate, and of each better one.
    pub on_mate: &'a dyn Fn(&[M], u64),
}

/// Solves problems of either game, one at a time, on the caller's thread. A mate of thousands of
/// plies takes a few megabytes of its stack.
pub struct Solver {
    pub(super) tt: ProofTable,
}

impl Solver {
    /// Reserves the memory, but touches it only as problems need it.
    pub fn new(megabytes: usize) -> Result<Self, ResourceError> {
        let tt = ProofTable::new(megabytes.saturating_mul(1 << 20))
            .ok_or(ResourceError::SolverMemory(megabytes))?;
        Ok(Self { tt })
    }

    pub fn solve<G: Mating>(
        &mut self,
        problem: &Problem<G>,
        goal: Goal,
        watch: &Watch<G::Move>,
    ) -> Solution<G::Move> {
        self.tt.clear();
        let mut dfpn = Dfpn::new(&mut self.tt, problem.attacker, watch.spent);
        dfpn.skips_futile_drops = problem.skips_futile_drops();
        let mut shares_time = goal.alternative_turns > 0;
        let found = shortest::search(&mut dfpn, problem, |dfpn, pv| {
            (watch.on_mate)(&pv.moves, dfpn.nodes());
            // Shortening could take all the time, so half of it is kept for the alternatives.
            if std::mem::take(&mut shares_time) {
                dfpn.stop.allow(0.5);
            }
            goal.shortens
        });
        let pv = match found {
            Ok(Some(pv)) => pv,
            Ok(None) => return Solution::without_mate(Verdict::Timeout, dfpn.nodes()),
            Err(shortest::NoMate) => return Solution::without_mate(Verdict::NoMate, dfpn.nodes()),
        };
        dfpn.stop.allow(1.0);
        let Goal { shortens, alternative_turns } = goal;
        let alternatives =
            alternatives::search(&mut dfpn, problem, &pv.moves, alternative_turns, shortens);
        let end = pv.moves.iter().fold(problem.position, |position, &mv| position.after(mv));
        let leftovers = problem.has_leftovers(&end).then(|| end.pieces_in_hand(problem.attacker));
        Solution {
            verdict: Verdict::Mate(pv.moves),
            is_shortest: pv.is_exact,
            omits_futile_drops: pv.omits_futile_drops,
            leftovers: leftovers.unwrap_or_default(),
            alternatives,
            nodes: dfpn.nodes(),
        }
    }
}
