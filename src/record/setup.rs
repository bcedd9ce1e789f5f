//! A starting position that a record gives piece by piece.

use crate::base::Colour;
use crate::game::board_text::{board_field, side_field};
use crate::game::{Notation, Piece, PieceKind, PositionError, Square};
use crate::variant::{Board, Rules};

/// A position that has not been checked yet.
pub struct Setup {
    pub side: Colour,
    /// The side that also holds every piece of the set that is nowhere else, but for a king.
    pub holds_the_rest: Option<Colour>,
    rules: Rules,
    /// In reading order.
    cells: Vec<Option<Piece>>,
    held: Vec<(Piece, u8)>,
}

/// The board's position, with every piece of the set that is nowhere else in one side's hand.
pub fn with_the_rest(board: &Board, holder: Colour) -> Result<Board, PositionError> {
    if !board.variant().has_hands() {
        return Ok(board.clone());
    }
    let mut setup = Setup { holds_the_rest: Some(holder), ..Setup::empty(board.rules()) };
    setup.copy(board);
    setup.build()
}

impl Setup {
    pub fn empty(rules: Rules) -> Self {
        let cells = vec![None; rules.variant().size().pow(2)];
        Self { side: Colour::Sente, holds_the_rest: None, rules, cells, held: Vec::new() }
    }

    /// Takes the pieces and the side to move from `board`.
    pub fn copy(&mut self, board: &Board) {
        self.cells = board.squares().map(|square| board.piece_at(square)).collect();
        self.side = board.side();
        for colour in Colour::BOTH {
            for (kind, count) in board.hand(colour) {
                self.hold(Piece { colour, kind }, count as u8);
            }
        }
    }

    /// `None` if the square is off the board.
    pub fn cell(&mut self, square: Square) -> Option<&mut Option<Piece>> {
        let size = self.rules.variant().size();
        square.cell(size).map(|(row, column)| &mut self.cells[row * size + column])
    }

    /// `rank` counts from 1. `None` unless the pieces fill a rank of the board exactly.
    pub fn set_rank(&mut self, rank: usize, pieces: &[Option<Piece>]) -> Option<()> {
        let size = self.rules.variant().size();
        let cells = self.cells.chunks_mut(size).nth(rank.checked_sub(1)?)?;
        (pieces.len() == size).then(|| cells.copy_from_slice(pieces))
    }

    pub fn hold(&mut self, piece: Piece, count: u8) {
        if count > 0 {
            self.held.push((piece, count));
        }
    }

    pub fn build(mut self) -> Result<Board, PositionError> {
        if let Some(colour) = self.holds_the_rest {
            self.hold_the_rest(colour);
        }
        let board = board_field(&self.cells, self.rules.variant().size());
        let held: String = self.held.iter().map(|(it, count)| format!("{count}{it}")).collect();
        let side = side_field(self.side, Notation::Usi);
        let held = if held.is_empty() { "-" } else { &held };
        Board::from_sfen(self.rules, &format!("{board} {side} {held}"))
    }

    fn hold_the_rest(&mut self, colour: Colour) {
        let usual = Board::new(self.rules);
        let set = usual.squares().filter_map(|square| Some(usual.piece_at(square)?.kind));
        let mut rest: Vec<PieceKind> = set.filter(|kind| kind.letter() != 'K').collect();
        let held = self.held.iter().flat_map(|(it, count)| std::iter::repeat_n(it, *count as _));
        for placed in self.cells.iter().flatten().chain(held) {
            if let Some(index) = rest.iter().position(|it| it.letter() == placed.kind.letter()) {
                rest.swap_remove(index);
            }
        }
        rest.into_iter().for_each(|kind| self.hold(Piece { colour, kind }, 1));
    }
}
