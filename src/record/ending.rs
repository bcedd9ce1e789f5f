//! How a line of a record ends, and each format's words for it.

use std::fmt;
use std::time::Duration;

use self::Implied::{Drawn, MoverLoses, MoverWins, Open};
use self::Termination::*;
use crate::base::Colour;
use crate::game::{Outcome, Reason};

/// The end of a game or a variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Who won.
    pub result: GameResult,
    /// Why play stopped.
    pub termination: Termination,
    /// What the side to move had spent.
    pub time: Option<Duration>,
    /// It may have several lines.
    pub comment: String,
}

/// Who won. It prints as in PGN, where sente is White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// This side.
    Win(Colour),
    /// Neither side.
    Draw,
    /// Nobody yet, or the record does not say.
    Unfinished,
}

/// Why play stopped. It prints in English.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// The loser resigned.
    Resignation,
    /// The loser had no move.
    Mate,
    /// The loser's time ran out.
    Timeout,
    /// The loser broke a rule.
    IllegalMove,
    /// The winner declared, with an entered king.
    Declaration,
    /// A position came round too often.
    Repetition,
    /// Both kings had entered.
    Impasse,
    /// The game reached a limit on its length.
    MaxMoves,
    /// The loser's last royal was taken.
    RoyalsLost,
    /// The loser had only a royal left.
    BareKing,
    /// The game was broken off.
    Interruption,
    /// The problem has no solution.
    NoMate,
    /// The record's own words, which are empty if it gives only the result.
    Other(String),
}

/// The result that a word stands for in KIF, CSA and USI, which name no winner.
#[derive(Clone, Copy)]
enum Implied {
    MoverLoses,
    MoverWins,
    Drawn,
    Open,
}

/// An ending that has a word of its own. A format that lacks one has an empty column.
pub(super) struct EndingWords {
    termination: Termination,
    implied: Implied,
    pub kif: &'static str,
    pub csa: &'static str,
    pub usi: &'static str,
}

