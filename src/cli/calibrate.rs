//! `shishi calibrate`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::setup::GameFlag;
use super::shared::CommandResult;
use crate::nnue::Calibration;
use crate::train::calibration::{Observations, Tenth};
use crate::train::trainable::Trainable;
use crate::variant::with_game;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `datagen` to fit on
    #[arg(required = true, value_name = "FIT")]
    fit: Vec<PathBuf>,
    /// Files of other games to check on
    #[arg(long, required = true, num_args = 1..)]
    check: Vec<PathBuf>,
    #[command(flatten)]
    game: GameFlag,
}

pub fn run(args: Args) -> CommandResult {
    with_game!(args.game.game, G, _ => run_for::<G>(&args))
}

fn run_for<G: Trainable>(args: &Args) -> CommandResult {
    let [fit, check] = Observations::read::<G>(&args.fit, &args.check)?;
    for (name, set) in [("fit", &fit), ("check", &check)] {
        writeln!(io::stdout(), "{name}: {} games, {} positions", set.games(), set.positions())?;
    }
    let flat = fit.fit_without_phase(G::EVAL_SCALE.into());
    print_check("built in", G::CALIBRATION, &check)?;
    print_check("fitted without the phase", flat, &check)?;
    Ok(print_check("fitted with the phase", fit.fit_with_phase(flat), &check)?)
}

fn print_check(name: &str, model: Calibration, check: &Observations) -> io::Result<()> {
    let (mut out, Calibration { lowest_phase, highest_phase }) = (io::stdout(), model);
    writeln!(out, "\n{name}: lowest_phase {lowest_phase:.0}, highest_phase {highest_phase:.0}")?;
    writeln!(out, "log loss on the check games: {:.4}", check.log_loss(model))?;
    writeln!(out, "  tenth  forecast  result  games  standard error")?;
    for (tenth, floor) in check.tenths(model).into_iter().zip((0..).step_by(10)) {
        let Some(Tenth { forecast, result, games, standard_error }) = tenth else { continue };
        let [forecast, result, error] = [forecast, result, standard_error].map(|it| 100.0 * it);
        let range = format!("{floor}-{}", floor + 10);
        writeln!(out, "{range:>7} {forecast:>9.1} {result:>7.1} {games:>6} {error:>15.1}")?;
    }
    Ok(())
}
