//! Static exchange evaluation (SEE): what a move wins in material after every recapture.

use super::{Bitboard, Gait, Kind, Move, Origin, Shogi, attacks};
use crate::base::{Colour, Isa, Score};

/// The order in which pieces join an exchange. Every gold mover is priced as a gold.
const CHEAPEST_FIRST: [Kind; 9] = {
    use Kind::*;
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Horse, Rook, Dragon]
};

impl Shogi {
    #[inline(always)]
    pub(super) fn material_gain(&self, mv: Move) -> Score {
        let capture = self.victim(mv).map_or(0, Kind::capture_value);
        capture + self.arrival(mv).value() - self.mover(mv).value()
    }

    /// Pins, and promotions by the pieces that recapture, are left out of account.
    #[inline(always)]
    pub(super) fn static_exchange_ge<I: Isa>(&self, isa: I, mv: Move, threshold: Score) -> bool {
        let balance = self.material_gain(mv) - threshold;
        let stake = self.arrival(mv).capture_value();
        if balance < 0 || balance >= stake {
            return balance >= 0;
        }
        isa.enter(
            #[inline(always)]
            || self.survives_recaptures(mv, balance, stake),
        )
    }

    /// `balance` is how far the side that took last is above what it needs, and `stake` what the
    /// next capture would win.
    #[inline(always)]
    fn survives_recaptures(&self, mv: Move, mut balance: Score, mut stake: Score) -> bool {
        let to = mv.to();
        let mut occupied = self.occupied();
        if let Origin::Board(from) = mv.origin() {
            occupied ^= Bitboard::of(from);
        }
        let lances = self.with_gait(Gait::Lance)
            & (attacks::open_lance(Colour::Gote, to) & self.pieces(Colour::Sente)
                | attacks::open_lance(Colour::Sente, to) & self.pieces(Colour::Gote));
        let (straight, diagonal) = (self.straight_sliders() | lances, self.diagonal_sliders());
        let mut attackers = self.step_attackers(Colour::Sente, to)
            | self.step_attackers(Colour::Gote, to)
            | attacks::rook(to, occupied) & straight
            | attacks::bishop(to, occupied) & diagonal;

        let mut last = self.side;
        loop {
            attackers &= occupied;
            let takers = attackers & self.pieces(!last);
            if takers.is_empty() {
                return last == self.side;
            }
            let cheapest = CHEAPEST_FIRST.iter().find_map(|&kind| {
                (takers & self.with_gait(kind.gait())).first().map(|from| (kind, from))
            });
            let Some((kind, from)) = cheapest else {
                // Only the king is left, and it takes only what is unprotected.
                let is_protected = (attackers & self.pieces(last)).any();
                return (last == self.side) == is_protected;
            };
            (last, balance, stake) = (!last, stake - balance - 1, kind.capture_value());
            if balance >= stake {
                return last == self.side;
            }
            occupied ^= Bitboard::of(from);
            attackers |= if attacks::open_rook(to).contains(from) {
                attacks::rook(to, occupied) & straight
            } else {
                attacks::bishop(to, occupied) & diagonal
            };
        }
    }
}
