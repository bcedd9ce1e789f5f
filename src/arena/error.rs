//! Why an engine forfeits a game, and why a match cannot go on.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::record::RecordError;

/// Why a match could not start, or could not go on.
#[derive(Debug, Error)]
pub enum MatchError {
    #[error("engine '{name}': {cause}")]
    Engine { name: String, cause: String },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{}, line {number}: {cause}", path.display())]
    Line { path: PathBuf, number: usize, cause: String },
    #[error(transparent)]
    Record(#[from] RecordError),
}

impl MatchError {
    pub(super) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

/// A way to lose a game other than by play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForfeitReason {
    Crash,
    Hang,
    TimeLoss,
    IllegalMove,
    FalseClaim,
    /// The engine would not take a legal move or a position.
    Refusal,
}

impl ForfeitReason {
    /// The `reason` in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::TimeLoss => "time forfeit",
            Self::IllegalMove => "illegal move",
            Self::FalseClaim => "false claim",
            Self::Refusal => "refusal",
        }
    }

    pub fn because(self, detail: impl ToString) -> Forfeit {
        Forfeit { reason: self, detail: detail.to_string() }
    }
}

/// What an engine did to forfeit a game.
#[derive(Debug)]
pub struct Forfeit {
    pub reason: ForfeitReason,
    pub detail: String,
}

impl Forfeit {
    /// Outside a game there is nothing to forfeit, so the same failure ends the match.
    pub fn into_match_error(self, name: &str) -> MatchError {
        MatchError::Engine { name: name.to_owned(), cause: self.detail }
    }
}
