//! Moves that other programs misjudge: legal ones to avoid, and illegal ones to put up with.

use super::moves::Move;
use super::position::Chu;
use super::square::Square;
use crate::base::isa::Plain;
use crate::game::GameLine;

impl Chu {
    /// Whether only the counter-strike ban on a falcon's or eagle's first step forbids the move,
    /// under `lishogi` rules. lishogi's server does not check that step, though its board does.
    pub(super) fn is_first_step_counter_strike(&self, mv: Move) -> bool {
        let [on_the_way, at_the_end] = self.victims(mv);
        self.rules.is_lishogi()
            && on_the_way.is_lion()
            && (!at_the_end.is_lion() || mv.to() == self.lion_taken)
            && Self { lion_taken: Square::NONE, ..*self }.rules_allow(Plain, mv)
    }

    /// Whether the strictest reading of `promote_on_entry` refuses the move, or misreads it.
    pub fn is_disputed_promotion(&self, mv: Move) -> bool {
        let (piece, us) = (self.piece_on(mv.from()), self.side);
        let reaches_last_rank = mv.to().ranks_ahead(us) == 0;
        if mv.promotes() {
            // A pawn in the zone has declined once, and must then wait for the last rank.
            piece.is_pawn() && mv.from().is_in_zone(us) && !reaches_last_rank
        } else {
            let promoting = Move::direct(mv.from(), mv.path(), true);
            reaches_last_rank && piece.can_promote() && self.rules_allow(Plain, promoting)
        }
    }

    /// Whether the move is a counter-strike to a referee that knows only the unpromoted lion and
    /// only where moves end, and bans the strike by any piece.
    pub fn is_disputed_strike(record: &GameLine<Self>, mv: Move) -> bool {
        let ([.., before, now], [.., last]) = (record.positions(), record.moves()) else {
            return false;
        };
        let has_lion = |position: &Self, square| position.piece_on(square).is_unpromoted_lion();
        has_lion(before, last.to()) && !has_lion(before, last.from()) && has_lion(now, mv.to())
    }
}
