//! The rules that keep lions from being traded.

use super::attackers::Attackers;
use super::moves::Move;
use super::position::Chu;
use super::square::Square;
use super::star;
use crate::base::Isa;

impl Chu {
    /// Whether the lion-trading rules allow a move that the piece's gait does.
    #[inline(always)]
    pub(super) fn lion_rules_allow<I: Isa>(&self, isa: I, mv: Move) -> bool {
        let [on_the_way, at_the_end] = self.victims(mv);
        !(on_the_way.is_lion() | at_the_end.is_lion())
            || isa.enter(
                #[inline(always)]
                move || self.may_take_lion(isa, mv),
            )
    }

    #[inline(always)]
    fn may_take_lion<I: Isa>(&self, isa: I, mv: Move) -> bool {
        let [on_the_way, at_the_end] = self.victims(mv);
        let (to, via) = (mv.to(), mv.via().unwrap_or(Square::NONE));
        if !self.piece_on(mv.from()).is_lion() {
            return (!at_the_end.is_lion() || self.may_counter_strike(isa, mv, to))
                && (!on_the_way.is_lion() || self.may_counter_strike(isa, mv, via));
        }
        if !at_the_end.is_lion() || mv.from().distance(to) == 1 {
            return true;
        }
        if on_the_way.is_some() && !on_the_way.is_pawn_or_go_between() {
            return true;
        }
        let guarded_by_victim =
            star::pseudo_attacks(on_the_way, via) >> star::slot_of(via, to) & 1 != 0;
        !(self.rules.is_lishogi() && guarded_by_victim || self.is_protected(isa, mv, to))
    }

    /// Whether the counter-strike rule lets a non-lion take the lion on `square`.
    #[inline(always)]
    fn may_counter_strike<I: Isa>(&self, isa: I, mv: Move, square: Square) -> bool {
        self.lion_taken == Square::NONE
            || self.rules.is_lishogi() && square == self.lion_taken
            || self.rules.okazaki && !self.is_protected(isa, mv, square)
    }

    /// Whether the enemy attacks `square` once the move is made.
    #[inline(always)]
    fn is_protected<I: Isa>(&self, isa: I, mv: Move, square: Square) -> bool {
        let mut attackers = Attackers::new(isa, self, square);
        attackers.play(mv);
        attackers.of(!self.side) != 0
    }
}
