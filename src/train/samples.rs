//! Positions as the network's inputs.
//!
//! Neighbours in a game share most of their pieces, so within a *sequence* each is held as its
//! changes from the one before. The trainer then updates its accumulators as a search does.

use std::ops::Range;

use super::trainable::Trainable;
use crate::base::{Colour, Isa};
use crate::game::PieceSquare;
use crate::nnue::FeatureIndex;

/// Indexes a feature's weights, from the first feature that belongs to a piece.
pub type Row = u16;

/// What one position is trained toward.
#[derive(Clone, Copy)]
pub struct Target {
    /// The mover's expected result, from 0 to 1.
    pub label: f32,
    /// How much it counts in training, up to 1.
    pub weight: f32,
}

/// One position from one side's perspective.
#[derive(Clone, Copy)]
pub struct Update {
    /// The accumulator starts again from the biases.
    pub refreshes: bool,
    pub is_mover: bool,
    pub phase: u8,
    added: u16,
    removed: u16,
    threats: u16,
}

impl Update {
    #[inline(always)]
    pub fn rows(self) -> usize {
        usize::from(self.added + self.removed + self.threats)
    }

    /// Parts its rows into those that are added, those that are removed, and the threats, which
    /// hold for this position alone.
    #[inline(always)]
    pub fn split(self, rows: &[Row]) -> [&[Row]; 3] {
        let (added, rest) = rows.split_at(self.added.into());
        let (removed, threats) = rest.split_at(self.removed.into());
        [added, removed, threats]
    }
}

/// Samples from one side's perspective.
#[derive(Default)]
pub struct Track {
    pub updates: Vec<Update>,
    /// Those of each update in turn.
    pub rows: Vec<Row>,
}

/// Sequences, end to end. Each starts with a refresh.
#[derive(Default)]
pub struct Samples {
    /// One for each position. A [`SamplesBuilder`] leaves these to its caller.
    pub targets: Vec<Target>,
    /// Sente's and gote's.
    pub tracks: [Track; 2],
}

/// Where a sequence lies in its [`Samples`].
pub struct Sequence {
    positions: Range<usize>,
    rows: [Range<usize>; 2],
}

impl Samples {
    pub fn positions(&self) -> usize {
        self.tracks[0].updates.len()
    }

    pub fn append(&mut self, other: &Self, Sequence { positions, rows }: &Sequence) {
        self.targets.extend_from_slice(&other.targets[positions.clone()]);
        for ((track, other), rows) in self.tracks.iter_mut().zip(&other.tracks).zip(rows) {
            track.updates.extend_from_slice(&other.updates[positions.clone()]);
            track.rows.extend_from_slice(&other.rows[rows.clone()]);
        }
    }
}

pub struct SamplesBuilder<'a, G> {
    feature_indices: &'a [FeatureIndex],
    samples: Samples,
    sequences: Vec<Sequence>,
    /// The last position of the open sequence.
    last: Option<G>,
    removed: Vec<Row>,
}

impl<'a, G: Trainable> SamplesBuilder<'a, G> {
    pub fn new(feature_indices: &'a [FeatureIndex]) -> Self {
        const { assert!(G::GEOMETRY.features() <= Row::MAX as usize) };
        let (samples, sequences, removed) = Default::default();
        Self { feature_indices, samples, sequences, last: None, removed }
    }

    #[inline(always)]
    pub fn push<I: Isa>(&mut self, isa: I, position: &G) {
        let updates = Colour::BOTH.map(|colour| self.push_pieces(position, colour));
        let tracks = &mut self.samples.tracks;
        let before = tracks.each_ref().map(|track| track.rows.len());
        position.threat_features(isa, |colour, threat| {
            tracks[colour].rows.push(row::<G>(G::GEOMETRY.threat_feature(threat.index())));
        });
        for ((track, update), before) in tracks.iter_mut().zip(updates).zip(before) {
            track.updates.push(Update { threats: (track.rows.len() - before) as u16, ..update });
        }
        self.last = Some(*position);
    }

    fn push_pieces(&mut self, position: &G, colour: Colour) -> Update {
        let king = position.king_place(colour);
        let perspective = G::GEOMETRY.perspective(colour, king);
        let rows_of = |piece_square: PieceSquare| {
            let piece = G::unpack(piece_square);
            G::GEOMETRY.features_of(self.feature_indices, perspective, piece).map(row::<G>)
        };
        let (rows, removed) = (&mut self.samples.tracks[colour].rows, &mut self.removed);
        let before = rows.len();
        let last = self.last.as_ref().filter(|last| last.king_place(colour) == king);
        removed.clear();
        match last {
            Some(last) => position.changes_since(last, |piece_square, arrives| {
                if arrives { &mut *rows } else { &mut *removed }.extend(rows_of(piece_square));
            }),
            None => position.piece_squares().for_each(|it| rows.extend(rows_of(it))),
        }
        let added = (rows.len() - before) as u16;
        rows.extend_from_slice(removed);
        Update {
            refreshes: last.is_none(),
            is_mover: colour == position.side(),
            phase: position.phase(colour) as u8,
            added,
            removed: removed.len() as u16,
            threats: 0,
        }
    }

    /// The next position starts another.
    pub fn end_sequence(&mut self) {
        if self.last.take().is_some() {
            let (tracks, before) = (&self.samples.tracks, self.sequences.last());
            let rows =
                |side: usize| before.map_or(0, |it| it.rows[side].end)..tracks[side].rows.len();
            let positions = before.map_or(0, |it| it.positions.end)..self.samples.positions();
            self.sequences.push(Sequence { positions, rows: [0, 1].map(rows) });
        }
    }

    pub fn finish(mut self) -> (Samples, Vec<Sequence>) {
        self.end_sequence();
        self.samples.tracks.iter_mut().for_each(|track| track.rows.shrink_to_fit());
        (self.samples, self.sequences)
    }
}

#[inline(always)]
fn row<G: Trainable>(feature: usize) -> Row {
    (feature - G::GEOMETRY.first_feature()) as Row
}
