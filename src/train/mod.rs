//! Self-play, and learning a network from it.

mod best_move;
pub mod calibration;
mod checkpoint;
mod dataset;
mod development;
mod error;
mod factors;
mod games;
pub mod generation;
pub mod labels;
mod model;
mod optimiser;
#[cfg(any(test, feature = "tune"))]
pub mod policy;
mod rescoring;
mod samples;
pub mod self_play;
#[cfg(any(test, feature = "tune"))]
pub mod spsa;
#[cfg(test)]
mod tests;
pub mod trainable;
pub mod trainer;

pub use factors::untrained;
