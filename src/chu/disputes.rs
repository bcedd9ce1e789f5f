//! Moves that other programs misjudge: legal ones to avoid, and illegal ones to put up with.

use super::moves::Move;
use super::position::Chu;
use super::square::Square;
use crate::base::isa::Plain;
use crate::game::{Disputes, Game, GameLine, RefereeQuirks, Searchable};

impl Disputes for Chu {
    fn is_last_resort(line: &GameLine<Self>, mv: Move, referee: Option<RefereeQuirks>) -> bool {
        let position = line.position();
        // Programs that share `promote_on_entry` differ on its details.
        referee.is_some_and(|referee| {
            position.rules.promote_on_entry && position.is_disputed_promotion(mv)
                || referee.disputes_counter_strikes && Self::is_disputed_strike(line, mv)
                || referee.stalemate_draws && position.after(mv).is_stalemate()
        })
    }
}

impl Chu {
    fn is_stalemate(&self) -> bool {
        self.decided().is_none()
            && !self.in_check(Plain)
            && !self.moves().into_iter().any(|mv| self.is_safe(Plain, mv, false))
    }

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
    pub(super) fn is_disputed_promotion(&self, mv: Move) -> bool {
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
    pub(super) fn is_disputed_strike(line: &GameLine<Self>, mv: Move) -> bool {
        let ([.., before, now], [.., last]) = (line.positions(), line.moves()) else {
            return false;
        };
        let has_lion = |position: &Self, square| position.piece_on(square).is_unpromoted_lion();
        has_lion(before, last.to()) && !has_lion(before, last.from()) && has_lion(now, mv.to())
    }
}
