//! A piece of any game.

use std::fmt;
use std::str::FromStr;

use super::error::PositionError;
use crate::base::Colour;

/// A kind of piece, by its letter in SFEN. What a letter stands for depends on the game: `N` is a
/// knight in shogi and the lion in chu. See [`Variant::piece_name`](crate::Variant::piece_name).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PieceKind {
    letter: u8,
    promoted: bool,
}

impl PieceKind {
    /// `None` unless `letter` is one of A to Z, in either case.
    pub const fn new(letter: char, promoted: bool) -> Option<Self> {
        if letter.is_ascii_alphabetic() {
            Some(Self { letter: letter.to_ascii_uppercase() as u8, promoted })
        } else {
            None
        }
    }

    /// The upper-case letter of the piece before any promotion.
    pub const fn letter(self) -> char {
        self.letter as char
    }

    /// Whether the piece has promoted.
    pub const fn is_promoted(self) -> bool {
        self.promoted
    }
}

/// What a game calls a kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceNames {
    /// Its letter.
    pub kind: PieceKind,
    /// In lower case.
    pub english: &'static str,
    /// In a move: `成銀` in shogi, `獅子` in chu.
    pub kanji: &'static str,
    /// On a board: one character, which in chu may have `成` before it.
    pub symbol: &'static str,
}

impl PieceNames {
    /// `letter` is as in SFEN, with its `+`.
    pub(crate) const fn new(
        letter: &str,
        english: &'static str,
        kanji: &'static str,
        symbol: &'static str,
    ) -> Self {
        let last = letter.len() - 1;
        let kind = PieceKind { letter: letter.as_bytes()[last], promoted: last > 0 };
        Self { kind, english, kanji, symbol }
    }
}

/// A kind of piece with its owner. It reads and prints as in SFEN, where sente's are upper case.
///
/// ```
/// use shishi::{Colour, Piece};
///
/// let piece: Piece = "+r".parse()?;
/// assert_eq!(piece.colour, Colour::Gote);
/// assert_eq!((piece.kind.letter(), piece.kind.is_promoted()), ('R', true));
/// # Ok::<(), shishi::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its owner.
    pub colour: Colour,
    /// What it is.
    pub kind: PieceKind,
}

impl FromStr for Piece {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let letter = text.strip_prefix('+').unwrap_or(text).parse::<char>().ok();
        let kind = letter.and_then(|letter| PieceKind::new(letter, text.starts_with('+')));
        let colour = if text.ends_with(char::is_uppercase) { Colour::Sente } else { Colour::Gote };
        Ok(Self { colour, kind: kind.ok_or_else(|| PositionError::field("piece", text))? })
    }
}

impl FromStr for PieceKind {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        text.parse().map(|piece: Piece| piece.kind)
    }
}

impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.promoted { "+" } else { "" }, self.letter())
    }
}

impl fmt::Debug for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.kind.to_string();
        f.pad(&if self.colour == Colour::Sente { name } else { name.to_ascii_lowercase() })
    }
}
