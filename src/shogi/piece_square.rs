//! Numbers each piece in each place.
//!
//! Sente's piece-squares come first and gote's follow in the same order: each kind on each square, then
//! the first, second and later pieces of each kind in hand.

use super::{Kind, Square};
use crate::base::Colour;
use crate::game::PieceSquare;

const ON_BOARD: usize = Kind::COUNT * Square::COUNT;
/// How many places in a hand come before those of each kind, and last their number.
const HAND_STARTS: [usize; 8] = [0, 18, 22, 26, 30, 32, 34, 38];
const PER_COLOUR: usize = ON_BOARD + HAND_STARTS[7];
pub const PIECE_SQUARES: usize = 1 + 2 * PER_COLOUR;

/// Where a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Board(Square),
    /// In a hand, behind this many others of its kind.
    Hand(usize),
}

#[inline(always)]
pub const fn piece_square(colour: Colour, kind: Kind, place: Place) -> PieceSquare {
    let offset = match place {
        Place::Board(square) => kind.index() * Square::COUNT + square.index(),
        Place::Hand(others) => ON_BOARD + HAND_STARTS[kind.index() & 7] + others,
    };
    PieceSquare::new(1 + colour.index() * PER_COLOUR + offset)
}

/// The reverse of [`piece_square`]. [`PieceSquare::NONE`] gives `None`.
pub const fn decode(piece_square: PieceSquare) -> Option<(Colour, Kind, Place)> {
    let Some(index) = piece_square.index().checked_sub(1) else { return None };
    let (colour, offset) = (Colour::BOTH[index / PER_COLOUR], index % PER_COLOUR);
    let Some(held) = offset.checked_sub(ON_BOARD) else {
        let square = Square::new(offset % Square::COUNT);
        return Some((colour, Kind::new(offset / Square::COUNT), Place::Board(square)));
    };
    let mut kind = 0;
    while HAND_STARTS[kind + 1] <= held {
        kind += 1;
    }
    Some((colour, Kind::new(kind), Place::Hand(held - HAND_STARTS[kind])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn piece_squares_are_dense_and_decode() {
        let mut expected = 1..PIECE_SQUARES;
        for colour in Colour::BOTH {
            let board = Kind::ALL.map(|kind| Square::all().map(move |at| (kind, Place::Board(at))));
            let hand = Kind::IN_HAND.map(|k| (0..k.in_set()).map(move |n| (k, Place::Hand(n))));
            for (kind, place) in board.into_iter().flatten().chain(hand.into_iter().flatten()) {
                let piece_square = piece_square(colour, kind, place);
                assert_eq!(Some(piece_square.index()), expected.next());
                assert_eq!(decode(piece_square), Some((colour, kind, place)));
            }
        }
        assert_eq!((expected.next(), decode(PieceSquare::NONE)), (None, None));
    }
}
