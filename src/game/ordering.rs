//! What move ordering needs of a game.

use super::{Policy, Searchable};
use crate::base::{Isa, Score};

/// Indexes moves for the history tables and the policy, and answers cheap questions about them.
pub trait MoveOrdering: Searchable {
    /// Every [`history_index`](Self::history_index) is below this.
    const HISTORY_INDICES: usize;
    /// Every [`continuation_index`](Self::continuation_index) is below this.
    const CONTINUATION_INDICES: usize;
    /// Every one of the [`move_features`](Self::move_features) is below this.
    const MOVE_FEATURES: usize;
    /// Every one of the [`move_places`](Self::move_places) is below this.
    #[cfg(any(test, feature = "tune"))]
    const MOVE_PLACES: usize;
    /// The policy in the program. It was trained with these features and places, so a change to
    /// either needs a new one.
    const POLICY: Policy<'static>;

    /// The attack maps of one position, worked out once for all its quiet moves.
    type OrderingContext: Copy;

    /// Indexes a move by the kind of piece and its destination, whatever its colour.
    fn history_index(&self, mv: Self::Move) -> usize;

    /// A coarser index, which keeps the continuation history small.
    fn continuation_index(&self, mv: Self::Move) -> usize;

    /// `None` unless each side has a king. The side to move is not in check.
    fn ordering_context<I: Isa>(&self, isa: I) -> Option<Self::OrderingContext>;

    /// Indexes a quiet move by its circumstances, such as what it flees and what it threatens. The
    /// search keeps a history of each, and so can rank moves that it has never tried.
    fn move_features(&self, context: &Self::OrderingContext, mv: Self::Move) -> [usize; 4];

    /// Indexes a move by its piece with its destination, and with its origin, whatever its colour
    /// and wing.
    fn move_places(&self, mv: Self::Move) -> [usize; 2];

    /// A quick guess at whether a legal move gives check, which is quicker still with a context.
    /// It only favours moves in the search.
    fn may_check(&self, context: Option<&Self::OrderingContext>, mv: Self::Move) -> bool;

    /// Whether nothing could take the piece after a quiet move, so that it needs no SEE.
    fn is_out_of_reach(context: &Self::OrderingContext, mv: Self::Move) -> bool;

    /// The least that a quiet move is seen to lose without a SEE, or 0. It overlooks a slider that
    /// bears on the square only through the piece that takes.
    #[inline(always)]
    fn evident_loss(&self, _context: &Self::OrderingContext, _mv: Self::Move) -> Score {
        0
    }
}
