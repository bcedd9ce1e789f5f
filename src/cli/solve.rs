//! `shishi solve`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::progress::progress_bar;
use super::setup::{PositionArgs, RecordArgs};
use super::shared::{CommandResult, ThreadArgs, parse_seconds, warn_of};
use crate::game::{Mating, Move, Notation};
use crate::mate::{Solution, Solver, Verdict};
use crate::record::Records;
use crate::variant::{Board, Handicap, with_game};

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

#[derive(Default)]
struct SolveSummary {
    mates: usize,
    shortest: usize,
    no_mates: usize,
    timeouts: usize,
    refused: usize,
    nodes: u64,
}

/// A game of a file, by its index there.
struct Problem<'a> {
    path: &'a Path,
    records: &'a Records,
    index: usize,
}

pub fn run(args: Args) -> CommandResult {
    if !args.files.is_empty() {
        return solve_files(&args);
    }
    let board = args.position.board(args.game.rules()?)?;
    let (mut solver, start) = (Solver::new(args.hash as usize)?, Instant::now());
    let solution = solve(&args, &mut solver, &board, &AtomicBool::new(false));
    let mut summary = SolveSummary::default();
    summary.add(&solution);
    writeln!(io::stdout(), "{}", describe(&solution))?;
    Ok(summary.print(start.elapsed())?)
}

fn solve_files(args: &Args) -> CommandResult {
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
        (0..records.len()).map(move |index| Problem { path, records, index })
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
    let (next, cancelled) = (AtomicUsize::new(0), AtomicBool::new(false));
    let printed = ThreadArgs { threads: threads as u16 }.pool()?.in_place_scope(|scope| {
        let (sender, answers) = mpsc::channel();
        for mut solver in solvers {
            let (sender, problems, next, cancelled) =
                (sender.clone(), &problems, &next, &cancelled);
            scope.spawn(move |_| {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(problem) = problems.get(index)
                {
                    let answer = problem.board().map(|it| solve(args, &mut solver, &it, cancelled));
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
        cancelled.store(true, Ordering::Relaxed);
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

impl Problem<'_> {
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

fn solve(
    args: &Args,
    solver: &mut Solver,
    board: &Board,
    cancelled: &AtomicBool,
) -> Solution<Move> {
    let start = Instant::now();
    let should_stop = || start.elapsed() >= args.time || cancelled.load(Ordering::Relaxed);
    with_game!(board.line(), line => solve_position(solver, line.position(), args.any, &should_stop))
}

fn solve_position<G: Mating>(
    solver: &mut Solver,
    position: &G,
    takes_any: bool,
    should_stop: &dyn Fn() -> bool,
) -> Solution<Move> {
    let solution = match takes_any {
        true => solver.solve_any(position, should_stop),
        false => solver.solve(position, should_stop),
    };
    solution.map(G::unpack_move)
}

fn describe(solution: &Solution<Move>) -> String {
    match &solution.verdict {
        Verdict::NoMate => "nomate".to_owned(),
        Verdict::Timeout => "timeout".to_owned(),
        Verdict::Mate(line) => {
            let shortest = if solution.is_shortest { " shortest" } else { "" };
            let moves: String = line.iter().map(|mv| format!(" {mv}")).collect();
            format!("mate {}{shortest} moves{moves}", line.len())
        }
    }
}

impl SolveSummary {
    fn add<M>(&mut self, solution: &Solution<M>) {
        *match solution.verdict {
            Verdict::Mate(_) => &mut self.mates,
            Verdict::NoMate => &mut self.no_mates,
            Verdict::Timeout => &mut self.timeouts,
        } += 1;
        self.shortest += usize::from(solution.is_shortest);
        self.nodes += solution.nodes;
    }

    fn print(&self, elapsed: Duration) -> io::Result<()> {
        let Self { mates, shortest, no_mates, timeouts, refused, nodes } = self;
        writeln!(
            io::stdout(),
            "total: {mates} mate ({shortest} shortest), {no_mates} nomate, {timeouts} timeout, \
             {refused} refused; {nodes} nodes, {:.2} seconds",
            elapsed.as_secs_f64()
        )
    }
}
