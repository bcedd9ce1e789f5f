//! The transposition table (TT), which all threads share without locks.
//!
//! An entry is a data word and a 16-bit check that mixes the position's key with that word. Threads
//! race on purpose: halves from two writes fail the check, and read as a miss. About one probe in
//! 20,000 passes it by chance, so a stored move is tested for legality before it is played.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64};

use super::report::Bound;
use crate::base::Score;
use crate::base::score::{MATE, MAX_EVAL, MAX_PLY, WON};
use crate::base::{memory, table_index};

const WAYS: usize = 3;
const AGES: u8 = 32;

/// What a search found out about a position. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TtEntry(u64);

/// What to store.
#[derive(Clone, Copy)]
pub struct TtData {
    /// 0 for none.
    pub move_word: u16,
    pub score: Score,
    pub bound: Bound,
    pub evaluation: Score,
    /// 0 for quiescence search.
    pub depth: i32,
    /// The position has been on a principal variation.
    pub tt_pv: bool,
}

impl TtEntry {
    /// A forced result is stored by its distance from this position, not from the root.
    #[inline(always)]
    fn new(data: TtData, ply: usize, age: u8) -> Self {
        let TtData { move_word, score, bound, evaluation, depth, tt_pv } = data;
        let score = if score.abs() >= WON { score + score.signum() * ply as Score } else { score };
        let flags = bound as u8 | u8::from(tt_pv) << 2 | age << 3;
        Self(
            u64::from(move_word)
                | u64::from(score as u16) << 16
                | u64::from(evaluation as u16) << 32
                | u64::from(depth as u8 + 1) << 48
                | u64::from(flags) << 56,
        )
    }

