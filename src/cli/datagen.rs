//! `shishi datagen`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::progress::progress_bar;
use super::setup::GameFlag;
use super::shared::{CommandResult, ThreadArgs};
use crate::game::Training;
use crate::nnue::Network;
use crate::train::self_play::SelfPlay;
use crate::train::trainable::Trainable;
use crate::variant::{RULE_SET, with_game};

#[derive(clap::Args)]
pub struct Args {
    /// The file of games. A run that was stopped carries on where it left off
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
    /// Chu's rule set [default: each in turn]
    #[arg(long, value_parser = PossibleValuesParser::new(RULE_SET.values))]
    rules: Option<String>,
    /// The network that plays [default: the embedded one]
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, clap::Args)]
pub struct PlayArgs {
    #[command(flatten)]
    pub game: GameFlag,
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

impl PlayArgs {
    /// With the embedded network, and each rule set in turn.
    pub fn self_play(self) -> SelfPlay {
        let Self { games, nodes, seed, .. } = self;
        SelfPlay { seed, games, nodes, rule_set: None, network: None }
    }
}

pub fn run(args: Args) -> CommandResult {
    let game = args.play.game.game;
    let chosen = args.rules.as_ref().map(|name| RULE_SET.with(game.into(), name));
    with_game!(chosen.unwrap_or(game.into()), G, rules => {
        let index = G::rule_sets().iter().position(|&set| chosen.is_some() && set == rules);
        run_for::<G>(&args, index.map(|index| index as u8))
    })
}

fn run_for<G: Trainable>(args: &Args, rule_set: Option<u8>) -> CommandResult {
    let network = args.eval_file.as_deref().map(Network::load_for::<G>).transpose()?.map(Arc::new);
    let run = SelfPlay { rule_set, network, ..args.play.self_play() };
    let summary =
        args.threads.pool()?.install(|| run.run::<G>(&args.output, &progress_bar("games")))?;
    Ok(writeln!(io::stdout(), "{} games {} positions", summary.games, summary.positions)?)
}
