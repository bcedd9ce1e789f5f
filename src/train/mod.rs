//! Self-play, and learning a network from it.

mod factors;
mod games;
pub mod generation;
mod model;
mod optimiser;
mod samples;
pub mod self_play;
pub mod starts;
#[cfg(test)]
mod tests;
pub mod trainer;

pub use factors::untrained;

use std::io;
use std::path::PathBuf;

use thiserror::Error;

#[derive(Debug, Error)]
pub enum TrainError {
    #[error(transparent)]
    Games(#[from] games::GamesError),
    #[error(transparent)]
    Network(#[from] crate::nnue::NetworkError),
    #[error(transparent)]
    Match(#[from] crate::arena::MatchError),
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("too few games: training and validation each need one with a quiet position")]
    TooFewGames,
    #[error("the network to start from has width {0}, and cannot be narrowed")]
    Narrowed(usize),
    #[error("training diverged: lower the learning rate")]
    Diverged,
}
