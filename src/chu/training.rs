//! Chu's settings for self-play and training.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Chu, Piece, RuleSet, Rules, Square};
use crate::base::{Colour, Score};
use crate::game::{Game, Notation, Training, board_text};

impl Training for Chu {
    const MAX_PLIES: usize = 1000;
    const ADJUDICATION_SCORE: Score = 3500;
    const EVAL_SCALE: f32 = 1000.0;
    const HALF_WEIGHT_VOLATILITY: f32 = 0.005;
    const HIDDEN_RATE_SCALE: f32 = 0.02;
    const HIDDEN_PENALTY_SCALE: f32 = 0.05;
    #[cfg(any(test, feature = "tune"))]
    const POLICY_MARGIN: Score = 100;
    const SHORTLISTS: bool = true;
    const RANDOM_PLIES: RangeInclusive<usize> = 8..=60;

    fn material(kind: usize) -> Score {
        Piece::new(kind, Colour::Sente).value()
    }

    fn family(kind: usize) -> usize {
        Piece::new(kind, Colour::Sente).row().family.into()
    }

    fn rule_sets() -> Vec<Rules> {
        [RuleSet::Classic, RuleSet::Lishogi].map(|set| Rules { set, ..Default::default() }).into()
    }

    /// Half of the games start with pieces missing. They are shorter, reach endings that full
    /// games seldom do, and set unlike pieces against each other.
    fn set_up(rules: Rules, rng: &mut Rng) -> Self {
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
