//! How much a review searches.

use std::time::Duration;

use crate::search::Limits;

/// What a move may cost, on one thread. A quiet move takes half of it at most, and one in a sharp
/// passage about a quarter more than it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// By the clock.
    Time(Duration),
    /// The same count gives the same judgements, on any number of threads.
    Nodes(u64),
}

/// One of the two lengths of search that an effort pays for.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// For every move.
    Quick,
    /// For the moves where something happens.
    Deep,
}

impl Default for Effort {
    fn default() -> Self {
        Self::Time(Duration::from_millis(300))
    }
}

impl Effort {
    /// For one search.
    pub(super) fn limits(self, pass: Pass) -> Limits {
        let parts = match pass {
            Pass::Quick => 4,
            Pass::Deep => 2,
        };
        match self {
            Self::Time(time) => Limits::time(time / parts),
            Self::Nodes(nodes) => Limits::nodes(nodes.div_ceil(parts.into())),
        }
    }

    /// Enough for one search and no more, since the table is cleared before each.
    pub(super) fn hash_megabytes(self) -> usize {
        let thousands_of_nodes = match self {
            Self::Time(time) => time.as_millis(),
            Self::Nodes(nodes) => u128::from(nodes / 1000),
        };
        (thousands_of_nodes / 64).clamp(1, 128) as usize
    }
}
