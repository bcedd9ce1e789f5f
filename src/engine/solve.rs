//! Mating problems: on request, and in play under the `Tsume` option.

use std::cell::Cell;
use std::time::Duration;

use super::job::{Job, Mode};
use super::resources::Resources;
use crate::base::ResourceError;
use crate::base::isa::Plain;
use crate::game::Mating;
use crate::mate::{Goal, Problem, Solution, Solver, Verdict, Watch};
use crate::search::{Limits, PvLine, Report};

/// What the solver gets where the client names no time: for a move, or for shortening a mate.
const SPARE_TIME: Duration = Duration::from_secs(2);
/// How often the nodes are reported.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn solve<G: Mating>(
    job: &Job,
    position: &G,
    time: Option<Duration>,
    resources: &mut Resources,
    report: &dyn Fn(Report),
) -> Result<Solution, ResourceError> {
    let problem = Problem::new(*position, job.options.interpositions);
    Ok(run(job, resources.solver()?, &problem, time, report).map(G::unpack_move))
}

/// The solver's choice among `moves`, for either side, if the `Tsume` side mates by force.
pub(super) fn tsume_move<G: Mating>(
    job: &Job,
    position: &G,
    moves: &[G::Move],
    limits: Limits,
    resources: &mut Resources,
    report: &dyn Fn(Report),
) -> Option<G::Move> {
    let attacker = job.options.tsume_attacker?;
    if position.side() != attacker && !position.in_check(Plain) {
        return None;
    }
    // Half of the move's time is left for an ordinary search, in case there is no mate.
    let time = limits.longest(position.ply(), G::TYPICAL_PLIES).unwrap_or(SPARE_TIME) / 2;
    let deadline = (job.go.mode != Mode::Analyse).then_some(time);
    let problem = Problem { attacker, ..Problem::new(*position, job.options.interpositions) };
    let solution = run(job, resources.solver().ok()?, &problem, deadline, report);
    let Verdict::Mate(line) = solution.verdict else { return None };
    // The solver knows nothing of the game's history, which may ban its move.
    line.first().copied().filter(|mv| moves.contains(mv))
}

/// `deadline` is a reading of the job's stopwatch.
fn run<G: Mating>(
    job: &Job,
    solver: &mut Solver,
    problem: &Problem<G>,
    deadline: Option<Duration>,
    report: &dyn Fn(Report),
) -> Solution<G::Move> {
    let control = &job.control;
    let show = |lines: &[&[G::Move]], nodes| {
        let lines = lines.iter().filter(|line| !line.is_empty()).map(|line| {
            PvLine::forced(line.iter().copied().map(G::unpack_move).collect(), line.len() as u32)
        });
        report(Report { lines: lines.collect(), nodes, elapsed: control.elapsed(), hash_full: 0 });
    };
    let (deadline, next_report) = (Cell::new(deadline), Cell::new(REPORT_INTERVAL));
    let spent = |nodes| {
        if control.elapsed() >= next_report.get() {
            next_report.set(control.elapsed() + REPORT_INTERVAL);
            show(&[], nodes);
        }
        control.share_spent(deadline.get())
    };
    let on_mate = |line: &[G::Move], nodes| {
        // Proving a mate the shortest can take far longer than finding it, so only the finding is
        // without limit.
        deadline.update(|deadline| deadline.or(Some(control.elapsed() * 3 + SPARE_TIME)));
        show(&[line], nodes);
    };
    let shown = if problem.attacker == problem.position.side() { job.options.multi_pv } else { 1 };
    let goal = Goal { alternative_turns: usize::from(shown > 1), ..Goal::SHORTEST };
    let solution = solver.solve(problem, goal, &Watch { spent: &spent, on_mate: &on_mate });
    let mut lines = Vec::new();
    if let Verdict::Mate(line) = &solution.verdict {
        let others = solution.alternatives.iter().flat_map(|turn| &turn.lines);
        lines.extend([line].into_iter().chain(others).take(shown as usize).map(Vec::as_slice));
    }
    // A single line has been shown already.
    if lines.len() != 1 {
        show(&lines, solution.nodes);
    }
    solution
}
