//! The formats that can be written.

use super::error::RecordError;
use super::game_record::GameRecord;
use super::{csa, kif, pgn, usi};

/// A format to write a record in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One `position` line, with the start and the main line only.
    Usi,
    /// For shogi GUIs, and for lishogi in both games.
    Kif,
    /// For shogi only, and without variations.
    Csa,
    /// For XBoard.
    Pgn,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Usi, Self::Kif, Self::Csa, Self::Pgn];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["usi", "kif", "csa", "pgn"][self as usize]
    }

    /// What stands between two games of a file.
    pub fn separator(self) -> &'static str {
        match self {
            Self::Usi | Self::Pgn => "",
            Self::Kif => "\n\n",
            Self::Csa => "/\n",
        }
    }
}

impl GameRecord {
    /// The record as text, which ends in a newline. It fails only for chu in CSA.
    pub fn write(&self, format: Format) -> Result<String, RecordError> {
        match format {
            Format::Usi => Ok(usi::write(self)),
            Format::Kif => Ok(kif::write(self)),
            Format::Csa => csa::write(self),
            Format::Pgn => Ok(pgn::write(self)),
        }
    }
}
