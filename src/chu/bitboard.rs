//! Sets of squares.

use std::ops::{BitAnd, BitOr, Not};

use super::piece::Piece;
use super::square::{Direction, SQUARES, Square};
use crate::base::Colour;

/// Four 16-bit ranks to a word, so each promotion zone is one word. Guard files may hold stray
/// bits, which an intersection with any set of pieces removes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub [u64; 3]);

impl Bitboard {
    pub const EMPTY: Self = Self([0; 3]);
    pub const ALL: Self = Self([0x0fff_0fff_0fff_0fff; 3]);

    /// The squares within two king steps of one, without that one.
    #[inline(always)]
    pub fn king_zone(square: Square) -> Self {
        static KING_ZONES: [Bitboard; SQUARES] = {
            let (mut sets, mut pair) = ([Bitboard::EMPTY; SQUARES], 0);
            while pair < SQUARES * SQUARES {
                let centre = Square::from_index(pair / SQUARES);
                let other = Square::from_index(pair % SQUARES);
                if other.is_on_board() && matches!(centre.distance(other), 1 | 2) {
                    sets[centre.index()].toggle(other);
                }
                pair += 1;
            }
            sets
        };
        KING_ZONES[square.index()]
    }

    /// The `count` ranks farthest from `colour`.
    pub const fn farthest_ranks(colour: Colour, count: usize) -> Self {
        let (mut set, mut rank) = (Self::EMPTY, 0);
        while rank < count {
            let row = Square::at(rank as i32, 0).ranks_ahead(colour);
            set.0[row / 4] |= 0xfff << (16 * (row % 4));
            rank += 1;
        }
        set
    }

    #[inline(always)]
    pub const fn toggle(&mut self, square: Square) {
        self.0[square.index() / 64] ^= 1 << (square.index() % 64);
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones() + self.0[2].count_ones()
    }

    /// Counts the squares in one third of the board: 0 is the promotion zone of `colour`, and 2 its
    /// own camp.
    #[inline(always)]
    pub fn len_in_third(self, colour: Colour, third: usize) -> usize {
        self.0[[third, 2 - third][colour]].count_ones() as usize
    }

    /// The first square in reading order. The set is not empty.
    #[inline(always)]
    pub fn first(self) -> Square {
        let [top, middle, bottom] = self.0;
        let (word, offset) = if middle != 0 { (middle, 64) } else { (bottom, 128) };
        let (word, offset) = if top != 0 { (top, 0) } else { (word, offset) };
        Square::from_index(offset + word.trailing_zeros() as usize)
    }

    /// The square, if there is exactly one.
    #[inline(always)]
    pub fn single_square(self) -> Option<Square> {
        (self.len() == 1).then(|| self.first())
    }

    /// Each square moved one rank toward the side of `colour`.
    #[inline(always)]
    pub fn backward(self, colour: Colour) -> Self {
        let [top, middle, bottom] = self.0;
        Self(match colour {
            Colour::Sente => [top << 16, middle << 16 | top >> 48, bottom << 16 | middle >> 48],
            Colour::Gote => [top >> 16 | middle << 48, middle >> 16 | bottom << 48, bottom >> 16],
        })
    }

    /// These squares and their neighbours. The guard files have room for the spill of three calls.
    #[inline(always)]
    pub fn dilated(self) -> Self {
        let [top, middle, bottom] = self.0;
        let widen = |word: u64| word | word << 1 | word >> 1;
        let wide = Self([widen(top), widen(middle), widen(bottom)]);
        wide | wide.backward(Colour::Sente) | wide.backward(Colour::Gote)
    }

    /// Visits the squares in reading order, faster than the iterator does.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(Square)) {
        let [mut word, mut second, mut third] = self.0;
        let mut offset = 0;
        loop {
            while word != 0 {
                visit(Square::from_index(offset + word.trailing_zeros() as usize));
                word &= word - 1;
            }
            if second | third == 0 {
                return;
            }
            (word, second, third, offset) = (second, third, 0, offset + 64);
        }
    }
}

/// A bitboard between empty ranks, so that the three ranks around any square are one load.
#[derive(Clone, Copy)]
pub struct PaddedBitboard([u64; 5]);

impl PaddedBitboard {
    /// `set` has no stray bits.
    #[inline(always)]
    pub fn new(set: Bitboard) -> Self {
        Self([0, set.0[0], set.0[1], set.0[2], 0])
    }

    /// Whether a piece on `from` could step to one of these squares.
    #[inline(always)]
    pub fn has_step_from(&self, piece: Piece, from: Square) -> bool {
        static STEPS: [u64; 256] = {
            let (mut steps, mut index) = ([0; 256], 0);
            while index < Piece::COUNT * 8 {
                let direction = Direction::from_index(index);
                if Piece::from_index(index / 8).gait().step & direction.bit() != 0 {
                    steps[index / 8] |= 1 << Square::at(1, 1).step(direction).index();
                }
                index += 1;
            }
            steps
        };
        let bytes: &[u8; 40] = bytemuck::cast_ref(&self.0);
        let ranks: u64 = bytemuck::pod_read_unaligned(&bytes[6 + 2 * from.row()..][..8]);
        ranks << 1 >> from.column() & STEPS[piece.index()] != 0
    }
}

impl Iterator for Bitboard {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        let square = self.first();
        self.toggle(square);
        Some(square)
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1], self.0[2] & other.0[2]])
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1], self.0[2] | other.0[2]])
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self([!self.0[0], !self.0[1], !self.0[2]])
    }
}
