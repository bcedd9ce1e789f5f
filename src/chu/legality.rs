//! Judges one move without generating the others.

use super::attackers::Attackers;
use super::moves::Move;
use super::piece_table::Class;
use super::position::Chu;
use super::square::{Direction, Square};
use super::star::{self, NO_SLOT};
use crate::base::Isa;

impl Chu {
    /// Whether a move, which may be any 16 bits, is legal in any spelling, history aside.
    #[inline(always)]
    pub(super) fn rules_allow<I: Isa>(&self, isa: I, mv: Move) -> bool {
        let from = mv.from();
        from.is_on_board()
            && self.piece_on(from).belongs_to(self.side)
            && match mv.steps() {
                None => self.direct_move_allowed(mv),
                Some((first, second)) => {
                    !mv.promotes() && self.two_steps_allowed(from, first, second)
                }
            }
            && self.lion_rules_allow(isa, mv)
    }

    #[inline(always)]
    fn direct_move_allowed(&self, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.to());
        let (piece, victim) = (self.piece_on(from), self.piece_on(to));
        let slot = 1 << star::slot_of(from, to);
        if self.attacks_from(from) & slot == 0
            || star::slot_for(piece, from, to) != mv.path()
            || victim.belongs_to(self.side)
        {
            return false;
        }
        let captures = if victim.is_some() { slot } else { 0 };
        let (may_promote, may_decline) =
            self.rules.promotion_choices(self.promotion_facts(from, captures));
        if mv.promotes() {
            piece.can_promote() && may_promote & slot != 0
        } else {
            may_decline & slot != 0
        }
    }

    #[inline(always)]
    fn two_steps_allowed(&self, from: Square, first: Direction, second: Direction) -> bool {
        let (piece, via) = (self.piece_on(from), from.step(first));
        let is_open = |to: Square| to.is_on_board() && !self.piece_on(to).belongs_to(self.side);
        piece.gait().double & first.bit() != 0
            && is_open(via)
            && (second == first.opposite()
                || (piece.is_lion() || second == first) && is_open(via.step(second)))
    }

    /// The one pass that the generator lists, since all passes reach the same position.
    pub(super) fn first_pass(&self) -> Option<Move> {
        let movers = self.class(Class::Lion) | self.class(Class::Raptor);
        (movers & self.colours[self.side]).find_map(|from| {
            let occupied = self.lines[0].around(from) | self.lines[1].around(from);
            let empty = self.piece_on(from).gait().double & star::neighbours(from) & !occupied;
            Direction::each(empty).next().map(|out| Move::two_steps(from, out, out.opposite()))
        })
    }

    /// Whether a legal move is spelt the way that the noisy and quiet stages spell it.
    #[inline(always)]
    pub(super) fn is_canonical(&self, mv: Move) -> bool {
        mv.via().is_none_or(|via| self.piece_on(via).is_some() || self.first_pass() == Some(mv))
    }

    /// Whether a legal move leaves a sole royal unattacked, makes a second royal, or takes the
    /// enemy's last.
    #[inline(always)]
    pub fn leaves_king_safe<I: Isa>(&self, isa: I, mv: Move, in_check: bool) -> bool {
        let Some(king) = self.king(self.side) else { return true };
        let (from, to) = (mv.from(), mv.to());
        let mut exposed = in_check;
        // Only a change on the king's star can make a difference.
        let decisive = if in_check { to } else { from };
        if from == king || mv.via().is_some() || star::slot_of(king, decisive) != NO_SLOT {
            exposed = isa.enter(
                #[inline(always)]
                || {
                    let mut attackers =
                        Attackers::new(isa, self, if from == king { to } else { king });
                    attackers.play(mv);
                    attackers.of(!self.side) != 0
                },
            );
        }
        !exposed || mv.promotes() && self.piece_on(from).is_elephant() || self.takes_last_royal(mv)
    }

    #[inline(always)]
    pub(super) fn takes_last_royal(&self, mv: Move) -> bool {
        let [on_the_way, at_the_end] = self.victims(mv);
        let taken = u32::from(on_the_way.is_royal()) + u32::from(at_the_end.is_royal());
        taken > 0 && taken == self.pieces(!self.side, Class::Royal).len()
    }
}
