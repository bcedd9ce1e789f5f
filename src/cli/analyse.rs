//! `shishi analyse`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::setup::{PositionArgs, RecordArgs};
use super::shared::{SendError, ThreadArgs, parse_seconds, warn_of};
use crate::engine::Engine;
use crate::record::{Records, Style};
use crate::search::{Limits, Report, StopSignal};
use crate::variant::Board;

const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// A game record, or - for standard input
    #[arg(conflicts_with_all = ["sfen", "handicap"])]
    file: Option<PathBuf>,
    /// Take the position after this many of the record's moves [default: all]
    #[arg(long, value_name = "N", requires = "file")]
    ply: Option<usize>,
    /// Write the moves and the board in Japanese
    #[arg(long)]
    japanese: bool,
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
    game: RecordArgs,
    #[command(flatten)]
    position: PositionArgs,
}

pub fn run(args: Args) -> Result<(), SendError> {
    let board = match &args.file {
        Some(path) => recorded_board(&args, path)?,
        None => args.position.board(args.game.rules()?)?,
    };
    let (style, mut out) =
        (if args.japanese { Style::Japanese } else { Style::Western }, io::stdout());
    writeln!(out, "{}sfen {}\n", style.diagram(&board), board.sfen())?;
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
        if print_report(report, &board, style).is_err() {
            stop.stop();
        }
    })?;
    print_report(&report, &board, style)?;
    // USI's form comes first, since scripts and `--moves` need that.
    let best = report.lines[0].moves[0];
    let written = Some(style.move_text(&board, best)).filter(|it| *it != best.to_string());
    Ok(writeln!(
        out,
        "\nbest move: {best}{}",
        written.map(|it| format!(" ({it})")).unwrap_or_default()
    )?)
}

/// The position in the file's first game, after any `--moves`. Says which position it is.
fn recorded_board(args: &Args, path: &Path) -> Result<Board, SendError> {
    let mut records = Records::open(path, args.game.overrides)?;
    let (games, record) = (records.len(), records.next().expect("an empty file is refused")?);
    warn_of(&record);
    let length = record.moves().len();
    let ply = args.ply.unwrap_or(length);
    if ply > length {
        return Err(format!("--ply {ply} is past the end: the game has {length} moves").into());
    }
    let mut board = record.board_at(ply);
    if !args.position.moves.is_empty() {
        let played: String = board.history().iter().map(|mv| format!(" {mv}")).collect();
        let sfen = Some(format!("{} moves{played}", board.start().sfen()));
        board = PositionArgs { sfen, ..args.position.clone() }.board(board.rules())?;
    }
    if games > 1 {
        writeln!(io::stdout(), "The first of {games} games.")?;
    }
    if length > 0 {
        let hint = if args.ply.is_none() { "; --ply N chooses another position" } else { "" };
        writeln!(io::stdout(), "After move {ply} of {length}{hint}.")?;
    }
    Ok(board)
}

fn print_report(report: &Report, board: &Board, style: Style) -> io::Result<()> {
    for line in &report.lines {
        let score = match line.mate_in() {
            Some(plies) => format!("mate {plies}"),
            None => format!("{:+}", line.score),
        };
        let moves = style.line_text(board, &line.moves).join(" ");
        let (depth, seconds, nodes) = (line.depth, report.elapsed.as_secs_f64(), report.nodes);
        writeln!(io::stdout(), "{depth:>5} {score:>8} {seconds:>9.2} {nodes:>12}  {moves}")?;
    }
    Ok(())
}
