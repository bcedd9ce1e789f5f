//! Scores, always from the view of the side to move.

/// How well the side to move stands. It measures the odds of winning, and not material: see
/// [`Variant::expected_result`](crate::Variant::expected_result). That holds for the points that an
/// engine reports. Inside the search, and in training, scores are on the network's own scale.
/// A forced result is near ±32,000, so every score fits an `i16`.
pub type Score = i32;

/// The longest line that a search follows.
pub const MAX_PLY: usize = 128;
/// A win on the spot. A win in `n` plies scores `MATE - n`.
pub const MATE: Score = 32_000;
/// Above every score.
pub const INFINITE: Score = MATE + 1;
/// Scores from here up are forced wins.
pub const WON: Score = MATE - 2 * MAX_PLY as Score;
/// The highest score that an evaluation gives.
pub const MAX_EVAL: Score = 28_000;

/// The plies until a forced result, negative when the side to move loses.
pub fn plies_to_mate(score: Score) -> Option<i32> {
    (score.abs() >= WON).then(|| (MATE - score.abs()) * score.signum())
}

/// The expected result, from 0 to 1, at these odds of winning.
pub fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
