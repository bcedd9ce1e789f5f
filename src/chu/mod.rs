//! Chu shogi: a 12 by 12 board, 46 pieces a side, no drops, and the lion.

mod aim;
mod attacks;
mod bitboard;
mod cover;
mod disputes;
mod endings;
mod exchange;
mod legality;
mod lion;
mod lion_mate;
mod mating;
mod movegen;
mod moves;
mod notation;
mod piece;
mod plane;
mod position;
mod ranks;
mod rules;
mod scene;
mod square;
mod star;
mod survey;
mod sweep;
#[cfg(test)]
mod tests;

pub use bitboard::{Bitboard, Targets};
pub use cover::{Cover, STATES};
pub use moves::Move;
pub use piece::{Class, Piece};
pub use position::Chu;
pub use rules::{RuleSet, Rules};
pub use square::Square;

use crate::base::isa::Plain;
use crate::base::{Colour, Isa, Score, Sink};
use crate::game::{
    DirtyPieces, Game, MoveError, MoveOrdering, Notation, Outcome, PieceSquare, PositionError,
    Repetition, Searchable,
};

const BOARD_SQUARES: usize = square::SIZE * square::SIZE;

impl Game for Chu {
    type Move = Move;
    type Rules = Rules;

    const SIZE: usize = square::SIZE;

    fn start(rules: Rules) -> Self {
        Self::read(notation::START_SFEN, Notation::Usi, rules).expect("the start is well formed")
    }

    fn from_text(text: &str, notation: Notation, rules: Rules) -> Result<Self, PositionError> {
        Self::read(text, notation, rules)
    }

    fn to_text(&self, notation: Notation) -> String {
        self.write(notation)
    }

    fn diagram(&self) -> String {
        self.draw()
    }

    fn parse_move(&self, text: &str, notation: Notation) -> Result<Move, MoveError> {
        self.read_move(text, notation, |mv| self.accepts(Plain, mv))
    }

    fn parse_played_move(&self, text: &str, notation: Notation) -> Result<Move, MoveError> {
        self.read_move(text, notation, |mv| {
            self.accepts(Plain, mv) || self.is_first_step_counter_strike(mv)
        })
    }

    fn move_text(&self, mv: Move, notation: Notation) -> String {
        self.write_move(mv, notation)
    }

    #[inline(always)]
    fn side(&self) -> Colour {
        self.side
    }

    #[inline(always)]
    fn ply(&self) -> u32 {
        self.ply
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.full_key()
    }

    #[inline(always)]
    fn generate<const STAGES: u8, I: Isa>(&self, isa: I, sink: &mut impl Sink<Move>) {
        movegen::generate::<STAGES, I, _>(isa, self, sink);
    }

    #[inline(always)]
    fn apply<I: Isa>(&mut self, _: I, mv: Move) -> DirtyPieces {
        self.play(mv)
    }

    #[inline(always)]
    fn decided(&self) -> Option<Outcome> {
        self.ending()
    }

    fn outcome(line: &[Self]) -> Option<Outcome> {
        endings::outcome(line)
    }

    /// Only lishogi counts the lion field, and it has no deferrals.
    #[inline(always)]
    fn repetition_key(&self) -> u64 {
        if self.rules.is_lishogi() { self.full_key() } else { self.board_key }
    }

    #[inline(always)]
    fn bans_repeats(&self) -> bool {
        self.rules.bans_repeats()
    }
}

/// Pieces that share a row of the tables indexed by two moves.
const FOLDS: usize = 8;

static FOLD_OF: [u8; 256] = {
    let (mut folds, mut index) = ([0; 256], 2);
    while index < Piece::COUNT {
        let piece = Piece::from_index(index);
        folds[index] = match (piece.class(), piece.value()) {
            _ if piece.is_small() => 0,
            (Class::Royal, _) => 1,
            (Class::Lion, _) => 2,
            (Class::Stepper, ..400) => 3,
            (Class::Stepper, _) => 4,
            (_, ..1000) => 5,
            (_, ..1500) => 6,
            _ => 7,
        };
        index += 1;
    }
    folds
};

impl Searchable for Chu {
    const TYPICAL_PLIES: u32 = 500;
    const PIECE_SQUARES: usize = 1 + 2 * Piece::KINDS * BOARD_SQUARES;
    const LATE_MOVE_BASE: usize = 10;

