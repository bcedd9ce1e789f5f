//! Counts the lines of a given length, to test and time a move generator.

use std::hint::black_box;

use rayon::prelude::*;

use super::{Game, stage};
use crate::base::isa::dispatch;
use crate::base::{Counter, Isa, MoveList};

/// Deeper counts would take years, and could overflow the stack.
pub const MAX_DEPTH: u32 = 32;

/// What becomes of the moves of the last ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastPly {
    /// They are counted a set at a time.
    Count,
    /// They are written to a move list, as a search needs them.
    List,
}

/// The lines of exactly `depth` moves, on this thread. Repetition is not tested.
pub fn count<G: Game>(position: &G, depth: u32, last_ply: LastPly) -> u64 {
    match (depth, last_ply) {
        (0, _) => 1,
        (1, _) => first_moves(position).len() as u64,
        (_, LastPly::Count) => dispatch!(isa => walk::<G, _, false>(isa, position, depth)),
        (_, LastPly::List) => dispatch!(isa => walk::<G, _, true>(isa, position, depth)),
    }
}

/// The [`count`] after each first move, on the current rayon pool. `depth` is at least 1.
pub fn divide<G: Game>(position: &G, depth: u32, last_ply: LastPly) -> Vec<(G::Move, u64)> {
    // Subtrees differ widely in size, so large ones are split again to keep the threads busy.
    const LARGEST_JOB: u32 = 3;
    let lines_after = |next: G| match depth - 1 {
        rest @ ..=LARGEST_JOB => count(&next, rest, last_ply),
        rest => divide(&next, rest, last_ply).iter().map(|(_, lines)| lines).sum(),
    };
    first_moves(position).into_par_iter().map(|mv| (mv, lines_after(position.after(mv)))).collect()
}

fn first_moves<G: Game>(position: &G) -> Vec<G::Move> {
    if position.decided().is_some() { Vec::new() } else { position.moves() }
}

/// `depth` is at least 2.
#[inline(always)]
fn walk<G: Game, I: Isa, const LIST: bool>(isa: I, position: &G, depth: u32) -> u64 {
    isa.enter(
        #[inline(always)]
        move || {
            if position.decided().is_some() {
                return 0;
            }
            let (mut moves, mut leaves) = (MoveList::new(), MoveList::new());
            position.generate::<{ stage::ALL }, I>(isa, &mut moves.writer());
            let mut lines = Counter(0);
            for &mv in moves.iter() {
                let mut next = *position;
                next.apply(isa, mv);
                if depth > 2 {
                    lines.0 += walk::<G, I, LIST>(isa, &next, depth - 1);
                } else if next.decided().is_some() {
                    continue;
                } else if LIST {
                    leaves.clear();
                    next.generate::<{ stage::ALL }, I>(isa, &mut leaves.writer());
                    lines.0 += black_box(&*leaves).len() as u64;
                } else {
                    next.generate::<{ stage::ALL }, I>(isa, &mut lines);
                }
            }
            lines.0
        },
    )
}
