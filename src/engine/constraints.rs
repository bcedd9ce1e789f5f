//! How the programs at the other end limit play, whatever the options say.

use std::time::Duration;

use crate::game::Notation;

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
    pub notation: Notation,
    /// Without this, the engine moves for as long as it has a legal move.
    pub may_resign: bool,
    pub declaration: Declaration,
    /// What the clock may be charged for each move, beyond the user's overhead.
    pub surcharge: Duration,
    /// Chu: a move that leaves the sole royal attacked loses at once.
    pub self_check_forfeits: bool,
    /// Chu: leaving the opponent no safe move, but not in check, only draws.
    pub stalemate_draws: bool,
    /// Chu: a legal capture of a lion may be taken for a banned counter-strike.
    pub disputes_counter_strikes: bool,
    /// Chu: the game is played with this amendment, unless one of its moves shows otherwise.
    pub presumes_promote_on_entry: bool,
}

impl Constraints {
    /// None but the notation.
    pub const fn new(notation: Notation) -> Self {
        Self {
            notation,
            may_resign: true,
            declaration: Declaration::Claimed,
            surcharge: Duration::ZERO,
            self_check_forfeits: false,
            stalemate_draws: false,
            disputes_counter_strikes: false,
            presumes_promote_on_entry: false,
        }
    }
}
