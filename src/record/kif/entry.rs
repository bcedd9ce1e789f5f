//! Tells what a line of KIF, KI2 or BOD is.

use crate::base::Colour;
use crate::record::notation::japanese::{HANDICAP_SIDES, SIDES};
use crate::record::notation::kanji;

/// What may start a move, for each side.
pub const MARKS: [[char; 3]; 2] = [['▲', '☗', '▼'], ['△', '☖', '▽']];
/// Each stands for the square on which the last move ended.
pub const SAME_SQUARE: [char; 2] = ['同', '仝'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry<'a> {
    /// For programs, or else redundant.
    Remark,
    Comment(&'a str),
    /// Nothing that the format knows.
    Text(&'a str),
    Header(&'a str, &'a str),
    Handicap(&'a str),
    Hand(Colour, &'a str),
    /// The numbers of the files, or the border of a board.
    Frame,
    /// A rank of a board, from after its first bar.
    Row(&'a str),
    Turn(Colour),
    /// The line above the moves.
    Heading,
    /// A move or an ending.
    Numbered {
        number: usize,
        step: Step,
        body: &'a str,
    },
    /// Moves as KI2 has them.
    Unnumbered(&'a str),
    /// Starts a variation, and holds the number of its first move.
    Branch(&'a str),
    /// What follows `まで`.
    Summary(&'a str),
}

/// A double move in chu takes two lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Only,
    First,
    Second,
}

impl<'a> Entry<'a> {
    /// `line` is trimmed. A comment may hold anything, so the first character decides first.
    pub fn of(line: &'a str) -> Self {
        if let Some(text) = line.strip_prefix(['*', '＊']) {
            Self::Comment(text)
        } else if line.starts_with(['#', '&']) || matches!(line, "盤面反転" | "盤面回転") {
            Self::Remark
        } else if let Some(row) = line.strip_prefix(['|', '｜']) {
            Self::Row(row)
        } else if line.starts_with("+-") || is_file_numbers(line) {
            Self::Frame
        } else if let Some(numbered) = Self::numbered(line) {
            numbered
        } else if mark(line).is_some() {
            Self::Unnumbered(line)
        } else if let Some(summary) = line.strip_prefix("まで") {
            Self::Summary(summary)
        } else if line.starts_with("手数-") {
            Self::Heading
        } else if line.starts_with("手数＝") || line.starts_with("手数=") {
            Self::Remark
        } else if let Some(colour) = line.strip_suffix('番').and_then(side) {
            Self::Turn(colour)
        } else if starts_with_square(line) {
            Self::Unnumbered(line)
        } else if let Some((key, value)) = line.split_once(['：', ':']) {
            Self::keyed(key.trim(), value.trim())
        } else {
            Self::Text(line)
        }
    }

    fn numbered(line: &'a str) -> Option<Self> {
        let (number, rest) = kanji::split_digits(line)?;
        let after_word = rest.trim_start().strip_prefix("手目");
        let body =
            after_word.or_else(|| rest.strip_prefix(['.', '。'])).unwrap_or(rest).trim_start();
        // Otherwise the digits are a file, or begin some text.
        if body.len() == rest.len() && !(body.is_empty() || starts_like_move(body)) {
            return None;
        }
        let (step, body) = match (body.strip_prefix("一歩目"), body.strip_prefix("二歩目")) {
            (Some(body), _) => (Step::First, body),
            (_, Some(body)) => (Step::Second, body),
            _ => (Step::Only, body),
        };
        let body = body.split(['#', '&']).next().unwrap_or_default().trim();
        Some(Self::Numbered { number, step, body })
    }

    fn keyed(key: &'a str, value: &'a str) -> Self {
        let holder = key.strip_suffix("の持駒").or_else(|| key.strip_suffix("の持ち駒"));
        match (key, holder.and_then(side), side(value)) {
            (_, Some(colour), _) => Self::Hand(colour, value),
            ("手合割", ..) => Self::Handicap(value),
            ("変化", ..) => Self::Branch(value),
            ("手番", _, Some(colour)) => Self::Turn(colour),
            _ => Self::Header(key, value),
        }
    }

    pub fn names_lishogi(self) -> bool {
        matches!(self, Self::Header("場所", site) if site.contains("lishogi"))
    }

    /// Whether the line is of the play, which follows the headers and the position.
    pub fn is_play(self) -> bool {
        matches!(
            self,
            Self::Numbered { .. } | Self::Unnumbered(_) | Self::Branch(_) | Self::Summary(_)
        )
    }
}

/// The player that a word such as `先手` names.
pub fn side(word: &str) -> Option<Colour> {
    Colour::BOTH.into_iter().find(|&it| word == SIDES[it] || word == HANDICAP_SIDES[it])
}

/// The side whose mark starts `text`.
pub fn mark(text: &str) -> Option<Colour> {
    Colour::BOTH.into_iter().find(|&colour| text.starts_with(MARKS[colour]))
}

pub fn starts_like_move(text: &str) -> bool {
    mark(text).is_some() || text.starts_with(SAME_SQUARE) || kanji::split_digits(text).is_some()
}

/// A move without its mark, such as `７六歩` or `同　歩`.
fn starts_with_square(line: &str) -> bool {
    let has_rank = |(_, rest)| kanji::split_number(rest).is_some();
    kanji::split_digits(line).is_some_and(has_rank)
        || line.starts_with(SAME_SQUARE) && !line.contains('：')
}

fn is_file_numbers(line: &str) -> bool {
    line.chars().all(|it| it.is_numeric() || it.is_whitespace()) && line.chars().nth(8).is_some()
}
