//! A network's weights, and its output layer.

use super::features::{FeatureIndex, Geometry, PHASES};
use super::kernels::{Block, LANES, ONE, SQUARE_SHIFT, screlu_dot};
use crate::base::score::MAX_EVAL;
use crate::base::{Isa, Score};

pub const MAX_WIDTH: usize = 512;
/// The first lanes of the accumulator skip the activation, like a tapered piece-square table: a
/// value, and its slope over the phases.
pub const LINEAR_LANES: usize = 2;
/// The points of a linear weight of 1.
pub const LINEAR_POINTS: i32 = 256;
/// The points of a saturated unit with an output weight of 1.
pub const OUTPUT_POINTS: i32 = 512;

/// The totals of a perspective's linear lanes, which can outgrow 16 bits.
pub(super) type Linear = [i32; LINEAR_LANES];

/// A network for one of the games.
pub struct Network {
    pub(super) geometry: Geometry,
    /// The width of the accumulator, in blocks.
    pub(super) blocks: usize,
    pub(super) feature_indices: Vec<FeatureIndex>,
    /// A row for each feature, and then the [`EXTRA_ROWS`](Self::EXTRA_ROWS).
    pub(super) weights: Vec<Block>,
}

impl Network {
    /// The biases, the output weights of the mover's perspective, and those of the other. In the
    /// linear lanes these are zero, but for the first bias, which is the tempo.
    pub const EXTRA_ROWS: usize = 3;

    pub fn is_valid_width(width: usize) -> bool {
        (LANES..=MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES)
    }

    /// `weights` are as [`weights`](Self::weights) gives them, in rows of a valid width.
    pub fn new(geometry: Geometry, width: usize, weights: &[i16]) -> Self {
        let (blocks, rows) = (width / LANES, geometry.features() + Self::EXTRA_ROWS);
        let mut all = vec![Block::ZERO; rows * blocks];
        bytemuck::cast_slice_mut(&mut all[geometry.first_feature() * blocks..])
            .copy_from_slice(weights);
        Self { geometry, blocks, feature_indices: geometry.feature_indices(), weights: all }
    }

    pub fn width(&self) -> usize {
        self.blocks * LANES
    }

    /// Row after row, from the first that belongs to a piece.
    pub fn weights(&self) -> &[i16] {
        bytemuck::cast_slice(&self.weights[self.geometry.first_feature() * self.blocks..])
    }

    /// Each argument holds the mover's perspective, and then the other.
    #[inline(always)]
    pub(super) fn output<I: Isa>(
        &self,
        isa: I,
        blocks: usize,
        accumulators: [&[Block]; 2],
        linear: [Linear; 2],
        phases: [i32; 2],
    ) -> Score {
        let extra = &self.weights[self.weights.len() - Self::EXTRA_ROWS * blocks..];
        let mut hidden = 0i32;
        for block in 0..blocks {
            let weights = [&extra[blocks + block], &extra[2 * blocks + block]];
            hidden = hidden.wrapping_add(screlu_dot(
                isa,
                [&accumulators[0][block], &accumulators[1][block]],
                weights,
            ));
        }
        let tapered =
            |side: usize| linear[side][0] * PHASES + linear[side][1] * (2 * phases[side] - PHASES);
        let psqt = tapered(0) - tapered(1) + i32::from(extra[0].0[0]) * PHASES;
        const UNIT: i32 = ONE as i32;
        let score = psqt / (PHASES * UNIT / LINEAR_POINTS)
            + hidden / (((UNIT * UNIT) >> SQUARE_SHIFT) * UNIT / OUTPUT_POINTS);
        score.clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }
}
