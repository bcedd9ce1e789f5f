//! Shogi's terms of evaluation.

use super::Terms;
use crate::base::{Colour, Score};
use crate::game::{Game, Token};
use crate::shogi::token::{Place, decode};
use crate::shogi::{Bitboard, Gait, Kind, Shogi, Square};

static PLACEMENT: [i16; Shogi::TOKENS] = {
    let (mut table, mut index) = ([0; Shogi::TOKENS], 1);
    while index < Shogi::TOKENS {
        let (colour, kind, place) = decode(Token::new(index)).unwrap();
        let worth = kind.value()
            + match place {
                Place::Board(square) => square_bonus(kind, square.seen_by(colour)),
                // The first of a kind in hand is the most useful.
                Place::Hand(0) => 30 + kind.value() / 10,
                Place::Hand(others) => 20 - 8 * if others < 6 { others as Score } else { 6 },
            };
        table[index] = [worth, -worth][colour.index()] as i16;
        index += 1;
    }
    table
};

const fn square_bonus(kind: Kind, square: Square) -> Score {
    let advance = 8 - square.row() as Score;
    let from_centre = (square.column() as Score - 4).abs();
    let by_rank: [Score; 9] = match kind {
        Kind::King => [20, 15, -30, -80, -110, -90, -20, 20, 20],
        Kind::Pawn => [-20, -15, 0, 8, 14, 24, 20, 10, 0],
        Kind::Lance => [0, -8, -15, -20, -20, -20, -20, -30, 0],
        Kind::Knight => [0, 0, 10, 10, 5, 5, -20, 0, 0],
        Kind::Silver => [-15, 5, 20, 28, 28, 20, 15, 5, -20],
        Kind::Gold => [0, 15, 8, 0, -5, -5, -5, -15, -40],
        Kind::Rook => [5, 5, -15, 0, -5, -10, 40, 50, 50],
        _ => [0; 9],
    };
    by_rank[advance as usize]
        + match kind {
            Kind::King => [-30, -10, 25, 40, 10][from_centre as usize],
            Kind::Lance | Kind::Rook | Kind::Dragon => 0,
            _ => [6, 6, 4, 0, -12][from_centre as usize] * if kind.index() == 0 { 0 } else { 2 },
        }
}

/// The squares within one step of each square, and within two.
static SURROUNDINGS: [[Bitboard; 2]; Square::COUNT] = {
    let mut sets = [[Bitboard::from_bits(0); 2]; Square::COUNT];
    let mut centre = 0;
    while centre < Square::COUNT {
        let (mut near, mut far, mut other) = (0, 0, 0);
        while other < Square::COUNT {
            let (a, b) = (Square::new(centre), Square::new(other));
            let (rows, columns) = (a.row().abs_diff(b.row()), a.column().abs_diff(b.column()));
            near |= ((rows <= 1 && columns <= 1) as u128) << other;
            far |= ((rows <= 2 && columns <= 2) as u128) << other;
            other += 1;
        }
        sets[centre] = [Bitboard::from_bits(near), Bitboard::from_bits(far)];
        centre += 1;
    }
    sets
};

impl Terms for Shogi {
    const PLACEMENT: &'static [i16] = &PLACEMENT;

    #[inline(always)]
    fn king_safety(&self, colour: Colour) -> Score {
        let Some(king) = self.king(colour) else { return 0 };
        let [near, far] = SURROUNDINGS[king.index()];
        let (ours, theirs) = (self.pieces(colour), self.pieces(!colour));
        let generals = ours & (self.with_gait(Gait::Gold) | self.with_gait(Gait::Silver));
        let count = |set: Bitboard| set.count() as Score;
        let shelter = 2 * count(generals & near) + 2 * count(generals & far) + count(ours & far);
        let hand = self.hand(!colour);
        let droppable = [Kind::Knight, Kind::Silver, Kind::Gold, Kind::Bishop, Kind::Rook];
        let reserves: usize = droppable.map(|kind| hand.count(kind)).iter().sum();
        let attack = 3 * count(theirs & far) + reserves.min(5) as Score;
        12 * shelter - attack * (32 - shelter.min(20))
    }
}
