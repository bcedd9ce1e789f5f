//! A search whose report nobody reads.

use std::sync::Arc;

use super::trainable::Trainable;
use crate::base::Score;
use crate::search::{Control, Request, Searcher};

/// The best move and its score. The game must not be over.
pub fn best_move<G: Trainable>(searcher: &mut Searcher, request: Request<G>) -> (G::Move, Score) {
    let report = searcher.search(request, &Arc::new(Control::new()), &mut |_| {});
    (report.lines[0].moves[0], report.lines[0].score)
}
