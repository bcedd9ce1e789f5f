//! Turns stored games into labelled positions.

use std::collections::HashSet;
use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::TrainError;
use super::games::{Played, Shard};
use super::starts::Trainable;
use crate::base::isa::{Plain, dispatch};
use crate::base::score::MAX_EVAL;
use crate::base::{Score, zobrist_key};
use crate::nnue::{Nnue, ThreatFeature, UnpackedPieceSquare};

/// One game in this many is held out for validation. It goes by the game's number, so that a network
/// that goes on training has never seen them, and is odd, so that each rule set has its share.
const HELD_OUT: u32 = 25;

/// A position as the network sees it. Pairs hold the mover, and then the other side.
pub struct Sample {
    pub figures: Box<[UnpackedPieceSquare]>,
    signs: Box<[ThreatFeature]>,
    /// How many of them are the mover's, which come first.
    movers_signs: u8,
    pub views: [u16; 2],
    pub phases: [u8; 2],
    /// The mover's expected result, from 0 to 1.
    pub label: f32,
    /// How much it counts in training, up to 1.
    pub weight: f32,
}

impl Sample {
    pub fn new<G: Nnue>(position: &G, label: f32, weight: f32) -> Self {
        let sides = [position.side(), !position.side()];
        let mut signs = [Vec::new(), Vec::new()];
        let mut see = |side, sign| signs[usize::from(side != sides[0])].push(sign);
        dispatch!(isa => position.threat_features(isa, &mut see));
        Self {
            figures: position.piece_squares().map(G::unpack).collect(),
            signs: signs.concat().into(),
            movers_signs: signs[0].len() as u8,
            views: sides
                .map(|side| G::GEOMETRY.perspective(side, position.king_place(side)) as u16),
            phases: sides.map(|side| position.phase(side) as u8),
            label,
            weight,
        }
    }

    #[inline(always)]
    pub fn signs(&self, side: usize) -> &[ThreatFeature] {
        let (movers, others) = self.signs.split_at(self.movers_signs.into());
        [movers, others][side]
    }
}

/// The expected result for a side that leads by `score`.
pub fn expectation<G: Trainable>(score: f32) -> f32 {
    1.0 / (1.0 + (-score / G::POINTS_PER_LOGIT).exp())
}

/// For each ply, the mover's expected result: a mean of this score and the later ones, whose
/// weights fall away over `horizon` plies, with the result standing for all plies past the end.
pub fn labels<G: Trainable>(game: &Played, first_mover: usize, horizon: f32) -> Vec<f32> {
    let mut for_sente = game.winner.map_or(0.5, |winner| [1.0, 0.0][winner]);
    let mut labels = vec![0.0; game.plies.len()];
    for (index, ply) in game.plies.iter().enumerate().rev() {
        let turned = |share: f32| [share, 1.0 - share][(first_mover + index) % 2];
        for_sente += (turned(expectation::<G>(ply.score.into())) - for_sente) / horizon;
        labels[index] = turned(for_sente);
    }
    labels
}

/// For each ply, how far to trust its label: less after the scores have swung, since they will again.
/// Later swings are not looked at, as that would hide the dangers that caused them.
pub fn weights<G: Trainable>(game: &Played) -> Vec<f32> {
    const MEMORY_PLIES: f32 = 8.0;
    let expected = |index: usize| expectation::<G>(game.plies[index].score.into());
    let mut swing = 0.0;
    let weight = |index| {
        if index >= game.random_plies + 2 {
            swing += ((expected(index) - expected(index - 2)).powi(2) - swing) / MEMORY_PLIES;
        }
        1.0 / (1.0 + swing / G::WILD_SWING)
    };
    (0..game.plies.len()).map(weight).collect()
}

/// Positions from whole games, so that no game is on both sides.
pub struct Samples {
    pub games: usize,
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
}

impl Samples {
    /// Keeps an even share of each game where there are more than `most` positions.
    pub fn read<G: Trainable>(
        paths: &[PathBuf],
        horizon: f32,
        most: usize,
    ) -> Result<Self, TrainError> {
        let shards: Result<Vec<_>, _> =
            paths.par_iter().map(|path| Shard::read::<G>(path)).collect();
        let shards = shards?;
        // A file that is named twice must not put a game among both kinds of sample.
        let mut seen = HashSet::new();
        let games = shards.iter().flat_map(|shard| &shard.games);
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

/// Leaves out positions that a search would not take at face value.
fn quiet_samples<G: Trainable>(
    game: &Played,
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
