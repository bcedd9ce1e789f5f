//! Mating problems: on request, and in play under the `Tsume` option.

use std::time::Duration;

use super::job::{Job, Mode};
use super::resources::Resources;
use crate::base::isa::Plain;
use crate::base::score::{MATE, WON};
use crate::base::{ResourceError, Score};
use crate::game::{Game, Mating};
use crate::mate::{Solution, Solver, Verdict};
use crate::search::{Bound, Limits, PvLine, Report};

/// What the solver gets where the client names no time: for a move, or for shortening a mate.
const SPARE_TIME: Duration = Duration::from_secs(2);

/// Solves for the side to move.
pub(super) fn solve<G: Mating>(
    job: &Job,
    position: &G,
    time: Option<Duration>,
    resources: &mut Resources,
    report: &dyn Fn(Report),
) -> Result<Verdict, ResourceError> {
    let solution = attack(job, resources.solver()?, position, time);
    if let Verdict::Mate(line) = &solution.verdict {
        report(progress::<G>(job, line, solution.nodes));
    }
    Ok(solution.map(G::unpack_move).verdict)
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
    let attacks = position.side() == job.options.tsume_attacker?;
    if !attacks && !position.in_check(Plain) {
        return None;
    }
    // Half of the move's time is left for an ordinary search, in case there is no mate.
    let time = limits.longest(position.ply(), G::TYPICAL_PLIES).unwrap_or(SPARE_TIME) / 2;
    let deadline = (job.go.mode != Mode::Analyse).then_some(time);
    let solver = resources.solver().ok()?;
    let (line, nodes) = if attacks {
        mate(attack(job, solver, position, deadline))?
    } else {
        defend(job, solver, position, moves, deadline)?
    };
    // The solver knows nothing of the game's history, which may ban its move.
    let first = line.first().copied().filter(|mv| moves.contains(mv))?;
    report(progress::<G>(job, &line, nodes));
    Some(first)
}

/// `deadline` is a reading of the job's stopwatch.
fn attack<G: Mating>(
    job: &Job,
    solver: &mut Solver,
    position: &G,
    deadline: Option<Duration>,
) -> Solution<G::Move> {
    let control = &job.control;
    if let Some(deadline) = deadline {
        return solver.solve(position, &|| control.is_stopped() || control.elapsed() >= deadline);
    }
    // Proving a mate the shortest can take far longer than finding it, so only the finding is
    // without limit.
    let started = control.elapsed();
    let first = solver.solve_any(position, &|| control.is_stopped());
    let Verdict::Mate(first_line) = &first.verdict else { return first };
    let now = control.elapsed();
    let second = attack(job, solver, position, Some(now + (now - started) * 2 + SPARE_TIME));
    match &second.verdict {
        Verdict::Mate(line) if line.len() <= first_line.len() => second,
        _ => first,
    }
}

/// The defence that holds out longest, with the mate that follows it, if every one is mated.
fn defend<G: Mating>(
    job: &Job,
    solver: &mut Solver,
    position: &G,
    moves: &[G::Move],
    deadline: Option<Duration>,
) -> Option<(Vec<G::Move>, u64)> {
    let defences: Vec<_> = moves.iter().filter(|&&mv| position.is_safe(Plain, mv, true)).collect();
    let (mut longest, mut all_nodes) = (Vec::new(), 0);
    for (index, &&mv) in defences.iter().enumerate() {
        let (now, left) = (job.control.elapsed(), (defences.len() - index) as u32);
        let share = deadline.map(|deadline| now + deadline.saturating_sub(now) / left);
        let (line, nodes) = mate(attack(job, solver, &position.after(mv), share))?;
        if line.len() >= longest.len() {
            longest = [vec![mv], line].concat();
        }
        all_nodes += nodes;
    }
    Some((longest, all_nodes))
}

/// The line, if there is one, and the nodes spent on it.
fn mate<M>(solution: Solution<M>) -> Option<(Vec<M>, u64)> {
    let Verdict::Mate(line) = solution.verdict else { return None };
    Some((line, solution.nodes))
}

/// The attacker makes a line's last move, so its length tells who is to move.
fn progress<G: Game>(job: &Job, line: &[G::Move], nodes: u64) -> Report {
    let win = (MATE - line.len() as Score).max(WON);
    let pv = PvLine {
        depth: line.len() as u32,
        selective_depth: line.len() as u32,
        score: if line.len() % 2 == 1 { win } else { -win },
        bound: Bound::Exact,
        moves: line.iter().copied().map(G::unpack_move).collect(),
    };
    Report { lines: vec![pv], nodes, elapsed: job.control.elapsed(), hash_full: 0 }
}
