//! `shishi generation`.

use std::path::PathBuf;

use clap::value_parser;

use super::datagen::PlayArgs;
use super::progress::{printer, progress_bar};
use super::shared::{CommandResult, ThreadArgs};
use super::train::TrainArgs;
use crate::train::generation::Generation;
use crate::train::trainable::Trainable;
use crate::variant::with_game;

#[derive(clap::Args)]
pub struct Args {
    /// Holds `best.nnue`, which starts as the embedded network, and a folder for each generation
    #[arg(long, value_name = "FOLDER")]
    dir: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
    /// Train on the games of this many generations
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    window: u32,
    /// Train from the material values, not from the best network. It needs many games
    #[arg(long)]
    afresh: bool,
    #[command(flatten)]
    training: TrainArgs,
    /// The most games between the new network and the best. An SPRT ends the match sooner
    #[arg(long, value_name = "COUNT", default_value_t = 2000, value_parser = value_parser!(u16).range(2..))]
    match_games: u16,
    /// Nodes for each move of those games
    #[arg(long, value_name = "COUNT", default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    match_nodes: u64,
    /// The gain that the SPRT tells from none
    #[arg(long, value_name = "ELO", default_value_t = 20, value_parser = value_parser!(u16).range(1..=400))]
    match_elo: u16,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: Args) -> CommandResult {
    with_game!(args.play.game.game, G, _ => run_for::<G>(args))
}

fn run_for<G: Trainable>(args: Args) -> CommandResult {
    let PlayArgs { game, games, nodes, seed } = args.play;
    let generation = Generation {
        game: game.game,
        folder: args.dir,
        games,
        nodes,
        seed,
        training: args.training.config::<G>(),
        window: args.window,
        afresh: args.afresh,
        program: std::env::current_exe()?,
        match_games: args.match_games.into(),
        match_nodes: args.match_nodes,
        match_elo: args.match_elo.into(),
    };
    let bar = progress_bar("done");
    Ok(args.threads.pool()?.install(|| generation.run::<G>(&bar, &printer(&bar)))?)
}
