//! Runs a job on the search thread.

use super::job::{Job, Task};
use super::reply::{Answer, Decision};
use super::resources::Resources;
use super::{perft, solve, think};
use crate::mate::{Solution, Verdict};
use crate::search::Report;
use crate::variant::{Board, with_game};

/// With no board, gives the task's answer for having nothing to say.
pub(super) fn run(
    job: &Job,
    board: Option<&Board>,
    resources: &mut Resources,
    report: &dyn Fn(Report),
) -> Answer {
    let Some(board) = board else {
        return match job.go.task {
            Task::Search { .. } => Answer::Decision(Decision::Resign),
            Task::Mate { .. } => Answer::Mate(Ok(Solution::without_mate(Verdict::Timeout, 0))),
            Task::Perft { .. } => Answer::Perft { by_move: Vec::new(), total: 0 },
        };
    };
    with_game!(board.line(), line => match &job.go.task {
        Task::Search { limits, search_moves, .. } => {
            Answer::Decision(think::decide(job, line, *limits, search_moves, resources, report))
        }
        Task::Mate { time } => {
            Answer::Mate(solve::solve(job, line.position(), *time, resources, report))
        }
        Task::Perft { depth } => perft::divide(job, line.position(), *depth),
    })
}
