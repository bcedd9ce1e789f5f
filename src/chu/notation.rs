//! Positions and moves as text, in lishogi's notation and in XBoard's.

use super::moves::Move;
use super::piece::Piece;
use super::position::Chu;
use super::rules::Rules;
use super::square::{Direction, SIZE, Square};
use super::star;
use crate::game::{MoveError, Notation, PositionError, board_text};

pub const START_SFEN: &str = "lfcsgekgscfl/a1b1txot1b1a/mvrhdqndhrvm/pppppppppppp/3i4i3/12/\
    12/3I4I3/PPPPPPPPPPPP/MVRHDNQDHRVM/A1B1TOXT1B1A/LFCSGKEGSCFL b - 1";
const XBOARD_PASS: &str = "@@@@";

fn square_name(square: Square, notation: Notation) -> String {
    board_text::square_name(square.cell(), SIZE, notation)
}

fn split_square(text: &str, notation: Notation) -> Option<(Square, &str)> {
    board_text::split_square(text, SIZE, notation)
        .map(|(cell, rest)| (Square::from_cell(cell), rest))
}

/// The origin, the middle square if any, the destination, and whether the move promotes.
fn split_move(text: &str, notation: Notation) -> Option<(Square, Option<Square>, Square, bool)> {
    let path = text.strip_suffix(['+', '=']).unwrap_or(text);
    let promotes = text.ends_with('+');
    let (from, rest) = split_square(path, notation)?;
    let (next, mut rest) = split_square(rest, notation)?;
    if rest.is_empty() {
        return Some((from, None, next, promotes));
    }
    if notation == Notation::XBoard {
        // The second leg starts where the first ended.
        rest = rest.strip_prefix(',')?.strip_prefix(&square_name(next, notation))?;
    }
    let (to, rest) = split_square(rest, notation)?;
    rest.is_empty().then_some((from, Some(next), to, promotes))
}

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
            let Some((square, "")) = split_square(field, notation) else {
                return Err(PositionError::field("lion square", field));
            };
            position.lion_taken = square;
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
            Notation::Usi => square_name(self.lion_taken, notation),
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

    pub(super) fn read_move(
        &self,
        text: &str,
        notation: Notation,
        is_allowed: impl Fn(Move) -> bool,
    ) -> Result<Move, MoveError> {
        let mv = if notation == Notation::XBoard && text == XBOARD_PASS {
            self.first_pass()
        } else {
            match split_move(text, notation).ok_or_else(|| MoveError::Malformed(text.to_owned()))? {
                (from, None, to, promotes) => {
                    let slot = star::slot_for(self.piece_on(from), from, to);
                    Some(Move::direct(from, slot, promotes))
                }
                (from, Some(via), to, false) => Direction::between(from, via)
                    .zip(Direction::between(via, to))
                    .map(|(first, second)| Move::two_steps(from, first, second)),
                (_, Some(_), _, true) => None,
            }
        };
        mv.filter(|&mv| is_allowed(mv)).ok_or_else(|| MoveError::Illegal(text.to_owned()))
    }

    pub(super) fn write_move(&self, mv: Move, notation: Notation) -> String {
        let [from, to] = [mv.from(), mv.to()].map(|square| square_name(square, notation));
        match (mv.via(), notation) {
            (Some(via), Notation::Usi) => format!("{from}{}{to}", square_name(via, notation)),
            (Some(_), Notation::XBoard) if self.is_pass(mv) => XBOARD_PASS.to_owned(),
            // XBoard engines refuse a first step that takes nothing, so that case is a jump.
            (Some(via), Notation::XBoard) if self.piece_on(via).is_some() => {
                format!("{from}{0},{0}{to}", square_name(via, notation))
            }
            _ => format!("{from}{to}{}", if mv.promotes() { "+" } else { "" }),
        }
    }
}
