//! What a move wins at once, and after the captures that follow on its last square.

use super::attacks::Siege;
use super::moves::Move;
use super::piece::Piece;
use super::position::Chu;
use super::square::{Direction, SQUARES, Square};
use super::star;
use crate::base::{Isa, Score};

/// A sole royal outweighs any exchange.
const KING_VALUE: Score = 12_000;

/// What a piece risks by taking from each direction, by the colour that takes, the direction from
/// its victim, and the piece. A royal, or a piece that cannot take, risks more than any stake.
static RISKS: [[[i16; 256]; 8]; 2] = {
    let (mut risks, mut index) = ([[[i16::MAX; 256]; 8]; 2], 2 * 8);
    while index < Piece::COUNT * 8 {
        let (piece, direction) = (Piece::from_index(index / 8), Direction::from_index(index));
        if piece.gait().step & direction.opposite().bit() != 0 && !piece.is_royal() {
            let risk = if piece.is_lion() { 0 } else { piece.value() as i16 };
            risks[piece.colour().index()][direction.index()][piece.index()] = risk;
        }
        index += 1;
    }
    risks
};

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

    /// The least that an enemy next to a square would risk by taking on it.
    #[inline(always)]
    fn risk_of_neighbours(&self, square: Square) -> Score {
        let mut least = i16::MAX;
        for (direction, risks) in RISKS[!self.side].iter().enumerate() {
            // The last square is a guard, and empty.
            let from = square.step(Direction::from_index(direction)).index().min(SQUARES - 1);
            least = least.min(risks[self.board[from].index()]);
        }
        least.into()
    }

    /// Each side takes with its cheapest piece, or stops. Pins and promotions are left out.
    #[inline(always)]
    pub(super) fn static_exchange_ge<I: Isa>(&self, isa: I, mv: Move, threshold: Score) -> bool {
        // What the side that has just taken is ahead by. It needs 0 or more.
        let lead = self.material_gain(mv) - threshold;
        let stake = self.material_stake(mv);
        if lead < 0 || lead >= stake {
            return lead >= 0;
        }
        // Many lose to a neighbour, which is quick to find. Two steps may have taken that one.
        if mv.via().is_none() && stake - lead > self.risk_of_neighbours(mv.to()) {
            return false;
        }
        isa.enter(
            #[inline(always)]
            || self.survives_recaptures(isa, mv, lead, stake),
        )
    }

    #[inline(always)]
    fn survives_recaptures<I: Isa>(
        &self,
        isa: I,
        mv: Move,
        mut lead: Score,
        mut stake: Score,
    ) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::Game;
    use crate::game::properties::random_positions;

    #[test]
    fn the_least_risk_of_a_neighbour_is_that_which_a_siege_finds() {
        for position in random_positions(&[Chu::start(Default::default()); 2]) {
            for square in Square::all() {
                let siege = Siege::new(Plain, &position, square);
                let slots = siege.attackers(!position.side) & star::shape(square).adjacent;
                let pieces = star::each(slots).map(|slot| siege.piece(slot));
                let risks = pieces
                    .filter(|piece| !piece.is_royal())
                    .map(|piece| if piece.is_lion() { 0 } else { piece.value() });
                let least = risks.min().unwrap_or(i16::MAX.into());
                assert_eq!(position.risk_of_neighbours(square), least, "{square:?}");
            }
        }
    }
}
