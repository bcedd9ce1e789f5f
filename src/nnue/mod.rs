//! The evaluation: an efficiently updatable neural network (NNUE) with one hidden layer.
//!
//! Start at `accumulator.rs`. A game takes part by implementing [`Nnue`], in a folder of its own.

mod accumulator;
mod calibration;
mod chu;
mod features;
mod file;
mod game;
mod kernels;
mod network;
mod refresh_cache;
mod score_scale;
mod shogi;
#[cfg(test)]
mod tests;
mod threats;

pub use accumulator::AccumulatorStack;
pub use calibration::Calibration;
pub use features::{FeatureIndex, PHASES};
pub use file::NetworkError;
pub use game::Nnue;
pub use kernels::{LANES, ONE};
pub use network::{LINEAR_LANES, LINEAR_POINTS, MAX_WIDTH, Network, OUTPUT_POINTS};
pub use score_scale::{ScoreScale, calibration_phase};
