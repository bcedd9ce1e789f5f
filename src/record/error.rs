//! Why a record could not be read or written.

use std::{fmt, io};

use thiserror::Error;

use crate::game::{MoveError, PositionError};

/// A longer quotation from a record is cut.
const MAX_CAUSE_CHARS: usize = 300;

/// Why a record was refused. It prints the file, the line, the move and any remedy that is known.
#[derive(Debug, Error)]
pub struct RecordError {
    pub(super) file: Option<String>,
    pub(super) line: Option<usize>,
    pub(super) cause: Box<Cause>,
    pub(super) remedy: Option<String>,
}

#[derive(Debug, Error)]
pub(super) enum Cause {
    #[error("cannot read it: {0}")]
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
    /// `number` counts from the start of the game, and `read` counts the variations' moves too.
    #[error("{error} (move {number})")]
    Move { error: MoveFault, number: usize, read: usize },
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
}

impl MoveFault {
    pub fn malformed(written: &str) -> Self {
        MoveError::Malformed(written.to_owned()).into()
    }

    pub fn illegal(written: &str) -> Self {
        MoveError::Illegal(written.to_owned()).into()
    }
}

impl Cause {
    pub fn unreadable(what: &str, text: &str) -> Self {
        Self::Syntax(format!("cannot read the {what} '{text}'"))
    }
}

impl RecordError {
    pub(super) fn new(cause: impl Into<Cause>) -> Self {
        Self { file: None, line: None, cause: Box::new(cause.into()), remedy: None }
    }

    pub(super) fn at(line: usize, cause: impl Into<Cause>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// The line of the file, from 1, unless the fault is the whole file's.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Greater for a reading that got further.
    pub(super) fn progress(&self) -> usize {
        if let Cause::Move { read, .. } = *self.cause { read + 1 } else { 0 }
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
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
