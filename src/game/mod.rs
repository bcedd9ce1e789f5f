//! The traits that a game implements, so that nothing above them names one.
//!
//! | Trait | Gives |
//! |---|---|
//! | [`Game`] | The rules: positions, move generation, endings and notation |
//! | [`Searchable`] | Checks, static exchange evaluation (SEE), null moves, repetition and the search's [`Parameters`] |
//! | [`MoveOrdering`] | How the history tables and the [`Policy`] index a move |
//! | [`Mating`] | Checks and defences, for the mate solver |
//! | [`Disputes`] | Legal moves that a referee may rule against |
//! | `Training` | Settings for self-play and training |

pub mod board_text;
mod disputes;
mod error;
mod line;
mod mating;
mod moves;
mod notation;
mod ordering;
mod outcome;
mod parameters;
pub mod perft;
mod piece;
mod piece_square;
mod policy;
#[cfg(test)]
pub mod properties;
mod rules;
mod search;
mod setup;
mod square;
#[cfg(feature = "cli")]
mod training;

pub use disputes::{Disputes, RefereeQuirks};
pub use error::{MoveError, PositionError};
pub use line::{GameLine, Strictness};
pub use mating::{Edge, Expansion, FULL_WEIGHT, Mating, PackedHand, ProofNumbers};
pub use moves::Move;
pub use notation::Notation;
pub use ordering::MoveOrdering;
pub use outcome::{Outcome, Reason};
pub use parameters::{Parameters, UNIT};
pub use piece::{Piece, PieceKind, PieceNames};
pub use piece_square::{DirtyPieces, PieceSquare};
pub use policy::Policy;
pub use rules::{Game, stage};
pub use search::{CorrectionClass, Repetition, Searchable};
pub use setup::{SetupError, parse_position};
pub use square::Square;
#[cfg(feature = "cli")]
pub use training::Training;
