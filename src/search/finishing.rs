//! Going for the king in a won game.
//!
//! The network is trained on the odds of winning, which no longer change there. Left to itself it
//! gathers ever more material.

use crate::base::score::MAX_EVAL;
use crate::base::{Isa, Score};
use crate::game::Searchable;

/// A lead that all but always wins. No progress counts below it, so none is worth giving it up for.
const WINNING_LEAD: Score = 4000;
/// Progress counts in full once the lead is this much greater.
const FADE_IN: Score = 2000;

/// The network's `evaluation`, and if that is winning, the winner's progress toward a mate.
#[inline(always)]
pub fn with_king_hunt<G: Searchable, I: Isa>(isa: I, position: &G, evaluation: Score) -> Score {
    let surplus = evaluation.abs() - WINNING_LEAD;
    if surplus <= 0 {
        return evaluation;
    }
    let winner = if evaluation > 0 { position.side() } else { !position.side() };
    let progress = position.king_hunt(isa, winner) * surplus.min(FADE_IN) / FADE_IN;
    evaluation.signum() * (evaluation.abs() + progress).min(MAX_EVAL - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Colour;
    use crate::base::isa::Plain;
    use crate::chu::Chu;
    use crate::game::{Game, Notation};

    #[test]
    fn the_hunt_counts_for_the_winner_and_never_outweighs_the_win() {
        let sfen = "kg10/gg10/12/3N8/12/12/12/12/12/12/12/11K b - 1";
        let position = Chu::from_text(sfen, Notation::Usi, Default::default()).unwrap();
        let adjusted = |evaluation| with_king_hunt(Plain, &position, evaluation);
        let [sente, gote] = Colour::BOTH.map(|colour| position.king_hunt(Plain, colour));
        assert_ne!(sente, gote);
        assert_eq!([adjusted(7000), adjusted(-7000)], [7000 + sente, -7000 - gote]);
        assert!((-WINNING_LEAD..=WINNING_LEAD).all(|lead| adjusted(lead) == lead));
        assert!((1 - MAX_EVAL..MAX_EVAL).map(adjusted).is_sorted());
        assert_eq!(adjusted(MAX_EVAL - 1), MAX_EVAL - 1);
    }
}
