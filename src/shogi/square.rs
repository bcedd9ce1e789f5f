//! The 81 squares.

use std::ops::{Index, IndexMut};

use crate::base::Colour;
use crate::game;

/// A square, numbered in reading order: 9a is 0 and 1i is 80.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    pub const COUNT: usize = 81;

    /// `index` is below [`COUNT`](Self::COUNT).
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u8)
    }

    #[inline(always)]
    pub const fn try_new(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    #[inline(always)]
    pub const fn at(row: usize, column: usize) -> Self {
        Self::new(row * 9 + column)
    }

    /// `None` if off the board.
    pub fn packed(square: game::Square) -> Option<Self> {
        square.cell(9).map(|(row, column)| Self::at(row, column))
    }

    pub const fn unpacked(self) -> game::Square {
        game::Square::from_cell((self.row(), self.column()), 9)
    }

    /// In reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self::new)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// From the top, which is gote's side.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.index() / 9
    }

    /// From the left, which is file 9.
    #[inline(always)]
    pub const fn column(self) -> usize {
        self.index() % 9
    }

    /// The square as `colour` sees it: the board is turned round for gote.
    #[inline(always)]
    pub const fn seen_by(self, colour: Colour) -> Self {
        match colour {
            Colour::Sente => self,
            Colour::Gote => Self(80 - self.0),
        }
    }

    #[inline(always)]
    pub const fn is_in_zone_of(self, colour: Colour) -> bool {
        self.seen_by(colour).0 < 27
    }

    /// The square so many rows down and columns to the right, if there is one.
    pub const fn offset(self, (rows, columns): (i8, i8)) -> Option<Self> {
        match (self.row() as i8 + rows, self.column() as i8 + columns) {
            (row @ 0..9, column @ 0..9) => Some(Self::at(row as usize, column as usize)),
            _ => None,
        }
    }
}

impl<T> Index<Square> for [T; Square::COUNT] {
    type Output = T;

    #[inline(always)]
    fn index(&self, square: Square) -> &T {
        &self[square.index()]
    }
}

impl<T> IndexMut<Square> for [T; Square::COUNT] {
    #[inline(always)]
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self[square.index()]
    }
}
