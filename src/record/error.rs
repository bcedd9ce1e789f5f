//! Why a record could not be read or written.

use std::{fmt, io};

use thiserror::Error;

use super::game_record::GameRecord;
use crate::game::{Move, MoveError, PositionError};

/// A longer quotation from a record is cut.
const MAX_CAUSE_CHARS: usize = 300;

/// Why a record was refused. It prints the file, the line, the move and any remedy that is known.
#[derive(Debug, Error)]
pub struct RecordError {
    pub(super) file: Option<String>,
    pub(super) line: Option<usize>,
    pub(super) cause: Box<Cause>,
    pub(super) remedy: Option<String>,
    /// How many moves were read before it, those of variations included.
    pub(super) progress: usize,
    /// The rest of the record, if its only fault is an illegal move that ends a line.
    pub(super) legal_part: Option<Box<GameRecord>>,
}

#[derive(Debug, Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {0} MB")]
    TooLarge(usize),
    #[error("it holds no game or position")]
    Empty,
    #[error("variations are nested more than {0} deep")]
    TooDeep(usize),
    #[error("a line of play is longer than {0} moves")]
    TooLong(usize),
    #[error(transparent)]
    Position(#[from] PositionError),
    /// `number` counts from the start of the game.
    #[error("{error} (move {number})")]
    Move { error: MoveFault, number: usize },
    #[error("this is a record of {0}")]
    OtherGame(&'static str),
    #[error("{0}")]
    Syntax(String),
}

#[derive(Debug, Error)]
pub(super) enum MoveFault {
    #[error(transparent)]
    Refused(#[from] MoveError),
    #[error("ambiguous move '{0}': more than one piece could make it")]
    Ambiguous(String),
    #[error("move '{0}' follows the ending")]
    AfterEnding(String),
    #[error("move '{0}' is out of sequence: a move is missing or repeated")]
    Misnumbered(String),
    #[error("'{0}' is one step of two, and the other is missing")]
    LoneStep(String),
}

impl MoveFault {
    pub fn malformed(written: &str) -> Self {
        MoveError::Malformed(written.to_owned()).into()
    }

    pub fn illegal(written: &str) -> Self {
        MoveError::Illegal(written.to_owned()).into()
    }

    /// The only one of the legal `moves` that fit what is written.
    pub fn unless_one(moves: impl IntoIterator<Item = Move>, written: &str) -> Result<Move, Self> {
        let mut moves = moves.into_iter();
        match (moves.next(), moves.next()) {
            (Some(mv), None) => Ok(mv),
            (None, _) => Err(Self::illegal(written)),
            _ => Err(Self::Ambiguous(written.to_owned())),
        }
    }
}

impl Cause {
    pub fn unreadable(what: &str, text: &str) -> Self {
        Self::Syntax(format!("cannot read the {what} '{text}'"))
    }
}

impl RecordError {
    pub(super) fn new(cause: impl Into<Cause>) -> Self {
        let cause = Box::new(cause.into());
        Self { file: None, line: None, cause, remedy: None, progress: 0, legal_part: None }
    }

    pub(super) fn at(line: usize, cause: impl Into<Cause>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// The line of the file, from 1, unless the fault is the whole file's.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether the file was read, but holds nothing.
    pub fn is_empty_file(&self) -> bool {
        matches!(*self.cause, Cause::Empty)
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            let failure = if matches!(*self.cause, Cause::Io(_)) { "cannot read " } else { "" };
            write!(f, "{failure}{file}: ")?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        // A control character from the file would reach the terminal.
        let cause = self.cause.to_string().replace(char::is_control, "\u{fffd}");
        match cause.char_indices().nth(MAX_CAUSE_CHARS) {
            Some((end, _)) => write!(f, "{}…", &cause[..end])?,
            None => f.write_str(&cause)?,
        }
        self.remedy.iter().try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}
