//! The attackers of one square, with x-rays.

use std::marker::PhantomData;

use super::moves::Move;
use super::piece::Piece;
use super::piece_table::Class;
use super::position::Chu;
use super::pseudo_attackers::{self, PseudoAttackers};
use super::square::Square;
use super::star::{self, Slots};
use crate::base::isa::InstructionSet;
use crate::base::{Colour, Isa};

/// The attackers of the square `centre`. A caller may remove pieces or play a move here, without
/// touching the position, to see what would then attack it.
pub struct Attackers<'a, I> {
    position: &'a Chu,
    centre: Square,
    /// Each side's pieces on the lines through the centre, and its lions on the knight's squares.
    pieces: [Slots; 2],
    /// The slots that pieces have moved to. They block sliders, and attack nothing.
    blockers: Slots,
    /// The lions on the knight's squares.
    knight_lions: Slots,
    /// Filled only with AVX-512, which finds them all at once. Other CPUs look at the few that
    /// matter, when asked.
    pseudo: PseudoAttackers,
    isa: PhantomData<I>,
}

impl<'a, I: Isa> Attackers<'a, I> {
    #[inline(always)]
    pub fn new(isa: I, position: &'a Chu, centre: Square) -> Self {
        let mut pieces = [position.lines[0].star(centre), position.lines[1].star(centre)];
        let mut knight_lions = 0;
        for lion in position.class(Class::Lion) & star::masks(centre).knight_squares {
            let slot = 1 << star::slot_of(centre, lion);
            let sente = if position.piece_on(lion).colour() == Colour::Sente { slot } else { 0 };
            pieces = [pieces[0] | sente, pieces[1] | slot ^ sente];
            knight_lions |= slot;
        }
        let pseudo =
            pseudo_attackers::of_whole_star(isa, &position.board, centre).unwrap_or_default();
        Self { position, centre, pieces, blockers: 0, knight_lions, pseudo, isa: PhantomData }
    }

    /// Takes away whatever stands on `square`.
    #[inline(always)]
    pub fn remove(&mut self, square: Square) {
        self.remove_slot(star::slot_of(self.centre, square));
    }

    #[inline(always)]
    pub fn remove_slot(&mut self, slot: usize) {
        self.pieces = [self.pieces[0] & !(1 << slot), self.pieces[1] & !(1 << slot)];
    }

    /// Clears the squares that a move leaves or passes, and blocks the one where it ends. The
    /// mover then counts as an attacker nowhere.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        self.remove(mv.from());
        self.remove(mv.via().unwrap_or(Square::NONE));
        self.remove(mv.to());
        self.blockers |= 1 << star::slot_of(self.centre, mv.to());
    }

    /// The slots of the pieces of `colour` that attack the centre.
    #[inline(always)]
    pub fn of(&self, colour: Colour) -> Slots {
        let masks = star::masks(self.centre);
        let visible = masks.visible(self.pieces[0] | self.pieces[1] | self.blockers);
        let theirs = if colour == Colour::Sente { self.pieces[0] } else { self.pieces[1] };
        let pseudo = if I::SET == InstructionSet::Avx512 {
            self.pseudo
        } else {
            pseudo_attackers::of_slots(
                &self.position.board,
                self.centre,
                (visible | masks.second) & theirs,
            )
        };
        (pseudo.unblockable | pseudo.sliding & visible | self.knight_lions) & theirs
    }

    #[inline(always)]
    pub fn square(&self, slot: usize) -> Square {
        star::slot_map(self.centre).square[slot % 64]
    }

    #[inline(always)]
    pub fn piece(&self, slot: usize) -> Piece {
        self.position.piece_on(self.square(slot))
    }
}
