//! What a move wins at once, and after the captures that follow on its last square.

use super::attacks::Siege;
use super::moves::Move;
use super::position::Chu;
use super::square::Square;
use super::star;
use crate::base::{Isa, Score};

/// A sole royal outweighs any exchange.
const KING_VALUE: Score = 12_000;

impl Chu {
    #[inline(always)]
    fn worth(&self, square: Square) -> Score {
        let piece = self.piece_on(square);
        if self.kings[piece.colour()] == square { KING_VALUE } else { piece.value() }
    }

    #[inline(always)]
    pub(super) fn material_gain(&self, mv: Move) -> Score {
        let mover = self.piece_on(mv.from());
        let [on_the_way, at_the_end] = self.victims(mv);
        let promotion = mover.promoted_if(mv.promotes()).value() - mover.value();
        on_the_way.value() + at_the_end.value() + promotion
    }

    /// A piece that takes and returns risks nothing that it did not already.
    #[inline(always)]
    pub(super) fn material_stake(&self, mv: Move) -> Score {
        if mv.promotes() {
            self.piece_on(mv.from()).promoted_if(true).value()
        } else if mv.to() == mv.from() {
            0
        } else {
            self.worth(mv.from())
        }
    }

    /// Each side takes with its cheapest piece, or stops. Pins and promotions are left out.
    #[inline(always)]
    pub(super) fn exchange_reaches<I: Isa>(&self, isa: I, mv: Move, threshold: Score) -> bool {
        // What the side that has just taken is ahead by. It needs 0 or more.
        let mut lead = self.material_gain(mv) - threshold;
        let mut stake = self.material_stake(mv);
        if lead < 0 || lead >= stake {
            return lead >= 0;
        }
        let mut siege = Siege::new(isa, self, mv.to());
        siege.follow(mv);
        let adjacent = star::shape(mv.to()).adjacent;
        let mut taker = !self.side;
        loop {
            let attackers = siege.attackers(taker);
            if attackers == 0 {
                return taker != self.side;
            }
            let mut cheapest = Score::MAX;
            for slot in star::each(attackers) {
                // A lion takes a neighbour without moving.
                let igui = siege.piece(slot).is_lion() & (adjacent >> slot & 1 != 0);
                let risk = if igui { 0 } else { self.worth(siege.square(slot)) };
                cheapest = cheapest.min(risk << 6 | slot as Score);
            }
            (lead, stake) = (stake - lead - 1, cheapest >> 6);
            if lead >= stake {
                return taker == self.side;
            }
            siege.lift_slot(cheapest as usize % 64);
            taker = !taker;
        }
    }
}
