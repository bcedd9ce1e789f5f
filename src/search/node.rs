//! A node of the main search.

use super::history::PreviousMoves;
use super::playable::Playable;
use super::tt::TtEntry;
use crate::base::Score;
use crate::base::score::MAX_EVAL;

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub struct NodeArgs<M> {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// The node is expected to fail high.
    pub cut_node: bool,
    /// A move to leave out, to learn whether it is the only good one.
    pub excluded: Option<M>,
    /// The plies by which the move that led here was reduced.
    pub reduction: i32,
}

impl<M> NodeArgs<M> {
    /// Asks whether the move just played from this node scores above `alpha`.
    #[inline(always)]
    pub fn null_window(&self, depth: i32, alpha: Score, cut_node: bool) -> Self {
        Self {
            ply: self.ply + 1,
            depth,
            alpha: -alpha - 1,
            beta: -alpha,
            cut_node,
            excluded: None,
            reduction: 0,
        }
    }

    /// Asks for the exact score of the move just played from this node.
    #[inline(always)]
    pub fn full(&self, depth: i32) -> Self {
        Self { alpha: -self.beta, ..self.null_window(depth, self.alpha, false) }
    }

    /// Notes a move that scored inside the window. A second such move is unlikely, so the rest are
    /// searched less deep, except in a deep search, where a miss would cost the most.
    #[inline(always)]
    pub fn raise_alpha(&mut self, score: Score) {
        self.alpha = score;
        if (3..14).contains(&self.depth) && score.abs() < MAX_EVAL {
            self.depth -= 2;
        }
    }
}

/// What is known of a node before its moves are tried.
pub struct Node<'a, G: Playable> {
    pub position: &'a G,
    pub args: NodeArgs<G::Move>,
    pub in_check: bool,
    pub entry: TtEntry,
    pub tt_move: Option<G::Move>,
    pub tt_pv: bool,
    /// Before its correction, as the table keeps it.
    pub raw_evaluation: Score,
    pub evaluation: Score,
    /// The evaluation is above that of two plies ago.
    pub improving: bool,
    pub previous_moves: PreviousMoves,
}

/// Draws a score that failed high toward `beta`, the more so the less `depth` stands behind it.
/// Scores that the rules decide are left whole.
#[inline(always)]
pub fn blend_toward_beta(score: Score, beta: Score, depth: i32) -> Score {
    let is_guess = score < MAX_EVAL && beta > -MAX_EVAL;
    if is_guess { (score * depth + beta) / (depth + 1) } else { score }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::score::{INFINITE, MATE};

    #[test]
    fn a_blended_score_still_fails_high_and_a_mate_keeps_its_distance() {
        assert_eq!([1, 3].map(|depth| blend_toward_beta(500, 100, depth)), [300, 400]);
        for beta in -3..=3 {
            assert!((beta..=beta + 1).contains(&blend_toward_beta(beta + 1, beta, 1)));
        }
        assert_eq!(blend_toward_beta(MATE - 5, 0, 1), MATE - 5);
        assert_eq!(blend_toward_beta(9 - MATE, 4 - MATE, 1), 9 - MATE);
        assert_eq!(blend_toward_beta(0, -INFINITE, 1), 0);
    }
}
