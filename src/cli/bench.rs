//! `shishi bench`.

use std::io::{self, Write};

use super::setup::GameArgs;
use super::shared::{SendError, ThreadArgs, print_speed};
use crate::base::isa::{InstructionSet, Isa, dispatch};
use crate::engine::bench;

#[derive(clap::Args)]
pub struct Args {
    /// How deep to search each position
    #[arg(long, default_value_t = 13, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: Args) -> Result<(), SendError> {
    writeln!(io::stdout(), "instruction set: {}", dispatch!(isa => instruction_set(isa)))?;
    let searches = bench(args.game.rules, args.depth, args.threads.threads.into())?;
    for ((nodes, _), number) in searches.iter().zip(1..) {
        writeln!(io::stdout(), "position {number}: {nodes}")?;
    }
    let (nodes, times): (Vec<_>, Vec<_>) = searches.into_iter().unzip();
    Ok(print_speed(nodes.into_iter().sum(), times.into_iter().sum())?)
}

/// Asks the token that the hot code is given, so that the output shows what really runs.
fn instruction_set<I: Isa>(_: I) -> InstructionSet {
    I::SET
}
