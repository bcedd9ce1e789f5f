//! The other checks that mate, at each of the attacker's turns in a line.

use std::collections::HashSet;

use super::dfpn::{Dfpn, RootResult};
use super::problem::Problem;
use super::pv::{self, Pv, TABLE_ONLY};
use super::result::{MAX_PLIES, Plies};
use crate::base::isa::Plain;
use crate::game::{Expansion, Mating, Move};

/// What each turn gets in the first round. It doubles with each round.
const FIRST_BUDGET: u64 = 1024;
/// Shortening a line asks many questions, and each gets this part of a round's budget.
const REFINING_SHARE: u64 = 32;

/// The other ways to mate from one position of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternatives<M = Move> {
    /// How many moves of the line come before.
    pub ply: usize,
    /// A line for each check, the shortest first.
    pub lines: Vec<Vec<M>>,
    /// It is proved that there are no more.
    pub is_complete: bool,
}

struct Turn<G: Mating> {
    ply: usize,
    position: G,
    tried: Vec<G::Move>,
    mates: Vec<OtherMate<G>>,
    is_complete: bool,
}

struct OtherMate<G: Mating> {
    check: G::Move,
    /// What is left after the check, and its length with every drop counted.
    rest: Problem<G>,
    full_plies: Plies,
    pv: Pv<G::Move>,
}

/// Searches the attacker's first `turns` in `line` by rounds, until all are settled or it is stopped.
pub fn search<G: Mating>(
    dfpn: &mut Dfpn<G>,
    problem: &Problem<G>,
    line: &[G::Move],
    turns: usize,
    shortens: bool,
) -> Vec<Alternatives<G::Move>> {
    let (mut position, mut all) = (problem.position, Vec::new());
    for (ply, &mv) in line.iter().enumerate() {
        if position.side() == problem.attacker && all.len() < turns {
            all.push(Turn {
                ply,
                position,
                tried: with_dominated(&position, mv),
                mates: vec![],
                is_complete: false,
            });
        }
        position = position.after(mv);
    }
    let (mut budget, mut is_done) = (FIRST_BUDGET, false);
    while !is_done && !dfpn.is_stopped() {
        is_done = true;
        for turn in &mut all {
            turn.find_more(dfpn, problem, budget);
            is_done &= turn.is_complete;
            for mate in turn.mates.iter_mut().filter(|mate| shortens && !mate.pv.is_exact) {
                let pv = pv::extract(dfpn, &mate.rest, mate.full_plies, budget / REFINING_SHARE);
                if let Some(pv) = pv.filter(|pv| pv.improves_on(&mate.pv)) {
                    mate.pv = pv;
                }
                is_done &= mate.pv.is_exact;
            }
        }
        budget = budget.saturating_mul(2);
    }
    all.into_iter().map(|turn| turn.finish(problem, line)).collect()
}

/// A check, and the same one with a needless non-promotion, which nobody counts as another mate.
fn with_dominated<G: Mating>(position: &G, check: G::Move) -> Vec<G::Move> {
    let (mut moves, mut previous) = (vec![check], None);
    position.checks(Plain, &mut |edge| {
        if previous.replace(edge.mv) == Some(check) && edge.expansion == Expansion::Dominated {
            moves.push(edge.mv);
        }
    });
    moves
}

impl<G: Mating> Turn<G> {
    fn find_more(&mut self, dfpn: &mut Dfpn<G>, problem: &Problem<G>, budget: u64) {
        while !self.is_complete {
            match dfpn.attempt_without(&self.position, &self.tried, MAX_PLIES, budget) {
                RootResult::Proven { check: Some(check), proof } => {
                    let rest = Problem { position: self.position.after(check), ..*problem };
                    let full_plies = proof.full_plies.min(MAX_PLIES) - 1;
                    let Some(pv) = pv::extract(dfpn, &rest, full_plies, TABLE_ONLY) else { return };
                    self.tried.extend(with_dominated(&self.position, check));
                    self.mates.push(OtherMate { check, rest, full_plies, pv });
                }
                RootResult::Disproven { .. } => self.is_complete = true,
                _ => return,
            }
        }
    }

    /// Leaves out further spellings of a move, and checks that only lead back to where the line
    /// has been.
    fn finish(self, problem: &Problem<G>, line: &[G::Move]) -> Alternatives<G::Move> {
        let mut reached = HashSet::from([self.position.after(line[self.ply]).key()]);
        let distinct = self.mates.into_iter().filter(|it| reached.insert(it.rest.position.key()));
        let mut lines: Vec<_> = distinct.map(|it| [vec![it.check], it.pv.moves].concat()).collect();
        lines.retain(|rest| pv::never_repeats(problem, &[&line[..self.ply], rest].concat()));
        lines.sort_by_key(Vec::len);
        Alternatives { ply: self.ply, lines, is_complete: self.is_complete }
    }
}
