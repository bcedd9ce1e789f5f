//! Streams stored games from disk, as labelled positions.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::error::TrainError;
use super::games::{self, GamesError, SelfPlayGame};
use super::labels::Labelling;
use super::model::{Model, scores};
use super::rescoring::rescore;
use super::samples::{Samples, SamplesBuilder, Sequence, Target};
use super::trainable::Trainable;
use crate::base::isa::{Plain, dispatch};
use crate::base::zobrist_key;
use crate::nnue::FeatureIndex;

/// One game in this many is held out for validation. They are picked by number, so that every run
/// holds out the same ones. It is odd, so that both of chu's alternating rule sets are among them.
const HELD_OUT: u32 = 25;
/// About 8,000 positions.
const SPAN_BYTES: u64 = 32 << 10;
/// The most positions in a sequence. Longer ones are quicker, but make a batch less varied.
const SEQUENCE_LENGTH: usize = 8;

/// The two have no game in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Training,
    Validation,
}

impl Part {
    fn of(game: &SelfPlayGame) -> Self {
        if game.number.is_multiple_of(HELD_OUT) { Self::Validation } else { Self::Training }
    }
}

/// Where labels come from.
#[derive(Clone, Copy)]
pub enum LabelSource<'a> {
    StoredScores,
    /// Its evaluations take the place of the stored scores.
    Model(&'a Model),
    Results,
}

/// Some games that lie together in a file.
#[derive(Clone)]
pub struct Span {
    file: usize,
    bytes: Range<u64>,
}

/// A game, and which of its positions are among the samples.
struct SampledGame {
    game: SelfPlayGame,
    first_mover: usize,
    plies: Vec<usize>,
}

/// The positions of some spans, in memory.
pub struct ShuffleBuffer {
    spans: Vec<Samples>,
    /// Each with the index of its span.
    sequences: Vec<(usize, Sequence)>,
}

impl ShuffleBuffer {
    /// All the positions, in batches of about this size. A short last one would be a noisy step.
    pub fn batches(&self, size: usize) -> impl Iterator<Item = Samples> {
        let positions: usize = self.spans.iter().map(Samples::positions).sum();
        let (count, len) = (positions.div_ceil(size), self.sequences.len());
        (0..count).map(move |index| {
            let mut batch = Samples::default();
            for (span, sequence) in &self.sequences[index * len / count..(index + 1) * len / count]
            {
                batch.append(&self.spans[*span], sequence);
            }
            batch
        })
    }
}

/// Knows where the games are, and holds none of them.
pub struct Dataset<G> {
    paths: Vec<PathBuf>,
    spans: Vec<Span>,
    labelling: Labelling,
    /// The fraction of each game's quiet positions that is kept.
    share: f32,
    feature_indices: Vec<FeatureIndex>,
    pub games: usize,
    pub training_positions: usize,
    pub validation_positions: usize,
    /// Tells these games, in this order, from any others.
    pub fingerprint: u64,
    game: PhantomData<G>,
}

impl<G: Trainable> Dataset<G> {
    /// Checks every game. With more than `most` positions, each game is thinned alike.
    pub fn open(
        paths: &[PathBuf],
        labelling: Labelling,
        most: Option<usize>,
    ) -> Result<Self, TrainError> {
        let (mut spans, mut seen) = (Vec::<Span>::new(), HashSet::new());
        let (mut plies, mut fingerprint) = (0, 0);
        for (file, path) in paths.iter().enumerate() {
            if path.metadata().is_ok_and(|file| !file.is_file()) {
                return Err(TrainError::NotAFile(path.clone()));
            }
            games::scan::<G>(path, |game, bytes| {
                // A file that is named twice must not count its games twice.
                let key = game.key();
                if !seen.insert(key) {
                    return;
                }
                (plies, fingerprint) = (plies + game.plies.len(), zobrist_key(fingerprint ^ key));
                let has_room = |span: &&mut Span| bytes.end < span.bytes.start + SPAN_BYTES;
                match spans.last_mut().filter(has_room) {
                    Some(span) if (span.file, span.bytes.end) == (file, bytes.start) => {
                        span.bytes.end = bytes.end;
                    }
                    _ => spans.push(Span { file, bytes }),
                }
            })?;
        }
        let mut dataset = Self {
            paths: paths.into(),
            spans,
            labelling,
            share: most.map_or(1.0, |most| most as f32 / plies as f32),
            feature_indices: G::GEOMETRY.feature_indices(),
            games: seen.len(),
            training_positions: 0,
            validation_positions: 0,
            fingerprint,
            game: PhantomData,
        };
        [dataset.training_positions, dataset.validation_positions] = dataset.count()?;
        if dataset.training_positions == 0 || dataset.validation_positions == 0 {
            return Err(TrainError::TooFewGames);
        }
        Ok(dataset)
    }

