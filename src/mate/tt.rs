//! The solver's transposition table.
//!
//! All entries of one board are on one hash chain, whatever the hands, so a proof also serves the
//! hands that dominate its own, and a disproof those that its own dominates. Entries are allocated
//! in order, which keeps those of the current subtree in the cache, and touches no more memory than
//! a problem needs.

use super::path::{NodeKey, SearchPath};
use super::result::{Disproof, NodeResult, Plies, PlyRange, Proof};
use crate::base::{memory, table_index};
use crate::game::{PackedHand, ProofNumbers};

/// Tags the proof numbers of one search. Those of a search with a very different limit would
/// mislead it, so searches share only proofs and disproofs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SearchId(u8);

impl SearchId {
    pub const MAIN: Self = Self(0);

    /// The tag of an iteration of the iterative deepening. It is odd, and so never
    /// [`MAIN`](Self::MAIN).
    pub fn of_limit(limit: Plies) -> Self {
        Self(limit as u8 | 1)
    }
}

#[derive(Clone, Copy)]
enum EntryData {
    /// `ply` is the least depth at which the node has been met.
    Unknown {
        numbers: ProofNumbers,
        ply: Plies,
        search_id: SearchId,
    },
    Proven {
        plies: Plies,
        full_plies: Plies,
    },
    Disproven {
        plies: Plies,
        weaker_may_mate: bool,
    },
    /// A disproof by repetition. It holds only on paths that begin as its own did, which
    /// `path_hash` hashes.
    DisprovenOnPath {
        plies: Plies,
        depends_on: PlyRange,
        path_hash: u32,
    },
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct ProofEntry {
    key: u64,
    hand: PackedHand,
    next: Link,
    /// The size of the subtree behind the entry, for replacement. It decays as the table fills.
    subtree_size: u32,
    data: EntryData,
}

const _: () = assert!(size_of::<ProofEntry>() == 32);

/// One more than the index of an entry, or [`END`].
type Link = u32;
const END: Link = 0;

/// What the table knows of an unsolved node.
#[derive(Clone, Copy)]
pub struct UnknownData {
    /// `None` if it has not been searched.
    pub numbers: Option<ProofNumbers>,
    /// An old child, in TCA's terms: it has been met nearer to the root, so its numbers may count
    /// those of its own ancestors.
    pub is_old_child: bool,
    /// Lower bounds from other hands: pn is at least that of a better hand, and dn that of a worse
    /// one.
    pub lower_bounds: ProofNumbers,
}

pub struct ProofTable {
    heads: Box<[Link]>,
    entries: Vec<ProofEntry>,
    capacity: usize,
    /// The next entry to consider for replacement.
    eviction_cursor: usize,
    pub search_id: SearchId,
}

impl ProofTable {
    /// `None` if the system refuses the memory, or past the 144 GB that links can reach.
    pub fn new(bytes: usize) -> Option<Self> {
        let capacity = bytes / (size_of::<ProofEntry>() + size_of::<Link>());
        Link::try_from(capacity).ok()?;
        let capacity = capacity.max(1);
        let (entries, heads) = (memory::reserve(capacity)?, memory::table(capacity)?);
        Some(Self { heads, entries, capacity, eviction_cursor: 0, search_id: SearchId::MAIN })
    }

    pub fn clear(&mut self) {
        if self.entries.len() < self.capacity / 32 {
            for index in 0..self.entries.len() {
                let chain = self.chain(self.entries[index].key);
                self.heads[chain] = END;
            }
        } else {
            self.heads.fill(END);
        }
        self.entries.clear();
        self.eviction_cursor = 0;
    }

    #[inline(always)]
    fn chain(&self, key: u64) -> usize {
        table_index(key, self.heads.len())
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(&self.heads[self.chain(key)]);
    }

    /// The next step after [`prefetch`](Self::prefetch): loads the chain's first entry.
    #[inline(always)]
    pub fn prefetch_entry(&self, key: u64) {
        memory::prefetch_at(&self.entries, self.heads[self.chain(key)].saturating_sub(1) as usize);
    }

    /// Whether the node, which follows `path`, has a mate within `limit`. The error is for an
    /// unsolved node.
    #[inline(always)]
    pub fn probe(
        &self,
        node_key: NodeKey,
        limit: Plies,
        path: &SearchPath,
    ) -> Result<NodeResult, UnknownData> {
        let mut unknown = UnknownData {
            numbers: None,
            is_old_child: false,
            lower_bounds: ProofNumbers { proof: 0, disproof: 0 },
        };
        let (mut shortest, mut on_path, mut too_long) = (None, None, limit + 1);
        let mut link = self.heads[self.chain(node_key.key)];
        while link != END {
            let entry = &self.entries[link as usize - 1];
            link = entry.next;
            if entry.key != node_key.key {
                continue;
            }
            match entry.data {
                EntryData::Proven { plies, full_plies }
                    if plies < too_long && node_key.hand.dominates(entry.hand) =>
                {
                    // From here on only a quicker mate matters.
                    shortest = Some(Proof { plies, full_plies, proof_hand: entry.hand });
                    too_long = plies;
                }
                EntryData::Disproven { plies, weaker_may_mate }
                    if plies >= limit && entry.hand.dominates(node_key.hand) =>
                {
                    let disproof = Disproof { weaker_may_mate, ..Disproof::new(plies, entry.hand) };
                    return Ok(NodeResult::Disproven(disproof));
                }
                EntryData::Unknown { search_id, .. } if search_id != self.search_id => {}
                EntryData::Unknown { numbers, ply, .. } if entry.hand == node_key.hand => {
                    unknown.numbers = Some(numbers);
                    unknown.is_old_child = usize::from(ply) < path.len();
                }
                EntryData::Unknown { numbers, .. } if entry.hand.dominates(node_key.hand) => {
                    unknown.lower_bounds.proof = unknown.lower_bounds.proof.max(numbers.proof);
                }
                EntryData::Unknown { numbers, .. } if node_key.hand.dominates(entry.hand) => {
                    unknown.lower_bounds.disproof =
                        unknown.lower_bounds.disproof.max(numbers.disproof);
                }
                EntryData::DisprovenOnPath { plies, depends_on, path_hash }
                    if entry.hand == node_key.hand
                        && plies >= limit
                        && path.path_hash(depends_on) == Some(path_hash) =>
                {
                    on_path = Some(Disproof {
                        plies,
                        disproof_hand: node_key.hand,
                        depends_on,
                        weaker_may_mate: true,
                    });
                }
                _ => {}
            }
        }
        shortest.map(NodeResult::Proven).or(on_path.map(NodeResult::Disproven)).ok_or(unknown)
    }

