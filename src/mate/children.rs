//! Changes to the list of a node's children: for drops that may be futile, and for checks that are
//! not to be searched.

use super::node::{Child, EdgeKind};
use crate::base::{MoveWord, zobrist_key};
use crate::game::{Expansion, Mating};

/// What sets the node after an [`EdgeKind::Interposition`] apart from the plain one.
#[inline(always)]
pub fn interposition_key<M: MoveWord>(drop: M) -> u64 {
    zobrist_key(!u64::from(drop.word()))
}

/// Marks the drops among the defences. Returns whether there is any other defence.
#[inline(always)]
pub fn mark_interpositions<G: Mating>(defences: &mut [Child<G::Move>]) -> bool {
    let mut has_other = false;
    for child in defences {
        if G::is_drop(child.edge.mv) {
            child.kind = EdgeKind::Interposition;
            child.edge.key ^= interposition_key(child.edge.mv);
        } else {
            has_other = true;
        }
    }
    has_other
}

/// Puts the captures that hand `drop` back ahead of the checks from `first` on, or in their place.
pub fn add_hand_backs<G: Mating>(
    children: &mut Vec<Child<G::Move>>,
    first: usize,
    position: &G,
    drop: G::Move,
    keeps_checks: bool,
) {
    let (end, hand) = (children.len(), position.packed_hand(position.side()));
    for index in first..end {
        let mut child = children[index];
        children[index].kind = EdgeKind::AfterInterposition;
        if position.takes_interposition(drop, child.edge.mv) {
            (child.kind, child.edge.hand) = (EdgeKind::HandBack, hand);
            children.push(child);
        }
    }
    children[first..].rotate_left(end - first);
    if !keeps_checks {
        children.truncate(children.len() - (end - first));
    }
}

/// Removes the `excluded` checks. A check that waited for one of them waits no longer.
pub fn exclude<M: MoveWord>(checks: &mut Vec<Child<M>>, excluded: &[M]) {
    let mut is_excluded = false;
    checks.retain_mut(|child| {
        if std::mem::replace(&mut is_excluded, excluded.contains(&child.edge.mv)) {
            child.edge.expansion = Expansion::Immediate;
        }
        !is_excluded
    });
}
