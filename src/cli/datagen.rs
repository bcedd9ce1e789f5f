//! `shishi datagen`.

use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::setup::{GameArgs, GameName, RulesName, with_game};
use super::{CommandResult, ThreadArgs};
use crate::train::self_play::SelfPlay;

#[derive(clap::Args)]
pub struct Args {
    /// The file of games. A run that was stopped carries on where it left off
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// The game
    #[arg(long, value_enum, default_value_t = GameName::Shogi)]
    game: GameName,
    /// Chu's rule set [default: each in turn]
    #[arg(long, value_enum)]
    rules: Option<RulesName>,
    /// How many games the file is to hold
    #[arg(long, default_value_t = 1000)]
    games: u32,
    /// Start no deeper search of a move after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    nodes: u32,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: Args) -> CommandResult {
    let rule_set = args.rules.filter(|_| args.game == GameName::Chu).map(|rules| rules as u8);
    let run = SelfPlay { seed: args.seed, games: args.games, nodes: args.nodes, rule_set };
    let (game, bar) =
        (GameArgs { game: args.game, rules: RulesName::Classic }, progress_bar("games"));
    let harvest = args
        .threads
        .pool()?
        .install(|| with_game!(game, G, _ => run.run::<G>(&args.output, &bar)))?;
    drop(bar);
    Ok(writeln!(io::stdout(), "{} games {} positions", harvest.games, harvest.positions)?)
}

/// Shows only on a terminal, and goes when dropped.
pub fn progress_bar(unit: &str) -> ProgressBar {
    let template = format!("{{bar:30}} {{pos}}/{{len}} {unit}, {{eta}} left  {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)
}
