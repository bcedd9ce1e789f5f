//! The solver's memory.
//!
//! All that is known of one board hangs on one chain, whatever the hands, so a result for one hand
//! settles the better or worse ones. Entries are laid down in the order made, which keeps those of
//! the current subtree in the cache, and touches no more memory than a problem needs.

use super::path::{Name, Path};
use super::status::{Escape, Mate, Plies, Span, Status};
use crate::base::memory;
use crate::game::{Effort, Holding};

/// Names a search whose efforts would mislead the others, because its limit is so different.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scope(u8);

impl Scope {
    pub const MAIN: Self = Self(0);

    /// The scope of a search to an odd limit, apart from the main one.
    pub fn of_limit(limit: Plies) -> Self {
        Self(limit as u8)
    }
}

#[derive(Clone, Copy)]
enum Fact {
    /// `ply` is the nearest to the root that the position has been met.
    Open {
        effort: Effort,
        ply: Plies,
        scope: Scope,
    },
    Mate {
        plies: Plies,
    },
    Escape {
        plies: Plies,
        backfires: bool,
    },
    /// An escape that holds only on paths that begin as the one with this signature did.
    Cycle {
        plies: Plies,
        relies_on: Span,
        signature: u32,
    },
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry {
    key: u64,
    holding: Holding,
    next: Link,
    /// The nodes that it took to learn the fact, worn down as the table fills.
    work: u32,
    fact: Fact,
}

const _: () = assert!(size_of::<Entry>() == 32);

/// One more than the index of an entry, or [`END`].
type Link = u32;
const END: Link = 0;

/// What the table knows of a position that it cannot settle.
#[derive(Clone, Copy)]
pub struct Hints {
    /// `None` if it has not been searched.
    pub effort: Option<Effort>,
    /// It has been met nearer to the root, so its effort may count that of its own ancestors.
    pub is_old: bool,
    /// A proof is no easier than with a better hand, nor a disproof than with a worse one.
    pub floor: Effort,
}

pub struct Table {
    heads: Box<[Link]>,
    entries: Vec<Entry>,
    capacity: usize,
    /// Where the hunt for an entry to replace goes on.
    sweep: usize,
    pub scope: Scope,
}

impl Table {
    /// `None` if the system refuses the memory, or past the 144 GB that links can reach.
    pub fn new(bytes: usize) -> Option<Self> {
        let capacity = bytes / (size_of::<Entry>() + size_of::<Link>());
        Link::try_from(capacity).ok()?;
        let capacity = capacity.max(1);
        let mut entries = Vec::new();
        entries.try_reserve_exact(capacity).ok()?;
        let heads = memory::table(capacity)?;
        Some(Self { heads, entries, capacity, sweep: 0, scope: Scope::MAIN })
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
        self.sweep = 0;
    }

