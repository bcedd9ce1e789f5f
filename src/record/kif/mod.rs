//! KIF for both games, and its relatives KI2 and BOD.

mod entry;
mod moves;
mod position;
mod read;
mod split;
mod write;

pub use read::SYNTAX;
pub use write::write;
