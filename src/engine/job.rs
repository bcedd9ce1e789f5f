//! What the engine can be asked to do.

use std::sync::Arc;
use std::time::Duration;

use super::board::{Board, with_record};
use super::constraints::Constraints;
use super::options::Options;
use super::reply::{Answer, Decision, Progress};
use super::tables::Tables;
use super::{count, solve, think};
use crate::mate::Verdict;
use crate::search::{Control, Limits};

/// When a job may answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As soon as it is done.
    Play,
    /// After a ponder hit or a stop.
    Ponder,
    /// After a stop. It searches at full strength, and never resigns by score.
    Analyse,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// Choose a move: one of `among`, if any of those is legal.
    Search { limits: Limits, among: Vec<String> },
    /// Look for a mate by checks alone.
    Mate { time: Option<Duration> },
    /// Count the lines of this length.
    Perft { depth: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Go {
    pub task: Task,
    pub mode: Mode,
    /// A legal move to suppose played first.
    pub after: Option<String>,
}

/// A request with all that the search thread needs for it.
pub(super) struct Job {
    pub go: Go,
    pub options: Options,
    pub constraints: Constraints,
    pub control: Arc<Control>,
}

impl Job {
    /// Whether the best move is wanted for its own sake, and will not be played.
    pub fn is_analysis(&self) -> bool {
        self.go.mode == Mode::Analyse || self.options.analyse_mode
    }

    /// Gives the search its table back, unless the solver is the likelier to need the memory next.
    pub fn reclaim_memory(&self, tables: &mut Tables) {
        if matches!(self.go.task, Task::Search { .. }) && self.options.tsume_attacker.is_none() {
            tables.reclaim();
        }
    }

    /// With no board, gives the task's answer for having nothing to say.
    pub fn run(
        &self,
        board: Option<Board>,
        tables: &mut Tables,
        report: &dyn Fn(Progress),
    ) -> Answer {
        let board = board.and_then(|mut board| {
            self.go.after.iter().all(|mv| board.play(mv).is_ok()).then_some(board)
        });
        let Some(Board { record, .. }) = board else {
            return match self.go.task {
                Task::Search { .. } => Answer::Decision(Decision::Resign),
                Task::Mate { .. } => Answer::Mate(Ok(Verdict::Timeout)),
                Task::Perft { .. } => Answer::Count { by_move: Vec::new(), total: 0 },
            };
        };
        with_record!(record, record => match &self.go.task {
            Task::Search { limits, among } => {
                Answer::Decision(think::decide(self, record, *limits, among, tables, report))
            }
            Task::Mate { time } => {
                Answer::Mate(solve::solve(self, record.position(), *time, tables, report))
            }
            Task::Perft { depth } => count::divide(self, record.position(), *depth),
        })
    }
}
