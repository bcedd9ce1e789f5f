//! Scores a position without searching, by a small network that is updated move by move.

mod chu;
mod evaluator;
mod file;
mod hand;
mod inputs;
mod kernels;
mod network;
mod shogi;

pub use file::NetworkError;
pub use inputs::{Evaluate, Figure, Geometry, PHASES, Sight};
pub use kernels::{LANES, ONE};
pub use network::{LINEAR_LANES, LINEAR_POINTS, MAX_WIDTH, Network, OUTPUT_POINTS};

use crate::base::{Isa, Score};
use crate::game::Delta;

/// A network if one is given, and else the hand-written terms.
pub enum Evaluator<'a, G> {
    Network(evaluator::Evaluator<'a, G>),
    Hand(Box<hand::Evaluator<G>>),
}

impl<'a, G: Evaluate> Evaluator<'a, G> {
    pub fn new(root: &G, network: Option<&'a Network>) -> Self {
        match network.filter(|network| network.suits::<G>()) {
            Some(_) => Self::Network(evaluator::Evaluator::new(root, network)),
            None => Self::Hand(Box::new(hand::Evaluator::new(root))),
        }
    }

    #[inline(always)]
    pub fn follow(&mut self, ply: usize, delta: Delta) {
        match self {
            Self::Network(evaluator) => evaluator.follow(ply, delta),
            Self::Hand(evaluator) => evaluator.follow(ply, delta),
        }
    }

    #[inline(always)]
    pub fn follow_null(&mut self, ply: usize) {
        match self {
            Self::Network(evaluator) => evaluator.follow_null(ply),
            Self::Hand(evaluator) => evaluator.follow_null(ply),
        }
    }

    #[inline(always)]
    pub fn score<I: Isa>(&mut self, isa: I, position: &G, ply: usize) -> Score {
        match self {
            Self::Network(evaluator) => evaluator.score(isa, position, ply),
            Self::Hand(evaluator) => evaluator.score(isa, position, ply),
        }
    }
}
