//! A perft that can be stopped.

use super::job::Job;
use super::reply::Answer;
use crate::game::Game;
use crate::game::perft::{self, LastPly};
use crate::search::Control;

/// Subtrees this deep are counted without looking for a stop.
const UNBROKEN_DEPTH: u32 = 3;

pub(super) fn divide<G: Game>(job: &Job, position: &G, depth: u32) -> Answer {
    if depth == 0 {
        return Answer::Perft { by_move: Vec::new(), total: 1 };
    }
    let count_after = |mv| {
        let lines = count(&position.after(mv), depth - 1, &job.control)?;
        Some((G::unpack_move(mv), lines))
    };
    match perft::first_moves(position).into_iter().map(count_after).collect::<Option<Vec<_>>>() {
        Some(by_move) => Answer::Perft { total: by_move.iter().map(|(_, n)| n).sum(), by_move },
        None => Answer::PerftStopped,
    }
}

fn count<G: Game>(position: &G, depth: u32, control: &Control) -> Option<u64> {
    if control.is_stopped() {
        None
    } else if depth <= UNBROKEN_DEPTH {
        Some(perft::count(position, depth, LastPly::Count))
    } else {
        perft::first_moves(position)
            .into_iter()
            .map(|mv| count(&position.after(mv), depth - 1, control))
            .sum()
    }
}
