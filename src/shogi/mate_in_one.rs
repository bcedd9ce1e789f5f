//! Finds a mate in one without playing a move.
//!
//! It looks only at checks from next to the king or by a knight, and only at those that cover by
//! themselves every square to which the king can now flee. Other mates are rare.

use super::legality::dead_squares;
use super::{Bitboard, Gait, Kind, Move, Shogi, Square, attacks};

/// What the search for a mate in one knows of the squares around the enemy king.
struct MateSearch<'a> {
    position: &'a Shogi,
    king: Square,
    /// The squares next to the king that the side to move attacks.
    guarded: Bitboard,
    flights: Bitboard,
}

impl Shogi {
    /// The side to move is not in check.
    #[inline(always)]
    pub(super) fn contact_mate(&self) -> Option<Move> {
        let king = self.king(!self.side)?;
        let guarded = self.guarded_around(self.side, king);
        let flights = attacks::king(king).without(self.pieces(!self.side) | guarded);
        let search = MateSearch { position: self, king, guarded, flights };
        if guarded.any()
            && let mate @ Some(_) = search.by_neighbour()
        {
            return mate;
        }
        if flights.is_empty() { search.by_knight() } else { None }
    }
}

impl MateSearch<'_> {
    #[inline(always)]
    fn by_neighbour(&self) -> Option<Move> {
        let (position, us) = (self.position, self.position.side);
        let officers = position.hand(us).officers().without(Kind::Knight);
        let occupied = position.occupied();
        let mut may_be_tied = Bitboard::of(self.king);
        for slider in position.sliders_in_line(us, self.king) {
            may_be_tied |= attacks::between(self.king, slider);
        }
        for to in self.guarded.without(position.pieces(us)) {
            // No piece covers more from here than a bishop and a rook together.
            let escapes = self.flights.without(attacks::open_bishop(to) | attacks::open_rook(to));
            let takers = position.step_attackers(!us, to).without(may_be_tied);
            if (escapes | takers).any() {
                continue;
            }
            if !occupied.contains(to) {
                for kind in officers {
                    if self.mates(Bitboard::EMPTY, to, kind.gait()) {
                        return Some(Move::drop(kind, to));
                    }
                }
            }
            for from in position.attackers(us, to, occupied).without(position.with_gait(Gait::King))
            {
                if let mate @ Some(_) = self.by_move(from, to) {
                    return mate;
                }
            }
        }
        None
    }

    #[inline(always)]
    fn by_knight(&self) -> Option<Move> {
        let (position, us) = (self.position, self.position.side);
        let knights = position.with_gait(Gait::Knight) & position.pieces(us);
        for to in attacks::steps(!us, Gait::Knight, self.king).without(position.pieces(us)) {
            let may_drop = position.hand(us).has(Kind::Knight) && !position.occupied().contains(to);
            if may_drop && self.mates(Bitboard::EMPTY, to, Gait::Knight) {
                return Some(Move::drop(Kind::Knight, to));
            }
            for from in attacks::steps(!us, Gait::Knight, to) & knights {
                if !position.pinned().contains(from)
                    && self.mates(Bitboard::of(from), to, Gait::Knight)
                {
                    return Some(Move::new(from, to, false));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn by_move(&self, from: Square, to: Square) -> Option<Move> {
        let (us, kind) = (self.position.side, self.position.kind_on(from));
        if !self.position.pin_line(from).contains(to) {
            return None;
        }
        let may_promote = kind.can_promote() && (from.is_in_zone_of(us) || to.is_in_zone_of(us));
        if may_promote && self.mates(Bitboard::of(from), to, kind.promoted().gait()) {
            return Some(Move::new(from, to, true));
        }
        let may_stay = !dead_squares(us, kind).contains(to);
        (may_stay && self.mates(Bitboard::of(from), to, kind.gait()))
            .then_some(Move::new(from, to, false))
    }

    #[inline(always)]
    fn mates(&self, vacated: Bitboard, to: Square, gait: Gait) -> bool {
        let covered = attacks::open(self.position.side, gait, to);
        (self.flights | Bitboard::of(self.king)).without(covered).is_empty()
            && self.position.mates_by_contact(self.king, vacated, to, gait)
    }
}
