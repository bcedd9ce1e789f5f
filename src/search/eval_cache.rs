//! A thread's recent evaluations. The transposition table has none for nodes that stand pat.

use crate::base::{Score, memory};

/// Few enough to stay in the CPU's cache.
const ENTRIES: usize = 1 << 15;

/// Each entry is a key with an evaluation in place of its low 16 bits.
pub struct EvalCache(Box<[u64]>);

impl EvalCache {
    pub fn new() -> Option<Self> {
        memory::table(ENTRIES).map(Self)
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
        let (mut cache, key) = (EvalCache::new().unwrap(), 0x1234_5678_9abc_def0);
        cache.put(key, -777);
        assert_eq!([cache.get(key), cache.get(key ^ 1 << 40)], [Some(-777), None]);
        cache.clear();
        assert_eq!(cache.get(key), None);
    }
}
