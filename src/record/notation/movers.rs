//! Which pieces could make a move, which decides how much of it must be written.

use crate::game::{Move, Notation, Piece, PieceKind, PieceNames, Square, Strictness};
use crate::record::error::MoveFault;
use crate::variant::Board;

/// The piece as it stands before the move.
pub fn moving_piece(board: &Board, mv: Move) -> Option<&'static PieceNames> {
    board.variant().piece_names(match mv {
        Move::Drop { kind, .. } => kind,
        Move::Normal { from, .. } | Move::Double { from, .. } => board.piece_at(from)?.kind,
    })
}

/// Where the side to move has pieces of this kind.
pub fn squares_of(board: &Board, kind: PieceKind) -> impl Iterator<Item = Square> {
    let piece = Some(Piece { colour: board.side(), kind });
    board.squares().filter(move |&square| board.piece_at(square) == piece)
}

/// The squares from which a piece of this kind could go to `to`, by way of any `via`.
pub fn origins(board: &Board, kind: PieceKind, via: Option<Square>, to: Square) -> Vec<Square> {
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
pub fn pass(board: &Board, written: &str) -> Result<Move, MoveFault> {
    board.read_move("@@@@", Notation::XBoard).map_err(|_| MoveFault::illegal(written))
}

pub fn declines_promotion(board: &Board, mv: Move) -> bool {
    let Move::Normal { from, to, promotes: false } = mv else { return false };
    board.allows(Move::Normal { from, to, promotes: true }, Strictness::Client)
}
