//! The Computer Shogi Association's format, which only shogi has.

mod read;
mod write;

pub use read::SYNTAX;
pub use write::write;

use super::ending::{Ending, GameResult, Termination};
use crate::base::Colour;
use crate::game::PieceKind;

/// Each code with its SFEN letter.
const CODES: [(&str, &str); 14] = [
    ("FU", "P"),
    ("KY", "L"),
    ("KE", "N"),
    ("GI", "S"),
    ("KI", "G"),
    ("KA", "B"),
    ("HI", "R"),
    ("OU", "K"),
    ("TO", "+P"),
    ("NY", "+L"),
    ("NK", "+N"),
    ("NG", "+S"),
    ("UM", "+B"),
    ("RY", "+R"),
];
const SIGNS: [char; 2] = ['+', '-'];
/// Starts the comment that holds an ending for which CSA has no word.
const SUMMARY: &str = "'ending:";

fn code(kind: PieceKind) -> &'static str {
    CODES.iter().find(|(_, letter)| letter.parse() == Ok(kind)).map_or("", |&(code, _)| code)
}

pub fn kind(code: &str) -> Option<PieceKind> {
    CODES.iter().find(|(own, _)| *own == code)?.1.parse().ok()
}

/// The ending that a word after `%` stands for, with `mover` to move.
pub fn ending(word: &str, mover: Colour) -> Ending {
    let is_foul = |&colour: &Colour| word.strip_prefix(SIGNS[colour]) == Some("ILLEGAL_ACTION");
    match Colour::BOTH.into_iter().find(is_foul) {
        Some(offender) => Ending::new(GameResult::Win(!offender), Termination::IllegalMove),
        None if word == "OUTE_SENNICHITE" => {
            Ending::new(GameResult::Win(mover), Termination::IllegalMove)
        }
        None => {
            Ending::from_word(word, |it| it.csa, mover).unwrap_or_else(|| Ending::unknown(word))
        }
    }
}
