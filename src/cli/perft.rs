//! `shishi perft`.

use std::io::{self, Write};
use std::time::Instant;

use rayon::prelude::*;

use super::setup::{GameArgs, PositionArgs};
use super::shared::{CommandResult, ThreadArgs, print_speed};
use crate::game::perft::{self, LastPly, MAX_DEPTH};
use crate::game::{Game, Notation};
use crate::variant::with_game;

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
    with_game!(args.position.board(args.game.rules)?.line(), line => count(&args, line.position()))
}

fn count<G: Game>(args: &Args, position: &G) -> CommandResult {
    let last_ply = if args.list { LastPly::List } else { LastPly::Count };
    let pool = args.threads.pool()?;
    let start = Instant::now();
    if args.depth == 0 {
        return Ok(print_speed(1, start.elapsed())?);
    }
    let counts = pool.install(|| divide(position, args.depth, last_ply));
    let elapsed = start.elapsed();
    for &(mv, lines) in counts.iter().filter(|_| args.divide) {
        writeln!(io::stdout(), "{}: {lines}", position.move_text(mv, Notation::Usi))?;
    }
    Ok(print_speed(counts.iter().map(|(_, lines)| lines).sum(), elapsed)?)
}

/// The count after each first move, on the current rayon pool. `depth` is at least 1.
fn divide<G: Game>(position: &G, depth: u32, last_ply: LastPly) -> Vec<(G::Move, u64)> {
    // Subtrees differ widely in size, so large ones are split again to keep the threads busy.
    const LARGEST_JOB: u32 = 3;
    let lines_after = |next: G| match depth - 1 {
        rest @ ..=LARGEST_JOB => perft::count(&next, rest, last_ply),
        rest => divide(&next, rest, last_ply).iter().map(|(_, lines)| lines).sum(),
    };
    perft::first_moves(position)
        .into_par_iter()
        .map(|mv| (mv, lines_after(position.after(mv))))
        .collect()
}
