//! Why a position or a move was refused.

use thiserror::Error;

/// Why a position was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    /// The text ends before this field.
    #[error("the position lacks its {0}")]
    Missing(&'static str),
    /// A field cannot be read.
    #[error("bad {field} '{text}'")]
    Field {
        /// What was expected.
        field: &'static str,
        /// What stood there.
        text: String,
    },
    /// The board has the wrong number of ranks.
    #[error("the board has {found} ranks, not {expected}")]
    Ranks {
        /// The ranks in the text.
        found: usize,
        /// The ranks of this game.
        expected: usize,
    },
    /// A rank has the wrong number of squares.
    #[error("rank '{text}' is not {expected} squares long")]
    RankLength {
        /// The rank as written.
        text: String,
        /// The files of this game.
        expected: usize,
    },
    /// The text is well formed, but no game can reach the position.
    #[error("impossible position: {0}")]
    Impossible(String),
}

impl PositionError {
    pub(crate) fn field(field: &'static str, text: &str) -> Self {
        Self::Field { field, text: text.to_owned() }
    }
}

/// Why a move was refused. Each case carries the move as written.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is not a move.
    #[error("malformed move '{0}'")]
    Malformed(String),
    /// The rules do not allow the move here.
    #[error("illegal move '{0}'")]
    Illegal(String),
    /// The move would repeat a position, which these rules forbid.
    #[error("illegal move '{0}': it repeats a position")]
    Repeats(String),
    /// The game has ended.
    #[error("illegal move '{0}': the game is over")]
    GameOver(String),
}

impl MoveError {
    /// The same error, about the move as it was written.
    pub(crate) fn quoting(mut self, written: &str) -> Self {
        let (Self::Malformed(text)
        | Self::Illegal(text)
        | Self::Repeats(text)
        | Self::GameOver(text)) = &mut self;
        written.clone_into(text);
        self
    }
}
