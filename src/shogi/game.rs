//! Shogi as the rest of the engine sees it.

use super::ordering::{self, OrderingContext};
use super::piece_square::{self, Place, piece_square};
use super::{
    Gait, Kind, Move, Origin, Rules, Shogi, Square, Window, attacks, ending, movegen, notation,
    parameters,
};
use crate::base::{Colour, Isa, Score, Sink};
use crate::game::{
    self, CorrectionClass, DirtyPieces, Game, MoveOrdering, Notation, Outcome, Parameters,
    PieceKind, PieceNames, PieceSquare, Policy, PositionError, Repetition, Searchable,
};

impl Game for Shogi {
    type Move = Move;
    type Rules = Rules;

    const NAME: &str = "shogi";
    const USI_NAME: &str = "shogi";
    const SIZE: usize = 9;
    const HAS_HANDS: bool = true;
    const PIECES: &[PieceNames] = &Kind::NAMES;

    fn start(rules: Rules) -> Self {
        Self::from_text(notation::START, Notation::Usi, rules).expect("the start is a position")
    }

    fn from_text(text: &str, notation: Notation, rules: Rules) -> Result<Self, PositionError> {
        notation::parse_position(text, notation)?.build(rules)
    }

    fn to_text(&self, notation: Notation) -> String {
        notation::position_text(self, notation)
    }

    fn diagram(&self) -> String {
        notation::diagram(self)
    }

    fn piece_at(&self, square: game::Square) -> Option<game::Piece> {
        let piece = self.piece_on(Square::packed(square)?)?;
        Some(game::Piece { colour: piece.colour(), kind: piece.kind().unpacked() })
    }

    fn royal(&self, colour: Colour) -> Option<game::Square> {
        self.king(colour).map(Square::unpacked)
    }

    fn pieces_in_hand(&self, colour: Colour) -> Vec<(PieceKind, usize)> {
        let counts =
            notation::HAND_ORDER.map(|kind| (kind.unpacked(), self.hand(colour).count(kind)));
        counts.into_iter().filter(|&(_, count)| count > 0).collect()
    }

    fn pack_move(&self, mv: game::Move) -> Option<Move> {
        let to = Square::packed(mv.to())?;
        let packed = match mv {
            game::Move::Normal { from, promotes, .. } => {
                Move::new(Square::packed(from)?, to, promotes)
            }
            game::Move::Drop { kind, .. } => {
                Move::drop(Kind::packed(kind).filter(|kind| Kind::IN_HAND.contains(kind))?, to)
            }
            game::Move::Double { .. } => return None,
        };
        self.allows(packed).then_some(packed)
    }

    fn unpack_move(mv: Move) -> game::Move {
        let (to, promotes) = (mv.to().unpacked(), mv.promotes());
        match mv.origin() {
            Origin::Board(from) => game::Move::Normal { from: from.unpacked(), to, promotes },
            Origin::Hand(kind) => game::Move::Drop { kind: kind.unpacked(), to },
        }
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
        movegen::generate::<STAGES, I>(self, isa, sink);
    }

    #[inline(always)]
    fn apply<I: Isa>(&mut self, _: I, mv: Move) -> DirtyPieces {
        self.play(mv)
    }

    #[inline(always)]
    fn decided(&self) -> Option<Outcome> {
        self.won_by_try()
    }

    fn outcome(line: &[Self]) -> Option<Outcome> {
        ending::outcome(line)
    }

    #[inline(always)]
    fn may_declare(&self) -> bool {
        self.wins_by_declaration()
    }
}

impl Searchable for Shogi {
    const TYPICAL_PLIES: u32 = 140;
    const PIECE_SQUARES: usize = piece_square::PIECE_SQUARES;
    const PARAMETERS: &Parameters = &parameters::PARAMETERS;
    const PREFETCH_TT: bool = true;
    const BENCH_POSITIONS: &str = include_str!("bench.sfen");

    fn correction_class(kind: usize) -> CorrectionClass {
        match Kind::new(kind).gait() {
            Gait::Pawn => CorrectionClass::Pawn,
            Gait::King => CorrectionClass::Royal,
            Gait::Bishop | Gait::Rook | Gait::Horse | Gait::Dragon => CorrectionClass::Major,
            Gait::Lance | Gait::Knight | Gait::Silver | Gait::Gold => CorrectionClass::Minor,
        }
    }

    #[inline(always)]
    fn surroundings(&self, mv: Move) -> [u64; 2] {
        let (zone, window) = (attacks::surroundings(mv.to()), Window::around(mv.to()));
        let near = |colour| (zone & self.pieces(colour)).window(window);
        [near(Colour::Sente), near(Colour::Gote)]
    }

    #[inline(always)]
    fn board_key(&self) -> u64 {
        self.board_key
    }

    #[inline(always)]
    fn key_after(&self, mv: Move) -> u64 {
        self.full_key_after(mv)
    }

    fn repetition(line: &[Self]) -> Option<Repetition> {
        ending::repetition(line)
    }

