//! What a move changed, so that the NNUE can follow the board without the board knowing it.

/// One piece on one square, or in one slot of a hand. Each game numbers its own densely from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceSquare(u16);

impl PieceSquare {
    /// Fills the unused places of [`DirtyPieces`]. Its features have no weight.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The piece-squares that a move removed and added. Any of them may be [`PieceSquare::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DirtyPieces {
    /// The mover, the piece taken where it lands, and the piece taken on the way.
    pub removed: [PieceSquare; 3],
    /// The mover, and the piece that goes to a hand.
    pub added: [PieceSquare; 2],
}
