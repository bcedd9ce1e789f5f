//! The rules of chu shogi and shogi, from the engine of the same name.
//!
//! The library is [`Board`]: a game in progress, with checked moves in USI notation. To search, run
//! the `shishi` program.
#![warn(missing_docs)]

mod arena;
mod base;
mod board;
mod chu;
mod cli;
mod engine;
mod game;
mod mate;
mod nnue;
mod protocol;
mod search;
mod shogi;
mod train;
mod workloads;

pub use base::Colour;
pub use board::{Board, Variant};
pub use game::{MoveError, Outcome, PositionError, Reason};

// These serve this package's own binary and benchmarks, and are no part of the API.
#[doc(hidden)]
pub use {cli::main, workloads::each_workload};
