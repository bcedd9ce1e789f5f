//! The search's quick test for a mate in one, by a lion. Such a move often seems to hang the lion,
//! and would be pruned.

use super::attackers::Attackers;
use super::piece_table::Class;
use super::square::Square;
use super::{Chu, Move, star};
use crate::base::Isa;
use crate::game::Game;

impl Chu {
    /// Tries only a lion's direct moves from three or four squares away.
    #[inline(always)]
    pub(super) fn lion_mate<I: Isa>(&self, isa: I) -> Option<Move> {
        let king = self.king(!self.side)?;
        for from in self.pieces(self.side, Class::Lion) {
            if (3..=4).contains(&from.distance(king))
                && let Some(mv) = self.mate_by_lion_on(isa, from, king)
            {
                return Some(mv);
            }
        }
        None
    }

    #[inline(always)]
    fn mate_by_lion_on<I: Isa>(&self, isa: I, from: Square, king: Square) -> Option<Move> {
        isa.enter(
            #[inline(always)]
            || {
                let ours = &self.lines[self.side];
                let friends = ours.star(from) | ours.knight_slots(from);
                for slot in star::each(star::pseudo_attacks(self.piece_on(from), from) & !friends) {
                    let to = star::slot_map(from).square[slot];
                    if to.distance(king) > 2 {
                        continue;
                    }
                    let mv = Move::direct(from, slot, false);
                    if !self.has_unpinned_defender(isa, to, king)
                        && self.after(mv).is_mated(isa)
                        && !self.royals_lost
                        && self.rules_allow(isa, mv)
                        && self.leaves_king_safe(isa, mv, false)
                    {
                        return Some(mv);
                    }
                }
                None
            },
        )
    }

    /// Whether a piece that is neither the enemy's king nor pinned to it attacks `square`.
    #[inline(always)]
    fn has_unpinned_defender<I: Isa>(&self, isa: I, square: Square, king: Square) -> bool {
        let attackers = Attackers::new(isa, self, square);
        for slot in star::each(attackers.of(!self.side) & !(1 << star::slot_of(square, king))) {
            if star::slot_of(king, attackers.square(slot)) == star::NO_SLOT {
                return true;
            }
            let mut pinners = Attackers::new(isa, self, king);
            pinners.remove(attackers.square(slot));
            if pinners.of(self.side) == 0 {
                return true;
            }
        }
        false
    }
}
