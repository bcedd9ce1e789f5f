//! The Computer Shogi Association's format, which only shogi has.

mod write;

pub use write::write;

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
