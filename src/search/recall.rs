//! Remembers recent evaluations. The shared table has none for the many nodes that stand pat.

use crate::base::{Score, memory};

/// Few enough to stay in the CPU's cache.
const ENTRIES: usize = 1 << 15;

/// Each entry is a key with an evaluation in place of its low 16 bits.
#[derive(Default)]
pub struct Recall(Box<[u64]>);

impl Recall {
    pub fn new() -> Self {
        Self(vec![0; ENTRIES].into())
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(&self.0[key as usize % ENTRIES]);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Score> {
        let entry = self.0[key as usize % ENTRIES];
        ((entry ^ key) >> 16 == 0).then_some((entry as i16).into())
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, evaluation: Score) {
        self.0[key as usize % ENTRIES] = key >> 16 << 16 | u64::from(evaluation as u16);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_evaluation_comes_back_for_its_own_key_alone() {
        let (mut recall, key) = (Recall::new(), 0x1234_5678_9abc_def0);
        recall.put(key, -777);
        assert_eq!([recall.get(key), recall.get(key ^ 1 << 40)], [Some(-777), None]);
        recall.clear();
        assert_eq!(recall.get(key), None);
    }
}
