//! Chu behind the traits that the search and everything above it use.

use super::piece_table::{Class, NAMES, Tier};
use super::square::{Direction, Square};
use super::{
    Bitboard, Chu, Move, Piece, Rules, ending, movegen, notation, ordering, parameters, position,
    square, star,
};
use crate::base::isa::Plain;
use crate::base::{Colour, Isa, Score, Sink};
use crate::game::{
    self, CorrectionClass, DirtyPieces, Game, MoveOrdering, Notation, Outcome, Parameters,
    PieceNames, PieceSquare, Policy, PositionError, Repetition, Searchable,
};

const BOARD_SQUARES: usize = square::SIZE * square::SIZE;

impl Chu {
    /// The packed form of a move, legal or not, if it has one.
    fn spelling_of(&self, mv: game::Move) -> Option<Move> {
        let (from, to) = (Square::packed(mv.from()?)?, Square::packed(mv.to())?);
        Some(match mv.via() {
            None => {
                Move::direct(from, star::slot_for(self.piece_on(from), from, to), mv.promotes())
            }
            Some(via) => {
                let via = Square::packed(via)?;
                Move::two_steps(from, Direction::between(from, via)?, Direction::between(via, to)?)
            }
        })
    }
}

impl Game for Chu {
    type Move = Move;
    type Rules = Rules;

    const NAME: &str = "chu";
    const USI_NAME: &str = "chushogi";
    const SIZE: usize = square::SIZE;
    const HAS_HANDS: bool = false;
    const PIECES: &[PieceNames] = &NAMES;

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

    fn piece_at(&self, square: game::Square) -> Option<game::Piece> {
        let piece = Some(self.piece_on(Square::packed(square)?)).filter(|piece| piece.is_some())?;
        Some(game::Piece { colour: piece.colour(), kind: NAMES[piece.kind()].kind })
    }

    fn royal(&self, colour: Colour) -> Option<game::Square> {
        self.pieces(colour, Class::Royal).next().map(Square::unpacked)
    }

    fn pack_move(&self, mv: game::Move) -> Option<Move> {
        self.spelling_of(mv).filter(|&mv| self.rules_allow(Plain, mv))
    }

    fn pack_played_move(&self, mv: game::Move) -> Option<Move> {
        let is_allowed =
            |&mv: &Move| self.rules_allow(Plain, mv) || self.is_first_step_counter_strike(mv);
        self.spelling_of(mv).filter(is_allowed)
    }

    fn unpack_move(mv: Move) -> game::Move {
        let (from, to) = (mv.from().unpacked(), mv.to().unpacked());
        match mv.via() {
            Some(via) => game::Move::Double { from, via: via.unpacked(), to },
            None => game::Move::Normal { from, to, promotes: mv.promotes() },
        }
    }

    fn pass_move(&self) -> Option<Move> {
        self.first_pass()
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
        self.immediate_outcome()
    }

    fn outcome(line: &[Self]) -> Option<Outcome> {
        ending::outcome(line)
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

impl Searchable for Chu {
    const TYPICAL_PLIES: u32 = 500;
    const PIECE_SQUARES: usize = 1 + 2 * Piece::KINDS * BOARD_SQUARES;
    const PARAMETERS: &Parameters = &parameters::PARAMETERS;
    const BENCH_POSITIONS: &str = include_str!("bench.sfen");

    fn correction_class(kind: usize) -> CorrectionClass {
        match Piece::new(kind, Colour::Sente) {
            piece if piece.is_pawn_or_go_between() => CorrectionClass::Pawn,
            piece if piece.is_royal() => CorrectionClass::Royal,
            piece if piece.row().tier == Tier::Minor => CorrectionClass::Minor,
            _ => CorrectionClass::Major,
        }
    }

    #[inline(always)]
    fn surroundings(&self, mv: Move) -> [u64; 2] {
        let near = |colour| {
            let [top, middle, bottom] = (Bitboard::king_zone(mv.to()) & self.occupied_by(colour)).0;
            // Five files miss themselves when moved by eight, and five ranks span two words.
            top | middle.rotate_left(8) | bottom
        };
        [near(Colour::Sente), near(Colour::Gote)]
    }

    #[inline(always)]
    fn board_key(&self) -> u64 {
        self.board_key
    }

    fn repetition(line: &[Self]) -> Option<Repetition> {
        ending::repetition(line)
    }

    fn piece_squares(&self) -> impl Iterator<Item = PieceSquare> {
        (self.colours[0] | self.colours[1])
            .map(|square| position::piece_square(self.piece_on(square), square))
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
                visit(position::piece_square(position.piece_on(square), square), arrives);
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
            || self.rules_allow(isa, mv) && self.is_canonical(mv),
        )
    }

    #[inline(always)]
    fn is_safe<I: Isa>(&self, isa: I, mv: Move, in_check: bool) -> bool {
        self.leaves_king_safe(isa, mv, in_check)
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

    /// Only a lion's: mates by other pieces are too rare to pay for the test.
    #[inline(always)]
    fn mate_in_one<I: Isa>(&self, isa: I) -> Option<Move> {
        self.lion_mate(isa)
    }

    #[inline(always)]
    fn king_hunt<I: Isa>(&self, isa: I, hunter: Colour) -> Score {
        isa.enter(
            #[inline(always)]
            || self.hunt_progress(isa, hunter),
        )
    }
}

impl MoveOrdering for Chu {
    const HISTORY_INDICES: usize = Piece::KINDS * BOARD_SQUARES;
    const CONTINUATION_INDICES: usize = Piece::HISTORY_GROUPS * BOARD_SQUARES;
    const MOVE_FEATURES: usize = ordering::MOVE_FEATURES;
    #[cfg(any(test, feature = "tune"))]
    const MOVE_PLACES: usize = ordering::MOVE_PLACES;
    const POLICY: Policy<'static> = Policy::new(include_bytes!("policy.bin"));

    type OrderingContext = ordering::OrderingContext;

    #[inline(always)]
    fn history_index(&self, mv: Move) -> usize {
        self.piece_on(mv.from()).kind() * BOARD_SQUARES + mv.to().number()
    }

    #[inline(always)]
    fn continuation_index(&self, mv: Move) -> usize {
        self.piece_on(mv.from()).history_group() * BOARD_SQUARES + mv.to().number()
    }

    #[inline(always)]
    fn ordering_context<I: Isa>(&self, isa: I) -> Option<Self::OrderingContext> {
        ordering::OrderingContext::new(isa, self)
    }

    #[inline(always)]
    fn move_features(&self, context: &Self::OrderingContext, mv: Move) -> [usize; 4] {
        context.move_features(self, mv)
    }

    #[inline(always)]
    fn move_places(&self, mv: Move) -> [usize; 2] {
        ordering::move_places(self, mv)
    }

    /// Ignores blockers and discovered checks.
    #[inline(always)]
    fn may_check(&self, _: Option<&Self::OrderingContext>, mv: Move) -> bool {
        // Looking outward from the king with the reversed piece reads the same few table entries
        // for every move.
        let (king, reversed) = (self.kings[!self.side], self.piece_on(mv.from()).reversed());
        star::pseudo_attacks(reversed, king) >> star::slot_of(king, mv.to()) & 1 != 0
    }

    #[inline(always)]
    fn is_out_of_reach(context: &Self::OrderingContext, mv: Move) -> bool {
        context.is_out_of_reach(mv)
    }
}
