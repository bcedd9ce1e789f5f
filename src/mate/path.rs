//! The path from the root to the current node, for detecting repetitions.

use super::result::PlyRange;
use crate::base::zobrist_key;
use crate::game::PackedHand;

/// Identifies a node. The hand is kept apart from the key, so that hands can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeKey {
    pub key: u64,
    /// The attacker's hand.
    pub hand: PackedHand,
}

const FILTER_SIZE: usize = 1 << 12;

pub struct SearchPath {
    /// Each position, with a hash of the path up to it.
    steps: Vec<(NodeKey, u64)>,
    /// How many keys of the path fall in each bucket. An empty bucket saves a scan of the path.
    filter: Box<[u16; FILTER_SIZE]>,
}

impl SearchPath {
    pub fn new() -> Self {
        Self { steps: Vec::new(), filter: Box::new([0; FILTER_SIZE]) }
    }

    #[inline(always)]
    pub fn push(&mut self, node_key: NodeKey) {
        let before = self.steps.last().map_or(0, |&(_, hash)| hash);
        let hash = zobrist_key(before.wrapping_add(node_key.hand.0.into()) ^ node_key.key);
        self.steps.push((node_key, hash));
        self.filter[node_key.key as usize % FILTER_SIZE] += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some((node_key, _)) = self.steps.pop() {
            self.filter[node_key.key as usize % FILTER_SIZE] -= 1;
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// The last ply with the same board and a hand that dominates this one.
    #[inline(always)]
    pub fn find(&self, node_key: NodeKey) -> Option<usize> {
        if self.filter[node_key.key as usize % FILTER_SIZE] == 0 {
            return None;
        }
        let dominates =
            |earlier: NodeKey| earlier.key == node_key.key && earlier.hand.dominates(node_key.hand);
        self.steps.iter().rposition(|&(earlier, _)| dominates(earlier))
    }

    /// The hash of the path up to the end of `range`, if the path is that long.
    #[inline(always)]
    pub fn path_hash(&self, range: PlyRange) -> Option<u32> {
        self.steps.get(usize::from(range.last)).map(|&(_, hash)| hash as u32)
    }
}
