//! `shishi tune`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::datagen::PlayArgs;
use super::progress::progress_bar;
use super::shared::{CommandResult, ThreadArgs};
use crate::train::spsa::tune;
use crate::variant::with_game;

#[derive(clap::Args)]
#[command(mut_arg("nodes", |nodes| nodes.default_value("100000").help("The nodes for each move")))]
#[command(mut_arg("games", |games| games.default_value("20000")))]
pub struct Args {
    /// The file of values. A run that was stopped carries on where it left off
    #[arg(long, value_name = "FILE", default_value = "tune.json")]
    output: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

/// Prints the tuned values as the fields of a game's `PARAMETERS`.
pub fn run(args: Args) -> CommandResult {
    let (game, run) = (args.play.game, args.play.self_play());
    let (pool, bar) = (args.threads.pool()?, progress_bar("pairs"));
    let tuning =
        with_game!(game.game, G, _ => pool.install(|| tune::<G>(&run, &args.output, &bar)))?;
    for (name, value) in tuning.values {
        writeln!(io::stdout(), "{name}: {},", value.round() as i32)?;
    }
    Ok(())
}