    #[inline(always)]
    fn board_key(&self) -> u64 {
        self.board_key
    }

    fn repetition(line: &[Self]) -> Option<Repetition> {
        endings::repetition(line)
    }

    fn piece_squares(&self) -> impl Iterator<Item = PieceSquare> {
        (self.colours[0] | self.colours[1])
            .map(|square| position::token(self.piece_on(square), square))
    }

    #[inline(always)]
    fn changes_since(&self, earlier: &Self, mut visit: impl FnMut(PieceSquare, bool)) {
        let mut changed = Bitboard::EMPTY;
        for index in 0..square::SQUARES {
            let differs = self.board[index] != earlier.board[index];
            changed.0[index / 64] |= u64::from(differs) << (index % 64);
        }
        for (position, arrives) in [(earlier, false), (self, true)] {
            for square in changed & (position.colours[0] | position.colours[1]) {
                visit(position::token(position.piece_on(square), square), arrives);
            }
        }
    }

    #[inline(always)]
    fn in_check<I: Isa>(&self, isa: I) -> bool {
        match self.king(self.side) {
            Some(king) => self.is_attacked(isa, king, !self.side),
            None => false,
        }
    }

    #[inline(always)]
    fn is_legal<I: Isa>(&self, isa: I, mv: Move) -> bool {
        isa.enter(
            #[inline(always)]
            || self.accepts(isa, mv) && self.is_canonical(mv),
        )
    }

    #[inline(always)]
    fn is_safe<I: Isa>(&self, isa: I, mv: Move, in_check: bool) -> bool {
        self.keeps_king(isa, mv, in_check)
    }

    #[inline(always)]
    fn apply_null<I: Isa>(&mut self, _: I) {
        self.reversible_plies = 0;
        self.end_turn();
    }

    #[inline(always)]
    fn is_noisy(&self, mv: Move) -> bool {
        mv.promotes() || self.victims(mv) != [Piece::NONE; 2]
    }

    #[inline(always)]
    fn gain(&self, mv: Move) -> Score {
        self.material_gain(mv)
    }

    #[inline(always)]
    fn stake(&self, mv: Move) -> Score {
        self.material_stake(mv)
    }

    #[inline(always)]
    fn see_ge<I: Isa>(&self, isa: I, mv: Move, threshold: Score) -> bool {
        self.static_exchange_ge(isa, mv, threshold)
    }

    /// Mates by other pieces are too rare to pay for looking.
    #[inline(always)]
    fn mate_in_one<I: Isa>(&self, isa: I) -> Option<Move> {
        self.lion_mate(isa)
    }
}

impl MoveOrdering for Chu {
    const HISTORY_INDICES: usize = Piece::KINDS * BOARD_SQUARES;
    const CONTINUATION_INDICES: usize = FOLDS * BOARD_SQUARES;
    const MOVE_FEATURES: usize = scene::MOVE_FEATURES;

    type OrderingContext = scene::OrderingContext;

    #[inline(always)]
    fn history_index(&self, mv: Move) -> usize {
        self.piece_on(mv.from()).kind() * BOARD_SQUARES + mv.to().number()
    }

    #[inline(always)]
    fn continuation_index(&self, mv: Move) -> usize {
        usize::from(FOLD_OF[self.piece_on(mv.from()).index()]) * BOARD_SQUARES + mv.to().number()
    }

    #[inline(always)]
    fn ordering_context<I: Isa>(&self, isa: I) -> Option<Self::OrderingContext> {
        scene::OrderingContext::new(isa, self)
    }

    #[inline(always)]
    fn move_features(&self, scene: &Self::OrderingContext, mv: Move) -> [usize; 4] {
        scene.move_features(self, mv)
    }

    /// Leaves out blockers and uncovered sliders.
    #[inline(always)]
    fn may_check(&self, _: Option<&Self::OrderingContext>, mv: Move) -> bool {
        // The way back from the king reads the same few entries for every move.
        let (king, turned) = (self.kings[!self.side], self.piece_on(mv.from()).turned());
        star::reach(turned, king) >> star::slot_of(king, mv.to()) & 1 != 0
    }

    #[inline(always)]
    fn is_out_of_reach(scene: &Self::OrderingContext, mv: Move) -> bool {
        scene.is_out_of_reach(mv)
    }
}
