//! Chu shogi and shogi: the rules, a search, an evaluation and a mate solver, from the engine of the
//! same name.
//!
//! A [`Board`] is a game in progress, in terms of [`Move`], [`Square`] and [`Piece`]. An [`Engine`]
//! searches, evaluates and solves one. [`record`] reads and writes game records, and [`review`]
//! judges their moves.
//!
//! ```
//! use shishi::{Board, Engine, Limits, Variant};
//!
//! let mut board = Board::new(Variant::ChuLishogi);
//! let report = Engine::new().search(&board, Limits::depth(4))?;
//! board.play_move(report.best_move().expect("the game has just begun"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` the crate leaves out the `cli` feature: the command line, the
//! protocols, matches and training, and what they depend on.

#![warn(missing_docs)]
// Much of the core is there for the program, and is checked for dead code along with it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod arena;
mod base;
mod book;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod browser;
mod chu;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod game;
mod mate;
mod nnue;
#[cfg(any(feature = "cli", feature = "web"))]
mod protocol;
pub mod record;
pub mod review;
mod search;
mod shogi;
#[cfg(feature = "cli")]
mod train;
mod variant;
mod workloads;

pub use base::{Colour, ResourceError, Score};
pub use book::{Book, BookError, BookFault, BookMove};
pub use engine::Engine;
pub use game::{
    Move, MoveError, Outcome, Piece, PieceKind, PieceNames, PositionError, Reason, Square,
};
pub use mate::{Alternatives, Interpositions, Solution, Verdict};
pub use nnue::NetworkError;
pub use search::{Bound, Limits, PvLine, Report, StopSignal};
pub use variant::{Board, Handicap, RuleError, Rules, Variant};

// These serve this package's own binary and benchmarks, and are no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use workloads::each_workload;