    /// Records what `nodes` of search found of the position, which follows `path`.
    #[inline(always)]
    pub fn store(&mut self, node_key: NodeKey, result: NodeResult, nodes: u64, path: &SearchPath) {
        let (hand, data) = match result {
            NodeResult::Unknown(numbers) => (
                node_key.hand,
                EntryData::Unknown { numbers, ply: path.len() as Plies, search_id: self.search_id },
            ),
            NodeResult::Proven(Proof { plies, full_plies, proof_hand }) => {
                (proof_hand, EntryData::Proven { plies, full_plies })
            }
            NodeResult::Disproven(Disproof {
                plies,
                disproof_hand,
                depends_on,
                weaker_may_mate,
            }) => match path.path_hash(depends_on).filter(|_| !depends_on.is_empty()) {
                Some(path_hash) => {
                    (node_key.hand, EntryData::DisprovenOnPath { plies, depends_on, path_hash })
                }
                None => (disproof_hand, EntryData::Disproven { plies, weaker_may_mate }),
            },
        };
        let subtree_size = u32::try_from(nodes).unwrap_or(u32::MAX);
        let mut new = ProofEntry { key: node_key.key, hand, next: END, subtree_size, data };
        let chain = self.chain(node_key.key);
        let mut link = self.heads[chain];
        while link != END {
            let old = &mut self.entries[link as usize - 1];
            if old.key == new.key && new.supersedes(old, node_key.hand) {
                if let (EntryData::Unknown { ply, .. }, EntryData::Unknown { ply: met, .. }) =
                    (&mut new.data, old.data)
                {
                    *ply = met.min(*ply);
                }
                *old = ProofEntry {
                    next: old.next,
                    subtree_size: old.subtree_size.saturating_add(subtree_size),
                    ..new
                };
                return;
            }
            link = old.next;
        }
        if self.entries.len() < self.capacity {
            self.entries.push(ProofEntry { next: self.heads[chain], ..new });
            self.heads[chain] = self.entries.len() as Link;
        } else {
            let index = self.evict();
            self.entries[index] = ProofEntry { next: self.heads[chain], ..new };
            self.heads[chain] = index as Link + 1;
        }
    }

    /// Unlinks whichever of the next few entries has the smallest subtree. Their sizes all decay,
    /// so that the table never clogs with what was once costly.
    fn evict(&mut self) -> usize {
        const CANDIDATES: usize = 8;
        let mut victim = self.eviction_cursor;
        for _ in 0..CANDIDATES {
            let index = self.eviction_cursor;
            self.eviction_cursor = if index + 1 == self.capacity { 0 } else { index + 1 };
            let entry = &mut self.entries[index];
            entry.subtree_size -= entry.subtree_size / 8;
            if entry.subtree_size < self.entries[victim].subtree_size {
                victim = index;
            }
        }
        let ProofEntry { key, next, .. } = self.entries[victim];
        let chain = self.chain(key);
        let mut link = &mut self.heads[chain];
        while *link as usize != victim + 1 {
            let index = *link as usize - 1;
            link = &mut self.entries[index].next;
        }
        *link = next;
        victim
    }
}

impl ProofEntry {
    /// Whether this entry, found by a search with the hand `searched`, makes `old` redundant. Both
    /// are of one board.
    #[inline(always)]
    fn supersedes(&self, old: &Self, searched: PackedHand) -> bool {
        match (self.data, old.data) {
            // Other paths still need the proof numbers.
            (EntryData::DisprovenOnPath { .. }, EntryData::Unknown { .. }) => false,
            (EntryData::Unknown { search_id, .. }, EntryData::Unknown { search_id: other, .. })
                if search_id != other =>
            {
                false
            }
            (_, EntryData::Unknown { .. }) => old.hand == searched,
            (EntryData::Unknown { .. }, _) => false,
            (_, EntryData::DisprovenOnPath { .. }) => old.hand == searched,
            (EntryData::Proven { plies, .. }, EntryData::Proven { plies: known, .. }) => {
                plies <= known && old.hand.dominates(self.hand)
            }
            (EntryData::Disproven { plies, .. }, EntryData::Disproven { plies: known, .. }) => {
                plies >= known && self.hand.dominates(old.hand)
            }
            _ => false,
        }
    }
}
