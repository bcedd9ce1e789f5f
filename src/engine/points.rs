//! The edge at which a search's scores become the points that users see.

use crate::nnue::ScoreScale;
use crate::search::{Playable, Report};

/// A search's report as an engine hands it out.
pub(super) fn publish<G: Playable>(report: &Report<G::Move>, scale: ScoreScale) -> Report {
    let mut report = report.map(G::unpack_move);
    report.lines.iter_mut().for_each(|line| line.score = scale.to_points(line.score));
    report
}
