//! `shishi review`.

mod output;
mod report;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use indicatif::ProgressBar;

use self::output::Output;
use self::report::Report;
use super::progress::progress_bar;
use super::setup::RecordArgs;
use super::shared::{CommandResult, MAX_ERRORS_SHOWN, parse_seconds, records_in};
use crate::base::ResourceError;
use crate::engine::Engine;
use crate::record::{GameRecord, Style};
use crate::review::{Effort, Judge, Judgement, Review};
use crate::search::{STACK_BYTES, StopSignal};

/// Each search takes a copy of the game so far, which beyond this would outweigh the search.
const MAX_PLIES: usize = 5000;

#[derive(clap::Args)]
pub struct Args {
    /// Records in KIF, KI2, CSA, JKF, PGN or USI, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The time for one move, on one thread [default: 0.3]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "nodes")]
    time: Option<Duration>,
    /// The nodes for one move, in place of a time. The same count gives the same review
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also write a page (.html), or the record with comments and better lines (.kif, .kifu, .pgn)
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a line of JSON for each move
    #[arg(long)]
    json: bool,
    /// Show moves and boards in Japanese notation
    #[arg(long)]
    japanese: bool,
    #[command(flatten)]
    game: RecordArgs,
}

/// The games that can be reviewed, each with its number among all.
struct Games {
    readable: Vec<(usize, GameRecord)>,
    refused: usize,
}

pub fn run(args: Args) -> CommandResult {
    let output = args.output.as_deref().map(|path| Output::new(path, &args.files)).transpose()?;
    let Games { readable, refused } = read_games(&args)?;
    let total = readable.len() + refused;
    let style = if args.japanese { Style::Japanese } else { Style::Western };

    let stop = StopSignal::default();
    let signal = stop.clone();
    // This fails where a signal is ignored, as under nohup.
    let _ = ctrlc::try_set_handler(move || signal.stop());
    let moves = readable.iter().map(|(_, record)| record.moves().len() as u64).sum();
    let bar = progress_bar("moves");
    bar.set_length(moves);
    let mut reviewer = Reviewer::new(&args, &stop, &bar);
    let mut printed = Ok(());
    let mut print = |text: String| {
        if printed.is_ok() && !text.is_empty() {
            printed = bar.suspend(|| anstream::stdout().write_all(text.as_bytes()));
        }
        // With nobody reading, only a file is worth going on for.
        if printed.is_err() && output.is_none() {
            stop.stop();
        }
    };

    let mut reviews = Vec::new();
    for (number, record) in readable.into_iter().take_while(|_| !stop.is_stopped()) {
        let report = Report { number, total, style, is_json: args.json };
        let review = reviewer.review(record, report, &mut print)?;
        reviews.extend(output.is_some().then_some(review));
    }
    bar.finish_and_clear();

    let (judged, is_cut_short) = (reviewer.judged, reviewer.judged < moves);
    if let Some(output) = output.filter(|_| !reviews.is_empty() && (judged > 0 || !is_cut_short)) {
        output.write(&reviews, style)?;
    }
    printed?;
    match refused {
        _ if is_cut_short => Err(format!("interrupted after {judged} of {moves} moves").into()),
        0 => Ok(()),
        _ => Err(format!("{refused} of {total} games could not be reviewed").into()),
    }
}

/// Reports each game that cannot be reviewed, and goes on.
fn read_games(args: &Args) -> io::Result<Games> {
    let mut games = Games { readable: Vec::new(), refused: 0 };
    for path in &args.files {
        for record in records_in(path, args.game.overrides) {
            let number = games.readable.len() + games.refused + 1;
            let error = match record {
                Ok(record) if record.moves().len() <= MAX_PLIES => {
                    games.readable.push((number, record));
                    continue;
                }
                Ok(_) => format!("{}: game {number} has over {MAX_PLIES} plies", path.display()),
                Err(error) => error.to_string(),
            };
            games.refused += 1;
            if games.refused <= MAX_ERRORS_SHOWN {
                writeln!(io::stderr(), "error: {error}")?;
            }
        }
    }
    Ok(games)
}

/// Shares out the moves of one game after another among the threads.
struct Reviewer<'a> {
    /// One for each thread that has had work.
    engines: Vec<Engine>,
    threads: usize,
    effort: Effort,
    stop: &'a StopSignal,
    bar: &'a ProgressBar,
    judged: u64,
}

impl<'a> Reviewer<'a> {
    fn new(args: &Args, stop: &'a StopSignal, bar: &'a ProgressBar) -> Self {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = args.threads.map_or_else(cores, usize::from);
        let effort = args.time.map(Effort::Time).or(args.nodes.map(Effort::Nodes));
        let effort = effort.unwrap_or_default();
        Self { engines: Vec::new(), threads, effort, stop, bar, judged: 0 }
    }

    /// Prints each move as soon as those before it have been printed.
    fn review(
        &mut self,
        record: GameRecord,
        report: Report,
        print: &mut dyn FnMut(String),
    ) -> Result<Review, ResourceError> {
        let mut review = Review::new(record);
        print(report.head(&review));
        let (Review { record, judgements }, mut shown) = (&mut review, 0);
        self.judge(record, &mut |index, judgement| {
            judgements[index] = Some(judgement);
            while let Some(Some(judgement)) = judgements.get(shown) {
                print(report.row(record, shown, judgement));
                shown += 1;
            }
        })?;
        for (index, judgement) in review.judged().skip(shown) {
            print(report.row(&review.record, index, judgement));
        }
        print(report.foot(&review));
        Ok(review)
    }

    fn judge(
        &mut self,
        record: &GameRecord,
        on_judged: &mut dyn FnMut(usize, Judgement),
    ) -> Result<(), ResourceError> {
        let threads = self.threads.min(record.moves().len());
        self.engines.resize_with(self.engines.len().max(threads), Engine::new);
        let (judge, next) = (&Judge::new(record, self.effort, self.stop), &AtomicUsize::new(0));
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for engine in &mut self.engines[..threads] {
                let sender = sender.clone();
                let work = move || loop {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(result) = judge.judge(engine, index).transpose() else { break };
                    if sender.send((index, result)).is_err() {
                        break;
                    }
                };
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            }
            drop(sender);
            for (index, result) in results {
                on_judged(index, result?);
                self.judged += 1;
                self.bar.inc(1);
            }
            Ok(())
        })
    }
}
