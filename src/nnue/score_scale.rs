//! Converts a network's scores to the points that users see.

use super::features::PHASES;
use super::game::Nnue;
use crate::base::score::{MAX_EVAL, WON};
use crate::base::{Colour, Score};

/// The mean of the two sides' phases, from 0 to 1.
pub fn mean_phase<G: Nnue>(position: &G) -> f64 {
    let sum: i32 = Colour::BOTH.map(|colour| position.phase(colour)).iter().sum();
    f64::from(sum) / f64::from(2 * PHASES)
}

/// Converts between the scores of a search from one position and points, which mean the same
/// expected result in every position.
#[derive(Clone, Copy, Debug)]
pub struct ScoreScale {
    points_per_score: f64,
}

impl ScoreScale {
    /// A lead of `unit` points multiplies the odds of winning by e.
    pub fn new<G: Nnue>(position: &G, unit: Score) -> Self {
        Self { points_per_score: f64::from(unit) / G::CALIBRATION.at(mean_phase(position)) }
    }

    pub fn to_points(self, score: Score) -> Score {
        rescale(score, self.points_per_score)
    }

    pub fn to_score(self, points: Score) -> Score {
        rescale(points, self.points_per_score.recip())
    }
}

/// A forced result stays as it is, and nothing else becomes one.
fn rescale(score: Score, factor: f64) -> Score {
    if score.abs() >= WON {
        return score;
    }
    ((f64::from(score) * factor).round() as Score).clamp(-MAX_EVAL, MAX_EVAL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::score::MATE;
    use crate::game::Game;
    use crate::shogi::Shogi;

    #[test]
    fn the_calibrated_score_is_one_unit() {
        let start = Shogi::start(Default::default());
        let (scale, score) =
            (ScoreScale::new(&start, 600), Shogi::CALIBRATION.lowest_phase as Score);
        assert_eq!([scale.to_points(score), scale.to_points(-score)], [600, -600]);
        assert_eq!(scale.to_score(600), score);
    }

    #[test]
    fn only_mates_are_mates() {
        for factor in [0.3, 3.0] {
            assert_eq!([rescale(MATE - 5, factor), rescale(-WON, factor)], [MATE - 5, -WON]);
            assert!(rescale(WON - 1, factor) <= MAX_EVAL);
        }
    }
}
