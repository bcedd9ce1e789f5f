//! The traits that a game implements, so that nothing above them names one.
//!
//! | Trait | Gives |
//! |---|---|
//! | [`Game`] | The rules: positions, move generation, endings and notation |
//! | [`Searchable`] | Checks, static exchange evaluation (SEE), null moves and repetition |
//! | [`MoveOrdering`] | How the history tables index a move |
//! | [`Mating`] | Checks and defences, for the mate solver |

pub mod board_text;
mod error;
mod line;
mod mating;
mod notation;
mod ordering;
mod outcome;
pub mod perft;
mod piece_square;
#[cfg(test)]
pub mod properties;
mod rules;
mod search;
mod setup;

pub use error::{MoveError, PositionError};
pub use line::GameLine;
pub use mating::{Edge, Expansion, Mating, PackedHand, ProofNumbers};
pub use notation::Notation;
pub use ordering::MoveOrdering;
pub use outcome::{Outcome, Reason};
pub use piece_square::{DirtyPieces, PieceSquare};
pub use rules::{Game, stage};
pub use search::{Repetition, Searchable};
pub use setup::{SetupError, parse_position, position_lines};
