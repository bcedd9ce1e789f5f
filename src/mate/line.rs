//! Turns a proof into a line of play.
//!
//! The table holds only upper bounds on the lengths of mates, and may have lost some. So the line
//! proves again what is missing, and where a mate turns out quicker than its bound, goes back to
//! let the defender think again. In the finished line no other defence lasts longer.

use std::collections::HashSet;

use super::prover::{Answer, Prover};
use super::status::{Plies, Status};
use crate::base::isa::Plain;
use crate::game::{GameLine, Mating};

/// A check, and the answers to it.
struct Round<G: Mating> {
    position: G,
    /// The bound on the mate that made the defender choose this position.
    expected: Plies,
    check: G::Move,
    /// Each with a bound on the mate that follows. The one chosen is last.
    defences: Vec<(G::Move, Plies)>,
}

impl<G: Mating> Round<G> {
    fn plies(&self) -> Plies {
        self.defences.iter().map(|&(_, plies)| plies + 2).max().unwrap_or(1)
    }
}

/// A line for a mate that is known to take at most `plies`. If that is known to be the least,
/// `exact` makes every move of the line the best for its side. `None` if the search is stopped.
pub fn longest_defence<G: Mating>(
    prover: &mut Prover<G>,
    root: &G,
    plies: Plies,
    exact: bool,
) -> Option<Vec<G::Move>> {
    let mut rounds = vec![open_round(prover, root, plies)?];
    while !prover.is_stopped() {
        let depth = rounds.len();
        let round = rounds.last_mut()?;
        let (plies, checked) = (round.plies(), round.position.after(round.check));
        if plies < round.expected {
            prover.remember(&round.position, plies);
            prover.remember(&checked, plies - 1);
            round.expected = plies;
            if depth > 1 {
                rounds.pop();
                rounds.last_mut()?.defences.last_mut()?.1 = plies;
                continue;
            }
        }
        round.defences.sort_by_cached_key(|&(defence, plies)| {
            let is_tight =
                plies == 1 || prover.recall(&checked.after(defence), plies - 2).is_some();
            (plies, is_tight)
        });
        let Some((defence, plies)) = round.defences.last_mut() else {
            let moves = rounds.iter().flat_map(|round| {
                [Some(round.check), round.defences.last().map(|&(defence, _)| defence)]
            });
            return Some(moves.flatten().collect());
        };
        let next = checked.after(*defence);
        if exact
            && *plies > 1
            && let Some(quicker) = mate_within(prover, &next, *plies - 2)
        {
            *plies = quicker;
            continue;
        }
        let round = open_round(prover, &next, *plies)?;
        rounds.push(round);
    }
    None
}

fn open_round<G: Mating>(
    prover: &mut Prover<G>,
    position: &G,
    expected: Plies,
) -> Option<Round<G>> {
    let Answer::Mate { check, plies } = prover.prove(position, expected) else {
        return None;
    };
    let (checked, mut moves) = (position.after(check), Vec::new());
    checked.defences(Plain, &mut |choice| moves.push(choice.mv));
    // Of equal defences the one listed first is the most natural, and the last here is chosen.
    let bounded = |mv| Some((mv, mate_within(prover, &checked.after(mv), plies - 2)?));
    let defences = moves.into_iter().rev().map(bounded).collect::<Option<_>>()?;
    Some(Round { position: *position, expected, check, defences })
}

fn mate_within<G: Mating>(prover: &mut Prover<G>, position: &G, limit: Plies) -> Option<Plies> {
    match prover.recall(position, limit) {
        Some(Status::Mate(mate)) => Some(mate.plies),
        Some(_) => None,
        None => match prover.prove(position, limit) {
            Answer::Mate { plies, .. } => Some(plies),
            _ => None,
        },
    }
}

/// Whether the line never comes back to a position, nor to a board where the rules forbid that.
pub fn never_repeats<G: Mating>(root: &G, line: &[G::Move]) -> bool {
    let (mut record, mut keys) = (GameLine::new(*root), HashSet::from([root.key()]));
    line.iter().all(|&mv| {
        let is_banned = record.position().side() == root.side() && record.is_banned(mv);
        record.play(mv);
        keys.insert(record.position().key()) && !is_banned
    })
}
