//! What is known of a position.

use crate::game::{Effort, Holding};

/// A length of line.
pub type Plies = u16;
/// Longer than any line.
pub const FOREVER: Plies = Plies::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open(Effort),
    Mate(Mate),
    Escape(Escape),
}

/// The attacker mates within `plies`, with any hand that covers `least`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mate {
    pub plies: Plies,
    pub least: Holding,
}

/// The attacker cannot mate within `plies`, with any hand that `most` covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Escape {
    pub plies: Plies,
    pub most: Holding,
    /// The escape holds only while returning to these positions of the path is of no use.
    pub relies_on: Span,
    /// Weaker attacking pieces might have done better.
    pub backfires: bool,
}

impl Escape {
    #[inline(always)]
    pub fn plain(plies: Plies, most: Holding) -> Self {
        Self { plies, most, relies_on: Span::EMPTY, backfires: false }
    }

    /// The attacker has come back to the position at `ply`, and is no better off. The quickest
    /// mate from there never does that, which is why ignoring such lines loses nothing.
    #[inline(always)]
    pub fn by_repetition(ply: usize, holding: Holding) -> Self {
        let relies_on = Span { first: ply as Plies, last: ply as Plies };
        Self { plies: FOREVER, most: holding, relies_on, backfires: true }
    }
}

/// A range of plies of the path from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: Plies,
    pub last: Plies,
}

impl Span {
    pub const EMPTY: Self = Self { first: FOREVER, last: 0 };

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.first > self.last
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    /// The part that comes before `ply`.
    #[inline(always)]
    pub fn before(self, ply: Plies) -> Self {
        if self.first < ply { Self { last: self.last.min(ply - 1), ..self } } else { Self::EMPTY }
    }
}
