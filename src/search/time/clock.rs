//! A player's clock.

use std::time::Duration;

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The main time that this move may use, with any increment that is already credited to it.
    pub remaining: Duration,
    /// What each later move adds.
    pub increment: Duration,
    /// Time for this move after the main time, lost if unused.
    pub byoyomi: Duration,
    /// Moves until the main time is topped up, this one included.
    pub moves_to_go: Option<u32>,
}