    /// The positions of each [`Part`].
    fn count(&self) -> Result<[usize; 2], GamesError> {
        let count_in = |span| {
            let mut positions = [0; 2];
            self.read(span, |game| {
                let count = &mut positions[Part::of(game) as usize];
                self.replay(game, |_, _| *count += 1)
            })?;
            Ok(positions)
        };
        let add = |a: [usize; 2], b: [usize; 2]| Ok([a[0] + b[0], a[1] + b[1]]);
        self.spans.par_iter().map(count_in).try_reduce(|| [0; 2], add)
    }

    /// Deals all the spans at random into equal shuffle buffers, of at most `most` spans each.
    pub fn buffers(&self, most: usize, seed: u64) -> Vec<Vec<Span>> {
        let mut spans = self.spans.clone();
        Rng::with_seed(seed).shuffle(&mut spans);
        let count = spans.len().div_ceil(most);
        (0..count).map(|first| spans[first..].iter().step_by(count).cloned().collect()).collect()
    }

    pub fn load(
        &self,
        spans: &[Span],
        part: Part,
        source: LabelSource,
        seed: u64,
    ) -> Result<ShuffleBuffer, GamesError> {
        let load_span = |span| {
            let mut builder = SamplesBuilder::new(&self.feature_indices);
            let mut games = Vec::new();
            self.read(span, |game| {
                if Part::of(game) == part {
                    games.push(self.cut(game, seed, &mut builder)?);
                }
                Some(())
            })?;
            let (mut samples, sequences) = builder.finish();
            samples.targets = self.targets(games, &samples, source);
            Ok((samples, sequences))
        };
        let loaded: Result<(_, Vec<Vec<_>>), _> = spans.par_iter().map(load_span).collect();
        let (spans, sequences) = loaded?;
        let numbered = |(span, own): (usize, Vec<_>)| own.into_iter().map(move |it| (span, it));
        let mut sequences: Vec<_> = sequences.into_iter().enumerate().flat_map(numbered).collect();
        Rng::with_seed(seed).shuffle(&mut sequences);
        Ok(ShuffleBuffer { spans, sequences })
    }

    /// `visit` gives `None` for a game that breaks the rules.
    fn read(
        &self,
        span: &Span,
        visit: impl FnMut(&SelfPlayGame) -> Option<()>,
    ) -> Result<(), GamesError> {
        games::read_span(&self.paths[span.file], span.bytes.clone(), visit)
    }

    /// Cuts a game into sequences, at places that vary with the seed.
    fn cut(
        &self,
        game: &SelfPlayGame,
        seed: u64,
        builder: &mut SamplesBuilder<G>,
    ) -> Option<SampledGame> {
        let (mut first_mover, mut plies) = (0, Vec::new());
        let offset = Rng::with_seed(seed ^ game.key()).usize(..SEQUENCE_LENGTH);
        builder.end_sequence();
        self.replay(game, |ply, position| {
            first_mover = (position.side().index() + ply) % 2;
            plies.push(ply);
            dispatch!(isa => builder.push(isa, position));
            if (offset + plies.len()).is_multiple_of(SEQUENCE_LENGTH) {
                builder.end_sequence();
            }
        })?;
        Some(SampledGame { game: game.clone(), first_mover, plies })
    }

    /// For the samples that were cut from these games.
    fn targets(
        &self,
        games: Vec<SampledGame>,
        samples: &Samples,
        source: LabelSource,
    ) -> Vec<Target> {
        let (mut labelling, mut evaluations) = (self.labelling, Vec::new());
        match source {
            LabelSource::StoredScores => {}
            LabelSource::Model(model) => evaluations = scores(&model.forward(samples)),
            LabelSource::Results => labelling.horizon = f32::INFINITY,
        }
        let mut evaluations = evaluations.into_iter();
        let mut targets = Vec::with_capacity(samples.positions());
        for SampledGame { mut game, first_mover, plies } in games {
            let weights = match source {
                LabelSource::StoredScores => labelling.weights::<G>(&game),
                // The stored scores' swings say little of these labels' noise.
                LabelSource::Model(_) | LabelSource::Results => vec![1.0; game.plies.len()],
            };
            rescore(&mut game, plies.iter().copied().zip(&mut evaluations));
            let labels = labelling.labels(&game, first_mover);
            let target = |ply: usize| Target { label: labels[ply], weight: weights[ply] };
            targets.extend(plies.into_iter().map(target));
        }
        targets
    }

    /// Visits the [`share`](Self::share) of a game's quiet positions that is kept. Quiescence
    /// search plays on from the others: those in check, or whose best move is noisy.
    fn replay(&self, game: &SelfPlayGame, mut visit: impl FnMut(usize, &G)) -> Option<()> {
        let mut rng = Rng::with_seed(game.key());
        game.replay(|ply, position: &G, mv| {
            let is_quiet = || !position.in_check(Plain) && !position.is_noisy(mv);
            if game.is_estimated(ply) && is_quiet() && rng.f32() < self.share {
                visit(ply, position);
            }
        })
    }
}
