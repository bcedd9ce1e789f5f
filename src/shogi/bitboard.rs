//! Sets of squares.

use crate::base::table::table;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use bytemuck::{Pod, Zeroable};

use super::Square;
use crate::base::Colour;

/// Seven ranks, as many as fit in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// Ranks a to g.
    Top,
    /// Ranks c to i.
    Bottom,
}

impl Window {
    /// The window that holds the promotion zone of `colour`.
    #[inline(always)]
    pub const fn front(colour: Colour) -> Self {
        [Self::Top, Self::Bottom][colour.index()]
    }

    #[inline(always)]
    pub const fn rear(colour: Colour) -> Self {
        [Self::Bottom, Self::Top][colour.index()]
    }

    /// A window that holds the square and every square within two ranks of it.
    #[inline(always)]
    pub const fn around(square: Square) -> Self {
        if square.index() < 45 { Self::Top } else { Self::Bottom }
    }

    /// The index of the square in bit 0.
    #[inline(always)]
    pub const fn start(self) -> usize {
        self as usize * 18
    }
}

/// A set of squares, held as two [`Window`]s that overlap.
///
/// The overlap puts all the moves of a stepping piece, and all the moves of a side's pawns, in a
/// single word. Generating moves never shifts from one word to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Bitboard {
    top: u64,
    bottom: u64,
}

const WINDOW: u64 = (1 << 63) - 1;
/// The first square of each rank of a window.
const LEFT_FILE: u64 = WINDOW / 0x1ff;

impl Bitboard {
    pub const EMPTY: Self = Self { top: 0, bottom: 0 };
    pub const ALL: Self = Self { top: WINDOW, bottom: WINDOW };

    /// The set with the square of each bit's index.
    pub const fn from_bits(bits: u128) -> Self {
        Self { top: bits as u64 & WINDOW, bottom: (bits >> 18) as u64 & WINDOW }
    }

    #[inline(always)]
    pub fn of(square: Square) -> Self {
        static SQUARES: [Bitboard; 81] = table!(index in 81 => Bitboard::from_bits(1 << index));
        SQUARES[square]
    }

    /// The `count` ranks farthest from `colour`.
    #[inline(always)]
    pub const fn far_ranks(colour: Colour, count: usize) -> Self {
        let ranks = (1 << (9 * count)) - 1;
        Self::from_bits([ranks, ranks << (81 - 9 * count)][colour.index()])
    }

    /// Where `colour` promotes.
    #[inline(always)]
    pub const fn zone(colour: Colour) -> Self {
        Self::far_ranks(colour, 3)
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.top | self.bottom != 0
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline(always)]
    pub fn contains(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.top.count_ones() + (self.bottom >> 45).count_ones()
    }

    #[inline(always)]
    pub const fn has_several(self) -> bool {
        let (top, rest) = (self.top, self.bottom >> 45);
        (top & top.wrapping_sub(1) | rest & rest.wrapping_sub(1) != 0) | (top != 0) & (rest != 0)
    }

    #[inline(always)]
    pub fn first(self) -> Option<Square> {
        self.into_iter().next()
    }

    #[inline(always)]
    pub const fn without(self, other: Self) -> Self {
        Self { top: self.top & !other.top, bottom: self.bottom & !other.bottom }
    }

    #[inline(always)]
    pub const fn window(self, window: Window) -> u64 {
        match window {
            Window::Top => self.top,
            Window::Bottom => self.bottom,
        }
    }

    /// Ranks b to h, from bit 0. Nothing outside them can block a file or a diagonal.
    #[inline(always)]
    pub const fn inner_ranks(self) -> u64 {
        self.top >> 9 | self.bottom << 9 & WINDOW
    }

    /// The squares that lie in one window.
    #[inline(always)]
    pub fn squares_in(self, window: Window) -> impl Iterator<Item = Square> {
        let mut bits = self.window(window);
        std::iter::from_fn(
            #[inline(always)]
            move || (bits != 0).then(|| Square::new(window.start() + pop_lowest(&mut bits))),
        )
    }

    /// 1 if the set holds the square, and otherwise 0.
    #[inline(always)]
    pub fn bit(&self, square: Square) -> usize {
        let (words, window): (&[u64; 2], _) = (bytemuck::cast_ref(self), Window::around(square));
        (words[window as usize] >> (square.index() - window.start())) as usize & 1
    }

    /// A byte for each square, which is 1 where the set holds it, eight to a word.
    #[inline(always)]
    pub fn spread(self) -> [u64; 11] {
        static BYTES: [u64; 256] =
            table!(bits in 256 => u64::from_le_bytes(table!(bit in 8 => (bits >> bit) as u8 & 1)));
        let mut words = [0; 11];
        for (index, word) in words.iter_mut().enumerate() {
            let bits =
                if index < 7 { self.top >> (8 * index) } else { self.bottom >> (8 * index - 18) };
            *word = BYTES[bits as usize & 255];
        }
        words
    }

    /// The whole files with these nine bits.
    #[inline(always)]
    pub const fn files(columns: u64) -> Self {
        Self { top: columns * LEFT_FILE, bottom: columns * LEFT_FILE }
    }

    /// The whole files that hold none of the squares, of which no two may share a file.
    #[inline(always)]
    pub const fn other_files(self) -> Self {
        // The product adds the ranks up in the highest one, and nothing carries.
        let columns = (self.top | self.bottom >> 45).wrapping_mul(LEFT_FILE) >> 54;
        Self::files(!columns & 0x1ff)
    }
}

#[inline(always)]
fn pop_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros();
    *bits &= *bits - 1;
    lowest as usize
}

macro_rules! set_operator {
    ($Trait:ident $method:ident, $Assign:ident $assign:ident) => {
        impl $Trait for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { top: self.top.$method(other.top), bottom: self.bottom.$method(other.bottom) }
            }
        }

        impl $Assign for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares { top: self.top, rest: self.bottom >> 45 }
    }
}

/// The squares of a set, in reading order.
pub struct Squares {
    top: u64,
    /// Ranks h and i.
    rest: u64,
}

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.top != 0 {
            Some(Square::new(pop_lowest(&mut self.top)))
        } else if self.rest != 0 {
            Some(Square::new(63 + pop_lowest(&mut self.rest)))
        } else {
            None
        }
    }
}
