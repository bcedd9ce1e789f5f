//! JKF, the JSON form of a shogi record.

mod read;
mod tree;

pub use read::SYNTAX;
