//! Fits a network to stored games.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::checkpoint::{Checkpoint, Progress, SavedRun};
use super::dataset::{Dataset, LabelSource, Part, Span};
use super::error::TrainError;
use super::labels::Labelling;
use super::model::{Model, loss, scores};
use super::optimiser::Optimiser;
use super::trainable::Trainable;
use crate::base::zobrist_key;
use crate::nnue::Network;

/// An epoch has about this many steps, unless the batch size would leave its bounds.
const STEPS_PER_EPOCH: usize = 1000;
const BATCH_BOUNDS: (usize, usize) = (2048, 16_384);
/// The share by which a loss on results may rise before the fit counts as worse.
const RESULT_NOISE: f64 = 0.02;
/// The spans of games in a shuffle buffer: about three million positions.
const BUFFER_SPANS: usize = 512;
/// Each buffer is rescored once, and what pays off late is learnt only over many rescorings.
const RESCORED_BUFFER_SPANS: usize = 50;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// The hyperparameters of a training run.
#[derive(Clone, Copy, Debug)]
pub struct TrainConfig {
    /// The width of an accumulator. By default, that of the network that training starts from.
    pub width: Option<usize>,
    pub epochs: u32,
    /// The rate of the first step. It decays linearly to zero.
    pub learning_rate: f32,
    pub labelling: Labelling,
    /// Whether the network in training [rescores](super::rescoring) the games.
    pub rescores: bool,
    /// Scales the L2 penalty on the weights' distance from the starting network.
    pub regularisation: f32,
    /// How far the result goes from the starting network toward the fitted one. The fit weighs the
    /// new games alone, and forgets how many taught the start.
    pub blend: f32,
    pub max_positions: Option<usize>,
}

impl TrainConfig {
    pub fn width_from(&self, start: &Network) -> Result<usize, TrainError> {
        let width = self.width.unwrap_or(start.width());
        if width < start.width() { Err(TrainError::Narrowed(start.width())) } else { Ok(width) }
    }

    /// Tells this run, on games with this fingerprint, from any other.
    fn fingerprint(&self, width: usize, games: u64) -> u64 {
        let Labelling { horizon, scale } = self.labelling;
        let floats = [self.learning_rate, horizon, scale, self.regularisation, self.blend];
        let most = self.max_positions.unwrap_or(usize::MAX);
        let counts = [width, self.epochs as usize, self.rescores.into(), most];
        let settings =
            floats.map(|it| it.to_bits().into()).into_iter().chain(counts.map(|it| it as u64));
        settings.fold(games, |key, setting| zobrist_key(key ^ setting))
    }
}

/// What a run starts from: `start`, at the width that `config` asks for.
pub fn widened<G: Trainable>(config: TrainConfig, start: &Network) -> Result<Network, TrainError> {
    Ok(Model::new::<G>(start, config.width_from(start)?).quantised::<G>())
}

/// A run, on the current rayon pool. Its result does not depend on the threads, nor on being
/// stopped and resumed.
pub struct TrainingRun<'a, G> {
    config: TrainConfig,
    start: Network,
    /// Holds `start`, until an epoch does better on the held-out games.
    output: &'a Path,
    dataset: Dataset<G>,
    optimiser: Optimiser<G>,
    checkpoint: Checkpoint,
    /// `None` unless the run is resumed.
    resumed: Option<Progress>,
    pub(super) buffer_spans: usize,
    pub(super) checkpoint_interval: Duration,
}

impl<'a, G: Trainable> TrainingRun<'a, G> {
    /// Reads the games and any checkpoint, and writes nothing.
    pub fn open(
        config: TrainConfig,
        start: &Network,
        games: &[PathBuf],
        output: &'a Path,
    ) -> Result<Self, TrainError> {
        let model = Model::new::<G>(start, config.width_from(start)?);
        let start = model.quantised::<G>();
        let dataset = Dataset::open(games, config.labelling, config.max_positions)?;
        // The penalty is set against the total loss, so it matters less as the data grows.
        let penalty = config.regularisation / dataset.training_positions as f32;
        let optimiser = Optimiser::new(model, penalty);
        let checkpoint =
            Checkpoint::beside(output, config.fingerprint(start.width(), dataset.fingerprint));
        let saved = checkpoint.load(start.weights(), &optimiser.state)?;
        let mut training = Self {
            config,
            start,
            output,
            dataset,
            optimiser,
            checkpoint,
            resumed: None,
            buffer_spans: if config.rescores { RESCORED_BUFFER_SPANS } else { BUFFER_SPANS },
            checkpoint_interval: CHECKPOINT_INTERVAL,
        };
        if let Some(saved) = saved {
            training.resume(saved).ok_or_else(|| training.checkpoint.of_other_run())?;
        }
        Ok(training)
    }

    /// Takes up a saved run, if the output is still its own, and it started from the same network.
    /// A run that trains its output further has by now replaced that network.
    fn resume(&mut self, SavedRun { progress, start, state }: SavedRun) -> Option<()> {
        let output = Network::load_for::<G>(self.output).ok()?;
        let start = Network::new(G::GEOMETRY, self.start.width(), &start);
        self.optimiser.start = Model::new::<G>(&start, start.width());
        self.optimiser.state = state;
        // An epoch's network is saved just after its last checkpoint.
        let is_own = u64::from(output.checksum()) == progress.output_checksum
            || output.weights() == self.model().quantised::<G>().weights();
        let has_same_start = [start.weights(), output.weights()].contains(&self.start.weights());
        (self.start, self.resumed) = (start, Some(progress));
        (is_own && has_same_start).then_some(())
    }

