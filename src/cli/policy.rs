//! `shishi policy`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::datagen::PlayArgs;
use super::progress::progress_bar;
use super::shared::{CommandResult, ThreadArgs};
use crate::base::file;
use crate::game::Policy;
use crate::train::policy::{QUICK_NODES, collect, fit, hit_rates};
use crate::train::trainable::Trainable;
use crate::variant::with_game;

/// One game in this many is held out.
const HELD_OUT: usize = 25;
/// The sampled nodes are kept in memory, and their number goes with this product.
const MAX_GAMES_TIMES_NODES: u32 = 50_000_000;
const TRIES: [usize; 4] = [1, 3, 6, 12];

#[derive(clap::Args)]
#[command(mut_arg("nodes", |nodes| nodes.default_value("5000").help("The nodes for each search that is sampled")))]
pub struct Args {
    /// The policy to write. It must not exist yet
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: Args) -> CommandResult {
    with_game!(args.play.game.game, G, _ => run_for::<G>(&args))
}

fn run_for<G: Trainable>(args: &Args) -> CommandResult {
    let naming = |error| format!("{}: {error}", args.output.display());
    if args.output.exists() {
        return Err(naming(io::Error::other("exists already; give another name")).into());
    }
    file::check_replaceable(&args.output).map_err(naming)?;
    let run = args.play.self_play();
    let most = MAX_GAMES_TIMES_NODES / run.nodes.max(QUICK_NODES);
    if run.games > most {
        return Err(format!("at {} nodes, --games can be at most {most}", run.nodes).into());
    }
    let games = args.threads.pool()?.install(|| collect::<G>(&run, &progress_bar("games")));
    let part = |is_held_out: bool| -> Vec<_> {
        let games = games.iter().enumerate();
        games
            .filter(|(index, _)| (index % HELD_OUT == 0) == is_held_out)
            .flat_map(|it| it.1)
            .collect()
    };
    let (training, held_out) = (part(false), part(true));
    if training.is_empty() || held_out.is_empty() {
        return Err("too few nodes were sampled; give more --games or --nodes".into());
    }
    writeln!(io::stdout(), "{} nodes to train on, {} held out", training.len(), held_out.len())?;
    let trained = fit(training);
    file::replace(&args.output, &trained).map_err(naming)?;
    writeln!(io::stdout(), "The best quiet move is among the first {TRIES:?}, in percent:")?;
    let policies =
        [("none", Policy::new(&[])), ("embedded", G::POLICY), ("new", Policy::new(&trained))];
    for (name, policy) in policies {
        let rates = hit_rates(policy, &held_out, TRIES).map(|rate| 100.0 * rate);
        writeln!(io::stdout(), "{name:>8} {rates:.1?}")?;
    }
    Ok(())
}
