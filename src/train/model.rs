//! The NNUE in floating point, with its forward and backward passes.
//!
//! It is held in blocks of neurons, which meet only in the sum of their scores. So each can have a
//! thread of its own, and its weights fit that core's cache at any width.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::factors::untrained;
use super::labels::expected_result;
use super::samples::{Row, Samples, Target, Update};
use super::trainable::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::{LANES, LINEAR_LANES, LINEAR_POINTS, Network, ONE, OUTPUT_POINTS, PHASES};

/// A value for each neuron of a block. Loops over its lanes compile to the vectors of the
/// instruction set in use.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        let mut sum = *self;
        for lane in 0..LANES {
            sum.0[lane] += other.0[lane];
        }
        *self = sum;
    }

    #[inline(always)]
    fn subtract(&mut self, other: &Self) {
        let mut difference = *self;
        for lane in 0..LANES {
            difference.0[lane] -= other.0[lane];
        }
        *self = difference;
    }

    /// Adds by halves, which vectors can do.
    #[inline(always)]
    fn sum(mut self) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[half + lane];
            }
        }
        self.0[0]
    }
}

/// What a block's forward pass leaves.
#[derive(Clone, Default)]
pub struct Activations {
    /// For each update of each track.
    accumulators: [Vec<Lanes>; 2],
    /// The block's share of each position's evaluation.
    scores: Vec<f32>,
}

#[derive(Clone)]
pub struct NeuronBlock {
    /// By [`Row`], and then the [`Network::EXTRA_ROWS`].
    pub weights: Vec<Lanes>,
    /// It is the first block, which starts with the linear (PSQT) lanes.
    pub has_linear_lanes: bool,
}

impl NeuronBlock {
    /// The biases, the mover's output weights and the other's, all with nothing in linear lanes.
    #[inline(always)]
    fn extra_rows(&self) -> [Lanes; Network::EXTRA_ROWS] {
        let mut rows = *self.weights.last_chunk().expect("every network has them");
        for row in rows.iter_mut().filter(|_| self.has_linear_lanes) {
            row.0[..LINEAR_LANES].fill(0.0);
        }
        rows
    }

    #[inline(always)]
    fn bias_row(&self) -> usize {
        self.weights.len() - Network::EXTRA_ROWS
    }

    /// The points that a weight of 1 gives in each linear lane.
    #[inline(always)]
    fn linear_points(&self, update: Update) -> Lanes {
        let (mut lanes, sign) = (Lanes::ZERO, if update.is_mover { 1 } else { -1 });
        let points = (sign * LINEAR_POINTS * i32::from(self.has_linear_lanes)) as f32;
        lanes.0[0] = points;
        lanes.0[1] = points * (2.0 * f32::from(update.phase) / PHASES as f32 - 1.0);
        lanes
    }

    /// The linear lanes, and the output layer over the SCReLU of both accumulators.
    pub fn forward(&self, batch: &Samples, activations: &mut Activations) {
        let Activations { accumulators, scores } = activations;
        let tempo = if self.has_linear_lanes { self.weights[self.bias_row()].0[0] } else { 0.0 };
        *scores = vec![tempo * LINEAR_POINTS as f32; batch.positions()];
        let (weights, [biases, outputs @ ..]) = (&self.weights[..], self.extra_rows());
        dispatch!(_isa => for (track, accumulators) in batch.tracks.iter().zip(accumulators) {
            let (mut pieces, mut rest) = (biases, &track.rows[..]);
            accumulators.clear();
            for (&update, score) in track.updates.iter().zip(&mut *scores) {
                let (rows, later) = rest.split_at(update.rows());
                let [added, removed, threats] = update.split(rows);
                rest = later;
                if update.refreshes {
                    pieces = biases;
                }
                add_rows(&mut pieces, weights, added);
                for &row in removed {
                    pieces.subtract(&weights[usize::from(row)]);
                }
                let mut accumulator = pieces;
                add_rows(&mut accumulator, weights, threats);
                accumulators.push(accumulator);

                let outputs = &outputs[usize::from(!update.is_mover)];
                let mut points = self.linear_points(update);
                for lane in 0..LANES {
                    let clipped = accumulator.0[lane].clamp(0.0, 1.0);
                    points.0[lane] = points.0[lane] * accumulator.0[lane]
                        + clipped * clipped * outputs.0[lane] * OUTPUT_POINTS as f32;
                }
                *score += points.sum();
            }
        });
    }

