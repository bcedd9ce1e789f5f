//! The two ways to write squares and moves.

use super::moves::Move;
use super::square::{Square, letter, split_letter, split_number};

/// A way to write moves and positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `7g7f`, `P*5e`, `7g7f6e`, and SFEN.
    Usi,
    /// `c3c4`, `P@e5`, `f6f7,f7g8`, `@@@@`, and FEN. UCI uses it too.
    XBoard,
}

/// XBoard's pass, which does not say which piece makes it.
pub const XBOARD_PASS: &str = "@@@@";

/// Each method takes the `size` of the board, since XBoard counts from the other corner.
impl Notation {
    pub fn square_text(self, square: Square, size: usize) -> String {
        match self {
            Self::Usi => square.to_string(),
            Self::XBoard => {
                format!("{}{}", letter(size + 1 - square.file()), size + 1 - square.rank())
            }
        }
    }

    /// Reads a square of the board from the front of `text`, and returns it with what follows.
    pub fn split_square(self, text: &str, size: usize) -> Option<(Square, &str)> {
        match self {
            Self::Usi => Square::split(text).filter(|(square, _)| square.cell(size).is_some()),
            Self::XBoard => {
                let (file, rest) = split_letter(text)?;
                let (rank, rest) = split_number(rest)?;
                Some((
                    Square::new((size + 1).checked_sub(file)?, (size + 1).checked_sub(rank)?)?,
                    rest,
                ))
            }
        }
    }

    pub fn parse_square(self, text: &str, size: usize) -> Option<Square> {
        self.split_square(text, size).filter(|(_, rest)| rest.is_empty()).map(|(square, _)| square)
    }

    /// Reads any move but [`XBOARD_PASS`], legal or not.
    pub fn parse_move(self, text: &str, size: usize) -> Option<Move> {
        let mv = Move::parse(text, |text| self.split_square(text, size))?;
        let has_legs = self == Self::XBoard && mv.via().is_some();
        (text.contains(',') == has_legs).then_some(mv)
    }

    /// `captures_on_the_way` is whether the first of two steps takes a piece.
    pub fn move_text(self, mv: Move, captures_on_the_way: bool, size: usize) -> String {
        let name = |square| self.square_text(square, size);
        match mv {
            _ if self == Self::Usi => mv.to_string(),
            Move::Drop { kind, to } => format!("{kind}@{}", name(to)),
            Move::Double { from, via, to } if captures_on_the_way => {
                format!("{}{1},{1}{2}", name(from), name(via), name(to))
            }
            Move::Double { from, to, .. } if from == to => XBOARD_PASS.to_owned(),
            // XBoard engines refuse a first step that takes nothing, so that is written as a jump.
            Move::Double { from, to, .. } | Move::Normal { from, to, .. } => {
                format!("{}{}{}", name(from), name(to), if mv.promotes() { "+" } else { "" })
            }
        }
    }
}
