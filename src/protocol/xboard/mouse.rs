//! Guides a person's clicks when the client does not know the rules.
//!
//! The client sends `lift` for the piece and `put` for its target, and refuses any square that the
//! engine did not mark. After a click on a cyan square it sends both again, for the second step.

use crate::base::Colour;
use crate::engine::Board;
use crate::game::Notation;
use crate::game::board_text::{Cell, board_field, parse_board, split_square, square_name};

const MOVE: char = 'Y';
const CAPTURE: char = 'R';
const FIRST_STEP: char = 'C';
const MAY_PROMOTE: char = 'M';
const MUST_PROMOTE: char = 'B';

/// The move being entered.
#[derive(Default)]
pub struct Mouse {
    lifted: Option<Cell>,
    put: Option<Cell>,
}

impl Mouse {
    /// The `highlight` line. There is none for a hand or the waiting side, which leaves drops and
    /// premoves free.
    pub fn lift(&mut self, board: &Board, square: &str) -> Option<String> {
        let Self { lifted, put } = std::mem::take(self);
        let view = View::new(board)?;
        let square = view.cell(square)?;
        let first_leg = lifted.filter(|&from| put == Some(square) && view.goes_on(from, square));
        let marks: Vec<_> = if let Some(from) = first_leg {
            view.cells().map(|to| view.second_mark(from, square, to)).collect()
        } else if view.owner(square) == Some(board.side()) {
            self.lifted = Some(square);
            let pass = view.pass_square(square);
            let mark = |to| if pass == Some(to) { Some(FIRST_STEP) } else { view.mark(square, to) };
            view.cells().map(mark).collect()
        } else {
            return None;
        };
        Some(format!("highlight {}", board_field(&marks, view.size)))
    }

    /// Whether lifting `square` makes no sense, while lifting `instead` would.
    pub fn is_mistaken(&self, board: &Board, square: &str, instead: &str) -> bool {
        let Some(view) = View::new(board) else { return false };
        let is_void = |cell| view.owner(cell).is_none() && self.put != Some(cell);
        view.cell(square).is_none_or(is_void)
            && view.cell(instead).is_some_and(|cell| view.owner(cell) == Some(board.side()))
    }

    /// The `choice` line, if the piece must promote there.
    pub fn put(&mut self, board: &Board, square: &str) -> Option<&'static str> {
        let view = View::new(board)?;
        self.put = view.cell(square);
        (view.mark(self.lifted?, self.put?) == Some(MUST_PROMOTE)).then_some("choice +")
    }
}

/// A board, asked about moves by their squares.
struct View<'a> {
    board: &'a Board,
    size: usize,
    owners: Vec<Option<Colour>>,
}

impl<'a> View<'a> {
    fn new(board: &'a Board) -> Option<Self> {
        let (size, sfen) = (board.size(), board.position_text(Notation::Usi));
        let owner = |piece: &str| {
            Some(if piece.ends_with(char::is_uppercase) { Colour::Sente } else { Colour::Gote })
        };
        let owners = parse_board(sfen.split(' ').next()?, size, owner).ok()?;
        Some(Self { board, size, owners })
    }

    fn cell(&self, name: &str) -> Option<Cell> {
        let (cell, rest) = split_square(name, self.size, Notation::XBoard)?;
        rest.is_empty().then_some(cell)
    }

    /// In reading order.
    fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.size * self.size).map(|index| (index / self.size, index % self.size))
    }

    fn neighbours(&self, of: Cell) -> impl Iterator<Item = Cell> {
        self.cells().filter(move |cell| cell.0.abs_diff(of.0).max(cell.1.abs_diff(of.1)) == 1)
    }

    fn owner(&self, (row, column): Cell) -> Option<Colour> {
        self.owners[row * self.size + column]
    }

    fn is_legal(&self, path: &[Cell], suffix: &str) -> bool {
        let name = |cell| square_name(cell, self.size, Notation::XBoard);
        let legs: Vec<_> = path.windows(2).map(|leg| name(leg[0]) + &name(leg[1])).collect();
        self.board.spell(&(legs.join(",") + suffix)).is_ok()
    }

    fn goes_on(&self, from: Cell, via: Cell) -> bool {
        self.is_legal(&[from, via, from], "")
            || self.neighbours(via).any(|to| self.is_legal(&[from, via, to], ""))
    }

    /// The one empty square offered for a pass. Stopping on a cyan square takes a second click, so
    /// it is the rearmost.
    fn pass_square(&self, from: Cell) -> Option<Cell> {
        let passes =
            |&via: &Cell| self.owner(via).is_none() && self.is_legal(&[from, via, from], "");
        let mut squares = self.neighbours(from).filter(passes);
        if self.board.side() == Colour::Sente { squares.last() } else { squares.next() }
    }

    fn plain_mark(&self, to: Cell) -> char {
        if self.owner(to) == Some(!self.board.side()) { CAPTURE } else { MOVE }
    }

    fn mark(&self, from: Cell, to: Cell) -> Option<char> {
        if from == to {
            return None;
        }
        if self.owner(to).is_some() && self.goes_on(from, to) {
            return Some(FIRST_STEP);
        }
        match (self.is_legal(&[from, to], ""), self.is_legal(&[from, to], "+")) {
            (true, false) => Some(self.plain_mark(to)),
            (true, true) => Some(MAY_PROMOTE),
            (false, true) => Some(MUST_PROMOTE),
            (false, false) => None,
        }
    }

    /// A second click on `via` stops there.
    fn second_mark(&self, from: Cell, via: Cell, to: Cell) -> Option<char> {
        let path: &[Cell] = if to == via { &[from, via] } else { &[from, via, to] };
        self.is_legal(path, "").then(|| self.plain_mark(to))
    }
}