    /// Adds to each row's `gradient`, given the loss's slope in each position's score. It goes back
    /// through a track, since a piece's rows serve every position until the piece moves on.
    pub fn backward(
        &self,
        batch: &Samples,
        activations: &Activations,
        slopes: &[f32],
        gradient: &mut [Lanes],
    ) {
        let [_, outputs @ ..] = self.extra_rows();
        let mut d_extra = [Lanes::ZERO; Network::EXTRA_ROWS];
        let tracks = batch.tracks.iter().zip(&activations.accumulators);
        dispatch!(_isa => for (track, accumulators) in tracks {
            let (mut d_pieces, mut rest) = (Lanes::ZERO, &track.rows[..]);
            for index in (0..slopes.len()).rev() {
                let (update, slope) = (track.updates[index], slopes[index]);
                let (accumulator, side) = (&accumulators[index], usize::from(!update.is_mover));
                let (mut d_accumulator, mut d_outputs) = (self.linear_points(update), Lanes::ZERO);
                for lane in 0..LANES {
                    let clipped = accumulator.0[lane].clamp(0.0, 1.0);
                    let d_screlu = if clipped < 1.0 { 2.0 * clipped } else { 0.0 };
                    let d_hidden = outputs[side].0[lane] * d_screlu * OUTPUT_POINTS as f32;
                    d_accumulator.0[lane] = slope * (d_accumulator.0[lane] + d_hidden);
                    d_outputs.0[lane] = slope * clipped * clipped * OUTPUT_POINTS as f32;
                }
                d_extra[1 + side].add(&d_outputs);
                d_pieces.add(&d_accumulator);

                let (earlier, rows) = rest.split_at(rest.len() - update.rows());
                let [added, removed, threats] = update.split(rows);
                rest = earlier;
                add_to_rows(gradient, threats, &d_accumulator);
                add_to_rows(gradient, added, &d_pieces);
                for &row in removed {
                    gradient[usize::from(row)].subtract(&d_pieces);
                }
                if update.refreshes {
                    d_extra[0].add(&d_pieces);
                    d_pieces = Lanes::ZERO;
                }
            }
        });
        if self.has_linear_lanes {
            d_extra.iter_mut().for_each(|row| row.0[..LINEAR_LANES].fill(0.0));
            d_extra[0].0[0] = slopes.iter().sum::<f32>() * LINEAR_POINTS as f32;
        }
        gradient[self.bias_row()..].iter_mut().zip(&d_extra).for_each(|(row, it)| row.add(it));
    }
}

#[inline(always)]
fn add_rows(total: &mut Lanes, weights: &[Lanes], rows: &[Row]) {
    for &row in rows {
        total.add(&weights[usize::from(row)]);
    }
}

#[inline(always)]
fn add_to_rows(gradient: &mut [Lanes], rows: &[Row], amount: &Lanes) {
    for &row in rows {
        gradient[usize::from(row)].add(amount);
    }
}

#[derive(Clone)]
pub struct Model {
    pub blocks: Vec<NeuronBlock>,
}

impl Model {
    /// Any neurons that `width` adds are untrained twins, whose opposite output weights cancel.
    /// Behind output weights of zero they would get too little gradient to learn.
    pub fn new<G: Trainable>(network: &Network, width: usize) -> Self {
        let mut stored = untrained::<G>(width).weights().to_vec();
        let outputs = stored.len() - (Network::EXTRA_ROWS - 1) * width;
        stored.as_chunks_mut().0.iter_mut().for_each(|[first, twin]| *twin = *first);
        let (for_mover, for_other) = stored[outputs..].split_at_mut(width);
        for_mover.as_chunks_mut().0.fill([ONE, -ONE]);
        for_other.as_chunks_mut().0.fill([-ONE, ONE]);
        for (row, known) in stored.chunks_mut(width).zip(network.weights().chunks(network.width()))
        {
            row[..known.len()].copy_from_slice(known);
        }
        let lanes =
            |block: &[i16; LANES]| Lanes(block.map(|weight| f32::from(weight) / f32::from(ONE)));
        let block = |index: usize| NeuronBlock {
            weights: stored.as_chunks().0[index..]
                .iter()
                .step_by(width / LANES)
                .map(lanes)
                .collect(),
            has_linear_lanes: index == 0,
        };
        Self { blocks: (0..width / LANES).map(block).collect() }
    }

    /// The network that lies `share` of the way from `start` to this one.
    pub fn blended(mut self, start: &Self, share: f32) -> Self {
        for (block, start) in self.blocks.iter_mut().zip(&start.blocks) {
            let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut block.weights);
            for (weight, &start) in
                weights.iter_mut().zip(bytemuck::cast_slice::<_, f32>(&start.weights))
            {
                *weight += (1.0 - share) * (start - *weight);
            }
        }
        self
    }

    pub fn quantised<G: Trainable>(&self) -> Network {
        let rows = 0..self.blocks[0].weights.len();
        let weights = rows.flat_map(|row| self.blocks.iter().flat_map(move |it| it.weights[row].0));
        let weights: Vec<_> =
            weights.map(|weight| (weight * f32::from(ONE)).round() as i16).collect();
        Network::new(G::GEOMETRY, self.blocks.len() * LANES, &weights)
    }

    pub fn forward(&self, batch: &Samples) -> Vec<Activations> {
        let forward = |block: &NeuronBlock| {
            let mut activations = Activations::default();
            block.forward(batch, &mut activations);
            activations
        };
        self.blocks.par_iter().map(forward).collect()
    }
}

/// Each position's evaluation, from the forward pass of every block.
pub fn scores(activations: &[Activations]) -> Vec<f32> {
    let positions = 0..activations[0].scores.len();
    positions.map(|index| activations.iter().map(|block| block.scores[index]).sum()).collect()
}

/// The total squared error of the expected results, and its weighted slope in each score.
pub fn loss(batch: &Samples, scores: &[f32], scale: f32) -> (f64, Vec<f32>) {
    let mut total = 0.0;
    let slope = |(target, &score): (&Target, &f32)| {
        let expected = expected_result(score, scale);
        let error = expected - target.label;
        total += f64::from(error * error);
        2.0 * target.weight * error * expected * (1.0 - expected) / scale
    };
    let slopes = batch.targets.iter().zip(scores).map(slope).collect();
    (total, slopes)
}
