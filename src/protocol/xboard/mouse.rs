//! Guides a person's clicks when the client does not know the rules.
//!
//! The client sends `lift` for the piece and `put` for its target, and refuses any square that the
//! engine did not mark. After a click on a cyan square it sends both again, for the second step.

use crate::base::Colour;
use crate::game::board_text::board_field;
use crate::game::{Move, Notation, Square, Strictness};
use crate::variant::Board;

const MOVE: char = 'Y';
const CAPTURE: char = 'R';
const FIRST_STEP: char = 'C';
const MAY_PROMOTE: char = 'M';
const MUST_PROMOTE: char = 'B';

/// The move being entered.
#[derive(Default)]
pub struct Mouse {
    lifted: Option<Square>,
    put: Option<Square>,
}

impl Mouse {
    /// The `highlight` line. There is none for a hand or the waiting side, which leaves drops and
    /// premoves free.
    pub fn lift(&mut self, board: &Board, square: &str) -> Option<String> {
        let Self { lifted, put } = std::mem::take(self);
        let marker = Marker { board };
        let square = marker.square(square)?;
        let first_leg = lifted.filter(|&from| put == Some(square) && marker.goes_on(from, square));
        let marks: Vec<_> = if let Some(from) = first_leg {
            board.squares().map(|to| marker.second_mark(from, square, to)).collect()
        } else if marker.owner(square) == Some(board.side()) {
            self.lifted = Some(square);
            let pass = marker.pass_square(square);
            let mark =
                |to| if pass == Some(to) { Some(FIRST_STEP) } else { marker.mark(square, to) };
            board.squares().map(mark).collect()
        } else {
            return None;
        };
        Some(format!("highlight {}", board_field(&marks, marker.size())))
    }

    /// Whether lifting `square` makes no sense, while lifting `instead` would.
    pub fn is_mistaken(&self, board: &Board, square: &str, instead: &str) -> bool {
        let marker = Marker { board };
        let is_void = |at| marker.owner(at).is_none() && self.put != Some(at);
        marker.square(square).is_none_or(is_void)
            && marker.square(instead).is_some_and(|at| marker.owner(at) == Some(board.side()))
    }

    /// The `choice` line, if the piece must promote there.
    pub fn put(&mut self, board: &Board, square: &str) -> Option<&'static str> {
        let marker = Marker { board };
        self.put = marker.square(square);
        (marker.mark(self.lifted?, self.put?) == Some(MUST_PROMOTE)).then_some("choice +")
    }
}

/// Works out the marks of a board.
struct Marker<'a> {
    board: &'a Board,
}

impl Marker<'_> {
    fn size(&self) -> usize {
        self.board.variant().size()
    }

    fn square(&self, name: &str) -> Option<Square> {
        Notation::XBoard.parse_square(name, self.size())
    }

    fn neighbours(&self, of: Square) -> impl Iterator<Item = Square> {
        self.board.squares().filter(move |square| square.distance(of) == 1)
    }

    fn owner(&self, square: Square) -> Option<Colour> {
        self.board.piece_at(square).map(|piece| piece.colour)
    }

    fn may_move(&self, from: Square, to: Square, promotes: bool) -> bool {
        self.board.allows(Move::Normal { from, to, promotes }, Strictness::Client)
    }

    fn may_step_twice(&self, from: Square, via: Square, to: Square) -> bool {
        self.board.allows(Move::Double { from, via, to }, Strictness::Client)
    }

    fn goes_on(&self, from: Square, via: Square) -> bool {
        self.neighbours(via).any(|to| self.may_step_twice(from, via, to))
    }

    /// The one empty square offered for a pass. Stopping on a cyan square takes a second click, so
    /// it is the rearmost.
    fn pass_square(&self, from: Square) -> Option<Square> {
        let passes =
            |&via: &Square| self.owner(via).is_none() && self.may_step_twice(from, via, from);
        let mut squares = self.neighbours(from).filter(passes);
        if self.board.side() == Colour::Sente { squares.last() } else { squares.next() }
    }

    fn plain_mark(&self, to: Square) -> char {
        if self.owner(to) == Some(!self.board.side()) { CAPTURE } else { MOVE }
    }

    fn mark(&self, from: Square, to: Square) -> Option<char> {
        if from == to {
            return None;
        }
        if self.owner(to).is_some() && self.goes_on(from, to) {
            return Some(FIRST_STEP);
        }
        match (self.may_move(from, to, false), self.may_move(from, to, true)) {
            (true, false) => Some(self.plain_mark(to)),
            (true, true) => Some(MAY_PROMOTE),
            (false, true) => Some(MUST_PROMOTE),
            (false, false) => None,
        }
    }

    /// A second click on `via` stops there.
    fn second_mark(&self, from: Square, via: Square, to: Square) -> Option<char> {
        let is_legal = if to == via {
            self.may_move(from, via, false)
        } else {
            self.may_step_twice(from, via, to)
        };
        is_legal.then(|| self.plain_mark(to))
    }
}
