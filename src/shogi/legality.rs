//! Where a piece may stand, and whether one given move is legal.

use super::{Bitboard, Check, Gait, Kind, Move, Origin, Shogi, Square, attacks};
use crate::base::Colour;

/// The squares from which a piece could never move again.
#[inline(always)]
pub const fn dead_squares(colour: Colour, kind: Kind) -> Bitboard {
    match kind {
        Kind::Pawn | Kind::Lance => Bitboard::far_ranks(colour, 1),
        Kind::Knight => Bitboard::far_ranks(colour, 2),
        _ => Bitboard::EMPTY,
    }
}

impl Shogi {
    /// Where a piece other than the king may arrive: anywhere, unless a check must be answered.
    #[inline(always)]
    pub fn check_answers(&self) -> Bitboard {
        match (self.check(), self.king(self.side)) {
            (Check::By(checker), Some(king)) => {
                attacks::between(king, checker) | Bitboard::of(checker)
            }
            (Check::Double, _) => Bitboard::EMPTY,
            _ => Bitboard::ALL,
        }
    }

    /// Where the side to move's piece on `from` may go without exposing its king to a slider.
    #[inline(always)]
    pub fn pin_line(&self, from: Square) -> Bitboard {
        match self.king(self.side) {
            Some(king) if self.pinned().contains(from) => attacks::ray(king, from),
            _ => Bitboard::ALL,
        }
    }

    /// Those of the empty `squares` where the side to move, `us`, may drop a pawn.
    #[inline(always)]
    pub fn pawn_drops(&self, us: Colour, squares: Bitboard) -> Bitboard {
        let open_files = (self.with_gait(Gait::Pawn) & self.pieces(us)).other_files();
        let squares = (squares & open_files).without(dead_squares(us, Kind::Pawn));
        if let Some(king) = self.king(!us)
            && let Some(to) = (attacks::steps(!us, Gait::Pawn, king) & squares).first()
            && self.mates_by_contact(king, Bitboard::EMPTY, to, Gait::Pawn)
        {
            return squares ^ Bitboard::of(to);
        }
        squares
    }

    /// Whether a move, which may be any word at all, is legal.
    #[inline(always)]
    pub fn allows(&self, mv: Move) -> bool {
        if !mv.is_well_formed() {
            return false;
        }
        let (us, to) = (self.side, mv.to());
        match mv.origin() {
            Origin::Hand(kind) => {
                let target = (Bitboard::of(to) & self.check_answers()).without(self.occupied());
                self.hand(us).has(kind)
                    && match kind {
                        Kind::Pawn => self.pawn_drops(us, target).any(),
                        _ => target.without(dead_squares(us, kind)).any(),
                    }
            }
            Origin::Board(from) => {
                if !self.pieces(us).contains(from) {
                    return false;
                }
                let kind = self.kind_on(from);
                let may_arrive = if mv.promotes() {
                    kind.can_promote() && (from.is_in_zone_of(us) || to.is_in_zone_of(us))
                } else {
                    !dead_squares(us, kind).contains(to)
                };
                let reach = attacks::attacks(us, kind.gait(), from, self.occupied());
                if !may_arrive || !reach.without(self.pieces(us)).contains(to) {
                    false
                } else if kind == Kind::King {
                    self.attackers(!us, to, self.occupied() ^ Bitboard::of(from)).is_empty()
                } else {
                    (self.check_answers() & self.pin_line(from)).contains(to)
                }
            }
        }
    }
}
