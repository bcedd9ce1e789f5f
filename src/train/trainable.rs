//! Each game's settings for self-play and training, and the positions that its self-play starts
//! from.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::base::{Colour, Score};
use crate::chu::{self, Chu, Piece, RuleSet, Square};
use crate::game::{Game, Notation, board_text};
use crate::search::Playable;
use crate::shogi::{self, Shogi};

/// What self-play and training need to know of a game.
pub trait Trainable: Playable {
    /// The rules that games are played under. A stored game gives its index in this list.
    fn rule_sets() -> Vec<Self::Rules>;
    /// A game is drawn at this length.
    const MAX_PLIES: usize;
    /// Self-play adjudicates a win at this score, which all but always wins.
    const ADJUDICATION_SCORE: Score;
    /// The scale of the sigmoid: the score that multiplies the odds of winning by e.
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
    /// The length of the random opening, which keeps games too unlike for a network to memorise.
    const RANDOM_PLIES: RangeInclusive<usize>;

    /// The position that the random plies are played from.
    fn set_up(rules: Self::Rules, _rng: &mut Rng) -> Self {
        Self::start(rules)
    }
}

impl Trainable for Shogi {
    const MAX_PLIES: usize = 400;
    const ADJUDICATION_SCORE: Score = 3000;
    const EVAL_SCALE: f32 = 900.0;
    const HALF_WEIGHT_VOLATILITY: f32 = 0.01;
    const HIDDEN_RATE_SCALE: f32 = 0.1;
    const HIDDEN_PENALTY_SCALE: f32 = 0.03;
    const RANDOM_PLIES: RangeInclusive<usize> = 6..=24;

    fn rule_sets() -> Vec<shogi::Rules> {
        vec![shogi::Rules::default()]
    }
}

impl Trainable for Chu {
    const MAX_PLIES: usize = 1000;
    const ADJUDICATION_SCORE: Score = 3500;
    const EVAL_SCALE: f32 = 1000.0;
    const HALF_WEIGHT_VOLATILITY: f32 = 0.005;
    const HIDDEN_RATE_SCALE: f32 = 0.02;
    const HIDDEN_PENALTY_SCALE: f32 = 0.15;
    const RANDOM_PLIES: RangeInclusive<usize> = 8..=60;

    fn rule_sets() -> Vec<chu::Rules> {
        [RuleSet::Classic, RuleSet::Lishogi]
            .map(|set| chu::Rules { set, ..Default::default() })
            .into()
    }

    /// Half of the games start with pieces missing. They are shorter, reach endings that full
    /// games seldom do, and set unlike pieces against each other.
    fn set_up(rules: chu::Rules, rng: &mut Rng) -> Self {
        let start = Self::start(rules);
        if rng.bool() {
            return start;
        }
        let mut board: Vec<_> = Square::all()
            .map(|square| Some(start.piece_on(square)).filter(|p| p.is_some()))
            .collect();
        let (last, share) = (board.len() - 1, rng.f32() * 0.7);
        let is_removable = |piece: Option<Piece>| piece.is_some_and(|piece| !piece.is_royal());
        // First both sides lose the same pieces.
        for number in 0..board.len() / 2 {
            if is_removable(board[number]) && rng.f32() < share {
                (board[number], board[last - number]) = (None, None);
            }
        }
        // Then a few single pieces go, each from the side that has more material left.
        let mut sente_lead = 0;
        for _ in 0..rng.usize(2..=6) {
            let richer = if sente_lead > 0 { Colour::Sente } else { Colour::Gote };
            let choices = (0..=last).filter(|&number| {
                is_removable(board[number]) && board[number].is_some_and(|p| p.belongs_to(richer))
            });
            if let Some(piece) =
                rng.choice(choices.collect::<Vec<_>>()).and_then(|n| board[n].take())
            {
                sente_lead += [-piece.value(), piece.value()][richer];
            }
        }
        let sfen = format!("{} b - 1", board_text::board_field(&board, Self::SIZE));
        Self::from_text(&sfen, Notation::Usi, rules).expect("any material is playable")
    }
}
