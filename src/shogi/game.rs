//! Shogi as the rest of the engine sees it.

use super::scene::{self, Scene};
use super::token::{self, Place, token};
use super::{Gait, Kind, Move, Rules, Shogi, Square, ending, movegen, notation};
use crate::base::{Colour, Isa, Score, Sink};
use crate::game::{
    Delta, Game, MoveError, Notation, Outcome, PositionError, Repetition, Tactics, Token,
};

impl Game for Shogi {
    type Move = Move;
    type Rules = Rules;

    const SIZE: usize = 9;
    const TYPICAL_PLIES: u32 = 140;
    const TOKENS: usize = token::TOKENS;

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

    fn parse_move(&self, text: &str, notation: Notation) -> Result<Move, MoveError> {
        match notation::parse_move(text, notation) {
            Some(mv) if self.allows(mv) => Ok(mv),
            Some(_) => Err(MoveError::Illegal(text.to_owned())),
            None => Err(MoveError::Malformed(text.to_owned())),
        }
    }

    fn move_text(&self, mv: Move, notation: Notation) -> String {
        notation::move_text(mv, notation)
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

    fn tokens(&self) -> impl Iterator<Item = Token> {
        let on_board = self.occupied().into_iter().filter_map(|square| {
            let piece = self.piece_on(square)?;
            Some(token(piece.colour(), piece.kind(), Place::Board(square)))
        });
        let held = Colour::BOTH.into_iter().flat_map(move |colour| {
            Kind::IN_HAND.into_iter().flat_map(move |kind| {
                (0..self.hand(colour).count(kind)).map(move |n| token(colour, kind, Place::Hand(n)))
            })
        });
        on_board.chain(held)
    }

    #[inline(always)]
    fn changes_since(&self, earlier: &Self, mut visit: impl FnMut(Token, bool)) {
        let changed = self.squares_unlike(earlier);
        for (position, other, arrives) in [(earlier, self, false), (self, earlier, true)] {
            for square in changed & position.occupied() {
                let colour = Colour::BOTH[position.pieces(Colour::Gote).bit(square)];
                visit(token(colour, position.kind_on(square), Place::Board(square)), arrives);
            }
            for colour in Colour::BOTH {
                let (hand, others) = (position.hand(colour), other.hand(colour));
                if !others.covers(hand) {
                    for kind in Kind::IN_HAND {
                        for rank in others.count(kind)..hand.count(kind) {
                            visit(token(colour, kind, Place::Hand(rank)), arrives);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn generate<const STAGES: u8, I: Isa>(&self, isa: I, sink: &mut impl Sink<Move>) {
        movegen::generate::<STAGES, I>(self, isa, sink);
    }

    #[inline(always)]
    fn apply<I: Isa>(&mut self, _: I, mv: Move) -> Delta {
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

impl Tactics for Shogi {
    /// Drops are numbered apart from moves on the board.
    const SLOTS: usize = (Kind::COUNT + Kind::IN_HAND.len()) * Square::COUNT;
    const FOLDED_SLOTS: usize = Gait::COUNT * Square::COUNT;
    const CUES: usize = scene::CUES;
    const BREADTH: usize = 7;
    const LOADS_AHEAD: bool = true;

    type Scene = Scene;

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

    #[inline(always)]
    fn in_check<I: Isa>(&self, _: I) -> bool {
        self.is_in_check()
    }

    #[inline(always)]
    fn is_legal<I: Isa>(&self, _: I, mv: Move) -> bool {
        self.allows(mv)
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
    fn may_check(&self, scene: Option<&Scene>, mv: Move) -> bool {
        match scene {
            Some(scene) => scene.checks(self, mv),
            None => self.checks_directly(mv),
        }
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
    fn exchange_wins<I: Isa>(&self, _: I, mv: Move, threshold: Score) -> bool {
        self.exchange_reaches(mv, threshold)
    }

    #[inline(always)]
    fn mate_in_one<I: Isa>(&self, _: I) -> Option<Move> {
        self.contact_mate()
    }

    #[inline(always)]
    fn slot(&self, mv: Move) -> usize {
        let row = self.arrival(mv).index() + Kind::COUNT * usize::from(mv.is_drop());
        row * Square::COUNT + mv.to().index()
    }

    #[inline(always)]
    fn folded_slot(&self, mv: Move) -> usize {
        self.arrival(mv).gait() as usize * Square::COUNT + mv.to().index()
    }

    #[inline(always)]
    fn scene<I: Isa>(&self, isa: I) -> Option<Scene> {
        Scene::new(isa, self)
    }

    #[inline(always)]
    fn is_out_of_reach(scene: &Self::Scene, mv: Move) -> bool {
        scene.is_out_of_reach(mv)
    }

    #[inline(always)]
    fn evident_loss(&self, scene: &Scene, mv: Move) -> Score {
        scene.evident_loss(self, mv)
    }

    #[inline(always)]
    fn cues(&self, scene: &Scene, mv: Move) -> [usize; 4] {
        scene.cues(self, mv)
    }
}
