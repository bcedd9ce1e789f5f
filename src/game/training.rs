//! A game's settings for self-play and training.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Game;
use crate::base::{Colour, Score};

/// What self-play and training need to know of a game. A `kind` is an index of [`Game::PIECES`].
pub trait Training: Game {
    /// The rules that games are played under. A stored game gives its index in this list.
    fn rule_sets() -> Vec<Self::Rules>;
    /// A game is drawn at this length.
    const MAX_PLIES: usize;
    /// Self-play adjudicates a win at this score, which all but always wins.
    const ADJUDICATION_SCORE: Score;
    /// The score that multiplies the odds of winning by e, in games of several hundred nodes a move.
    const EVAL_SCALE: f32;
    /// The mean squared change of the expected result, from move to move, that halves a label's
    /// weight.
    const HALF_WEIGHT_VOLATILITY: f32;
    /// Scales the learning rate for hidden neurons. Each sums the steps of hundreds of factors, and
    /// full steps would leave it dead or saturated.
    const HIDDEN_RATE_SCALE: f32;
    /// Scales the regularisation for hidden neurons, whose weights move the score less than linear
    /// ones do. Long games are fewer and easier to overfit, so they need more.
    const HIDDEN_PENALTY_SCALE: f32;
    /// The policy learns nothing from a move that scores this far below the best.
    #[cfg(any(test, feature = "tune"))]
    const POLICY_MARGIN: Score;
    /// Whether self-play at a few hundred nodes is stronger, for its time, if it searches only the
    /// likeliest quiet moves at the root.
    const SHORTLISTS: bool;
    /// The length of the random opening, which keeps games too unlike for a network to memorise.
    const RANDOM_PLIES: RangeInclusive<usize>;
    /// The length of an opening that a small search plays instead, if the game has those.
    const DEVELOPING_PLIES: Option<RangeInclusive<usize>> = None;

    /// What a kind is worth before any training.
    fn material(kind: usize) -> Score;

    /// Kinds that move alike have one number, and share weights in training. The pawn's is 0.
    fn family(kind: usize) -> usize;

    /// The position that the random plies are played from.
    fn set_up(rules: Self::Rules, _rng: &mut Rng) -> Self {
        Self::start(rules)
    }

    /// Moves, in their best order, that build a known formation from the usual start.
    fn plan(_colour: Colour, _rng: &mut Rng) -> Vec<Self::Move> {
        Vec::new()
    }
}
