//! Shogi's settings for self-play and training.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Gait, Kind, Move, Rules, Shogi, formations};
use crate::base::{Colour, Score};
use crate::game::Training;

impl Training for Shogi {
    const MAX_PLIES: usize = 400;
    const ADJUDICATION_SCORE: Score = 3000;
    const EVAL_SCALE: f32 = 900.0;
    const HALF_WEIGHT_VOLATILITY: f32 = 0.01;
    const HIDDEN_RATE_SCALE: f32 = 0.1;
    const HIDDEN_PENALTY_SCALE: f32 = 0.03;
    #[cfg(any(test, feature = "tune"))]
    const POLICY_MARGIN: Score = 250;
    const SHORTLISTS: bool = false;
    const RANDOM_PLIES: RangeInclusive<usize> = 6..=24;
    const DEVELOPING_PLIES: Option<RangeInclusive<usize>> = Some(8..=44);

    fn material(kind: usize) -> Score {
        Kind::new(kind).value()
    }

    fn family(kind: usize) -> usize {
        match Kind::new(kind).gait() {
            Gait::Pawn => 0,
            Gait::Lance | Gait::Knight => 1,
            Gait::Silver | Gait::Gold => 2,
            Gait::Bishop | Gait::Rook | Gait::Horse | Gait::Dragon => 3,
            Gait::King => 4,
        }
    }

    fn rule_sets() -> Vec<Rules> {
        vec![Rules::default()]
    }

    fn plan(colour: Colour, rng: &mut Rng) -> Vec<Move> {
        formations::plan(colour, rng)
    }
}
