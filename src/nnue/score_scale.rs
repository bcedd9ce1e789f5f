//! Converts a network's scores to the points that users see.

use super::game::Nnue;
use crate::base::score::{MAX_EVAL, WON};
use crate::base::{Colour, Score};

/// The mean of the two sides' phases, from 0 to 1 over the range that the calibration tells apart.
pub fn calibration_phase<G: Nnue>(position: &G) -> f64 {
    let sum: i32 = Colour::BOTH.map(|colour| position.phase(colour)).iter().sum();
    (f64::from(sum) / f64::from(2 * G::CALIBRATED_PHASES)).min(1.0)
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
        Self { points_per_score: f64::from(unit) / G::CALIBRATION.at(calibration_phase(position)) }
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
    use crate::chu::Chu;
    use crate::game::{Game, Notation};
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
    fn a_lead_in_chu_counts_for_less_only_on_a_nearly_empty_board() {
        let points = |pawns: &str| {
            let sfen =
                format!("k11/12/12/{}/12/12/12/12/{pawns}/12/12/11K b - 1", pawns.to_lowercase());
            let position = Chu::from_text(&sfen, Notation::Usi, Default::default()).unwrap();
            ScoreScale::new(&position, 400).to_points(1000)
        };
        let at_start = ScoreScale::new(&Chu::start(Default::default()), 400).to_points(1000);
        assert_eq!(points("PPPPPPPPPPP1"), at_start);
        assert!(points("PPPPP7") < at_start && points("P11") < points("PPPPP7"));
    }

    #[test]
    fn only_mates_are_mates() {
        for factor in [0.3, 3.0] {
            assert_eq!([rescale(MATE - 5, factor), rescale(-WON, factor)], [MATE - 5, -WON]);
            assert!(rescale(WON - 1, factor) <= MAX_EVAL);
        }
    }
}
