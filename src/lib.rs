//! A chu shogi and shogi engine.

mod arena;
mod base;
mod chu;
mod cli;
mod engine;
mod eval;
mod game;
mod mate;
mod protocol;
mod search;
mod shogi;
mod train;

#[doc(hidden)]
pub use cli::main;
