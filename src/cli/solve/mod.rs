//! `shishi solve`.

mod report;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::progress::progress_bar;
use super::setup::{PositionArgs, RecordArgs};
use super::shared::{SendError, ThreadArgs, parse_seconds, warn_of};
use crate::game::{Mating, Notation};
use crate::mate::{Goal, Interpositions, Problem, Solution, Solver, Watch};
use crate::record::{Records, with_the_rest};
use crate::search::{Control, StopSignal};
use crate::variant::{Board, Handicap, with_game};
use report::{SolveSummary, describe};

const NODES_BETWEEN_SHOWS: u64 = 20_000;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("problems").args(["files", "sfen", "handicap", "moves"]).multiple(true).required(true)))]
pub struct Args {
    /// Records, or files with a position on each line, or - for standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["sfen", "handicap", "moves"])]
    files: Vec<PathBuf>,
    /// The most time for each problem
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    time: Duration,
    /// Take the first mate found, without looking for a shorter one
    #[arg(long)]
    any: bool,
    /// Which interposed drops count. auto is useful if the attacker has no king, and otherwise all
    #[arg(long, value_name = "WHICH", default_value = "auto", value_parser = interpositions_parser())]
    interpositions: Interpositions,
    /// List the other checks that mate, at each of the attacker's turns
    #[arg(long)]
    alternatives: bool,
    /// Give the defender every piece of the set that is nowhere else
    #[arg(long)]
    rest_to_defender: bool,
    /// The memory for hash tables, which the threads divide among them
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..))]
    hash: u32,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    game: RecordArgs,
    #[command(flatten)]
    position: PositionArgs,
}

fn interpositions_parser() -> impl TypedValueParser<Value = Interpositions> {
    let named =
        |name: String| Interpositions::ALL.into_iter().find(|it| it.name() == name).ok_or(name);
    PossibleValuesParser::new(Interpositions::ALL.map(Interpositions::name)).try_map(named)
}

/// A game of a file, by its index there.
struct Entry<'a> {
    path: &'a Path,
    records: &'a Records,
    index: usize,
}

pub fn run(args: Args) -> Result<(), SendError> {
    if !args.files.is_empty() {
        return solve_files(&args);
    }
    let board = args.position.board(args.game.rules()?)?;
    let (mut solver, start) = (Solver::new(args.hash as usize)?, Instant::now());
    let solution = solve_alone(&args, &mut solver, board)?;
    let mut summary = SolveSummary::default();
    summary.add(&solution);
    writeln!(io::stdout(), "{}", describe(&solution))?;
    Ok(summary.print(start.elapsed())?)
}

fn solve_files(args: &Args) -> Result<(), SendError> {
    let (mut files, mut summary) = (Vec::new(), SolveSummary::default());
    for path in &args.files {
        let error = match Records::open(path, args.game.overrides) {
            Ok(records) => {
                files.push((path, records));
                continue;
            }
            Err(error) if error.is_empty_file() => {
                format!("{} has no problems in it", path.display())
            }
            Err(error) => error.to_string(),
        };
        if args.files.len() == 1 {
            return Err(error.into());
        }
        summary.refused += 1;
        writeln!(io::stderr(), "error: {error}")?;
    }
    let problems = files.iter().flat_map(|(path, records)| {
        (0..records.len()).map(move |index| Entry { path, records, index })
    });
    let problems: Vec<_> = problems.collect();
    let total = problems.len() + summary.refused;
    let hash = args.hash as usize;
    let threads = usize::from(args.threads.threads).min(total).min(hash);
    let solvers = (0..threads).map(|_| Solver::new(hash / threads));
    let solvers = solvers.collect::<Result<Vec<_>, _>>()?;

    let progress = progress_bar("problems");
    progress.set_length(problems.len() as u64);
    let start = Instant::now();
    let (next, cancelled) = (AtomicUsize::new(0), StopSignal::default());
    let printed = ThreadArgs { threads: threads as u16 }.pool()?.in_place_scope(|scope| {
        let (sender, answers) = mpsc::channel();
        for mut solver in solvers {
            let (sender, problems, next, cancelled) =
                (sender.clone(), &problems, &next, &cancelled);
            scope.spawn(move |_| {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(problem) = problems.get(index)
                {
                    let answer = problem.board().and_then(|board| match problems.len() {
                        1 => solve_alone(args, &mut solver, board),
                        _ => solve(args, &mut solver, board, cancelled, &|_, _| ()),
                    });
                    if sender.send((index, answer)).is_err() {
                        return;
                    }
                }
            });
        }
        drop(sender);

        // Answers wait here until those of all earlier problems are out.
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        let printed = answers.into_iter().try_for_each(|(index, answer)| {
            progress.inc(1);
            waiting.insert(index, answer);
            while let Some(answer) = waiting.remove(&due) {
                let label = problems[due].label(args.files.len() > 1);
                due += 1;
                progress.suspend(|| match answer {
                    Ok(solution) => {
                        summary.add(&solution);
                        writeln!(io::stdout(), "{label}: {}", describe(&solution))
                    }
                    Err(error) => {
                        summary.refused += 1;
                        writeln!(io::stderr(), "error: {error}")
                    }
                })?;
            }
            io::Result::Ok(())
        });
        cancelled.stop();
        printed
    });
    progress.finish_and_clear();
    printed?;
    summary.print(start.elapsed())?;
    match summary.refused {
        0 => Ok(()),
        refused => Err(format!("{refused} of {total} problems could not be read").into()),
    }
}