    #[inline(always)]
    pub fn is_hit(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn move_word(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub fn score(self, ply: usize) -> Score {
        let score = Score::from((self.0 >> 16) as i16);
        // A mate too far off to count from the root stays a mate.
        let from_root = (score.abs() - ply as Score).max(WON) * score.signum();
        if score.abs() >= WON { from_root } else { score }
    }

    #[inline(always)]
    pub fn evaluation(self) -> Score {
        Score::from((self.0 >> 32) as i16)
    }

    /// -1 for a miss.
    #[inline(always)]
    pub fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - 1
    }

    /// Whether the true score is known to be at least the stored one, or else at most.
    #[inline(always)]
    pub fn bounds(self, from_below: bool) -> bool {
        let bound = if from_below { Bound::Lower } else { Bound::Upper };
        (self.0 >> 56) as u8 & bound as u8 != 0
    }

    /// The stored score where its bound shows `evaluation` to be out, and else `evaluation`.
    #[inline(always)]
    pub fn refine(self, evaluation: Score) -> Score {
        let stored = self.score(0);
        if stored.abs() < MAX_EVAL && self.bounds(stored > evaluation) {
            stored
        } else {
            evaluation
        }
    }

    /// Whether the side to move is known to win by force, with the stored move.
    #[inline(always)]
    pub fn is_win(self) -> bool {
        Score::from((self.0 >> 16) as i16) >= WON && self.bounds(true) && self.move_word() != 0
    }

    #[inline(always)]
    pub fn tt_pv(self) -> bool {
        self.0 >> 58 & 1 != 0
    }

    /// How many searches ago it was stored.
    #[inline(always)]
    fn staleness(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> 59) as u8) % AGES)
    }

    #[inline(always)]
    fn check(self, key: u64) -> u16 {
        key as u16 ^ (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Cluster {
    entries: [AtomicU64; WAYS],
    checks: [AtomicU16; WAYS],
}

const _: () = assert!(size_of::<Cluster>() == 32);

impl Cluster {
    #[inline(always)]
    fn entry(&self, way: usize) -> TtEntry {
        TtEntry(self.entries[way].load(Relaxed))
    }

    #[inline(always)]
    fn holds(&self, way: usize, entry: TtEntry, key: u64) -> bool {
        self.checks[way].load(Relaxed) == entry.check(key)
    }
}

pub struct TranspositionTable {
    clusters: Box<[Cluster]>,
    age: AtomicU8,
}

impl TranspositionTable {
    /// `None` if the memory cannot be had.
    pub fn new(megabytes: usize) -> Option<Self> {
        let clusters = megabytes.checked_mul((1 << 20) / size_of::<Cluster>())?.max(1024);
        Some(Self { clusters: memory::table(clusters)?, age: AtomicU8::new(0) })
    }

    /// Clears one of `parts` equal parts, so that threads can share the work.
    pub fn clear(&self, part: usize, parts: usize) {
        self.age.store(0, Relaxed);
        let len = self.clusters.len();
        for cluster in &self.clusters[len * part / parts..len * (part + 1) / parts] {
            cluster.entries.iter().for_each(|entry| entry.store(0, Relaxed));
            cluster.checks.iter().for_each(|check| check.store(0, Relaxed));
        }
    }

    /// Makes what is stored the first to be replaced.
    pub fn begin_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// Thousandths of the table that the current search has filled, by a sample.
    pub fn hashfull(&self) -> u32 {
        let age = self.age.load(Relaxed);
        let sample = (0..1000).map(|i| self.clusters[i / WAYS].entry(i % WAYS));
        sample.filter(|entry| entry.is_hit() && entry.staleness(age) == 0).count() as u32
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        &self.clusters[table_index(key, self.clusters.len())]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> TtEntry {
        let cluster = self.cluster(key);
        let mut found = TtEntry::default();
        // Racing threads may store a position twice. The first way is the one that is kept fresh.
        for way in (0..WAYS).rev() {
            let entry = cluster.entry(way);
            found = std::hint::select_unpredictable(cluster.holds(way, entry, key), entry, found);
        }
        found
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut data: TtData) {
        let (cluster, age) = (self.cluster(key), self.age.load(Relaxed));
        // The position's own entry gives way first, then the shallowest and stalest.
        let mut cheapest = i32::MAX;
        for way in 0..WAYS {
            let entry = cluster.entry(way);
            let worth = entry.depth() - 8 * entry.staleness(age);
            let worth =
                std::hint::select_unpredictable(cluster.holds(way, entry, key), -999, worth);
            cheapest = cheapest.min(worth << 2 | way as i32);
        }
        let way = (cheapest & 3) as usize % WAYS;
        let wins = data.score >= WON && data.bound != Bound::Upper;
        if cheapest >> 2 == -999 {
            let old = cluster.entry(way);
            // A search that misses a forced win cannot refute it, and would lose the way to it.
            if old.is_win() && (!wins || data.score < old.score(ply)) {
                return;
            }
            let much_deeper = old.depth() > data.depth + 3 + 2 * i32::from(data.tt_pv);
            if much_deeper && old.staleness(age) == 0 && data.bound != Bound::Exact && !wins {
                return;
            }
            if data.move_word == 0 {
                data.move_word = old.move_word();
            }
        }
        if wins && data.bound == Bound::Lower {
            // A long mate is as dear to find again as a search of its length.
            let plies = MATE - data.score - ply as Score;
            data.depth = data.depth.max(plies.min(MAX_PLY as i32 - 1));
        }
        let entry = TtEntry::new(data, ply, age);
        cluster.entries[way].store(entry.0, Relaxed);
        cluster.checks[way].store(entry.check(key), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATA: TtData = TtData {
        move_word: 0xabcd,
        score: 7 - MATE,
        bound: Bound::Upper,
        evaluation: -35,
        depth: 9,
        tt_pv: true,
    };

    #[test]
    fn an_entry_comes_back_with_its_mate_counted_from_the_new_root() {
        let table = TranspositionTable::new(4).unwrap();
        table.store(77, 5, DATA);
        table.prefetch(77);
        let entry = table.probe(77);
        assert_eq!((entry.move_word(), entry.evaluation(), entry.depth()), (0xabcd, -35, 9));
        assert_eq!(entry.score(1), 3 - MATE);
        assert!(entry.bounds(false) && !entry.bounds(true) && entry.tt_pv());
        assert!(!table.probe(78).is_hit());
        (0..3).for_each(|part| table.clear(part, 3));
        assert!(!table.probe(77).is_hit());
    }

    #[test]
    fn a_full_cluster_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 5), (2, 2), (3, 8), (4, 1)] {
            table.store(key, 0, TtData { depth, ..DATA });
        }
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key).depth()), [5, -1, 8, 1]);
    }

    #[test]
    fn a_bound_refines_an_evaluation_from_its_own_side_and_a_mate_never_does() {
        let refined = |score, bound| {
            let entry = TtEntry::new(TtData { score, bound, ..DATA }, 0, 0);
            [-100, 100].map(|evaluation| entry.refine(evaluation))
        };
        assert_eq!(refined(30, Bound::Lower), [30, 100]);
        assert_eq!(refined(30, Bound::Upper), [-100, 30]);
        assert_eq!(refined(30, Bound::Exact), [30, 30]);
        assert_eq!(refined(MATE - 3, Bound::Exact), [-100, 100]);
        assert_eq!(TtEntry::default().refine(100), 100);
    }

    #[test]
    fn a_torn_entry_is_a_miss() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(1, 0, DATA);
        let other = TtEntry::new(TtData { score: 0, ..DATA }, 0, 0);
        table.cluster(1).entries[0].store(other.0, Relaxed);
        assert!(!table.probe(1).is_hit());
    }
}