    #[inline(always)]
    fn chain(&self, key: u64) -> usize {
        ((u128::from(key) * self.heads.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(&self.heads[self.chain(key)]);
    }

    /// Whether the position, which follows `path`, has a mate within `limit`.
    #[inline(always)]
    pub fn probe(&self, name: Name, limit: Plies, path: &Path) -> Result<Status, Hints> {
        let mut hints =
            Hints { effort: None, is_old: false, floor: Effort { proof: 0, disproof: 0 } };
        let (mut quickest, mut cycle, mut too_long) = (None, None, limit + 1);
        let mut link = self.heads[self.chain(name.key)];
        while link != END {
            let entry = &self.entries[link as usize - 1];
            link = entry.next;
            if entry.key != name.key {
                continue;
            }
            match entry.fact {
                Fact::Mate { plies } if plies < too_long && name.holding.covers(entry.holding) => {
                    // From here on only a quicker mate matters.
                    quickest = Some(Mate { plies, least: entry.holding });
                    too_long = plies;
                }
                Fact::Escape { plies, backfires }
                    if plies >= limit && entry.holding.covers(name.holding) =>
                {
                    let escape = Escape { backfires, ..Escape::plain(plies, entry.holding) };
                    return Ok(Status::Escape(escape));
                }
                Fact::Open { scope, .. } if scope != self.scope => {}
                Fact::Open { effort, ply, .. } if entry.holding == name.holding => {
                    hints.effort = Some(effort);
                    hints.is_old = usize::from(ply) < path.len();
                }
                Fact::Open { effort, .. } if entry.holding.covers(name.holding) => {
                    hints.floor.proof = hints.floor.proof.max(effort.proof);
                }
                Fact::Open { effort, .. } if name.holding.covers(entry.holding) => {
                    hints.floor.disproof = hints.floor.disproof.max(effort.disproof);
                }
                Fact::Cycle { plies, relies_on, signature }
                    if entry.holding == name.holding
                        && plies >= limit
                        && path.signature(relies_on) == Some(signature) =>
                {
                    cycle = Some(Escape { plies, most: name.holding, relies_on, backfires: true });
                }
                _ => {}
            }
        }
        quickest.map(Status::Mate).or(cycle.map(Status::Escape)).ok_or(hints)
    }

    /// Records what `nodes` of search found of the position, which follows `path`.
    #[inline(always)]
    pub fn store(&mut self, name: Name, status: Status, nodes: u64, path: &Path) {
        let (holding, fact) = match status {
            Status::Open(effort) => {
                (name.holding, Fact::Open { effort, ply: path.len() as Plies, scope: self.scope })
            }
            Status::Mate(Mate { plies, least }) => (least, Fact::Mate { plies }),
            Status::Escape(Escape { plies, most, relies_on, backfires }) => {
                match path.signature(relies_on).filter(|_| !relies_on.is_empty()) {
                    Some(signature) => (name.holding, Fact::Cycle { plies, relies_on, signature }),
                    None => (most, Fact::Escape { plies, backfires }),
                }
            }
        };
        let work = u32::try_from(nodes).unwrap_or(u32::MAX);
        let mut new = Entry { key: name.key, holding, next: END, work, fact };
        let chain = self.chain(name.key);
        let mut link = self.heads[chain];
        while link != END {
            let old = &mut self.entries[link as usize - 1];
            if old.key == new.key && new.supersedes(old, name.holding) {
                if let (Fact::Open { ply, .. }, Fact::Open { ply: met, .. }) =
                    (&mut new.fact, old.fact)
                {
                    *ply = met.min(*ply);
                }
                *old = Entry { next: old.next, work: old.work.saturating_add(work), ..new };
                return;
            }
            link = old.next;
        }
        if self.entries.len() < self.capacity {
            self.entries.push(Entry { next: self.heads[chain], ..new });
            self.heads[chain] = self.entries.len() as Link;
        } else {
            let index = self.evict();
            self.entries[index] = Entry { next: self.heads[chain], ..new };
            self.heads[chain] = index as Link + 1;
        }
    }

    /// Unlinks the cheapest of the next few entries. The others lose some of their worth, so that
    /// the table never clogs with what was once costly.
    fn evict(&mut self) -> usize {
        const CANDIDATES: usize = 8;
        let mut victim = self.sweep;
        for _ in 0..CANDIDATES {
            let index = self.sweep;
            self.sweep = if index + 1 == self.capacity { 0 } else { index + 1 };
            let entry = &mut self.entries[index];
            entry.work -= entry.work / 8;
            if entry.work < self.entries[victim].work {
                victim = index;
            }
        }
        let Entry { key, next, .. } = self.entries[victim];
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

impl Entry {
    /// Whether `old`, of the same board, is of no more use once a search with the hand `searched`
    /// has found this.
    #[inline(always)]
    fn supersedes(&self, old: &Self, searched: Holding) -> bool {
        match (self.fact, old.fact) {
            // Other paths still need the effort.
            (Fact::Cycle { .. }, Fact::Open { .. }) => false,
            (Fact::Open { scope, .. }, Fact::Open { scope: other, .. }) if scope != other => false,
            (_, Fact::Open { .. }) => old.holding == searched,
            (Fact::Open { .. }, _) => false,
            (_, Fact::Cycle { .. }) => old.holding == searched,
            (Fact::Mate { plies }, Fact::Mate { plies: known }) => {
                plies <= known && old.holding.covers(self.holding)
            }
            (Fact::Escape { plies, .. }, Fact::Escape { plies: known, .. }) => {
                plies >= known && self.holding.covers(old.holding)
            }
            _ => false,
        }
    }
}
