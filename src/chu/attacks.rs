//! What a piece attacks, and whether a square is attacked.

use super::attackers::Attackers;
use super::piece_table::Class;
use super::position::Chu;
use super::square::Square;
use super::star::{self, Slots};
use crate::base::{Colour, Isa};

impl Chu {
    #[inline(always)]
    pub fn is_attacked<I: Isa>(&self, isa: I, square: Square, by: Colour) -> bool {
        Attackers::new(isa, self, square).of(by) != 0
    }

    /// Whether any of the side's royals is attacked.
    #[inline(always)]
    pub fn has_attacked_royal<I: Isa>(&self, isa: I, colour: Colour) -> bool {
        for royal in self.pieces(colour, Class::Royal) {
            if self.is_attacked(isa, royal, !colour) {
                return true;
            }
        }
        false
    }

    /// The slots that the piece on `from` attacks, whoever stands on them.
    #[inline(always)]
    pub fn attacks_from(&self, from: Square) -> Slots {
        let piece = self.piece_on(from);
        let reach = star::pseudo_attacks(piece, from);
        let occupied = self.lines[0].star(from) | self.lines[1].star(from);
        match piece.class() {
            Class::Slider => reach & star::masks(from).visible(occupied),
            Class::Raptor => reach & star::masks(from).visible(occupied) | star::jumps(piece, from),
            _ => reach,
        }
    }
}
