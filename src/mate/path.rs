//! The positions from the root to the one being searched.

use super::status::Span;
use crate::base::zobrist_key;
use crate::game::Holding;

/// A position as the solver names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub key: u64,
    /// The attacker's hand.
    pub holding: Holding,
}

const FILTER_SIZE: usize = 1 << 12;

pub struct Path {
    /// Each position, with a hash of the path up to it.
    steps: Vec<(Name, u64)>,
    /// How many keys of the path fall in each slot, which spares most searches of it.
    filter: Box<[u16; FILTER_SIZE]>,
}

impl Path {
    pub fn new() -> Self {
        Self { steps: Vec::new(), filter: Box::new([0; FILTER_SIZE]) }
    }

    #[inline(always)]
    pub fn push(&mut self, name: Name) {
        let before = self.steps.last().map_or(0, |&(_, hash)| hash);
        let hash = zobrist_key(before.wrapping_add(name.holding.0.into()) ^ name.key);
        self.steps.push((name, hash));
        self.filter[name.key as usize % FILTER_SIZE] += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some((name, _)) = self.steps.pop() {
            self.filter[name.key as usize % FILTER_SIZE] -= 1;
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// The last ply at which the attacker had this board, and a hand at least as good.
    #[inline(always)]
    pub fn find(&self, name: Name) -> Option<usize> {
        if self.filter[name.key as usize % FILTER_SIZE] == 0 {
            return None;
        }
        let outdoes =
            |earlier: Name| earlier.key == name.key && earlier.holding.covers(name.holding);
        self.steps.iter().rposition(|&(earlier, _)| outdoes(earlier))
    }

    /// Hashes the path up to the end of `span`, if it is that long.
    #[inline(always)]
    pub fn signature(&self, span: Span) -> Option<u32> {
        self.steps.get(usize::from(span.last)).map(|&(_, hash)| hash as u32)
    }
}
