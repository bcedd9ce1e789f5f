//! A quick look for a lion's mate in one. Such a move often seems to hang the lion, and is pruned.

use super::attacks::Siege;
use super::piece::Class;
use super::square::Square;
use super::{Chu, Move, star};
use crate::base::Isa;
use crate::game::Game;

impl Chu {
    /// Leaves out moves of two steps.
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
                let friends = ours.star(from) | ours.leaps(from);
                for slot in star::each(star::reach(self.piece_on(from), from) & !friends) {
                    let to = star::spokes(from).square[slot];
                    if to.distance(king) > 2 {
                        continue;
                    }
                    let mv = Move::direct(from, slot, false);
                    if !self.guards_freely(isa, to, king)
                        && self.after(mv).has_no_defence(isa)
                        && !self.beheaded
                        && self.accepts(isa, mv)
                        && self.keeps_king(isa, mv, false)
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
    fn guards_freely<I: Isa>(&self, isa: I, square: Square, king: Square) -> bool {
        let siege = Siege::new(isa, self, square);
        for slot in star::each(siege.attackers(!self.side) & !(1 << star::slot_of(square, king))) {
            if star::slot_of(king, siege.square(slot)) == star::NO_SLOT {
                return true;
            }
            let mut behind = Siege::new(isa, self, king);
            behind.lift(siege.square(slot));
            if behind.attackers(self.side) == 0 {
                return true;
            }
        }
        false
    }
}
