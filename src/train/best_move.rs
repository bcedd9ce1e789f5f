//! A search whose report nobody reads.

use std::sync::Arc;

use super::trainable::Trainable;
use crate::base::Score;
use crate::search::{Control, Limits, Request, Searcher};

/// The hard node limit of a move, as a multiple of the soft one.
const HARD_NODE_FACTOR: u64 = 8;

/// No iteration starts after `nodes`, and only one that runs far past them is cut short.
pub fn soft_limit(nodes: u64) -> Limits {
    Limits { soft_nodes: Some(nodes), nodes: Some(HARD_NODE_FACTOR * nodes), ..Limits::default() }
}

/// The best move and its score. The game must not be over.
pub fn best_move<G: Trainable>(searcher: &mut Searcher, request: Request<G>) -> (G::Move, Score) {
    let report = searcher.search(request, &Arc::new(Control::new()), &mut |_| {});
    (report.lines[0].moves[0], report.lines[0].score)
}
