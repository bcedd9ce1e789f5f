//! Scores a position without searching, by a small network that is updated move by move.

mod chu;
mod chu_signs;
mod evaluator;
mod file;
mod inputs;
mod kernels;
mod network;
mod shogi;
mod shogi_signs;
mod signs;
mod snapshots;
#[cfg(test)]
mod tests;

pub use evaluator::Evaluator;
pub use file::NetworkError;
pub use inputs::{Evaluate, Figure, PHASES, Sight};
pub use kernels::{LANES, ONE};
pub use network::{LINEAR_LANES, LINEAR_POINTS, MAX_WIDTH, Network, OUTPUT_POINTS};
pub use signs::Sign;
