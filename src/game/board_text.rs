//! The parts of SFEN, FEN and diagrams that both games write alike.
//!
//! A board here is its squares in reading order: rank by rank from the top, left to right.

use std::fmt::{Display, Write};

use super::{Notation, PositionError};
use crate::base::Colour;

/// Move numbers above this are refused, so that counting on from one cannot overflow.
const MAX_MOVE_NUMBER: u32 = 1_000_000;

/// Reads the board field. `piece` reads a letter with its `+`, if any.
pub fn parse_board<P: Clone>(
    text: &str,
    size: usize,
    piece: impl Fn(&str) -> Option<P>,
) -> Result<Vec<Option<P>>, PositionError> {
    let found = text.split('/').count();
    if found != size {
        return Err(PositionError::Ranks { found, expected: size });
    }
    let mut board = Vec::with_capacity(size * size);
    for rank in text.split('/') {
        let wrong_length = || PositionError::RankLength { text: rank.to_owned(), expected: size };
        let (end, mut rest) = (board.len() + size, rank);
        while !rest.is_empty() && board.len() <= end {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let letters = if rest.starts_with('+') { 2 } else { 1 };
            let length = rest.chars().take(letters).map(char::len_utf8).sum();
            let (word, after) = rest.split_at(if digits > 0 { digits } else { length });
            if digits > 0 {
                let run = word.parse().ok().filter(|run| (1..=size).contains(run));
                board.resize(board.len() + run.ok_or_else(wrong_length)?, None);
            } else {
                board.push(Some(piece(word).ok_or_else(|| PositionError::field("piece", word))?));
            }
            rest = after;
        }
        if board.len() != end {
            return Err(wrong_length());
        }
    }
    Ok(board)
}

/// Writes the board field.
pub fn board_field<P: Display>(board: &[Option<P>], size: usize) -> String {
    let run_text = |run: &[Option<P>]| match &run[0] {
        Some(piece) => piece.to_string(),
        None => run.len().to_string(),
    };
    let rank_text = |rank: &[Option<P>]| -> String {
        rank.chunk_by(|a, b| a.is_none() && b.is_none()).map(run_text).collect()
    };
    board.chunks(size).map(rank_text).collect::<Vec<_>>().join("/")
}

/// Draws the board with USI's coordinates.
pub fn diagram<P: Display>(board: &[Option<P>], size: usize) -> String {
    let mut text: String = (1..=size).rev().map(|file| format!("{file:>3}")).collect();
    for (rank, letter) in board.chunks(size).zip('a'..) {
        text.push('\n');
        for square in rank {
            let piece = square.as_ref().map_or(".".to_owned(), P::to_string);
            let _ = write!(text, "{piece:>3}");
        }
        let _ = write!(text, "  {letter}");
    }
    text + "\n"
}

/// The letter of the side to move. The first player is Black in USI but White in XBoard.
pub fn side_field(side: Colour, notation: Notation) -> &'static str {
    match notation {
        Notation::Usi => ["b", "w"][side],
        Notation::XBoard => ["w", "b"][side],
    }
}

pub fn parse_side(field: Option<&str>, notation: Notation) -> Result<Colour, PositionError> {
    let text = field.ok_or(PositionError::Missing("side to move"))?;
    let side = Colour::BOTH.into_iter().find(|&side| side_field(side, notation) == text);
    side.ok_or_else(|| PositionError::field("side to move", text))
}

/// The move number: SFEN counts plies from 1, FEN full moves.
pub fn move_number(ply: u32, notation: Notation) -> u32 {
    match notation {
        Notation::Usi => ply + 1,
        Notation::XBoard => ply / 2 + 1,
    }
}

/// Reads the plies played from the fields that end a position. The move number is the last of
/// them and may be missing. In FEN, up to three counters or dashes may come before it.
pub fn parse_ply(fields: &[&str], side: Colour, notation: Notation) -> Result<u32, PositionError> {
    let most = if notation == Notation::Usi { 1 } else { 4 };
    if let Some(extra) = fields.get(most) {
        return Err(PositionError::field("text after the position", extra));
    }
    let mut number: u32 = 1;
    for &text in fields.iter().filter(|&&text| text != "-" || notation == Notation::Usi) {
        let parsed = text.parse().ok().filter(|&number| number <= MAX_MOVE_NUMBER);
        number = parsed.ok_or_else(|| PositionError::field("move number", text))?;
    }
    Ok(match notation {
        Notation::Usi => number.saturating_sub(1),
        Notation::XBoard => 2 * number.saturating_sub(1) + side.index() as u32,
    })
}
