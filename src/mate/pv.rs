//! Extracts the principal variation (PV) from a proof.
//!
//! The table holds only upper bounds on the lengths of mates, and may have lost some. So this
//! proves again what is missing, and where a mate turns out shorter than its bound, backs up to
//! choose the defence again. In the finished PV no other defence lasts longer.

use std::collections::HashSet;

use super::dfpn::{Dfpn, RootResult};
use super::result::{NodeResult, Plies};
use crate::base::isa::Plain;
use crate::game::{GameLine, Mating};

/// Two plies of the PV: a check, and the defences to choose from.
struct PvStep<G: Mating> {
    position: G,
    /// The bound on the mate that made the defender choose this position.
    expected: Plies,
    check: G::Move,
    /// Each with a bound on the mate that follows. The one chosen is last.
    defences: Vec<(G::Move, Plies)>,
}

impl<G: Mating> PvStep<G> {
    fn plies(&self) -> Plies {
        self.defences.iter().map(|&(_, plies)| plies + 2).max().unwrap_or(1)
    }
}

/// The PV of a mate that is known to take at most `plies`. If no mate is shorter, `exact` makes
/// every move the best for its side. `None` if the search is stopped.
pub fn extract<G: Mating>(
    dfpn: &mut Dfpn<G>,
    root: &G,
    plies: Plies,
    exact: bool,
) -> Option<Vec<G::Move>> {
    let mut steps = vec![prove_step(dfpn, root, plies)?];
    while !dfpn.is_stopped() {
        let depth = steps.len();
        let step = steps.last_mut()?;
        let (plies, checked) = (step.plies(), step.position.after(step.check));
        if plies < step.expected {
            dfpn.store_proof(&step.position, plies);
            dfpn.store_proof(&checked, plies - 1);
            step.expected = plies;
            if depth > 1 {
                steps.pop();
                steps.last_mut()?.defences.last_mut()?.1 = plies;
                continue;
            }
        }
        step.defences.sort_by_cached_key(|&(defence, plies)| {
            let is_tight = plies == 1 || dfpn.probe(&checked.after(defence), plies - 2).is_some();
            (plies, is_tight)
        });
        let Some((defence, plies)) = step.defences.last_mut() else {
            let moves = steps.iter().flat_map(|step| {
                [Some(step.check), step.defences.last().map(|&(defence, _)| defence)]
            });
            return Some(moves.flatten().collect());
        };
        let next = checked.after(*defence);
        if exact
            && *plies > 1
            && let Some(quicker) = mate_within(dfpn, &next, *plies - 2)
        {
            *plies = quicker;
            continue;
        }
        let step = prove_step(dfpn, &next, *plies)?;
        steps.push(step);
    }
    None
}

fn prove_step<G: Mating>(dfpn: &mut Dfpn<G>, position: &G, expected: Plies) -> Option<PvStep<G>> {
    let RootResult::Proven { check, plies } = dfpn.prove(position, expected) else {
        return None;
    };
    let (checked, mut moves) = (position.after(check), Vec::new());
    checked.defences(Plain, &mut |edge| moves.push(edge.mv));
    // Of equally long defences the first listed is the most natural. The last is played, so they
    // are reversed.
    let bounded = |mv| Some((mv, mate_within(dfpn, &checked.after(mv), plies - 2)?));
    let defences = moves.into_iter().rev().map(bounded).collect::<Option<_>>()?;
    Some(PvStep { position: *position, expected, check, defences })
}

fn mate_within<G: Mating>(dfpn: &mut Dfpn<G>, position: &G, limit: Plies) -> Option<Plies> {
    match dfpn.probe(position, limit) {
        Some(NodeResult::Proven(proof)) => Some(proof.plies),
        Some(_) => None,
        None => match dfpn.prove(position, limit) {
            RootResult::Proven { plies, .. } => Some(plies),
            _ => None,
        },
    }
}

/// Whether the line never comes back to a position, nor to a board where the rules forbid that.
pub fn never_repeats<G: Mating>(root: &G, line: &[G::Move]) -> bool {
    let (mut game, mut keys) = (GameLine::new(*root), HashSet::from([root.key()]));
    line.iter().all(|&mv| {
        let is_banned = game.position().side() == root.side() && game.is_banned(mv);
        game.play(mv);
        keys.insert(game.position().key()) && !is_banned
    })
}
