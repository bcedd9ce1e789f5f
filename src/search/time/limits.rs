//! Where a search ends.

use std::time::Duration;

use super::clock::Clock;
use super::lag::Lag;

/// A search ends at the first limit that it meets. With none, which is the default, it ends when it
/// is stopped or can go no deeper.
///
/// ```
/// use std::time::Duration;
///
/// let mut limits = shishi::Limits::time(Duration::from_secs(5));
/// limits.depth = Some(20);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Used in full, unless the result is certain sooner.
    pub move_time: Option<Duration>,
    /// In plies.
    pub depth: Option<u32>,
    /// On one thread, the same count from a cleared engine gives the same result.
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) clock: Option<Clock>,
    pub(crate) lag: Lag,
}

impl Limits {
    /// Only a time.
    pub fn time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Only a depth.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Only a count of nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}
