//! The two sides.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

/// A side in either game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Starts at the bottom and moves first: `b` in SFEN, White in XBoard and UCI.
    Sente,
    /// Starts at the top.
    Gote,
}

impl Colour {
    /// Sente, then gote.
    pub const BOTH: [Self; 2] = [Self::Sente, Self::Gote];

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Colour {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Sente => Self::Gote,
            Self::Gote => Self::Sente,
        }
    }
}

impl<T> Index<Colour> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, colour: Colour) -> &T {
        &self[colour.index()]
    }
}

impl<T> IndexMut<Colour> for [T; 2] {
    #[inline(always)]
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        &mut self[colour.index()]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["sente", "gote"][*self])
    }
}
