//! `shishi analyse`.

use std::io::{self, Write};
use std::time::Duration;

use super::setup::{GameArgs, PositionArgs};
use super::shared::{SendError, ThreadArgs, parse_seconds};
use crate::engine::Engine;
use crate::search::{Limits, Report, StopSignal};

const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// Stop after this many seconds [default: 5, unless another limit is given]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Stop at this depth
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Stop after this many nodes
    #[arg(long)]
    nodes: Option<u64>,
    /// How many of the best moves to show
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    multipv: u16,
    /// The size of the hash table
    #[arg(long, value_name = "MB", default_value_t = 64)]
    hash: usize,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
}

pub fn run(args: Args) -> Result<(), SendError> {
    let (board, mut out) = (args.position.board(args.game.rules)?, io::stdout());
    writeln!(out, "{board}sfen {}\n", board.sfen())?;
    if let Some(outcome) = board.outcome() {
        return Ok(writeln!(out, "result {outcome}")?);
    }
    if board.may_declare() {
        return Ok(writeln!(out, "best move: declare a win")?);
    }
    let mut engine = Engine::new();
    engine.set_threads(args.threads.threads.into());
    engine.set_hash(args.hash);
    engine.set_multi_pv(args.multipv.into());
    let is_bounded = args.depth.is_some() || args.nodes.is_some();
    let move_time = args.time.or((!is_bounded).then_some(DEFAULT_TIME));
    let limits = Limits { move_time, depth: args.depth, nodes: args.nodes, ..Limits::default() };

    writeln!(out, "depth    score   seconds        nodes  line (scores are for {})", board.side())?;
    let stop = StopSignal::default();
    let report = engine.search_with(&board, limits, &stop, &mut |report| {
        if print_report(report).is_err() {
            stop.stop();
        }
    })?;
    print_report(&report)?;
    Ok(writeln!(out, "\nbest move: {}", report.lines[0].moves[0])?)
}

fn print_report(report: &Report) -> io::Result<()> {
    for line in &report.lines {
        let score = match line.mate_in() {
            Some(plies) => format!("mate {plies}"),
            None => format!("{:+}", line.score),
        };
        let moves: String = line.moves.iter().map(|mv| format!(" {mv}")).collect();
        let (depth, seconds, nodes) = (line.depth, report.elapsed.as_secs_f64(), report.nodes);
        writeln!(io::stdout(), "{depth:>5} {score:>8} {seconds:>9.2} {nodes:>12} {moves}")?;
    }
    Ok(())
}
