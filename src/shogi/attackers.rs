//! Which pieces of a position attack which squares.

use super::{Bitboard, Gait, Move, Pair, Shogi, Square, attacks};
use crate::base::{Colour, Isa};

impl Shogi {
    /// Bishops and horses of both sides.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.with_gait(Gait::Bishop) | self.with_gait(Gait::Horse)
    }

    /// Rooks and dragons of both sides.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.with_gait(Gait::Rook) | self.with_gait(Gait::Dragon)
    }

    /// The pieces of `colour` that attack `target`, were `occupied` the squares that block.
    #[inline(always)]
    pub fn attackers(&self, colour: Colour, target: Square, occupied: Bitboard) -> Bitboard {
        self.step_attackers(colour, target) | self.slide_attackers(colour, target, occupied)
    }

    #[inline(always)]
    pub fn step_attackers(&self, colour: Colour, target: Square) -> Bitboard {
        let found = |gait| attacks::steps(!colour, gait, target) & self.with_gait(gait);
        let minors = found(Gait::Pawn) | found(Gait::Knight) | found(Gait::Silver);
        let others = found(Gait::King) | found(Gait::Horse) | found(Gait::Dragon);
        (minors | found(Gait::Gold) | others) & self.pieces(colour)
    }

    #[inline(always)]
    pub fn slide_attackers(&self, colour: Colour, target: Square, occupied: Bitboard) -> Bitboard {
        let lances = attacks::open_lance(!colour, target) & self.with_gait(Gait::Lance);
        let straight = attacks::rook(target, occupied) & (self.straight_sliders() | lances);
        let diagonal = attacks::bishop(target, occupied) & self.diagonal_sliders();
        (straight | diagonal) & self.pieces(colour)
    }

    /// Each side's knights, silvers and golds that attack an enemy.
    #[inline(always)]
    pub fn steppers_that_take<I: Isa>(&self, isa: I) -> Pair<I> {
        let (armies, enemies) = (self.armies(isa), self.armies(isa).swapped());
        let beside = enemies.shifted(0, -1) | enemies.shifted(0, 1);
        let ahead = (beside | enemies).shifted(-1, 0);
        let knights = Pair::alike(isa, self.with_gait(Gait::Knight)) & beside.shifted(-2, 0);
        let silvers =
            Pair::alike(isa, self.with_gait(Gait::Silver)) & (ahead | beside.shifted(1, 0));
        let golds =
            Pair::alike(isa, self.with_gait(Gait::Gold)) & (ahead | beside | enemies.shifted(1, 0));
        (armies & (knights | silvers | golds)).mended()
    }

    /// The sliders of `colour` that would attack `target` on an empty board.
    #[inline(always)]
    pub fn sliders_in_line(&self, colour: Colour, target: Square) -> Bitboard {
        let sliders = attacks::open_lance(!colour, target) & self.with_gait(Gait::Lance)
            | attacks::open_bishop(target) & self.diagonal_sliders()
            | attacks::open_rook(target) & self.straight_sliders();
        sliders & self.pieces(colour)
    }

    /// The squares next to a king on `king` where `attacker` could take it.
    #[inline(always)]
    pub fn guarded_around(&self, attacker: Colour, king: Square) -> Bitboard {
        let (near, pieces) = (attacks::approaches(attacker, king), self.pieces(attacker));
        // The king is no shield for the square behind it.
        let occupied = self.occupied() ^ Bitboard::of(king);
        let mut guarded = Bitboard::EMPTY;
        for from in pieces & near.steppers {
            guarded |= attacks::steps(attacker, self.kind_on(from).gait(), from);
        }
        for from in pieces & near.lances & self.with_gait(Gait::Lance) {
            guarded |= attacks::lance(attacker, from, occupied);
        }
        for from in pieces & near.bishops & self.diagonal_sliders() {
            guarded |= attacks::bishop(from, occupied);
        }
        for from in pieces & near.rooks & self.straight_sliders() {
            guarded |= attacks::rook(from, occupied);
        }
        guarded & attacks::king(king)
    }

    /// Whether the piece that makes a legal move attacks the enemy king from where it arrives.
    #[inline(always)]
    pub fn checks_directly(&self, mv: Move) -> bool {
        let Some(king) = self.king(!self.side) else { return false };
        // The mover is never the only blocker: it would be attacking the king already.
        attacks::open(!self.side, self.arrival(mv).gait(), king).contains(mv.to())
            && (attacks::between(king, mv.to()) & self.occupied()).is_empty()
    }

    /// Whether the side to move mates `king` with a check that cannot be blocked, by a piece that
    /// leaves `vacated` (which is empty for a drop) and arrives on `to` with this gait.
    #[inline(never)]
    pub fn mates_by_contact(
        &self,
        king: Square,
        vacated: Bitboard,
        to: Square,
        gait: Gait,
    ) -> bool {
        let (us, them) = (self.side, !self.side);
        let occupied = (self.occupied() | Bitboard::of(to)) ^ vacated;
        let defenders = self.pieces(them).without(Bitboard::of(to));

        for taker in self.attackers(them, to, occupied).without(Bitboard::of(king)) {
            let exposed_to = self.slide_attackers(us, king, occupied ^ Bitboard::of(taker));
            if exposed_to.without(vacated).is_empty() {
                return false;
            }
        }
        let without_king = occupied ^ Bitboard::of(king);
        let covered = attacks::attacks(us, gait, to, without_king);
        for flight in attacks::king(king).without(defenders | covered) {
            if self.attackers(us, flight, without_king).without(vacated).is_empty() {
                return false;
            }
        }
        true
    }
}
