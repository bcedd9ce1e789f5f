//! Self-play, and learning a network from it.

pub mod games;
pub mod self_play;
pub mod starts;
