//! What a move changed, so that an evaluation can follow the board without the board knowing it.

/// One piece in one place, on the board or in a hand. Each game numbers its own densely from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token(u16);

impl Token {
    /// Fills the unused places of a [`Delta`]. Evaluations give it no weight.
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

/// The tokens that a move took away and added. Any of them may be [`Token::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    /// The mover, the piece taken where it lands, and the piece taken on the way.
    pub removed: [Token; 3],
    /// The mover, and the piece that goes to a hand.
    pub added: [Token; 2],
}
