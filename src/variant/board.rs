//! A game in progress, of any variant.

use std::fmt;

use super::games::{AnyLine, Rules, Variant, with_game};
use crate::base::Colour;
use crate::base::isa::Plain;
use crate::game::perft::{self, LastPly};
use crate::game::{
    Game, GameLine, Move, MoveError, Notation, Outcome, Piece, PieceKind, PositionError,
    Searchable, SetupError, Square, Strictness, parse_position,
};

/// A position and the moves that led to it. It takes only legal moves.
///
/// ```
/// use shishi::{Board, Colour, Move, Variant};
///
/// let mut board = Board::new(Variant::Shogi);
/// for text in ["7g7f", "3c3d", "8h2b+", "3a2b"] {
///     board.play_move(text.parse()?)?;
/// }
/// assert_eq!(board.piece_at("2b".parse()?), Some("s".parse()?));
/// assert_eq!(board.hand(Colour::Sente), [("B".parse()?, 1)]);
///
/// let check = Move::Drop { kind: "B".parse()?, to: "3c".parse()? };
/// assert!(board.moves().contains(&check));
/// board.play_move(check)?;
/// assert!(board.is_in_check());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Moves can also be given and listed as text, in USI notation.
///
/// ```
/// use shishi::{Board, Colour, Variant};
///
/// let mut board = Board::new(Variant::ChuClassic);
/// assert_eq!(board.perft(3), 48_315);
/// board.play("7j7h")?;
/// assert_eq!(board.side(), Colour::Gote);
/// assert_eq!(board.play("7h7f").unwrap_err().to_string(), "illegal move '7h7f'");
/// assert_eq!(board.undo().as_deref(), Some("7j7h"));
/// assert_eq!(board.legal_moves().len(), 36);
///
/// let mut board = Board::from_sfen(Variant::Shogi, "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")?;
/// board.play("G*5b")?;
/// assert_eq!(board.sfen(), "4k4/4G4/4P4/9/9/9/9/9/4K4 w - 2");
/// assert_eq!(board.outcome().unwrap().to_string(), "sente checkmate");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Board {
    rules: Rules,
    line: AnyLine,
}

impl Board {
    /// The start of a game, under a [`Variant`] or its [`Rules`].
    pub fn new(rules: impl Into<Rules>) -> Self {
        let rules = rules.into();
        with_game!(rules, G, own => Self::from_line(rules, GameLine::new(G::start(own))))
    }

    /// A set-up position. Chu's SFEN is lishogi's.
    pub fn from_sfen(rules: impl Into<Rules>, sfen: &str) -> Result<Self, PositionError> {
        Self::from_text(rules.into(), sfen.trim_start_matches('\u{feff}'), Notation::Usi)
    }

    /// The game and its rule set.
    pub fn variant(&self) -> Variant {
        self.rules.variant()
    }

    /// The variant with its options.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The current position. SFEN holds neither the history nor a deferred promotion.
    pub fn sfen(&self) -> String {
        self.to_text(Notation::Usi)
    }

    /// The side to move.
    pub fn side(&self) -> Colour {
        with_game!(&self.line, line => line.position().side())
    }

    /// Every square, in reading order: rank by rank from gote's side, from the highest file down.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let size = self.variant().size();
        (0..size * size).map(move |index| Square::from_cell((index / size, index % size), size))
    }

    /// `None` for an empty square, and for one off the board.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        with_game!(&self.line, line => line.position().piece_at(square))
    }

    /// The kinds that a side holds, each with its count, in SFEN's order. Chu has no hands.
    pub fn hand(&self, colour: Colour) -> Vec<(PieceKind, usize)> {
        with_game!(&self.line, line => line.position().pieces_in_hand(colour))
    }

    /// Whether the side to move's king is attacked. In chu, that is its only royal.
    pub fn is_in_check(&self) -> bool {
        with_game!(&self.line, line => line.position().in_check(Plain))
    }

    /// Whether the side to move may declare a win by impasse instead of moving.
    pub fn may_declare(&self) -> bool {
        with_game!(&self.line, line => line.position().may_declare())
    }

    /// The moves that may be played now, in no particular order: none once the game is over.
    pub fn moves(&self) -> Vec<Move> {
        with_game!(&self.line, line => unpacked(line, &line.legal_moves()))
    }

    /// The same [`moves`](Self::moves), in USI notation.
    pub fn legal_moves(&self) -> Vec<String> {
        self.moves().iter().map(Move::to_string).collect()
    }

    /// Whether [`play_move`](Self::play_move) would take the move.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.allows(mv, Strictness::Referee)
    }

    /// Plays any spelling of a legal move. On an error, nothing changes.
    pub fn play_move(&mut self, mv: Move) -> Result<(), MoveError> {
        self.play_as(mv, Strictness::Referee)
    }

    /// As [`play_move`](Self::play_move), from USI notation.
    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        self.play_move(self.parse_move(text.trim(), Notation::Usi, Strictness::Referee)?)
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo_move(&mut self) -> Option<Move> {
        with_game!(&mut self.line, line => line.undo().map(|mv| unpack(line, mv)))
    }

    /// As [`undo_move`](Self::undo_move), in USI notation.
    pub fn undo(&mut self) -> Option<String> {
        self.undo_move().map(|mv| mv.to_string())
    }

    /// The moves played since the position was set up.
    pub fn history(&self) -> Vec<Move> {
        with_game!(&self.line, line => unpacked(line, line.moves()))
    }

    /// The board as it was set up, before any move.
    pub fn start(&self) -> Self {
        with_game!(&self.line, line => Self::from_line(self.rules, GameLine::new(line.positions()[0])))
    }

    /// The result, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        with_game!(&self.line, line => line.outcome())
    }

    /// Counts the lines of exactly `depth` moves, on this thread. Repetition is not tested.
    pub fn perft(&self, depth: u32) -> u64 {
        with_game!(&self.line, line => perft::count(line.position(), depth, LastPly::Count))
    }
}

