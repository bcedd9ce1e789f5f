//! Positions as text.

use super::setup::Setup;
use super::{Kind, Piece, Shogi};
use crate::base::Colour;
use crate::game::{Notation, PositionError, board_text};

pub const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";

const SIZE: usize = 9;
/// The order in which SFEN lists a hand.
pub const HAND_ORDER: [Kind; 7] = {
    use Kind::*;
    [Rook, Bishop, Gold, Silver, Knight, Lance, Pawn]
};

/// SFEN has the hands as its third field. FEN has them in brackets after the board, or not at all.
pub fn parse_position(text: &str, notation: Notation) -> Result<Setup, PositionError> {
    let mut fields = text.split_whitespace();
    let first = fields.next().ok_or(PositionError::Missing("board"))?;
    let (board, bracketed) = match first.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some(parts) if notation == Notation::XBoard => parts,
        _ => (first, ""),
    };
    let board = board_text::parse_board(board, SIZE, Piece::parse)?;
    let side = board_text::parse_side(fields.next(), notation)?;
    let hands = match notation {
        Notation::Usi => fields.next().ok_or(PositionError::Missing("hands"))?,
        Notation::XBoard => bracketed,
    };
    let held = parse_hands(hands).ok_or_else(|| PositionError::field("hands", hands))?;
    let ply = board_text::parse_ply(&fields.collect::<Vec<_>>(), side, notation)?;
    Ok(Setup { board, held, side, ply })
}

fn parse_hands(text: &str) -> Option<[[usize; 7]; 2]> {
    let mut held = [[0; 7]; 2];
    let mut rest = if text == "-" { "" } else { text };
    while !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let count: u8 =
            if digits.is_empty() { 1 } else { digits.parse().ok().filter(|&n| n > 0)? };
        let (letter, after) = after.split_at_checked(1)?;
        let piece = Piece::parse(letter)?;
        *held[piece.colour()].get_mut(piece.kind().index())? += usize::from(count);
        rest = after;
    }
    Some(held)
}

pub fn position_text(position: &Shogi, notation: Notation) -> String {
    let board = board_text::board_field(&position.board(), SIZE);
    let side = board_text::side_field(position.side, notation);
    let hands = hands_text(position, &Colour::BOTH, notation);
    let number = board_text::move_number(position.ply, notation);
    match notation {
        Notation::Usi => format!("{board} {side} {hands} {number}"),
        Notation::XBoard => format!("{board}[{hands}] {side} 0 {number}"),
    }
}

/// XBoard cannot read counts, so FEN repeats the letter.
fn hands_text(position: &Shogi, colours: &[Colour], notation: Notation) -> String {
    let mut text = String::new();
    for &colour in colours {
        for kind in HAND_ORDER {
            let (piece, count) = (Piece::new(colour, kind), position.hand(colour).count(kind));
            text += &match notation {
                Notation::Usi if count > 1 => format!("{count}{piece}"),
                _ => piece.to_string().repeat(count),
            };
        }
    }
    if text.is_empty() { "-".to_owned() } else { text }
}

pub fn diagram(position: &Shogi) -> String {
    let [sente, gote] = Colour::BOTH.map(|colour| hands_text(position, &[colour], Notation::Usi));
    let board = board_text::diagram(&position.board(), SIZE);
    format!("{board}In hand: sente {sente}, gote {gote}\n")
}
