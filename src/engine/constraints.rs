//! How the programs at the other end limit play, whatever the options say.

use std::time::Duration;

use crate::game::RefereeQuirks;

/// What becomes of a shogi position in which the side to move may declare a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration {
    /// The engine declares.
    Claimed,
    /// The referee awards the win unasked, so the engine plays for it but only ever moves.
    Awarded,
    /// Nothing, so the engine does not play for it.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constraints {
    /// Without this, the engine moves for as long as it has a legal move.
    pub may_resign: bool,
    pub declaration: Declaration,
    /// What the clock may be charged for each move, beyond the user's overhead.
    pub surcharge: Duration,
    /// A late answer to a fixed time loses the game, as it does in byoyomi.
    pub enforces_move_time: bool,
    pub referee: RefereeQuirks,
    /// Chu: the game is played with this amendment, unless one of its moves shows otherwise.
    pub presumes_promote_on_entry: bool,
    /// Scores, and the options that take them, are on a scale that fits XBoard's graph.
    pub has_xboard_graph: bool,
}

impl Default for Constraints {
    fn default() -> Self {
        Self {
            may_resign: true,
            declaration: Declaration::Claimed,
            surcharge: Duration::ZERO,
            enforces_move_time: false,
            referee: RefereeQuirks::default(),
            presumes_promote_on_entry: false,
            has_xboard_graph: false,
        }
    }
}
