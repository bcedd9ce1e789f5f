//! Turns stored games into labelled positions.

use std::collections::HashSet;
use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::error::TrainError;
use super::games::{GamesFile, SelfPlayGame};
use super::trainable::Trainable;
use crate::base::isa::{Plain, dispatch};
use crate::base::score::MAX_EVAL;
use crate::base::{Score, zobrist_key};
use crate::nnue::{Nnue, ThreatFeature, UnpackedPieceSquare};

/// One game in this many is held out for validation. They are picked by number, so that every run
/// holds out the same ones. It is odd, so that both of chu's alternating rule sets are among them.
const HELD_OUT: u32 = 25;

/// A position as the network's inputs. Each pair holds the side to move, and then the other.
pub struct Sample {
    pub pieces: Box<[UnpackedPieceSquare]>,
    threats: Box<[ThreatFeature]>,
    /// How many of the threat features are the side to move's, which come first.
    mover_threat_count: u8,
    pub perspectives: [u16; 2],
    pub phases: [u8; 2],
    /// The mover's expected result, from 0 to 1.
    pub label: f32,
    /// How much it counts in training, up to 1.
    pub weight: f32,
}

impl Sample {
    pub fn new<G: Nnue>(position: &G, label: f32, weight: f32) -> Self {
        let sides = [position.side(), !position.side()];
        let mut threats = [Vec::new(), Vec::new()];
        let mut collect = |side, threat| threats[usize::from(side != sides[0])].push(threat);
        dispatch!(isa => position.threat_features(isa, &mut collect));
        Self {
            pieces: position.piece_squares().map(G::unpack).collect(),
            threats: threats.concat().into(),
            mover_threat_count: threats[0].len() as u8,
            perspectives: sides
                .map(|side| G::GEOMETRY.perspective(side, position.king_place(side)) as u16),
            phases: sides.map(|side| position.phase(side) as u8),
            label,
            weight,
        }
    }

    #[inline(always)]
    pub fn threats(&self, side: usize) -> &[ThreatFeature] {
        let (movers, others) = self.threats.split_at(self.mover_threat_count.into());
        [movers, others][side]
    }
}

/// The sigmoid that turns a score into an expected result.
pub fn expected_result<G: Trainable>(score: f32) -> f32 {
    1.0 / (1.0 + (-score / G::EVAL_SCALE).exp())
}

/// For each ply, the mover's expected result: a mean of this score and the later ones, whose
/// weights fall away over `horizon` plies, with the result standing for all plies past the end.
pub fn labels<G: Trainable>(game: &SelfPlayGame, first_mover: usize, horizon: f32) -> Vec<f32> {
    let mut for_sente = game.winner.map_or(0.5, |winner| [1.0, 0.0][winner]);
    let mut labels = vec![0.0; game.plies.len()];
    for (index, ply) in game.plies.iter().enumerate().rev() {
        let for_mover = |share: f32| [share, 1.0 - share][(first_mover + index) % 2];
        for_sente += (for_mover(expected_result::<G>(ply.score.into())) - for_sente) / horizon;
        labels[index] = for_mover(for_sente);
    }
    labels
}

/// For each ply, its weight in the loss: less after the scores have swung, since its label is then
/// noisier. Later swings are ignored, or the positions before a collapse would count for least.
pub fn weights<G: Trainable>(game: &SelfPlayGame) -> Vec<f32> {
    const MEMORY_PLIES: f32 = 8.0;
    let expected = |index: usize| expected_result::<G>(game.plies[index].score.into());
    let mut volatility = 0.0;
    let weight = |index| {
        if index >= game.random_plies + 2 {
            volatility +=
                ((expected(index) - expected(index - 2)).powi(2) - volatility) / MEMORY_PLIES;
        }
        1.0 / (1.0 + volatility / G::HALF_WEIGHT_VOLATILITY)
    };
    (0..game.plies.len()).map(weight).collect()
}

/// The training and validation sets, which have no game in common.
pub struct Samples {
    pub games: usize,
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
}

impl Samples {
    /// Keeps the same fraction of each game's positions when there are more than `most` positions.
    pub fn read<G: Trainable>(
        paths: &[PathBuf],
        horizon: f32,
        most: usize,
    ) -> Result<Self, TrainError> {
        let files: Result<Vec<_>, _> =
            paths.par_iter().map(|path| GamesFile::read::<G>(path)).collect();
        let files = files?;
        // A file that is named twice must not count its games twice.
        let mut seen = HashSet::new();
        let games = files.iter().flat_map(|stored| &stored.games);
        let games: Vec<_> = games.filter(|game| seen.insert((&game.sfen, &game.plies))).collect();
        let share = most as f32 / games.iter().map(|game| game.plies.len()).sum::<usize>() as f32;
        let [validation, training]: [Vec<_>; 2] = [true, false].map(|held_out| {
            let games = games.par_iter().enumerate();
            games
                .filter(|(_, game)| game.number.is_multiple_of(HELD_OUT) == held_out)
                .flat_map_iter(|(index, game)| {
                    quiet_samples::<G>(
                        game,
                        horizon,
                        share,
                        Rng::with_seed(zobrist_key(index as u64)),
                    )
                })
                .collect()
        });
        if training.is_empty() || validation.is_empty() {
            return Err(TrainError::TooFewGames);
        }
        Ok(Self { games: games.len(), training, validation })
    }
}

/// Leaves out the random opening, mate scores, and positions that quiescence search would not
/// evaluate as they stand: those in check, or whose best move is a capture or a promotion.
fn quiet_samples<G: Trainable>(
    game: &SelfPlayGame,
    horizon: f32,
    share: f32,
    mut rng: Rng,
) -> Vec<Sample> {
    let (mut samples, mut all_labels, weights) = (Vec::new(), Vec::new(), weights::<G>(game));
    game.replay(|index, position: &G, mv| {
        if index == 0 {
            all_labels = labels::<G>(game, position.side().index(), horizon);
        }
        if index >= game.random_plies
            && Score::from(game.plies[index].score).abs() < MAX_EVAL
            && !position.in_check(Plain)
            && !position.is_noisy(mv)
            && rng.f32() < share
        {
            samples.push(Sample::new(position, all_labels[index], weights[index]));
        }
    });
    samples
}
