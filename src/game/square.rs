//! A square of any game's board.

use std::fmt;
use std::str::FromStr;

use super::error::PositionError;

/// A square, by USI's coordinates: file 1 is on sente's right, and rank 1 (`a`) is at the far end.
///
/// ```
/// use shishi::Square;
///
/// let square: Square = "7g".parse()?;
/// assert_eq!((square.file(), square.rank()), (7, 7));
/// assert_eq!(Square::new(12, 1).unwrap().to_string(), "12a");
/// # Ok::<(), shishi::PositionError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    file: u8,
    rank: u8,
}

impl Square {
    /// A rank is written as a letter.
    pub(crate) const MAX_SIZE: usize = 26;

    /// Both count from 1. `None` if no board could have the square.
    pub fn new(file: usize, rank: usize) -> Option<Self> {
        let fits = |number| (1..=Self::MAX_SIZE).contains(&number);
        (fits(file) && fits(rank)).then_some(Self { file: file as u8, rank: rank as u8 })
    }

    /// From 1, on sente's right.
    pub const fn file(self) -> usize {
        self.file as usize
    }

    /// From 1, on gote's side.
    pub const fn rank(self) -> usize {
        self.rank as usize
    }

    /// In king steps.
    pub fn distance(self, other: Self) -> usize {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// The row from the top and the column from the left, both from 0, are on the board.
    pub(crate) const fn from_cell((row, column): (usize, usize), size: usize) -> Self {
        Self { file: (size - column) as u8, rank: row as u8 + 1 }
    }

    /// The row from the top and the column from the left. `None` if off the board.
    pub(crate) fn cell(self, size: usize) -> Option<(usize, usize)> {
        (self.rank() <= size).then_some(self.rank() - 1).zip(size.checked_sub(self.file()))
    }

    /// Reads a square in USI notation from the front of `text`, and returns it with what follows.
    pub(crate) fn split(text: &str) -> Option<(Self, &str)> {
        let (file, rest) = split_number(text)?;
        let (rank, rest) = split_letter(rest)?;
        Some((Self::new(file, rank)?, rest))
    }
}

pub(super) fn split_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|_| !digits.starts_with('0'))?, rest))
}

/// `a` is 1.
pub(super) fn split_letter(text: &str) -> Option<(usize, &str)> {
    let letter = text.bytes().next().filter(u8::is_ascii_lowercase)?;
    Some((usize::from(letter - b'a') + 1, &text[1..]))
}

/// `a` for 1.
pub(super) fn letter(number: usize) -> char {
    char::from(b'a' + number as u8 - 1)
}

impl FromStr for Square {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        match Self::split(text) {
            Some((square, "")) => Ok(square),
            _ => Err(PositionError::field("square", text)),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file, letter(self.rank()))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
