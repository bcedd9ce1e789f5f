//! A network in floating point, with its loss and the gradient of that.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::factors::untrained;
use super::samples::{Sample, expectation};
use super::starts::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::{
    FeatureIndex, LANES, LINEAR_LANES, LINEAR_POINTS, MAX_WIDTH, Network, ONE, OUTPUT_POINTS,
    PHASES,
};

/// Part of a row. Loops over its lanes compile to the vectors of the instruction set in use.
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
}

/// What the gradient needs from scoring a sample, for the mover's view and the other.
pub struct Scratch {
    rows: [Vec<usize>; 2],
    sums: [[Lanes; MAX_WIDTH / LANES]; 2],
}

impl Scratch {
    pub fn new() -> Self {
        Self { rows: Default::default(), sums: Zeroable::zeroed() }
    }
}

pub struct Model<G> {
    /// In a row.
    pub blocks: usize,
    /// Laid out as [`Network::weights`].
    pub weights: Vec<Lanes>,
    sights: Vec<FeatureIndex>,
    game: PhantomData<G>,
}

impl<G: Trainable> Model<G> {
    const BIAS_ROW: usize = G::GEOMETRY.features() - G::GEOMETRY.first_feature();

    /// Any lanes that `width` adds are untrained, and start with no say in the score.
    pub fn new(network: &Network, width: usize) -> Self {
        let mut stored = untrained::<G>(width).weights().to_vec();
        stored[(Self::BIAS_ROW + 1) * width..].fill(0);
        for (row, known) in stored.chunks_mut(width).zip(network.weights().chunks(network.width()))
        {
            row[..known.len()].copy_from_slice(known);
        }
        let lanes =
            |block: &[i16; LANES]| Lanes(block.map(|weight| f32::from(weight) / f32::from(ONE)));
        let weights = stored.as_chunks().0.iter().map(lanes).collect();
        Self {
            blocks: width / LANES,
            weights,
            sights: G::GEOMETRY.feature_indices(),
            game: PhantomData,
        }
    }

    pub fn quantised(&self) -> Network {
        let weights = self.weights.iter().flat_map(|lanes| lanes.0);
        let weights: Vec<_> =
            weights.map(|weight| (weight * f32::from(ONE)).round() as i16).collect();
        Network::new(G::GEOMETRY, self.blocks * LANES, &weights)
    }

    /// The points that each of a view's linear lanes gives for a weight of 1.
    #[inline(always)]
    fn linear_points(sample: &Sample, side: usize) -> [f32; LINEAR_LANES] {
        let points = [LINEAR_POINTS, -LINEAR_POINTS][side] as f32;
        [points, points * (2.0 * f32::from(sample.phases[side]) / PHASES as f32 - 1.0)]
    }

    #[inline(always)]
    pub fn score(&self, sample: &Sample, scratch: &mut Scratch) -> f32 {
        let (blocks, extra) = (self.blocks, &self.weights[Self::BIAS_ROW * self.blocks..]);
        let (mut straight, mut hidden) = (extra[0].0[0] * LINEAR_POINTS as f32, Lanes::ZERO);
        for side in 0..2 {
            let (rows, view) = (&mut scratch.rows[side], sample.views[side].into());
            rows.resize(2 * sample.figures.len(), 0);
            for (pair, &figure) in rows.as_chunks_mut().0.iter_mut().zip(&sample.figures) {
                let rows = G::GEOMETRY.features_of(&self.sights, view, figure);
                *pair = rows.map(|row| (row - G::GEOMETRY.first_feature()) * blocks);
            }
            let first_sign = G::GEOMETRY.threat_feature(0) - G::GEOMETRY.first_feature();
            rows.extend(sample.signs(side).iter().map(|sign| (first_sign + sign.index()) * blocks));
            for block in 0..blocks {
                let mut sum = extra[block];
                if block == 0 {
                    sum.0[..LINEAR_LANES].fill(0.0);
                }
                for &row in &*rows {
                    sum.add(&self.weights[row + block]);
                }
                let outputs = &extra[(1 + side) * blocks + block];
                for lane in 0..LANES {
                    let clipped = sum.0[lane].clamp(0.0, 1.0);
                    hidden.0[lane] += clipped * clipped * outputs.0[lane];
                }
                scratch.sums[side][block] = sum;
            }
            let (points, sums) = (Self::linear_points(sample, side), &scratch.sums[side][0].0);
            straight += points[0] * sums[0] + points[1] * sums[1];
        }
        straight + hidden.0.iter().sum::<f32>() * OUTPUT_POINTS as f32
    }

    /// Returns the sample's squared error, and adds the gradient of that, weighted, to `gradient`.
    #[inline(always)]
    pub fn learn(&self, sample: &Sample, scratch: &mut Scratch, gradient: &mut [Lanes]) -> f32 {
        let expected = expectation::<G>(self.score(sample, scratch));
        let error = expected - sample.label;
        let per_point =
            2.0 * sample.weight * error * expected * (1.0 - expected) / G::POINTS_PER_LOGIT;
        let per_output = per_point * OUTPUT_POINTS as f32;
        for side in 0..2 {
            for block in 0..self.blocks {
                let outputs = (Self::BIAS_ROW + 1 + side) * self.blocks + block;
                let (sum, weights) = (scratch.sums[side][block], self.weights[outputs]);
                let (mut of_outputs, mut of_sum) = (Lanes::ZERO, Lanes::ZERO);
                for lane in 0..LANES {
                    let clipped = sum.0[lane].clamp(0.0, 1.0);
                    let slope = if clipped < 1.0 { 2.0 * clipped } else { 0.0 };
                    of_outputs.0[lane] = per_output * clipped * clipped;
                    of_sum.0[lane] = per_output * weights.0[lane] * slope;
                }
                let mut of_bias = of_sum;
                if block == 0 {
                    let linear = Self::linear_points(sample, side).map(|points| per_point * points);
                    of_sum.0[..LINEAR_LANES].copy_from_slice(&linear);
                    of_bias.0[..LINEAR_LANES].copy_from_slice(&[[linear[0], 0.0][side], 0.0]);
                    of_outputs.0[..LINEAR_LANES].fill(0.0);
                }
                gradient[outputs].add(&of_outputs);
                gradient[Self::BIAS_ROW * self.blocks + block].add(&of_bias);
                for &row in &scratch.rows[side] {
                    gradient[row + block].add(&of_sum);
                }
            }
        }
        error * error
    }

    /// The mean squared error.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        let errors = samples.par_chunks(1024).map(|chunk| {
            let (mut scratch, mut total) = (Scratch::new(), 0.0);
            dispatch!(_isa => for sample in chunk {
                let error = expectation::<G>(self.score(sample, &mut scratch)) - sample.label;
                total += f64::from(error * error);
            });
            total
        });
        errors.collect::<Vec<_>>().iter().sum::<f64>() / samples.len() as f64
    }
}
