//! KIF for both games, and its relatives KI2 and BOD.

mod write;

pub use write::write;
