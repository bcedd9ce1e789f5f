//! Legal moves that other programs mishandle, and that an engine therefore avoids.

use super::moves::Move;
use super::position::Chu;
use crate::base::isa::Plain;
use crate::game::Record;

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

    /// Whether XBoard's referee would forfeit the move as a counter-strike. It knows only the
    /// unpromoted lion and only where moves end, and bans the strike by any piece.
    pub fn troubles_xboard(record: &Record<Self>, mv: Move) -> bool {
        let ([.., before, now], [.., last]) = (record.line(), record.moves()) else { return false };
        let has_lion = |position: &Self, square| position.piece_on(square).is_born_lion();
        has_lion(before, last.to()) && !has_lion(before, last.from()) && has_lion(now, mv.to())
    }
}
