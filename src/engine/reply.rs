//! What a job reports. Moves are written in the client's notation.

use std::time::Duration;

use crate::base::Score;
use crate::mate::{MemoryError, Verdict};
use crate::search::Bound;

pub enum Reply {
    Progress(Progress),
    /// The job's last word.
    Answer(Answer),
}

#[derive(Clone, Debug)]
pub struct Progress {
    /// Best first.
    pub variations: Vec<Variation>,
    pub nodes: u64,
    pub elapsed: Duration,
    /// In thousandths.
    pub hash_full: u32,
}

#[derive(Clone, Debug)]
pub struct Variation {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Score,
    pub bound: Bound,
    pub moves: Vec<String>,
}

#[derive(Debug)]
pub enum Answer {
    Decision(Decision),
    /// The lines after each first move, and their total.
    Count {
        by_move: Vec<(String, u64)>,
        total: u64,
    },
    CountStopped,
    Mate(Result<Verdict<String>, MemoryError>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Decision {
    Move { best: String, expected_reply: Option<String> },
    Declare,
    Resign,
}