impl Entry<'_> {
    /// A record's moves from a set-up position are the solution. Any others lead to the problem.
    fn board(&self) -> Result<Board, String> {
        let record =
            self.records.get(self.index).expect("it was counted").map_err(|it| it.to_string())?;
        let start = record.start();
        let is_set_up =
            || start.setup_text(Notation::Usi).is_some() && Handicap::of(start).is_none();
        if !self.records.are_position_lines() && is_set_up() {
            return Ok(start.clone());
        }
        warn_of(&record);
        Ok(record.board())
    }

    /// The line on which it starts.
    fn label(&self, with_file: bool) -> String {
        let line = self.records.line_number(self.index).expect("it was counted");
        if with_file { format!("{}:{line}", self.path.display()) } else { line.to_string() }
    }
}

/// Gives up once `cancelled` is set. `show` hears of the nodes and the best length so far.
fn solve(
    args: &Args,
    solver: &mut Solver,
    mut board: Board,
    cancelled: &StopSignal,
    show: &dyn Fn(u64, Option<usize>),
) -> Result<Solution, String> {
    if args.rest_to_defender {
        let attacker = with_game!(board.line(), line => Problem::new(*line.position(), args.interpositions).attacker);
        board = with_the_rest(&board, !attacker).map_err(|error| error.to_string())?;
    }
    let control = Control::new().stopped_by(cancelled);
    Ok(
        with_game!(board.line(), line => solve_position(args, solver, line.position(), &control, show)),
    )
}

fn solve_position<G: Mating>(
    args: &Args,
    solver: &mut Solver,
    position: &G,
    control: &Control,
    show: &dyn Fn(u64, Option<usize>),
) -> Solution {
    let (plies, next_shown) = (Cell::new(None), Cell::new(NODES_BETWEEN_SHOWS));
    let spent = |nodes| {
        if nodes >= next_shown.get() {
            next_shown.set(nodes + NODES_BETWEEN_SHOWS);
            show(nodes, plies.get());
        }
        control.share_spent(Some(args.time))
    };
    let watch = Watch { spent: &spent, on_mate: &|line, _| plies.set(Some(line.len())) };
    let alternative_turns = if args.alternatives { usize::MAX } else { 0 };
    let goal = Goal { shortens: !args.any, alternative_turns };
    solver.solve(&Problem::new(*position, args.interpositions), goal, &watch).map(G::unpack_move)
}

/// Solves with a bar that shows the time spent.
fn solve_alone(args: &Args, solver: &mut Solver, board: Board) -> Result<Solution, String> {
    let bar = progress_bar("ms");
    bar.set_length(args.time.as_millis().try_into().unwrap_or(u64::MAX));
    solve(args, solver, board, &StopSignal::default(), &|nodes, plies| {
        let mate = plies.map(|plies| format!(", mate {plies} so far")).unwrap_or_default();
        bar.set_position(bar.elapsed().as_millis() as u64);
        bar.set_message(format!("{nodes} nodes{mate}"));
    })
}