    pub fn is_resumed(&self) -> bool {
        self.resumed.is_some()
    }

    /// `report` gets a line for each epoch.
    pub fn run(mut self, bar: &ProgressBar, report: &dyn Fn(&str)) -> Result<(), TrainError> {
        let Dataset { games, training_positions, validation_positions, .. } = self.dataset;
        report(&format!(
            "{games} games: {training_positions} positions to train on, {validation_positions} held out"
        ));
        let mut progress = match self.resumed {
            Some(progress) => progress,
            None => self.begin(report)?,
        };
        if self.is_resumed() {
            report(&format!("resuming epoch {} from its checkpoint", progress.epoch));
        }
        bar.set_length(self.total_positions());
        bar.set_position(progress.positions);
        bar.reset_eta();
        let mut last_saved = Instant::now();
        while progress.epoch <= self.config.epochs {
            let buffers = self.dataset.buffers(self.buffer_spans, progress.epoch.into());
            while let Some(spans) = buffers.get(progress.buffers as usize) {
                self.fit_buffer(spans, &mut progress, bar)?;
                // An older checkpoint would not know the network that this epoch may save.
                let ends_epoch = progress.buffers as usize == buffers.len();
                if last_saved.elapsed() >= self.checkpoint_interval || ends_epoch {
                    self.checkpoint.save(progress, self.start.weights(), &self.optimiser.state)?;
                    last_saved = Instant::now();
                }
            }
            self.end_epoch(&mut progress, report)?;
        }
        Ok(self.checkpoint.remove()?)
    }

    /// The result so far.
    fn model(&mut self) -> Model {
        self.optimiser.model().blended(&self.optimiser.start, self.config.blend)
    }

    fn total_positions(&self) -> u64 {
        u64::from(self.config.epochs) * self.dataset.training_positions as u64
    }

    fn begin(&self, report: &dyn Fn(&str)) -> Result<Progress, TrainError> {
        let loss_to_beat = self.validation_loss(&self.optimiser.start)?;
        self.start.save(self.output)?;
        report(&format!("epoch 0: validation loss {loss_to_beat:.6}"));
        let output_checksum = self.start.checksum().into();
        Ok(Progress {
            epoch: 1,
            buffers: 0,
            positions: 0,
            error: 0.0,
            loss_to_beat,
            output_checksum,
        })
    }

    fn fit_buffer(
        &mut self,
        spans: &[Span],
        progress: &mut Progress,
        bar: &ProgressBar,
    ) -> Result<(), TrainError> {
        let model = self.config.rescores.then(|| self.optimiser.model());
        let source = model.as_ref().map_or(LabelSource::StoredScores, LabelSource::Model);
        let seed = zobrist_key(progress.positions);
        let buffer = self.dataset.load(spans, Part::Training, source, seed)?;
        let size = self.dataset.training_positions / STEPS_PER_EPOCH;
        for batch in buffer.batches(size.clamp(BATCH_BOUNDS.0, BATCH_BOUNDS.1)) {
            let left = 1.0 - progress.positions as f64 / self.total_positions() as f64;
            let rate = self.config.learning_rate * left as f32;
            progress.error += self.optimiser.step(&batch, self.config.labelling.scale, rate);
            progress.positions += batch.positions() as u64;
            bar.set_position(progress.positions);
        }
        progress.buffers += 1;
        Ok(())
    }

    pub(super) fn end_epoch(
        &mut self,
        progress: &mut Progress,
        report: &dyn Fn(&str),
    ) -> Result<(), TrainError> {
        let model = self.model();
        let (loss, epoch) = (self.validation_loss(&model)?, progress.epoch);
        if !loss.is_finite() {
            self.checkpoint.remove()?;
            return Err(TrainError::Diverged);
        }
        let training_loss = progress.error / self.dataset.training_positions as f64;
        let allowance = if self.config.rescores { RESULT_NOISE } else { 0.0 };
        let is_saved = loss < progress.loss_to_beat * (1.0 + allowance);
        let note = if is_saved { ", saved" } else { "" };
        if is_saved {
            let network = model.quantised::<G>();
            network.save(self.output)?;
            progress.output_checksum = network.checksum().into();
            // Results are too noisy to rank epochs, so each is compared with the start.
            if !self.config.rescores {
                progress.loss_to_beat = loss;
            }
        }
        (progress.epoch, progress.buffers, progress.error) = (epoch + 1, 0, 0.0);
        report(&format!(
            "epoch {epoch}: validation loss {loss:.6}, training loss {training_loss:.6}{note}"
        ));
        Ok(())
    }

    fn validation_loss(&self, model: &Model) -> Result<f64, TrainError> {
        // A rescored fit is meant to part from the stored scores, and cannot be its own judge.
        let source =
            if self.config.rescores { LabelSource::Results } else { LabelSource::StoredScores };
        let mut error = 0.0;
        for spans in self.dataset.buffers(self.buffer_spans, 0) {
            let buffer = self.dataset.load(&spans, Part::Validation, source, 0)?;
            for batch in buffer.batches(BATCH_BOUNDS.1) {
                error +=
                    loss(&batch, &scores(&model.forward(&batch)), self.config.labelling.scale).0;
            }
        }
        Ok(error / self.dataset.validation_positions as f64)
    }
}