/// For the rest of the crate, which also speaks XBoard's notation and hears clients' moves.
impl Board {
    /// `line` is played under `rules`.
    pub(crate) fn from_line(rules: Rules, line: impl Into<AnyLine>) -> Self {
        Self { rules, line: line.into() }
    }

    pub(crate) fn line(&self) -> &AnyLine {
        &self.line
    }

    pub(crate) fn from_text(
        rules: Rules,
        text: &str,
        notation: Notation,
    ) -> Result<Self, PositionError> {
        with_game!(rules, G, own => {
            Ok(Self::from_line(rules, GameLine::new(G::from_text(text, notation, own)?)))
        })
    }

    /// Reads a position with its moves, as a client's `position` command gives them.
    pub(crate) fn parse(rules: Rules, text: &str, notation: Notation) -> Result<Self, SetupError> {
        with_game!(rules, G, own => Ok(Self::from_line(rules, parse_position::<G>(text, notation, own)?)))
    }

    /// The same game under other rules, if they allow it.
    pub(crate) fn replayed_under(&self, rules: Rules) -> Option<Self> {
        let mut board = Self::from_sfen(rules, &self.start().sfen()).ok()?;
        self.history().into_iter().try_for_each(|mv| board.play_as(mv, Strictness::Client)).ok()?;
        Some(board)
    }

    pub(crate) fn to_text(&self, notation: Notation) -> String {
        with_game!(&self.line, line => line.position().to_text(notation))
    }

    /// The first position, unless it is the game's usual one.
    pub(crate) fn setup_text(&self, notation: Notation) -> Option<String> {
        let start = self.start();
        (start.sfen() != Self::new(self.rules).sfen()).then(|| start.to_text(notation))
    }

    /// The current position as a start of its own, unless its history bears on the next move.
    pub(crate) fn without_idle_history(&self) -> Self {
        with_game!(&self.line, line => match line.is_repetition_at_stake() {
            true => self.clone(),
            false => Self::from_line(self.rules, GameLine::new(*line.position())),
        })
    }

    /// Hashes the current position.
    pub(crate) fn key(&self) -> u64 {
        with_game!(&self.line, line => line.position().key())
    }

    /// The length of the [`history`](Self::history).
    pub(crate) fn plies_played(&self) -> usize {
        with_game!(&self.line, line => line.moves().len())
    }

    pub(crate) fn allows(&self, mv: Move, strictness: Strictness) -> bool {
        with_game!(&self.line, line => line.check(mv, strictness).is_ok())
    }

    /// Whether a move may be played and leaves the king unattacked, which chu does not require.
    pub(crate) fn is_safe(&self, mv: Move) -> bool {
        with_game!(&self.line, line => {
            let position = line.position();
            let is_safe = |mv| position.is_safe(Plain, mv, position.in_check(Plain));
            position.pack_played_move(mv).is_some_and(is_safe)
        })
    }

    pub(crate) fn last_move(&self) -> Option<Move> {
        with_game!(&self.line, line => line.moves().last().map(|&mv| unpack(line, mv)))
    }

    /// Takes back moves until only the first `plies` are left.
    pub(crate) fn rewind(&mut self, plies: usize) {
        while self.plies_played() > plies {
            self.undo_move();
        }
    }

    /// Reads a move, legal or not.
    pub(crate) fn read_move(&self, text: &str, notation: Notation) -> Result<Move, MoveError> {
        with_game!(&self.line, line => line.position().read_move(text, notation))
    }

    pub(crate) fn play_as(&mut self, mv: Move, strictness: Strictness) -> Result<(), MoveError> {
        with_game!(&mut self.line, line => line.check(mv, strictness).map(|mv| line.play(mv)))
    }

    /// Reads a move that may be played now.
    pub(crate) fn parse_move(
        &self,
        text: &str,
        notation: Notation,
        strictness: Strictness,
    ) -> Result<Move, MoveError> {
        with_game!(&self.line, line => Ok(unpack(line, line.parse_move(text, notation, strictness)?)))
    }

    /// Writes a move of the current position.
    pub(crate) fn move_text(&self, mv: Move, notation: Notation) -> String {
        let captures_on_the_way = mv.via().and_then(|via| self.piece_at(via)).is_some();
        notation.move_text(mv, captures_on_the_way, self.variant().size())
    }

    /// Writes a line of play from the current position, as far as it is legal.
    pub(crate) fn line_text(&self, moves: &[Move], notation: Notation) -> Vec<String> {
        with_game!(&self.line, line => {
            let mut position = *line.position();
            let write_and_play = |&mv| {
                let mv = position.pack_played_move(mv)?;
                let text = position.move_text(mv, notation);
                position = position.after(mv);
                Some(text)
            };
            moves.iter().map_while(write_and_play).collect()
        })
    }

    /// Writes the [`history`](Self::history).
    pub(crate) fn history_text(&self, notation: Notation) -> Vec<String> {
        self.start().line_text(&self.history(), notation)
    }
}

/// The line is there only so that `G` can be inferred.
fn unpack<G: Game>(_: &GameLine<G>, mv: G::Move) -> Move {
    G::unpack_move(mv)
}

fn unpacked<G: Game>(_: &GameLine<G>, moves: &[G::Move]) -> Vec<Move> {
    moves.iter().copied().map(G::unpack_move).collect()
}

/// A diagram in ASCII, on several lines.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&with_game!(&self.line, line => line.position().diagram()))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Board").field(&self.sfen()).finish()
    }
}
