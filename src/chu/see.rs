//! Static exchange evaluation (SEE), and the material that a move wins at once.

use super::attackers::Attackers;
use super::moves::Move;
use super::piece::Piece;
use super::position::Chu;
use super::square::{Direction, SQUARES, Square};
use super::star;
use crate::base::{Isa, Score};

/// A sole royal outweighs any exchange.
const KING_VALUE: Score = 12_000;

/// What an adjacent piece puts at stake by recapturing: by its colour, its direction from the
/// square, and its index. A lion takes by igui, and so risks nothing. A royal, or a piece that
/// cannot step that way, gets the maximum.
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
    fn exchange_value(&self, square: Square) -> Score {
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

    /// The value that the opponent wins by recapturing. Igui exposes nothing new, so it counts 0.
    #[inline(always)]
    pub(super) fn material_stake(&self, mv: Move) -> Score {
        if mv.promotes() {
            self.piece_on(mv.from()).promoted_if(true).value()
        } else if mv.to() == mv.from() {
            0
        } else {
            self.exchange_value(mv.from())
        }
    }

    /// The least that an enemy piece next to `square` would put at stake by capturing there.
    #[inline(always)]
    fn risk_of_neighbours(&self, square: Square) -> Score {
        let mut least = i16::MAX;
        for (direction, risks) in RISKS[!self.side].iter().enumerate() {
            // An index off the board is clamped to the last, which is an empty guard square.
            let from = square.step(Direction::from_index(direction)).index().min(SQUARES - 1);
            least = least.min(risks[self.board[from].index()]);
        }
        least.into()
    }

    /// Whether the exchange on the move's destination wins at least `threshold`. Each side captures
    /// with its least valuable attacker, or stops. Pins and promotions are ignored.
    #[inline(always)]
    pub(super) fn static_exchange_ge<I: Isa>(&self, isa: I, mv: Move, threshold: Score) -> bool {
        // The balance for the side that has just captured, which needs 0 or more.
        let balance = self.material_gain(mv) - threshold;
        let stake = self.material_stake(mv);
        if balance < 0 || balance >= stake {
            return balance >= 0;
        }
        // A short cut: many moves lose to an adjacent piece, which is quick to find. It is unsound
        // for a move of two steps, which may have captured that piece.
        if mv.via().is_none() && stake - balance > self.risk_of_neighbours(mv.to()) {
            return false;
        }
        isa.enter(
            #[inline(always)]
            || self.survives_recaptures(isa, mv, balance, stake),
        )
    }

    #[inline(always)]
    fn survives_recaptures<I: Isa>(
        &self,
        isa: I,
        mv: Move,
        mut balance: Score,
        mut stake: Score,
    ) -> bool {
        let mut attackers = Attackers::new(isa, self, mv.to());
        attackers.play(mv);
        let adjacent = star::masks(mv.to()).adjacent;
        let mut capturer = !self.side;
        loop {
            let remaining = attackers.of(capturer);
            if remaining == 0 {
                return capturer != self.side;
            }
            let mut cheapest = Score::MAX;
            for slot in star::each(remaining) {
                // By igui a lion takes a neighbour without moving, and cannot be recaptured.
                let igui = attackers.piece(slot).is_lion() & (adjacent >> slot & 1 != 0);
                let risk = if igui { 0 } else { self.exchange_value(attackers.square(slot)) };
                cheapest = cheapest.min(risk << 6 | slot as Score);
            }
            (balance, stake) = (stake - balance - 1, cheapest >> 6);
            if balance >= stake {
                return capturer == self.side;
            }
            attackers.remove_slot(cheapest as usize % 64);
            capturer = !capturer;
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
    fn the_least_risk_of_a_neighbour_is_that_of_the_adjacent_attackers() {
        for position in random_positions(&[Chu::start(Default::default()); 2]) {
            for square in Square::all() {
                let attackers = Attackers::new(Plain, &position, square);
                let slots = attackers.of(!position.side) & star::masks(square).adjacent;
                let pieces = star::each(slots).map(|slot| attackers.piece(slot));
                let risks = pieces
                    .filter(|piece| !piece.is_royal())
                    .map(|piece| if piece.is_lion() { 0 } else { piece.value() });
                let least = risks.min().unwrap_or(i16::MAX.into());
                assert_eq!(position.risk_of_neighbours(square), least, "{square:?}");
            }
        }
    }
}