    fn piece_squares(&self) -> impl Iterator<Item = PieceSquare> {
        let on_board = self.occupied().into_iter().filter_map(|square| {
            let piece = self.piece_on(square)?;
            Some(piece_square(piece.colour(), piece.kind(), Place::Board(square)))
        });
        let held = Colour::BOTH.into_iter().flat_map(move |colour| {
            Kind::IN_HAND.into_iter().flat_map(move |kind| {
                (0..self.hand(colour).count(kind))
                    .map(move |n| piece_square(colour, kind, Place::Hand(n)))
            })
        });
        on_board.chain(held)
    }

    #[inline(always)]
    fn changes_since(&self, earlier: &Self, mut visit: impl FnMut(PieceSquare, bool)) {
        let changed = self.squares_unlike(earlier);
        for (position, other, arrives) in [(earlier, self, false), (self, earlier, true)] {
            for square in changed & position.occupied() {
                let colour = Colour::BOTH[position.pieces(Colour::Gote).bit(square)];
                visit(
                    piece_square(colour, position.kind_on(square), Place::Board(square)),
                    arrives,
                );
            }
            for colour in Colour::BOTH {
                let (hand, others) = (position.hand(colour), other.hand(colour));
                if !others.dominates(hand) {
                    for kind in Kind::IN_HAND {
                        for rank in others.count(kind)..hand.count(kind) {
                            visit(piece_square(colour, kind, Place::Hand(rank)), arrives);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn in_check<I: Isa>(&self, _: I) -> bool {
        self.is_in_check()
    }

    #[inline(always)]
    fn is_legal<I: Isa>(&self, isa: I, mv: Move) -> bool {
        isa.enter(
            #[inline(always)]
            || self.allows(mv),
        )
    }

    #[inline(always)]
    fn is_safe<I: Isa>(&self, _: I, _: Move, _: bool) -> bool {
        true
    }

    #[inline(always)]
    fn apply_null<I: Isa>(&mut self, _: I) {
        self.pass();
    }

    #[inline(always)]
    fn is_noisy(&self, mv: Move) -> bool {
        self.victim(mv).is_some() | mv.promotes() & (self.mover(mv) == Kind::Pawn)
    }

    #[inline(always)]
    fn gain(&self, mv: Move) -> Score {
        self.material_gain(mv)
    }

    #[inline(always)]
    fn stake(&self, mv: Move) -> Score {
        self.arrival(mv).capture_value()
    }

    #[inline(always)]
    fn see_ge<I: Isa>(&self, isa: I, mv: Move, threshold: Score) -> bool {
        self.static_exchange_ge(isa, mv, threshold)
    }

    #[inline(always)]
    fn mate_in_one<I: Isa>(&self, isa: I) -> Option<Move> {
        isa.enter(
            #[inline(always)]
            || self.contact_mate(),
        )
    }
}

impl MoveOrdering for Shogi {
    /// Drops are numbered apart from moves on the board.
    const HISTORY_INDICES: usize = (Kind::COUNT + Kind::IN_HAND.len()) * Square::COUNT;
    const CONTINUATION_INDICES: usize = Gait::COUNT * Square::COUNT;
    const MOVE_FEATURES: usize = ordering::MOVE_FEATURES;
    #[cfg(any(test, feature = "tune"))]
    const MOVE_PLACES: usize = ordering::MOVE_PLACES;
    const POLICY: Policy<'static> = Policy::new(include_bytes!("policy.bin"));

    type OrderingContext = OrderingContext;

    #[inline(always)]
    fn history_index(&self, mv: Move) -> usize {
        let row = self.arrival(mv).index() + Kind::COUNT * usize::from(mv.is_drop());
        row * Square::COUNT + mv.to().index()
    }

    #[inline(always)]
    fn continuation_index(&self, mv: Move) -> usize {
        self.arrival(mv).gait() as usize * Square::COUNT + mv.to().index()
    }

    #[inline(always)]
    fn ordering_context<I: Isa>(&self, isa: I) -> Option<OrderingContext> {
        OrderingContext::new(isa, self)
    }

    #[inline(always)]
    fn move_features(&self, context: &OrderingContext, mv: Move) -> [usize; 4] {
        context.move_features(self, mv)
    }

    #[inline(always)]
    fn move_places(&self, mv: Move) -> [usize; 2] {
        ordering::move_places(self, mv)
    }

    #[inline(always)]
    fn may_check(&self, context: Option<&OrderingContext>, mv: Move) -> bool {
        match context {
            Some(context) => context.checks(self, mv),
            None => self.checks_directly(mv),
        }
    }

    #[inline(always)]
    fn is_out_of_reach(context: &Self::OrderingContext, mv: Move) -> bool {
        context.is_out_of_reach(mv)
    }

    #[inline(always)]
    fn evident_loss(&self, context: &OrderingContext, mv: Move) -> Score {
        context.evident_loss(self, mv)
    }
}
