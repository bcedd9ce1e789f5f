//! What a job reports.

use crate::base::ResourceError;
use crate::game::Move;
use crate::mate::Solution;
use crate::search::Report;

pub enum Reply {
    Progress(Report),
    /// The job's last word.
    Answer(Answer),
}

#[derive(Debug)]
pub enum Answer {
    Decision(Decision),
    /// The lines after each first move, and their total.
    Perft {
        by_move: Vec<(Move, u64)>,
        total: u64,
    },
    PerftStopped,
    Mate(Result<Solution, ResourceError>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    Move { best: Move, ponder: Option<Move> },
    Declare,
    Resign,
}
