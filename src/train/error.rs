//! Why training cannot go on.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use super::checkpoint::CheckpointError;
use super::games::GamesError;

#[derive(Debug, Error)]
pub enum TrainError {
    #[error(transparent)]
    Games(#[from] GamesError),
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    #[error(transparent)]
    Network(#[from] crate::nnue::NetworkError),
    #[error(transparent)]
    Match(#[from] crate::arena::MatchError),
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("{}: not a regular file, and training reads its games more than once", .0.display())]
    NotAFile(PathBuf),
    #[error("too few games: training and validation each need one with a quiet position")]
    TooFewGames,
    #[error("{}: a game in it was given already: use files of different seeds", .0.display())]
    RepeatedGame(PathBuf),
    #[error("too few games: the fit and the check each need one")]
    NothingToCalibrate,
    #[error("the network to start from has width {0}, and cannot be narrowed")]
    Narrowed(usize),
    #[error("training diverged: lower the learning rate")]
    Diverged,
}
