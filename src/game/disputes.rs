//! Legal moves that a referee may rule against.

use super::{GameLine, Searchable};

/// How a client's referee departs from the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RefereeQuirks {
    /// A move that leaves the sole royal attacked loses at once.
    pub self_check_forfeits: bool,
    /// Leaving the opponent no safe move, but not in check, only draws.
    pub stalemate_draws: bool,
    /// A legal capture of a lion may be taken for a banned counter-strike.
    pub disputes_counter_strikes: bool,
}

pub trait Disputes: Searchable {
    /// Whether to play a legal move only when there is no other. Analysis has no `referee`.
    fn is_last_resort(
        line: &GameLine<Self>,
        mv: Self::Move,
        referee: Option<RefereeQuirks>,
    ) -> bool;
}
