//! Why a book cannot be used.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

/// A book that cannot be used.
#[derive(Debug, Error)]
#[error("{fault}: {}", path.display())]
#[non_exhaustive]
pub struct BookError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: BookFault,
}

/// What is wrong with a book.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum BookFault {
    /// The system's refusal.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path names a folder, a pipe or a device.
    #[error("it is not a regular file")]
    NotAFile,
    /// The start of a line that is no position, move or comment.
    #[error("the line '{0}' is not in the .db format")]
    Line(String),
    /// The file has no position, or a long stretch with none.
    #[error("there is no 'sfen' line where one is due")]
    NoPosition,
    /// A book that has to be searched on disk is out of order.
    #[error("so large a book must be sorted by SFEN, and this one is not")]
    Unsorted,
}
