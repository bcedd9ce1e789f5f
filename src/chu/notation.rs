//! Positions as text, in lishogi's notation and in XBoard's.

use super::piece::Piece;
use super::position::Chu;
use super::rules::Rules;
use super::square::{SIZE, Square};
use crate::game::{Notation, PositionError, board_text};

pub const START_SFEN: &str = "lfcsgekgscfl/a1b1txot1b1a/mvrhdqndhrvm/pppppppppppp/3i4i3/12/\
    12/3I4I3/PPPPPPPPPPPP/MVRHDNQDHRVM/A1B1TOXT1B1A/LFCSGKEGSCFL b - 1";

impl Chu {
    pub(super) fn read(
        text: &str,
        notation: Notation,
        rules: Rules,
    ) -> Result<Self, PositionError> {
        let mut fields = text.split_whitespace();
        let board = fields.next().ok_or(PositionError::Missing("board"))?;
        let board = board_text::parse_board(board, SIZE, Piece::from_name)?;
        let side = board_text::parse_side(fields.next(), notation)?;
        let pieces = Square::all().zip(board).filter_map(|(square, piece)| Some((square, piece?)));
        let mut position = Self::new(pieces, side, rules);
        if notation == Notation::Usi
            && let Some(field) = fields.next().filter(|&field| field != "-")
        {
            let square = field.parse().ok().and_then(Square::packed);
            position.lion_taken =
                square.ok_or_else(|| PositionError::field("lion square", field))?;
        }
        position.ply = board_text::parse_ply(&fields.collect::<Vec<_>>(), side, notation)?;
        Ok(position)
    }

    fn squares(&self) -> Vec<Option<Piece>> {
        Square::all().map(|square| Some(self.piece_on(square)).filter(|p| p.is_some())).collect()
    }

    /// SFEN cannot hold a deferral, and FEN holds neither that nor the lion field.
    pub(super) fn write(&self, notation: Notation) -> String {
        let middle = match notation {
            Notation::XBoard => "- 0".to_owned(),
            Notation::Usi if self.lion_taken == Square::NONE => "-".to_owned(),
            Notation::Usi => self.lion_taken.unpacked().to_string(),
        };
        format!(
            "{} {} {middle} {}",
            board_text::board_field(&self.squares(), SIZE),
            board_text::side_field(self.side, notation),
            board_text::move_number(self.ply, notation),
        )
    }

    pub(super) fn draw(&self) -> String {
        board_text::diagram(&self.squares(), SIZE)
    }
}
