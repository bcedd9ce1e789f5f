//! The same position for the other side: the board turned round, and the colours swapped.

use super::format::{BookMove, Sfen};
use crate::base::Colour;
use crate::game::{Move, Notation, Piece, Square, board_text};
use crate::variant::Board;

/// The SFEN of the flipped position.
pub(super) fn sfen(board: &Board) -> String {
    let size = board.variant().size();
    let swapped = |piece: Piece| Piece { colour: !piece.colour, ..piece };
    let pieces = board.squares().map(|at| board.piece_at(square(at, size)).map(swapped));
    let placement = board_text::board_field(&pieces.collect::<Vec<_>>(), size);
    let held = |colour: Colour| {
        board.hand(!colour).into_iter().map(move |(kind, count)| match count {
            1 => Piece { colour, kind }.to_string(),
            _ => format!("{count}{}", Piece { colour, kind }),
        })
    };
    let mut rest: String = Colour::BOTH.into_iter().flat_map(held).collect();
    if rest.is_empty() {
        let lion_square = Sfen::of(&board.sfen()).rest.parse();
        rest = lion_square.map_or("-".to_owned(), |at| square(at, size).to_string());
    }
    let side = board_text::side_field(!board.side(), Notation::Usi);
    Sfen { board: &placement, side, rest: &rest }.to_string()
}

pub(super) fn book_move(entry: BookMove, size: usize) -> BookMove {
    let turn = |at| square(at, size);
    let flip = |mv| match mv {
        Move::Normal { from, to, promotes } => {
            Move::Normal { from: turn(from), to: turn(to), promotes }
        }
        Move::Double { from, via, to } => {
            Move::Double { from: turn(from), via: turn(via), to: turn(to) }
        }
        Move::Drop { kind, to } => Move::Drop { kind, to: turn(to) },
    };
    BookMove { mv: flip(entry.mv), reply: entry.reply.map(flip), ..entry }
}

/// A square off the board stays there.
fn square(at: Square, size: usize) -> Square {
    let opposite = |(row, column)| (size - 1 - row, size - 1 - column);
    at.cell(size).map_or(at, |cell| Square::from_cell(opposite(cell), size))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::variant::Variant;

    #[test]
    fn hands_and_the_lion_square_go_round_with_the_board() {
        let flipped = |variant, text| sfen(&Board::from_sfen(variant, text).unwrap());
        assert_eq!(
            flipped(Variant::Shogi, "k8/9/9/9/9/9/9/1+R7/4K4 b G10P2b 7"),
            "4k4/7+r1/9/9/9/9/9/9/8K w 2Bg10p"
        );
        assert_eq!(
            flipped(Variant::Shogi, "k8/9/9/9/9/9/9/9/4K4 w 2b"),
            "4k4/9/9/9/9/9/9/9/8K b 2B"
        );
        assert_eq!(
            flipped(Variant::ChuLishogi, "k11/10R1/12/12/12/12/12/12/12/12/12/K11 w 2b 9"),
            "11k/12/12/12/12/12/12/12/12/12/1r10/11K b 11k"
        );
    }
}
