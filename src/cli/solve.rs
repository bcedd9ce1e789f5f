//! `shishi solve`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::progress::progress_bar;
use super::setup::{GameArgs, PositionArgs};
use super::shared::{CommandResult, ThreadArgs, parse_seconds};
use crate::base::text::decode;
use crate::game::{Mating, Notation, parse_position, position_lines};
use crate::mate::{Solution, Solver, Verdict};
use crate::variant::with_game;

/// Room for some three million problems.
const MAX_FILE_MEGABYTES: u64 = 256;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("problems").args(["file", "sfen", "moves"]).multiple(true).required(true)))]
pub struct Args {
    /// A file with a position on each line, or - for standard input
    #[arg(conflicts_with_all = ["sfen", "moves"])]
    file: Option<PathBuf>,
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
    game: GameArgs,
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

pub fn run(args: Args) -> CommandResult {
    let rules = args.game.rules;
    match &args.file {
        Some(path) => with_game!(rules, G, own => solve_file::<G>(&args, path, own)),
        None => {
            with_game!(args.position.board(rules)?.line(), line => solve_one(&args, line.position()))
        }
    }
}

fn solve_one<G: Mating>(args: &Args, position: &G) -> CommandResult {
    let (mut solver, start) = (Solver::new(args.hash as usize)?, Instant::now());
    let solution = solve(args, &mut solver, position, &AtomicBool::new(false));
    let mut summary = SolveSummary::default();
    summary.add(&solution);
    writeln!(io::stdout(), "{}", describe(position, &solution))?;
    Ok(summary.print(start.elapsed())?)
}

fn solve_file<G: Mating>(args: &Args, path: &Path, rules: G::Rules) -> CommandResult {
    let text = read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let problems: Vec<_> = position_lines(&text).collect();
    if problems.is_empty() {
        return Err(format!("{} has no problems in it", path.display()).into());
    }
    let hash = args.hash as usize;
    let threads = usize::from(args.threads.threads).min(problems.len()).min(hash);
    let solvers = (0..threads).map(|_| Solver::new(hash / threads));
    let solvers = solvers.collect::<Result<Vec<_>, _>>()?;

    let progress = progress_bar("problems");
    progress.set_length(problems.len() as u64);
    let (start, mut summary) = (Instant::now(), SolveSummary::default());
    let (next, cancelled) = (AtomicUsize::new(0), AtomicBool::new(false));
    let printed = ThreadArgs { threads: threads as u16 }.pool()?.in_place_scope(|scope| {
        let (sender, answers) = mpsc::channel();
        for mut solver in solvers {
            let (sender, problems, next, cancelled) =
                (sender.clone(), &problems, &next, &cancelled);
            scope.spawn(move |_| {
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(&(_, text)) = problems.get(index)
                {
                    let answer = parse_position::<G>(text, Notation::Usi, rules).map(|record| {
                        let solution = solve(args, &mut solver, record.position(), cancelled);
                        (describe(record.position(), &solution), solution)
                    });
                    if sender.send((index, answer)).is_err() {
                        return;
                    }
                }
            });
        }
        drop(sender);

        // Answers wait here until those of all earlier lines are out.
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        let printed = answers.into_iter().try_for_each(|(index, answer)| {
            progress.inc(1);
            waiting.insert(index, answer);
            while let Some(answer) = waiting.remove(&due) {
                let number = problems[due].0;
                due += 1;
                progress.suspend(|| match answer {
                    Ok((text, solution)) => {
                        summary.add(&solution);
                        writeln!(io::stdout(), "{number}: {text}")
                    }
                    Err(error) => {
                        summary.refused += 1;
                        writeln!(io::stderr(), "error: line {number}: {error}")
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
        refused => Err(format!("{refused} of {} lines could not be read", problems.len()).into()),
    }
}

fn read(path: &Path) -> io::Result<String> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut bytes, most) = (Vec::new(), MAX_FILE_MEGABYTES << 20);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_MEGABYTES} MB")));
    }
    Ok(decode(&bytes).into_owned())
}

fn solve<G: Mating>(
    args: &Args,
    solver: &mut Solver,
    position: &G,
    cancelled: &AtomicBool,
) -> Solution<G::Move> {
    let start = Instant::now();
    let should_stop = || start.elapsed() >= args.time || cancelled.load(Ordering::Relaxed);
    match args.any {
        true => solver.solve_any(position, &should_stop),
        false => solver.solve(position, &should_stop),
    }
}

fn describe<G: Mating>(position: &G, solution: &Solution<G::Move>) -> String {
    match &solution.verdict {
        Verdict::NoMate => "nomate".to_owned(),
        Verdict::Timeout => "timeout".to_owned(),
        Verdict::Mate(line) => {
            let shortest = if solution.is_shortest { " shortest" } else { "" };
            let (mut text, mut position) =
                (format!("mate {}{shortest} moves", line.len()), *position);
            for &mv in line {
                text = text + " " + &position.move_text(mv, Notation::Usi);
                position = position.after(mv);
            }
            text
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
