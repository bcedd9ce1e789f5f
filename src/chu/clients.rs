//! Legal moves that other programs mishandle, and that an engine therefore avoids.

use super::moves::Move;
use super::position::Chu;
use super::square::Square;
use crate::base::isa::Plain;
use crate::game::Tactics;

impl Chu {
    /// Whether HaChu, under `Promote on entry`, would refuse the move or read it as another.
    pub fn troubles_hachu(&self, mv: Move) -> bool {
        let (piece, us) = (self.piece_on(mv.from()), self.side);
        let reaches_last_rank = mv.to().ranks_ahead(us) == 0;
        if mv.promotes() {
            // A pawn in the zone has declined once, and HaChu makes it wait for the last rank.
            piece.is_pawn() && mv.from().is_in_zone(us) && !reaches_last_rank
        } else {
            let promoting = Move::direct(mv.from(), mv.path(), true);
            reaches_last_rank && piece.can_promote() && self.accepts(Plain, promoting)
        }
    }

    /// Whether XBoard's referee would forfeit the move: it treats a sole royal as a king, and
    /// holds lions too to the ban on counter-strikes.
    pub fn troubles_xboard(&self, mv: Move) -> bool {
        let strikes_back = self.lion_taken != Square::NONE
            && mv.to() != self.lion_taken
            && self.victims(mv)[1].is_lion();
        strikes_back || !self.keeps_king(Plain, mv, self.in_check(Plain))
    }
}
