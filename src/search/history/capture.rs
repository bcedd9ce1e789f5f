//! Capture history: how noisy moves have fared, by piece, destination and size of gain.

use super::gravity::update_history;
use crate::base::memory;
use crate::game::MoveOrdering;

const GAIN_BUCKETS: usize = 4;

pub struct CaptureHistory(Box<[i16]>);

impl CaptureHistory {
    pub fn new<G: MoveOrdering>() -> Option<Self> {
        memory::table(2 * G::HISTORY_INDICES * GAIN_BUCKETS).map(Self)
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn score<G: MoveOrdering>(&self, position: &G, mv: G::Move) -> i32 {
        i32::from(self.0[index(position, mv)])
    }

    #[inline(always)]
    pub fn update<G: MoveOrdering>(&mut self, position: &G, mv: G::Move, bonus: i32) {
        update_history(&mut self.0[index(position, mv)], bonus);
    }
}

#[inline(always)]
fn index<G: MoveOrdering>(position: &G, mv: G::Move) -> usize {
    let gain = position.gain(mv);
    let bucket = usize::from(gain > 250) + usize::from(gain > 700) + usize::from(gain > 1300);
    (position.side().index() * G::HISTORY_INDICES + position.history_index(mv)) * GAIN_BUCKETS
        + bucket
}
