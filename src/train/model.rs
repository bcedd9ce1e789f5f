//! The NNUE in floating point, with its forward and backward passes.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::factors::untrained;
use super::samples::{Sample, expected_result};
use super::trainable::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::{
    FeatureIndex, LANES, LINEAR_LANES, LINEAR_POINTS, MAX_WIDTH, Network, ONE, OUTPUT_POINTS,
    PHASES,
};

/// A block of consecutive neurons. Loops over its lanes compile to the vectors of the instruction
/// set in use.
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

/// What the backward pass needs from the forward one, for the side to move and then the other.
pub struct Activations {
    /// Where the weights of each active feature start.
    features: [Vec<usize>; 2],
    accumulators: [[Lanes; MAX_WIDTH / LANES]; 2],
}

impl Activations {
    pub fn new() -> Self {
        Self { features: Default::default(), accumulators: Zeroable::zeroed() }
    }
}

pub struct Model<G> {
    /// The width of an accumulator, in blocks of [`Lanes`].
    pub blocks: usize,
    /// Laid out as [`Network::weights`].
    pub weights: Vec<Lanes>,
    feature_indices: Vec<FeatureIndex>,
    game: PhantomData<G>,
}

impl<G: Trainable> Model<G> {
    const BIAS_ROW: usize = G::GEOMETRY.features() - G::GEOMETRY.first_feature();

    /// Any neurons that `width` adds are untrained, and start with output weights of zero.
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
            feature_indices: G::GEOMETRY.feature_indices(),
            game: PhantomData,
        }
    }

    pub fn quantised(&self) -> Network {
        let weights = self.weights.iter().flat_map(|lanes| lanes.0);
        let weights: Vec<_> =
            weights.map(|weight| (weight * f32::from(ONE)).round() as i16).collect();
        Network::new(G::GEOMETRY, self.blocks * LANES, &weights)
    }

    /// The points that a weight of 1 gives in each of a perspective's linear (PSQT) lanes.
    #[inline(always)]
    fn linear_points(sample: &Sample, side: usize) -> [f32; LINEAR_LANES] {
        let points = [LINEAR_POINTS, -LINEAR_POINTS][side] as f32;
        [points, points * (2.0 * f32::from(sample.phases[side]) / PHASES as f32 - 1.0)]
    }

    /// The evaluation: the linear lanes, and the output layer over the SCReLU of both accumulators.
    #[inline(always)]
    pub fn forward(&self, sample: &Sample, activations: &mut Activations) -> f32 {
        let (blocks, extra) = (self.blocks, &self.weights[Self::BIAS_ROW * self.blocks..]);
        let (mut linear, mut hidden) = (extra[0].0[0] * LINEAR_POINTS as f32, Lanes::ZERO);
        for side in 0..2 {
            let (features, perspective) =
                (&mut activations.features[side], sample.perspectives[side].into());
            features.resize(2 * sample.pieces.len(), 0);
            for (pair, &piece) in features.as_chunks_mut().0.iter_mut().zip(&sample.pieces) {
                let rows = G::GEOMETRY.features_of(&self.feature_indices, perspective, piece);
                *pair = rows.map(|row| (row - G::GEOMETRY.first_feature()) * blocks);
            }
            let first_threat = G::GEOMETRY.threat_feature(0) - G::GEOMETRY.first_feature();
            features.extend(
                sample.threats(side).iter().map(|threat| (first_threat + threat.index()) * blocks),
            );
            for block in 0..blocks {
                let mut accumulator = extra[block];
                if block == 0 {
                    accumulator.0[..LINEAR_LANES].fill(0.0);
                }
                for &feature in &*features {
                    accumulator.add(&self.weights[feature + block]);
                }
                let outputs = &extra[(1 + side) * blocks + block];
                for lane in 0..LANES {
                    let clipped = accumulator.0[lane].clamp(0.0, 1.0);
                    hidden.0[lane] += clipped * clipped * outputs.0[lane];
                }
                activations.accumulators[side][block] = accumulator;
            }
            let (points, accumulators) =
                (Self::linear_points(sample, side), &activations.accumulators[side][0].0);
            linear += points[0] * accumulators[0] + points[1] * accumulators[1];
        }
        linear + hidden.0.iter().sum::<f32>() * OUTPUT_POINTS as f32
    }

    /// Returns the sample's squared error, and adds its weighted gradient to `gradient`.
    #[inline(always)]
    pub fn backward(
        &self,
        sample: &Sample,
        activations: &mut Activations,
        gradient: &mut [Lanes],
    ) -> f32 {
        let expected = expected_result::<G>(self.forward(sample, activations));
        let error = expected - sample.label;
        let d_score = 2.0 * sample.weight * error * expected * (1.0 - expected) / G::EVAL_SCALE;
        let d_hidden = d_score * OUTPUT_POINTS as f32;
        for side in 0..2 {
            for block in 0..self.blocks {
                let outputs = (Self::BIAS_ROW + 1 + side) * self.blocks + block;
                let (accumulator, weights) =
                    (activations.accumulators[side][block], self.weights[outputs]);
                let (mut d_outputs, mut d_accumulator) = (Lanes::ZERO, Lanes::ZERO);
                for lane in 0..LANES {
                    let clipped = accumulator.0[lane].clamp(0.0, 1.0);
                    let d_screlu = if clipped < 1.0 { 2.0 * clipped } else { 0.0 };
                    d_outputs.0[lane] = d_hidden * clipped * clipped;
                    d_accumulator.0[lane] = d_hidden * weights.0[lane] * d_screlu;
                }
                let mut d_bias = d_accumulator;
                if block == 0 {
                    let linear = Self::linear_points(sample, side).map(|points| d_score * points);
                    d_accumulator.0[..LINEAR_LANES].copy_from_slice(&linear);
                    d_bias.0[..LINEAR_LANES].copy_from_slice(&[[linear[0], 0.0][side], 0.0]);
                    d_outputs.0[..LINEAR_LANES].fill(0.0);
                }
                gradient[outputs].add(&d_outputs);
                gradient[Self::BIAS_ROW * self.blocks + block].add(&d_bias);
                for &feature in &activations.features[side] {
                    gradient[feature + block].add(&d_accumulator);
                }
            }
        }
        error * error
    }

    /// The mean squared error.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        let errors = samples.par_chunks(1024).map(|chunk| {
            let (mut activations, mut total) = (Activations::new(), 0.0);
            dispatch!(_isa => for sample in chunk {
                let error = expected_result::<G>(self.forward(sample, &mut activations)) - sample.label;
                total += f64::from(error * error);
            });
            total
        });
        errors.collect::<Vec<_>>().iter().sum::<f64>() / samples.len() as f64
    }
}
