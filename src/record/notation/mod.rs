//! Moves and boards as people write them.

pub mod japanese;
pub mod kanji;
mod western;

use super::error::MoveFault;
use crate::game::{Move, Notation, Piece, PieceKind, PieceNames, Square, Strictness};
use crate::variant::Board;

/// A way to show moves and boards to people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// SFEN's letters and USI's squares: `P-7f`, `Bx2b+`, `S*5e`, `G6i-5h`, `Nx7f-7e`.
    #[default]
    Western,
    /// `▲７六歩`, `△同　銀`, `▲５八金左`, `▲7六・7五獅子`.
    Japanese,
}

impl Style {
    /// Writes a move that could be played on `board`.
    pub fn move_text(self, board: &Board, mv: Move) -> String {
        match (moving_piece(board, mv), self) {
            (None, _) => mv.to_string(),
            (Some(piece), Self::Western) => western::move_text(board, mv, piece),
            (Some(piece), Self::Japanese) => japanese::move_text(board, mv, piece),
        }
    }

    /// Writes a line of play from `board`, as far as it is legal.
    pub fn line_text(self, board: &Board, moves: &[Move]) -> Vec<String> {
        let mut board = board.clone();
        let write_and_play = |&mv| {
            let text = self.move_text(&board, mv);
            board.play_as(mv, Strictness::Client).ok().map(|()| text)
        };
        moves.iter().map_while(write_and_play).collect()
    }

    /// Draws the position, in letters with a legend or in kanji. Each line ends in a newline.
    pub fn diagram(self, board: &Board) -> String {
        match self {
            Self::Western => format!("{board}{}", western::legend(board)),
            Self::Japanese => japanese::diagram(board, japanese::SIDES),
        }
    }
}

/// The piece as it stands before the move.
pub(super) fn moving_piece(board: &Board, mv: Move) -> Option<&'static PieceNames> {
    board.variant().piece_names(match mv {
        Move::Drop { kind, .. } => kind,
        Move::Normal { from, .. } | Move::Double { from, .. } => board.piece_at(from)?.kind,
    })
}

/// Where the side to move has pieces of this kind.
pub(super) fn squares_of(board: &Board, kind: PieceKind) -> impl Iterator<Item = Square> {
    let piece = Some(Piece { colour: board.side(), kind });
    board.squares().filter(move |&square| board.piece_at(square) == piece)
}

/// The squares from which a piece of this kind could go to `to`, by way of any `via`.
pub(super) fn origins(
    board: &Board,
    kind: PieceKind,
    via: Option<Square>,
    to: Square,
) -> Vec<Square> {
    let allows = |mv| board.allows(mv, Strictness::Client);
    let can_go = |&from: &Square| match via {
        Some(via) => allows(Move::Double { from, via, to }),
        None => {
            [false, true].into_iter().any(|promotes| allows(Move::Normal { from, to, promotes }))
        }
    };
    squares_of(board, kind).filter(can_go).collect()
}

/// A pass by any piece that can make one, since all lead to the same position.
pub(super) fn pass(board: &Board, written: &str) -> Result<Move, MoveFault> {
    board.read_move("@@@@", Notation::XBoard).map_err(|_| MoveFault::illegal(written))
}

fn declines_promotion(board: &Board, mv: Move) -> bool {
    let Move::Normal { from, to, promotes: false } = mv else { return false };
    board.allows(Move::Normal { from, to, promotes: true }, Strictness::Client)
}
