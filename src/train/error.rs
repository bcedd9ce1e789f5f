//! Why training cannot go on.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use super::games::GamesError;

#[derive(Debug, Error)]
pub enum TrainError {
    #[error(transparent)]
    Games(#[from] GamesError),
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
