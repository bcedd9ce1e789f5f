//! `shishi datagen`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::progress::progress_bar;
use super::setup::{GameName, RulesName};
use super::shared::{CommandResult, ThreadArgs};
use crate::chu::Chu;
use crate::nnue::Network;
use crate::shogi::Shogi;
use crate::train::self_play::SelfPlay;
use crate::train::trainable::Trainable;

#[derive(clap::Args)]
pub struct Args {
    /// The file of games. A run that was stopped carries on where it left off
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
    /// Chu's rule set [default: each in turn]
    #[arg(long, value_enum)]
    rules: Option<RulesName>,
    /// The network that plays [default: the embedded one]
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, clap::Args)]
pub struct PlayArgs {
    /// The game
    #[arg(long, value_enum, default_value_t = GameName::Shogi)]
    pub game: GameName,
    /// How many games to play in all
    #[arg(long, default_value_t = 1000)]
    pub games: u32,
    /// Start no deeper search of a move after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub nodes: u32,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

pub fn run(args: Args) -> CommandResult {
    match args.play.game {
        GameName::Shogi => run_for::<Shogi>(&args, None),
        GameName::Chu => run_for::<Chu>(&args, args.rules.map(|rules| rules as u8)),
    }
}

fn run_for<G: Trainable>(args: &Args, rule_set: Option<u8>) -> CommandResult {
    let network = args.eval_file.as_deref().map(Network::load_for::<G>).transpose()?.map(Arc::new);
    let PlayArgs { games, nodes, seed, .. } = args.play;
    let run = SelfPlay { seed, games, nodes, rule_set, network };
    let summary =
        args.threads.pool()?.install(|| run.run::<G>(&args.output, &progress_bar("games")))?;
    Ok(writeln!(io::stdout(), "{} games {} positions", summary.games, summary.positions)?)
}
