//! Fits a network to stored games.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use indicatif::ProgressBar;

use super::error::TrainError;
use super::model::Model;
use super::optimiser::Optimiser;
use super::samples::Samples;
use super::trainable::Trainable;
use crate::nnue::Network;

/// An epoch has about this many steps, unless the batch size would leave its bounds.
const STEPS_PER_EPOCH: usize = 1000;
const BATCH_BOUNDS: (usize, usize) = (2048, 16_384);

/// The hyperparameters of a training run.
#[derive(Clone, Copy, Debug)]
pub struct TrainConfig {
    /// The width of an accumulator. By default, that of the network that training starts from.
    pub width: Option<usize>,
    pub epochs: u32,
    /// The rate of the first step. It decays linearly to zero.
    pub learning_rate: f32,
    /// How many plies of later scores a label takes in. 1 is the position's own score.
    pub horizon: f32,
    /// Scales the L2 penalty on the weights' distance from the starting network.
    pub regularisation: f32,
    pub max_positions: usize,
}

impl TrainConfig {
    pub fn width_from(&self, start: &Network) -> Result<usize, TrainError> {
        let width = self.width.unwrap_or(start.width());
        if width < start.width() { Err(TrainError::Narrowed(start.width())) } else { Ok(width) }
    }
}

/// Trains on the current rayon pool. `output` always holds the network that has done best on the
/// held-out games so far, which at first is `start`. `report` gets a line for each epoch.
pub fn train<G: Trainable>(
    config: TrainConfig,
    start: &Network,
    games: &[PathBuf],
    output: &Path,
    bar: &ProgressBar,
    report: &dyn Fn(&str),
) -> Result<(), TrainError> {
    let model = Model::<G>::new(start, config.width_from(start)?);
    if games.is_empty() {
        return Ok(model.quantised().save(output)?);
    }
    let Samples { games, mut training, validation } =
        Samples::read::<G>(games, config.horizon, config.max_positions)?;
    report(&format!(
        "{games} games: {} positions to train on, {} held out",
        training.len(),
        validation.len()
    ));
    let mut best = model.loss(&validation);
    model.quantised().save(output)?;
    report(&format!("epoch 0: validation loss {best:.6}"));

    // The penalty is set against the total loss, so it matters less as the data grows.
    let mut optimiser = Optimiser::new(model, config.regularisation / training.len() as f32);
    let batch = (training.len() / STEPS_PER_EPOCH).clamp(BATCH_BOUNDS.0, BATCH_BOUNDS.1);
    let steps = u64::from(config.epochs) * training.len().div_ceil(batch) as u64;
    let (mut rng, mut step) = (Rng::with_seed(0), 0);
    bar.set_length(steps);
    bar.reset_eta();
    for epoch in 1..=config.epochs {
        rng.shuffle(&mut training);
        let mut error = 0.0;
        for batch in training.chunks(batch) {
            error +=
                optimiser.step(batch, config.learning_rate * (steps - step) as f32 / steps as f32);
            step += 1;
            bar.set_position(step);
        }
        let (training_loss, loss) =
            (error / training.len() as f64, optimiser.model.loss(&validation));
        if !loss.is_finite() {
            return Err(TrainError::Diverged);
        }
        let note = if loss < best { ", saved" } else { "" };
        if loss < best {
            best = loss;
            optimiser.model.quantised().save(output)?;
        }
        report(&format!(
            "epoch {epoch}: validation loss {loss:.6}, training loss {training_loss:.6}{note}"
        ));
    }
    Ok(())
}
