//! Runs a job on the search thread.

use std::cell::Cell;
use std::sync::Arc;

use super::job::{Job, Task};
use super::reply::{Answer, Decision};
use super::resources::Resources;
use super::{perft, solve, think};
use crate::mate::{Solution, Verdict};
use crate::search::Report;
use crate::variant::{Board, with_game};

/// A job in progress. A host with no threads pauses it to read its input, and it then starts again,
/// which the transposition table makes quick.
pub(super) struct Run {
    pub job: Job,
    board: Option<Arc<Board>>,
    /// The best answer before a pause, and the depth of its line.
    earlier: Option<(Answer, u32)>,
}

impl Run {
    pub fn new(job: Job, board: Option<Arc<Board>>) -> Self {
        Self { job, board, earlier: None }
    }

    /// `None` if it has paused.
    pub fn resume(&mut self, resources: &mut Resources, report: &dyn Fn(Report)) -> Option<Answer> {
        // A search has to reach its old depth again, and the solver has to find any mate again.
        let is_search = matches!(self.job.go.task, Task::Search { .. });
        let earlier_depth = self.earlier.as_ref().map_or(0, |&(_, depth)| depth);
        let (needed, reached) =
            (if is_search { earlier_depth } else { earlier_depth.min(1) }, Cell::new(0));
        let answer = run(&self.job, self.board.as_deref(), resources, &|progress| {
            reached.set(progress.lines.first().map_or(reached.get(), |line| line.depth));
            if reached.get() >= needed {
                report(progress);
            }
        });
        if reached.get() >= needed {
            self.earlier = Some((answer, reached.get()));
        }
        self.earlier.take_if(|_| !self.job.control.is_paused()).map(|(answer, _)| answer)
    }
}

/// With no board, gives the task's answer for having nothing to say.
fn run(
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
