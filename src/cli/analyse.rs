//! `shishi analyse`.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use super::setup::{GameArgs, PositionArgs, with_game};
use super::shared::{SendError, ThreadArgs, parse_seconds};
use crate::base::score::plies_to_mate;
use crate::game::{Game, GameLine, Notation};
use crate::search::Playable;
use crate::search::{Control, Limits, Report, Request, Searcher};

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
    with_game!(args.game, G, rules => analyse(&args, args.position.record::<G>(rules)?))
}

fn analyse<G: Playable>(args: &Args, record: GameLine<G>) -> Result<(), SendError> {
    let mut searcher = Searcher::new();
    searcher.prepare::<G>(args.threads.threads.into())?;
    searcher.set_hash(args.hash)?;
    let (root, mut out) = (*record.position(), io::stdout());
    writeln!(out, "{}sfen {}\n", root.diagram(), root.to_text(Notation::Usi))?;
    if let Some(outcome) = record.outcome() {
        return Ok(writeln!(out, "result {outcome}")?);
    }
    if root.may_declare() {
        return Ok(writeln!(out, "best move: declare a win")?);
    }

    let is_bounded = args.depth.is_some() || args.nodes.is_some();
    let move_time = args.time.or((!is_bounded).then_some(DEFAULT_TIME));
    let limits = Limits { move_time, depth: args.depth, nodes: args.nodes, ..Limits::default() };
    let request = Request { multi_pv: args.multipv.into(), ..Request::new(record, limits) };
    writeln!(out, "depth    score   seconds        nodes  line (scores are for {})", root.side())?;
    let control = Arc::new(Control::new());
    let report = searcher.search(request, &control, &mut |report| {
        if print_report(&root, report).is_err() {
            control.stop();
        }
    });
    print_report(&root, &report)?;
    Ok(writeln!(out, "\nbest move: {}", root.move_text(report.lines[0].moves[0], Notation::Usi))?)
}

fn print_report<G: Game>(root: &G, report: &Report<G::Move>) -> io::Result<()> {
    for line in &report.lines {
        let score = match plies_to_mate(line.score) {
            Some(plies) => format!("mate {plies}"),
            None => format!("{:+}", line.score),
        };
        let (mut position, mut moves) = (*root, String::new());
        for &mv in &line.moves {
            moves = moves + " " + &position.move_text(mv, Notation::Usi);
            position = position.after(mv);
        }
        let (depth, seconds, nodes) = (line.depth, report.elapsed.as_secs_f64(), report.nodes);
        writeln!(io::stdout(), "{depth:>5} {score:>8} {seconds:>9.2} {nodes:>12} {moves}")?;
    }
    Ok(())
}
