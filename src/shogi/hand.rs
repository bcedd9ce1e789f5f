//! The pieces that a side holds.

use super::Kind;

/// A count for each kind, packed so that all of them can be compared at once.
///
/// Pawns have the low byte and each other kind four bits. The top bit of each field is spare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand(u32);

const SPARE_BITS: u32 = 0x8888_8880;

#[inline(always)]
const fn shift(kind: Kind) -> u32 {
    if matches!(kind, Kind::Pawn) { 0 } else { 4 * kind as u32 + 4 }
}

/// Every `kind` here is one of [`Kind::IN_HAND`].
impl Hand {
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub const fn count(self, kind: Kind) -> usize {
        (self.0 >> shift(kind) & if matches!(kind, Kind::Pawn) { 31 } else { 7 }) as usize
    }

    #[inline(always)]
    pub const fn has(self, kind: Kind) -> bool {
        self.count(kind) != 0
    }

    #[inline(always)]
    pub const fn add(&mut self, kind: Kind) {
        self.0 += 1 << shift(kind);
    }

    #[inline(always)]
    pub const fn remove(&mut self, kind: Kind) {
        self.0 -= 1 << shift(kind);
    }

    /// Whether it holds at least as many of every kind as `other`.
    #[inline(always)]
    pub const fn dominates(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0) & SPARE_BITS == 0
    }

    /// The kinds held, pawns aside.
    #[inline(always)]
    pub const fn officers(self) -> Officers {
        Officers((self.0 + 0x7777_7700) & SPARE_BITS)
    }

    /// Equal only for equal hands.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }
}

/// A set of the kinds from lance to gold.
#[derive(Clone, Copy, Debug)]
pub struct Officers(u32);

impl Officers {
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn without(self, kind: Kind) -> Self {
        Self(self.0 & !(8 << shift(kind)))
    }
}

impl Iterator for Officers {
    type Item = Kind;

    #[inline(always)]
    fn next(&mut self) -> Option<Kind> {
        if self.0 == 0 {
            return None;
        }
        let field = self.0.trailing_zeros() as usize / 4;
        self.0 &= self.0 - 1;
        Some(Kind::new((field - 1) & 7))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Officers {}
