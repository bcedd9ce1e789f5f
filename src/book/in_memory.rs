//! A book that is small enough to read whole, and so may be in any order.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::error::BookFault;
use super::format::{self, Line};

pub(super) struct InMemory {
    text: String,
    hasher: RandomState,
    /// The hash of each entry's key, and its place in the text. Sorted by the hash.
    index: Vec<(u64, Range<usize>)>,
}

impl InMemory {
    pub fn new(text: String) -> Result<Self, BookFault> {
        let hasher = RandomState::new();
        let (mut index, mut end) = (Vec::new(), 0);
        for line in format::lines(&text) {
            let start = end;
            end += line.len();
            match (Line::parse(line)?, index.last_mut()) {
                (Line::Position(sfen), _) => index.push((hasher.hash_one(sfen.key()), start..end)),
                (Line::Move(_), Some((_, entry))) => entry.end = end,
                (Line::Move(_), None) => return Err(BookFault::NoPosition),
                (Line::Ignored, _) => {}
            }
        }
        if index.is_empty() {
            return Err(BookFault::NoPosition);
        }
        index.sort_unstable_by_key(|(hash, entry)| (*hash, entry.start));
        Ok(Self { text, hasher, index })
    }

    /// The text of the entries with this key, and maybe of others.
    pub fn entries(&self, key: &str) -> String {
        let wanted = self.hasher.hash_one(key);
        let first = self.index.partition_point(|&(hash, _)| hash < wanted);
        let found = self.index[first..].iter().take_while(|&&(hash, _)| hash == wanted);
        found.map(|(_, entry)| &self.text[entry.clone()]).collect()
    }
}