const fn row(
    termination: Termination,
    implied: Implied,
    [kif, csa, usi]: [&'static str; 3],
) -> EndingWords {
    EndingWords { termination, implied, kif, csa, usi }
}

/// A writer takes the first row that fits.
#[rustfmt::skip]
static WORDS: [EndingWords; 19] = [
    row(Resignation,          MoverLoses, ["投了",     "TORYO",        "resign"]),
    row(Mate,                 MoverLoses, ["詰み",     "TSUMI",        "mate"]),
    row(Mate,                 MoverLoses, ["詰",       "",             "checkmate"]),
    row(Timeout,              MoverLoses, ["切れ負け", "TIME_UP",      "timeout"]),
    row(Timeout,              MoverLoses, ["時間切れ", "",             "time_up"]),
    row(Timeout,              MoverLoses, ["Time-up",  "",             ""]),
    row(IllegalMove,          MoverLoses, ["反則負け", "ILLEGAL_MOVE", "illegal"]),
    row(IllegalMove,          MoverWins,  ["反則勝ち", "",             ""]),
    row(Declaration,          MoverWins,  ["入玉勝ち", "KACHI",        "win"]),
    row(Repetition,           Drawn,      ["千日手",   "SENNICHITE",   "rep_draw"]),
    row(Repetition,           Drawn,      ["",         "",             "sennichite"]),
    row(Impasse,              Drawn,      ["持将棋",   "JISHOGI",      ""]),
    row(MaxMoves,             Drawn,      ["",         "MAX_MOVES",    "max_moves"]),
    row(Interruption,         Open,       ["中断",     "CHUDAN",       "break"]),
    row(NoMate,               Open,       ["不詰",     "FUZUMI",       "nomate"]),
    row(Other(String::new()), Drawn,      ["引き分け", "HIKIWAKE",     "draw"]),
    row(Other(String::new()), Drawn,      ["引分け",   "",             ""]),
    row(Other(String::new()), MoverWins,  ["不戦勝",   "",             ""]),
    row(Other(String::new()), MoverLoses, ["不戦敗",   "",             "lose"]),
];

/// Each with its English and Japanese names, and the starts of the English words that mean it.
#[rustfmt::skip]
static NAMES: [(Termination, &str, &str, &[&str]); 12] = [
    (Resignation,  "resignation",  "投了",     &["resign"]),
    (IllegalMove,  "illegal move", "反則",     &["illegal", "invalid"]),
    (Timeout,      "time forfeit", "時間切れ", &["on time", "time forfeit", "timeout", "time up"]),
    (NoMate,       "no mate",      "不詰",     &["no mate"]),
    (Mate,         "checkmate",    "詰み",     &["checkmate", "mates", "mated"]),
    (Declaration,  "declaration",  "入玉宣言", &["declar"]),
    (Repetition,   "repetition",   "千日手",   &["repetition"]),
    (Impasse,      "impasse",      "持将棋",   &["impasse"]),
    (MaxMoves,     "max moves",    "最大手数", &["max moves"]),
    (RoyalsLost,   "royals-lost",  "王取り",   &["royals-lost"]),
    (BareKing,     "bare-king",    "駒枯れ",   &["bare-king", "bare king"]),
    (Interruption, "interruption", "中断",     &["interrupt"]),
];

impl EndingWords {
    fn result(&self, mover: Colour) -> GameResult {
        match self.implied {
            MoverLoses => GameResult::Win(!mover),
            MoverWins => GameResult::Win(mover),
            Drawn => GameResult::Draw,
            Open => GameResult::Unfinished,
        }
    }
}

/// Picks a format's word.
pub(super) type Column = fn(&EndingWords) -> &'static str;

impl Ending {
    /// An ending with no time and no comment.
    pub fn new(result: GameResult, termination: Termination) -> Self {
        Self { result, termination, time: None, comment: String::new() }
    }

    /// Words that we do not know, and so no result.
    pub(super) fn unknown(words: &str) -> Self {
        Self::new(GameResult::Unfinished, Termination::from_japanese(words))
    }

    /// `mover` is the side to move.
    pub(super) fn from_word(word: &str, column: Column, mover: Colour) -> Option<Self> {
        let row = WORDS.iter().find(|row| !word.is_empty() && column(row) == word)?;
        Some(Self::new(row.result(mover), row.termination.clone()))
    }

    /// The word that says just this, if the format has one.
    pub(super) fn word(&self, column: Column, mover: Colour) -> Option<&'static str> {
        // The words for a win by default say more than that no reason is known.
        let is_bare_win = self.termination.is_unstated() && self.result != GameResult::Draw;
        let fits = |row: &&EndingWords| {
            !is_bare_win && row.termination == self.termination && row.result(mover) == self.result
        };
        WORDS.iter().filter(fits).map(column).find(|word| !word.is_empty())
    }

    /// `1-0 resignation`, for a comment in a format that has no word for the ending.
    pub(super) fn summary(&self) -> String {
        format!("{} {}", self.result, self.termination.plain_text()).trim_end().to_owned()
    }

    pub(super) fn from_summary(text: &str) -> Option<Self> {
        let (result, reason) = text.split_once(' ').unwrap_or((text, ""));
        let named = NAMES.iter().find(|(_, english, ..)| *english == reason);
        let termination = named.map_or_else(|| Other(reason.to_owned()), |row| row.0.clone());
        Some(Self::new(GameResult::parse(result)?, termination))
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        let termination = match outcome.reason {
            Reason::Checkmate | Reason::NoLegalMove | Reason::NoMove => Mate,
            Reason::PerpetualCheck | Reason::Perpetual => IllegalMove,
            Reason::Repetition => Repetition,
            Reason::RoyalsLost => RoyalsLost,
            Reason::BareKing => BareKing,
            Reason::Try | Reason::KingsOnly => Other(outcome.reason.to_string()),
        };
        Self::new(outcome.winner.map_or(GameResult::Draw, GameResult::Win), termination)
    }
}

impl GameResult {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text {
            "1-0" => Some(Self::Win(Colour::Sente)),
            "0-1" => Some(Self::Win(Colour::Gote)),
            "1/2-1/2" => Some(Self::Draw),
            "*" => Some(Self::Unfinished),
            _ => None,
        }
    }
}

impl Termination {
    /// What a phrase such as `White wins on time` means, or else the phrase itself.
    pub fn from_english(text: &str) -> Self {
        let lower = text.to_lowercase();
        let named = NAMES.iter().find(|(.., keys)| keys.iter().any(|key| lower.contains(key)));
        named.map_or_else(|| Other(text.to_owned()), |row| row.0.clone())
    }

    pub(super) fn from_japanese(text: &str) -> Self {
        let named = NAMES.iter().find(|(_, _, japanese, _)| *japanese == text);
        named.map_or_else(|| Other(text.to_owned()), |row| row.0.clone())
    }

    /// Its name in Japanese.
    pub fn japanese(&self) -> &str {
        self.names()[1]
    }

    pub(super) fn is_unstated(&self) -> bool {
        self.japanese().is_empty()
    }

    /// In English, without what would end a line or a comment.
    pub(super) fn plain_text(&self) -> String {
        self.names()[0].replace(|letter: char| letter.is_control() || "{}[]".contains(letter), " ")
    }

    fn names(&self) -> [&str; 2] {
        if let Other(text) = self {
            return [text, text];
        }
        let row = NAMES.iter().find(|row| row.0 == *self).expect("each has a row");
        [row.1, row.2]
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Win(winner) => ["1-0", "0-1"][winner],
            Self::Draw => "1/2-1/2",
            Self::Unfinished => "*",
        })
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names()[0])
    }
}
