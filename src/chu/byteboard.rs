//! Byteboards: a byte for each square, with sente's nibble low and gote's high.
//!
//! A nibble holds a *grade* from 0 to 4 in unary, as that many low bits, so OR keeps the higher of
//! two grades.

use super::bitboard::Bitboard;
use super::rank_pair::RankPair;
use super::square::{SIZE, Square};
use crate::base::{Colour, Isa};

/// The byte of a grade for both sides.
pub const fn both(grade: usize) -> u8 {
    0x11 * ((1 << grade) - 1)
}

/// The bits of each colour.
pub const NIBBLES: [u8; 2] = [0x0f, 0xf0];

/// The pairs of ranks on the board. Each is one vector.
pub const PAIRS: usize = SIZE / 2;

/// A grade for each side on each square. Guard files hold stray values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Byteboard(pub(super) [[u8; 32]; PAIRS]);

impl Byteboard {
    #[cfg(test)]
    pub fn grade(&self, colour: Colour, square: Square) -> usize {
        self.nibble(colour, square).count_ones() as usize
    }

    #[inline(always)]
    pub fn nibble(&self, colour: Colour, square: Square) -> u8 {
        self.0.as_flattened()[square.index()] >> (4 * colour.index()) & 15
    }

    /// The squares where the side's grade is `least` or more.
    #[inline(always)]
    pub fn squares<I: Isa>(&self, isa: I, colour: Colour, least: usize) -> Bitboard {
        let mut words = [0; 3];
        for (pair, &bytes) in self.0.iter().enumerate() {
            let bits = RankPair::new(isa, bytes).movemask(4 * colour.index() + least - 1);
            words[pair / 2] |= u64::from(bits) << (32 * (pair % 2));
        }
        Bitboard(words) & Bitboard::ALL
    }

    /// Each rank of the top half beside its opposite, so that one sweep goes both ways.
    #[inline(always)]
    pub fn folded<I: Isa>(&self, isa: I) -> [RankPair<I>; PAIRS] {
        let mut folded = [RankPair::new(isa, [0; 32]); PAIRS];
        for pair in 0..PAIRS / 2 {
            let (top, bottom) = (self.0[pair], self.0[PAIRS - 1 - pair]);
            let (top, bottom) = (RankPair::new(isa, top), RankPair::new(isa, bottom));
            folded[2 * pair] = top.permute_ranks::<0x30>(bottom);
            folded[2 * pair + 1] = top.permute_ranks::<0x21>(bottom);
        }
        folded
    }

    #[inline(always)]
    pub fn unfolded<I: Isa>(folded: [RankPair<I>; PAIRS]) -> Self {
        let mut byteboard = Self::default();
        for pair in 0..PAIRS / 2 {
            let (outer, inner) = (folded[2 * pair], folded[2 * pair + 1]);
            byteboard.0[pair] = outer.permute_ranks::<0x20>(inner).bytes();
            byteboard.0[PAIRS - 1 - pair] = outer.permute_ranks::<0x13>(inner).bytes();
        }
        byteboard
    }
}
