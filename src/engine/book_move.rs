//! Playing from the opening book.

use super::job::Job;
use super::reply::Decision;
use crate::base::isa::Plain;
use crate::base::score::MAX_EVAL;
use crate::book::{self, BookMove};
use crate::game::{GameLine, Searchable};
use crate::search::{Bound, PvLine, Report};

/// One of the job's book moves that is among `root_moves`, if any is.
pub(super) fn decide<G: Searchable>(
    job: &Job,
    game: &GameLine<G>,
    root_moves: &[G::Move],
    report: &dyn Fn(Report),
) -> Option<Decision> {
    let position = game.position();
    let is_playable = |mv| {
        root_moves.contains(&mv)
            && position.is_safe(Plain, mv, position.in_check(Plain))
            // A book knows no history. Whether to head for a repetition is for the search to judge.
            && game.occurrences(&position.after(mv)) == 0
    };
    let mut good = book::good_moves(&job.book_moves);
    good.retain(|entry| position.pack_move(entry.mv).is_some_and(is_playable));
    let BookMove { mv, reply, score, .. } = book::choose(&good, &mut fastrand::Rng::new())?;
    let line = PvLine {
        depth: 0,
        selective_depth: 0,
        score: score.clamp(-MAX_EVAL, MAX_EVAL),
        bound: Bound::Exact,
        moves: std::iter::once(mv).chain(reply).collect(),
    };
    report(Report { lines: vec![line], nodes: 0, elapsed: job.control.elapsed(), hash_full: 0 });
    Some(Decision::Move { best: mv, ponder: reply })
}
