//! Who attacks a square.

use std::marker::PhantomData;

use super::aim::{self, Aim};
use super::moves::Move;
use super::piece::{Class, Piece};
use super::position::Chu;
use super::square::Square;
use super::star::{self, Slots};
use crate::base::isa::InstructionSet;
use crate::base::{Colour, Isa};

/// The pieces around one square, which a caller may move to see what would then attack it.
pub struct Siege<'a, I> {
    position: &'a Chu,
    centre: Square,
    /// Each side's pieces on the lines through the centre, and its lions on the knight's squares.
    pieces: [Slots; 2],
    /// Where pieces have moved to.
    screens: Slots,
    /// The lions on the knight's squares.
    leapers: Slots,
    /// With AVX-512, the aim of every slot is found at the start.
    aim: Aim,
    isa: PhantomData<I>,
}

impl<'a, I: Isa> Siege<'a, I> {
    #[inline(always)]
    pub fn new(isa: I, position: &'a Chu, centre: Square) -> Self {
        let mut pieces = [position.lines[0].star(centre), position.lines[1].star(centre)];
        let mut leapers = 0;
        for lion in position.class(Class::Lion) & star::shape(centre).leaps {
            let slot = 1 << star::slot_of(centre, lion);
            let sente = if position.piece_on(lion).colour() == Colour::Sente { slot } else { 0 };
            pieces = [pieces[0] | sente, pieces[1] | slot ^ sente];
            leapers |= slot;
        }
        let aim = aim::of_whole_star(isa, &position.board, centre).unwrap_or_default();
        Self { position, centre, pieces, screens: 0, leapers, aim, isa: PhantomData }
    }

    /// Takes away whatever stands on `square`.
    #[inline(always)]
    pub fn lift(&mut self, square: Square) {
        self.lift_slot(star::slot_of(self.centre, square));
    }

    #[inline(always)]
    pub fn lift_slot(&mut self, slot: usize) {
        self.pieces = [self.pieces[0] & !(1 << slot), self.pieces[1] & !(1 << slot)];
    }

    /// Clears the squares that a move leaves or passes, and blocks the one where it ends. The
    /// mover then counts as an attacker nowhere.
    #[inline(always)]
    pub fn follow(&mut self, mv: Move) {
        self.lift(mv.from());
        self.lift(mv.via().unwrap_or(Square::NONE));
        self.lift(mv.to());
        self.screens |= 1 << star::slot_of(self.centre, mv.to());
    }

    /// The slots of the pieces of `colour` that attack the centre.
    #[inline(always)]
    pub fn attackers(&self, colour: Colour) -> Slots {
        let shape = star::shape(self.centre);
        let visible = shape.visible(self.pieces[0] | self.pieces[1] | self.screens);
        let theirs = if colour == Colour::Sente { self.pieces[0] } else { self.pieces[1] };
        let aim = if I::SET == InstructionSet::Avx512 {
            self.aim
        } else {
            aim::of_slots(&self.position.board, self.centre, (visible | shape.second) & theirs)
        };
        (aim.near | aim.sliding & visible | self.leapers) & theirs
    }

    #[inline(always)]
    pub fn square(&self, slot: usize) -> Square {
        star::spokes(self.centre).square[slot % 64]
    }

    #[inline(always)]
    pub fn piece(&self, slot: usize) -> Piece {
        self.position.piece_on(self.square(slot))
    }
}

impl Chu {
    #[inline(always)]
    pub fn is_attacked<I: Isa>(&self, isa: I, square: Square, by: Colour) -> bool {
        Siege::new(isa, self, square).attackers(by) != 0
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
        let reach = star::reach(piece, from);
        let occupied = self.lines[0].star(from) | self.lines[1].star(from);
        match piece.class() {
            Class::Slider => reach & star::shape(from).visible(occupied),
            Class::Hunter => reach & star::shape(from).visible(occupied) | star::jumps(piece, from),
            _ => reach,
        }
    }
}
