//! `shishi bench`. On one thread its node count is the fingerprint of the search and evaluation.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use super::setup::GameArgs;
use super::shared::{SendError, ThreadArgs, print_speed};
use crate::base::isa::{InstructionSet, Isa, dispatch};
use crate::game::{Notation, parse_position};
use crate::search::Playable;
use crate::search::{Control, Limits, Request, Searcher};
use crate::variant::with_game;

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
    with_game!(args.game.rules, G, rules => search_all::<G>(&args, rules))
}

/// Asks the token that the hot code is given, so that the output shows what really runs.
fn instruction_set<I: Isa>(_: I) -> InstructionSet {
    I::SET
}

fn search_all<G: Playable>(args: &Args, rules: G::Rules) -> Result<(), SendError> {
    let mut searcher = Searcher::new();
    searcher.prepare::<G>(args.threads.threads.into())?;
    let limits = Limits { depth: Some(args.depth), ..Limits::default() };
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    writeln!(io::stdout(), "instruction set: {}", dispatch!(isa => instruction_set(isa)))?;
    for (text, number) in G::BENCH_POSITIONS.lines().zip(1..) {
        let request = Request::new(parse_position::<G>(text, Notation::Usi, rules)?, limits);
        searcher.clear();
        let report = searcher.search(request, &Arc::new(Control::new()), &mut |_| {});
        writeln!(io::stdout(), "position {number}: {}", report.nodes)?;
        nodes += report.nodes;
        elapsed += report.elapsed;
    }
    Ok(print_speed(nodes, elapsed)?)
}
