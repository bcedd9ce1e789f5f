//! Counts the lines of a given length, to test and time a move generator.

use std::hint::black_box;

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

/// None once the position alone ends the game.
pub fn first_moves<G: Game>(position: &G) -> Vec<G::Move> {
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
            list_moves(isa, position, &mut moves);
            let mut lines = Counter(0);
            for &mv in moves.iter() {
                let mut next = *position;
                next.apply(isa, mv);
                if depth > 2 {
                    lines.0 += walk::<G, I, LIST>(isa, &next, depth - 1);
                } else if next.decided().is_some() {
                    continue;
                } else if LIST {
                    list_moves(isa, &next, &mut leaves);
                    lines.0 += black_box(&*leaves).len() as u64;
                } else {
                    next.generate::<{ stage::ALL }, I>(isa, &mut lines);
                }
            }
            lines.0
        },
    )
}

/// Out of line, so that the generator is compiled once for both uses.
#[inline(always)]
fn list_moves<G: Game, I: Isa>(isa: I, position: &G, moves: &mut MoveList<G::Move>) {
    isa.enter(
        #[inline(always)]
        || {
            moves.clear();
            position.generate::<{ stage::ALL }, I>(isa, &mut moves.writer());
        },
    );
}
