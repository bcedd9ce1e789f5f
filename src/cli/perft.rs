//! `shishi perft`.

use std::io::{self, Write};
use std::time::Instant;

use super::setup::{GameArgs, PositionArgs, with_game};
use super::shared::{CommandResult, ThreadArgs, print_speed};
use crate::game::perft::{self, LastPly, MAX_DEPTH};
use crate::game::{Game, Notation};

#[derive(clap::Args)]
pub struct Args {
    /// The length of the lines, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// Show the count after each first move
    #[arg(long)]
    divide: bool,
    /// Write the last ply to a move list, as a search does, instead of counting it
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    position: PositionArgs,
}

pub fn run(args: Args) -> CommandResult {
    with_game!(args.game, G, rules => count(&args, args.position.record::<G>(rules)?.position()))
}

fn count<G: Game>(args: &Args, position: &G) -> CommandResult {
    let last_ply = if args.list { LastPly::List } else { LastPly::Count };
    let pool = args.threads.pool()?;
    let start = Instant::now();
    if args.depth == 0 {
        return Ok(print_speed(1, start.elapsed())?);
    }
    let counts = pool.install(|| perft::divide(position, args.depth, last_ply));
    let elapsed = start.elapsed();
    for &(mv, lines) in counts.iter().filter(|_| args.divide) {
        writeln!(io::stdout(), "{}: {lines}", position.move_text(mv, Notation::Usi))?;
    }
    Ok(print_speed(counts.iter().map(|(_, lines)| lines).sum(), elapsed)?)
}
