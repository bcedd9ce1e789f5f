//! Chu's terms of evaluation.

use super::Terms;
use crate::base::{Colour, Score};
use crate::chu::{Chu, Class, Piece, Square, placement};
use crate::game::{Game, Token};

static PLACEMENT: [i16; Chu::TOKENS] = {
    let (mut table, mut index) = ([0; Chu::TOKENS], 1);
    while index < Chu::TOKENS {
        let (piece, square) = placement(Token::new(index));
        let worth = piece.value() + square_bonus(piece, square);
        table[index] = [worth, -worth][piece.colour().index()] as i16;
        index += 1;
    }
    table
};

const fn square_bonus(piece: Piece, square: Square) -> Score {
    let advance = 11 - square.ranks_ahead(piece.colour()) as Score;
    // From 0 at the edge to 5 in the middle.
    let central_file = (11 - (2 * square.column() as Score - 11).abs()) / 2;
    let central_rank = (11 - (2 * advance - 11).abs()) / 2;
    // The nearer a slow piece is to the zone, the more of its promotion it has earned.
    let promise = piece.promoted_if(piece.can_promote()).value() - piece.value();
    let progress = if advance < 8 { advance } else { 8 };
    match piece.class() {
        Class::Royal => -25 * progress,
        Class::Pawn => progress * progress * 3 / 2 - 14 + central_file * progress / 3,
        // These guard the king until the board has emptied.
        Class::Stepper if piece.can_promote() && matches!(piece.value(), 400..=450) => {
            5 * central_file
        }
        Class::Stepper => 7 * progress + 3 * central_file + promise * progress * progress / 400,
        Class::Slider if piece.can_promote() => 2 * central_file + 2 * central_rank,
        Class::Slider | Class::Hunter => 4 * central_file + 3 * progress,
        Class::Lion => 8 * central_file + 14 * progress,
    }
}

impl Terms for Chu {
    const PLACEMENT: &'static [i16] = &PLACEMENT;

    #[inline(always)]
    fn king_safety(&self, colour: Colour) -> Score {
        let Some(king) = self.king(colour) else { return 0 };
        let guards = self.neighbours(king, colour).min(5) as Score;
        let mut safety = 25 * guards;
        for lion in self.pieces(!colour, Class::Lion) {
            safety -= (8 - guards) * 8 * (7 - lion.distance(king).clamp(2, 7) as Score);
        }
        safety
    }
}
