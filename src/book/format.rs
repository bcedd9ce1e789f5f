//! The lines of a `.db` file. A position's `sfen` line and the moves below it make an entry.

use std::fmt;
use std::str::FromStr;

use super::error::BookFault;
use crate::base::Score;
use crate::game::Move;

pub(super) const HEADER: &str = "#YANEURAOU-DB2016 1.00";
/// What stands where a move is due and there is none.
const NO_MOVE: [&str; 4] = ["none", "None", "resign", "win"];
const QUOTED_CHARS: usize = 60;

/// A move that a book gives for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// The answer that the book expects.
    pub reply: Option<Move>,
    /// For the mover, on the scale of the book's maker. 0 if there is none.
    pub score: Score,
    /// Of the search that gave the score. 0 if there is none.
    pub depth: i32,
    /// How often the move was played. 1 if the book does not say.
    pub count: u64,
}

/// The fields of an SFEN that tell positions apart, which the move number does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sfen<'a> {
    pub board: &'a str,
    pub side: &'a str,
    /// The hands in shogi, and the lion square in chu.
    pub rest: &'a str,
}

impl<'a> Sfen<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.split_whitespace();
        let sfen = Self { board: fields.next()?, side: fields.next()?, rest: fields.next()? };
        matches!(sfen.side, "b" | "w").then_some(sfen)
    }

    /// For an SFEN that a `Board` wrote.
    pub fn of(text: &'a str) -> Self {
        Self::parse(text).expect("a board writes every field")
    }

    /// What entries are found by. It sorts as the whole SFEN does, and leaves out the hands, which
    /// writers order in different ways.
    pub fn key(self) -> String {
        [self.board, self.side].join(" ")
    }
}

impl fmt::Display for Sfen<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.board, self.side, self.rest)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    Position(Sfen<'a>),
    Move(BookMove),
    /// A blank, a comment, or a move that is none.
    Ignored,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Result<Self, BookFault> {
        let text = without_comment(line.trim_start_matches('\u{feff}')).trim();
        let parsed = match text.split_whitespace().next() {
            Some("sfen") => Sfen::parse(&text["sfen".len()..]).map(Self::Position),
            Some(word) if !NO_MOVE.contains(&word) => parse_move(text).map(Self::Move),
            _ => Some(Self::Ignored),
        };
        parsed.ok_or_else(|| BookFault::Line(text.chars().take(QUOTED_CHARS).collect()))
    }
}

/// Each line with its end, so that their lengths add up to the text's.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['\n', '\r'])
}

fn without_comment(line: &str) -> &str {
    let line = line.split_once('#').map_or(line, |(text, _)| text);
    // In an SFEN, that would be an empty rank.
    line.split_once("//").map_or(line, |(text, _)| text)
}

fn parse_move(text: &str) -> Option<BookMove> {
    // ShogiHome has left numbers empty. Any other run of spaces only parts two fields.
    let mut fields: Vec<_> = text.split(' ').collect();
    let has_other_spaces = text.contains(|c: char| c.is_whitespace() && c != ' ');
    if fields.len() > 5 || fields.get(1) == Some(&"") || has_other_spaces {
        fields = text.split_whitespace().collect();
    }
    let field = |index: usize| fields.get(index).copied().unwrap_or_default();
    Some(BookMove {
        mv: field(0).parse().ok()?,
        reply: field(1).parse().ok(),
        score: number(field(2), 0)?,
        depth: number(field(3), 0)?,
        count: number(field(4), 1)?,
    })
}

fn number<T: FromStr>(field: &str, default: T) -> Option<T> {
    if matches!(field, "" | "none" | "None") { Some(default) } else { field.parse().ok() }
}

/// Its line in a book.
impl fmt::Display for BookMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mv, reply, score, depth, count } = self;
        let reply = reply.map_or(NO_MOVE[0].to_owned(), |reply| reply.to_string());
        write!(f, "{mv} {reply} {score} {depth} {count}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_read_however_its_fields_are_written() {
        for (line, expected) in [
            ("2g2f 3c3d 63 27 935\r\n", "2g2f 3c3d 63 27 935"),
            ("  2g2f  3c3d   -63 27  9 ", "2g2f 3c3d -63 27 9"),
            ("2g2f\t3c3d\u{a0}63\u{3000}27 9", "2g2f 3c3d 63 27 9"),
            ("P*5e", "P*5e none 0 0 1"),
            ("8h2b+ resign none none 103", "8h2b+ none 0 0 103"),
            ("7i6h none   8", "7i6h none 0 0 8"),
            ("7g7f None 20 25 6 #a remark", "7g7f none 20 25 6"),
            ("7g7f6e 12c12d 20 // a remark", "7g7f6e 12c12d 20 0 1"),
        ] {
            let Ok(Line::Move(mv)) = Line::parse(line) else { panic!("{line}") };
            assert_eq!(mv.to_string(), expected);
        }
    }

    #[test]
    fn remarks_are_skipped_and_anything_else_is_a_fault() {
        for line in ["", " \r\n", "\u{feff}#YANEURAOU", "// sfen 9 b -", "resign none 0 0 1"] {
            assert_eq!(Line::parse(line).unwrap(), Line::Ignored);
        }
        for line in ["7g7", "7g7f none high", "7g7f none 0 0 -1", "sfen 9/9 b", "sfen 9 x - 1"] {
            assert!(matches!(Line::parse(line), Err(BookFault::Line(text)) if text == line));
        }
    }
}
