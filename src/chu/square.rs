//! Squares and directions.

use crate::base::Colour;
use crate::game;

/// The row from the top and the column from the left, both from 0.
type Cell = (usize, usize);

/// Files, and ranks.
pub const SIZE: usize = 12;
/// Every [`Square::index`] is below this. Ranks are 16 wide, with four guard files.
pub const SQUARES: usize = 16 * SIZE;

/// `16 * row + column`, from the top left as sente sees the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Square(u8);

impl Square {
    /// A guard square: always empty, and on no line of any square.
    pub const NONE: Self = Self(15);

    /// [`NONE`](Self::NONE) if off the board.
    pub const fn at(row: i32, column: i32) -> Self {
        let on_board = 0 <= row && row < SIZE as i32 && 0 <= column && column < SIZE as i32;
        if on_board { Self((16 * row + column) as u8) } else { Self::NONE }
    }

    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    pub const fn from_cell((row, column): Cell) -> Self {
        Self::at(row as i32, column as i32)
    }

    /// `None` if off the board.
    pub fn packed(square: game::Square) -> Option<Self> {
        square.cell(SIZE).map(Self::from_cell)
    }

    pub const fn unpacked(self) -> game::Square {
        game::Square::from_cell((self.row(), self.column()), SIZE)
    }

    /// In reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SIZE * SIZE).map(|number| Self::from_cell((number / SIZE, number % SIZE)))
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The place in reading order, 0 to 143.
    #[inline(always)]
    pub const fn number(self) -> usize {
        self.index() - 4 * self.row()
    }

    #[inline(always)]
    pub const fn row(self) -> usize {
        self.index() / 16
    }

    #[inline(always)]
    pub const fn column(self) -> usize {
        self.index() % 16
    }

    pub const fn cell(self) -> Cell {
        (self.row(), self.column())
    }

    #[inline(always)]
    pub const fn is_on_board(self) -> bool {
        self.row() < SIZE && self.column() < SIZE
    }

    /// Ranks in front of `colour`: 0 on its last rank.
    #[inline(always)]
    pub const fn ranks_ahead(self, colour: Colour) -> usize {
        match colour {
            Colour::Sente => self.row(),
            Colour::Gote => SIZE - 1 - self.row(),
        }
    }

    #[inline(always)]
    pub const fn is_in_zone(self, colour: Colour) -> bool {
        self.ranks_ahead(colour) < 4
    }

    /// In king steps.
    #[inline(always)]
    pub const fn distance(self, other: Self) -> usize {
        let (rows, columns) =
            (self.row().abs_diff(other.row()), self.column().abs_diff(other.column()));
        if rows > columns { rows } else { columns }
    }

    /// The next square, which may be off the board.
    #[inline(always)]
    pub const fn step(self, direction: Direction) -> Self {
        const OFFSETS: [i8; 8] = [-17, -16, -15, -1, 1, 15, 16, 17];
        Self(self.0.wrapping_add_signed(OFFSETS[direction.index()]))
    }
}

/// One of the eight neighbours, in reading order. A `u8` holds a set of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    /// Of the low three bits.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    /// The direction of a king step, if it is one.
    pub fn between(from: Square, to: Square) -> Option<Self> {
        (0..8).map(Self::from_index).find(|&direction| from.step(direction) == to)
    }

    /// The members of a set.
    #[inline(always)]
    pub fn each(mut set: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = (set != 0).then(|| Self::from_index(set.trailing_zeros() as usize));
            set &= set.wrapping_sub(1);
            first
        })
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    #[inline(always)]
    pub const fn bit(self) -> u8 {
        1 << self.index()
    }

    #[inline(always)]
    pub const fn opposite(self) -> Self {
        Self(self.0 ^ 7)
    }

    /// Rows down and columns right.
    pub const fn offset(self) -> (i32, i32) {
        [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)][self.index()]
    }
}
