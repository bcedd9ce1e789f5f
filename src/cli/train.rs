//! `shishi train`.

use std::path::PathBuf;

use super::progress::{printer, progress_bar};
use super::setup::GameFlag;
use super::shared::{CommandResult, ThreadArgs};
use crate::nnue::{LANES, MAX_WIDTH, Network};
use crate::train::labels::Labelling;
use crate::train::trainable::Trainable;
use crate::train::trainer::{TrainConfig, TrainingRun, widened};
use crate::train::untrained;
use crate::variant::with_game;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `datagen`. With none, the output is the network that training would start from
    #[arg(value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The network to write. It is replaced after each epoch that does better on held-out games.
    /// With --rescore, an epoch need only be about as good as the start.
    /// A run that was stopped carries on from FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    game: GameFlag,
    /// The network to start from [default: one that knows only the material values]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    training: TrainArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, clap::Args)]
pub struct TrainArgs {
    /// The width of each accumulator: a multiple of 32, up to 512 [default: as it starts, or 32]
    #[arg(long, value_parser = parse_width)]
    width: Option<usize>,
    /// Passes over the positions
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Adam's first learning rate. It decays linearly to zero
    #[arg(long, value_name = "RATE", default_value_t = 0.002, value_parser = number_in(0.0, 1.0))]
    learning_rate: f32,
    /// How many plies of later scores a label takes in. 1 is the position's own score
    #[arg(long, value_name = "PLIES", default_value_t = 10.0, value_parser = number_in(1.0, 1e6))]
    horizon: f32,
    /// The score that multiplies the odds of winning by e in these games. It falls as the nodes
    /// rise, and `calibrate` finds it [default: 900 in shogi, 1000 in chu]
    #[arg(long, value_name = "SCORE", value_parser = number_in(10.0, 1e5))]
    scale: Option<f32>,
    /// Label positions with the later scores of the network in training, and not the stored ones.
    /// It learns what pays off far beyond the horizon, and needs many games
    #[arg(long)]
    rescore: bool,
    /// The L2 penalty on the weights' distance from the starting network
    #[arg(long, alias = "restraint", default_value_t = 300.0, value_parser = number_in(0.0, 1e6))]
    regularisation: f32,
    /// How far to go from the starting network toward the fitted one, up to 1. Less suits games that
    /// are few beside those that taught the start
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = number_in(0.01, 1.0))]
    blend: f32,
    /// Thin the games evenly to this many positions [default: keep them all]
    #[arg(long, value_name = "COUNT")]
    max_positions: Option<usize>,
}

impl TrainArgs {
    pub fn config<G: Trainable>(self) -> TrainConfig {
        let Self { width, epochs, learning_rate, regularisation, blend, max_positions, .. } = self;
        let labelling =
            Labelling { horizon: self.horizon, scale: self.scale.unwrap_or(G::EVAL_SCALE) };
        TrainConfig {
            width,
            epochs,
            learning_rate,
            labelling,
            rescores: self.rescore,
            regularisation,
            blend,
            max_positions,
        }
    }
}

fn parse_width(text: &str) -> Result<usize, String> {
    let width = text.parse().ok().filter(|&width| Network::is_valid_width(width));
    width.ok_or_else(|| format!("a width is a multiple of {LANES}, up to {MAX_WIDTH}"))
}

fn number_in(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("not a number from {least} to {most}"))
    }
}

pub fn run(args: Args) -> CommandResult {
    with_game!(args.game.game, G, _ => run_for::<G>(&args))
}

fn run_for<G: Trainable>(args: &Args) -> CommandResult {
    let training = args.training.config::<G>();
    let start = match &args.from {
        Some(path) => Network::load_for::<G>(path)?,
        None => untrained::<G>(training.width.unwrap_or(LANES)),
    };
    // Hours of games or of training must not be lost to a slip on the command line.
    let exists = args.output.metadata().is_ok_and(|file| file.len() > 0);
    let old = exists.then(|| Network::load_for::<G>(&args.output)).transpose();
    let old = old.map_err(|error| format!("will not replace {error}"))?;
    let first = widened::<G>(training, &start)?;
    let check_output = || match &old {
        Some(old) if ![start.weights(), first.weights()].contains(&old.weights()) => Err(format!(
            "will not replace {}: give it to --from to train it further, or name another output",
            args.output.display()
        )),
        _ => Ok(()),
    };
    if args.games.is_empty() {
        check_output()?;
        return Ok(first.save(&args.output)?);
    }
    let (pool, bar) = (args.threads.pool()?, progress_bar("positions"));
    let run =
        pool.install(|| TrainingRun::<G>::open(training, &start, &args.games, &args.output))?;
    if !run.is_resumed() {
        check_output()?;
    }
    Ok(pool.install(|| run.run(&bar, &printer(&bar)))?)
}
