//! What a review says of one move.

use std::fmt;

use crate::base::score::{WON, plies_to_mate};
use crate::base::{Colour, Score};
use crate::game::Move;
use crate::variant::Variant;

/// How much of the better line is worth showing where the move was sound.
const SHORT_LINE_PLIES: usize = 4;

/// A move, and what a search of the position after it found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Continuation {
    /// The move, and then the play expected after it.
    pub line: Vec<Move>,
    /// For the mover. A forced result counts its plies from the position after the move.
    pub score: Score,
    /// Of the search, in plies. 0 if the move ends the game.
    pub depth: u32,
}

/// The move that was played, beside the best.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The game, which sets the scale of the scores.
    pub variant: Variant,
    /// Who moved.
    pub mover: Colour,
    /// The move of the game.
    pub played: Continuation,
    /// It never scores less than `played`, and equals it if that was the best move.
    pub best: Continuation,
}

/// How bad a move is, by its [`loss`](Judgement::loss).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// From 0.05.
    Inaccuracy,
    /// From 0.1.
    Mistake,
    /// From 0.2.
    Blunder,
}

/// A forced win that a move threw away or gave away. It prints as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MateFault {
    /// The mover had one in this many plies.
    Missed(u32),
    /// The opponent now has one in this many plies.
    Allowed(u32),
}

impl Judgement {
    /// Whether the move played was the best one.
    pub fn is_best(&self) -> bool {
        self.played.line[0] == self.best.line[0]
    }

    /// The best line, as far as it is worth showing: empty if the move was the best, and short
    /// unless it was a fault.
    pub fn better_line(&self) -> &[Move] {
        match &self.best.line[..] {
            _ if self.is_best() => &[],
            line if self.is_fault() => line,
            line => &line[..line.len().min(SHORT_LINE_PLIES)],
        }
    }

    /// Sente's score after a continuation.
    pub fn score(&self, continuation: &Continuation) -> Score {
        [continuation.score, -continuation.score][self.mover]
    }

    /// The same as text: `+120`, `mate -3`, or `1-0` once the game is won.
    pub fn score_text(&self, continuation: &Continuation) -> String {
        let score = self.score(continuation);
        match plies_to_mate(score) {
            None => format!("{score:+}"),
            Some(0) => if score > 0 { "1-0" } else { "0-1" }.to_owned(),
            Some(plies) => format!("mate {plies:+}"),
        }
    }

    /// Sente's expected result after a continuation, from 0 to 1.
    pub fn win(&self, continuation: &Continuation) -> f64 {
        self.variant.expected_result(self.score(continuation))
    }

    /// The same as text, such as `62%`.
    pub fn win_text(&self, continuation: &Continuation) -> String {
        percent(self.win(continuation))
    }

    /// The mover's expected result after a continuation, as text.
    pub fn mover_win_text(&self, continuation: &Continuation) -> String {
        percent(self.variant.expected_result(continuation.score))
    }

    /// How much of the mover's expected result the move gave up.
    pub fn loss(&self) -> f64 {
        (self.win(&self.best) - self.win(&self.played)).abs()
    }

    /// `None` for a sound move.
    pub fn mark(&self) -> Option<Mark> {
        Mark::ALL.into_iter().rfind(|mark| self.loss() >= mark.least_loss())
    }

    /// It is given even where the game was so one-sided that the move gets no mark.
    pub fn mate_fault(&self) -> Option<MateFault> {
        let (best, played) = (self.best.score, self.played.score);
        let plies = |score| plies_to_mate(score).map(i32::unsigned_abs);
        if best >= WON && played < WON {
            plies(best).map(|plies| MateFault::Missed(plies + 1))
        } else if played <= -WON && best > -WON {
            plies(played).map(MateFault::Allowed)
        } else {
            None
        }
    }

    /// Whether the move has a mark, or missed or allowed a mate.
    pub fn is_fault(&self) -> bool {
        self.mark().is_some() || self.mate_fault().is_some()
    }

    /// The mark and the mate in words, such as `Blunder. Allows a mate in 3.`, or else nothing.
    pub fn fault_text(&self) -> String {
        let mark = self.mark().map(|mark| format!("{}.", mark.title()));
        let mate = self.mate_fault().map(|fault| format!("{fault}."));
        mark.into_iter().chain(mate).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share).round())
}

impl Mark {
    /// From the mildest.
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    fn title(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    fn least_loss(self) -> f64 {
        [0.05, 0.1, 0.2][self as usize]
    }
}

impl fmt::Display for MateFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missed(plies) => write!(f, "Misses a mate in {plies}"),
            Self::Allowed(0) => f.write_str("Loses at once"),
            Self::Allowed(plies) => write!(f, "Allows a mate in {plies}"),
        }
    }
}
