//! The rules of a game: its positions, its moves, and how it ends.

use super::notation::XBOARD_PASS;
use super::{
    DirtyPieces, Move, MoveError, Notation, Outcome, Piece, PieceKind, PieceNames, PositionError,
    Square,
};
use crate::base::isa::Plain;
use crate::base::{Colour, Isa, MoveWord, Sink};

/// Which moves to generate. Each move of [`ALL`](stage::ALL) is in exactly one of the others.
pub mod stage {
    /// Captures, and the promotions that quiescence search should try.
    pub const NOISY: u8 = 1;
    /// The other moves worth searching.
    pub const QUIET: u8 = 2;
    /// Moves that are almost never best: pointless non-promotions, and further spellings of one
    /// move. A search turns to them only when it has no other.
    pub const UNLIKELY: u8 = 4;
    /// The moves that perft counts.
    pub const ALL: u8 = NOISY | QUIET | UNLIKELY;
}

/// A position of one game, with its rules. Holding one proves that it is playable.
///
/// A `line` is the positions of a game so far, oldest first, and is never empty.
pub trait Game: Copy + Send + Sync + 'static {
    /// A [`Move`] packed in 16 bits.
    type Move: MoveWord;
    type Rules: Copy + Default + PartialEq + std::fmt::Debug + Send + Sync;

    /// On the command line, in match logs, in PGN and in XBoard's `variant`.
    const NAME: &str;
    /// The value of `USI_Variant`.
    const USI_NAME: &str;
    /// Files, and ranks.
    const SIZE: usize;
    /// Whether a captured piece goes to the captor's hand.
    const HAS_HANDS: bool;
    /// Every kind of piece.
    const PIECES: &[PieceNames];

    fn start(rules: Self::Rules) -> Self;

    fn from_text(text: &str, notation: Notation, rules: Self::Rules)
    -> Result<Self, PositionError>;

    fn to_text(&self, notation: Notation) -> String;

    /// The board in ASCII, on several lines, each ending in a newline.
    fn diagram(&self) -> String;

    /// `None` for an empty square, and for one off the board.
    fn piece_at(&self, square: Square) -> Option<Piece>;

    /// Where a side's king stands. In chu that is either royal, if it has two.
    fn royal(&self, colour: Colour) -> Option<Square>;

    /// The kinds that a side holds, each with its count, in SFEN's order.
    fn pieces_in_hand(&self, _: Colour) -> Vec<(PieceKind, usize)> {
        Vec::new()
    }

    /// Packs any spelling of a move that is legal here, leaving aside the game's history and its
    /// end. [`GameLine`](super::GameLine) knows those.
    fn pack_move(&self, mv: Move) -> Option<Self::Move>;

    /// As [`pack_move`](Self::pack_move), for a move that a client says was played. It also takes
    /// those that the rules forbid but a server is known to let through.
    fn pack_played_move(&self, mv: Move) -> Option<Self::Move> {
        self.pack_move(mv)
    }

    fn unpack_move(mv: Self::Move) -> Move;

    /// A move that only passes the turn, if the side to move has one.
    fn pass_move(&self) -> Option<Self::Move> {
        None
    }

    /// Reads a move, legal or not.
    fn read_move(&self, text: &str, notation: Notation) -> Result<Move, MoveError> {
        if notation == Notation::XBoard && text == XBOARD_PASS {
            let pass = self.pass_move().map(Self::unpack_move);
            return pass.ok_or_else(|| MoveError::Illegal(text.to_owned()));
        }
        notation.parse_move(text, Self::SIZE).ok_or_else(|| MoveError::Malformed(text.to_owned()))
    }

    /// Reads and [packs](Self::pack_move) a move.
    #[cfg(test)]
    fn parse_move(&self, text: &str, notation: Notation) -> Result<Self::Move, MoveError> {
        let mv = self.pack_move(self.read_move(text, notation)?);
        mv.ok_or_else(|| MoveError::Illegal(text.to_owned()))
    }

    fn move_text(&self, mv: Self::Move, notation: Notation) -> String {
        let mv = Self::unpack_move(mv);
        let captures_on_the_way = mv.via().and_then(|via| self.piece_at(via)).is_some();
        notation.move_text(mv, captures_on_the_way, Self::SIZE)
    }

    fn side(&self) -> Colour;

    /// Plies since the start of the game, which a set-up position gives in its move number.
    fn ply(&self) -> u32;

    /// Hashes everything that decides which moves are legal, apart from repetition.
    fn key(&self) -> u64;

    /// Gives `sink` the legal moves of the [`stage`]s in `STAGES`, leaving aside the game's history
    /// and its end. In chu these include moves that leave a royal attacked.
    fn generate<const STAGES: u8, I: Isa>(&self, isa: I, sink: &mut impl Sink<Self::Move>);

    /// Plays a legal move, trusting the caller. The search copies positions, and never unmakes.
    fn apply<I: Isa>(&mut self, isa: I, mv: Self::Move) -> DirtyPieces;

    /// The result where this position alone ends the game, although moves might be generated.
    /// It is asked at every node, so it rules that out quickly.
    fn decided(&self) -> Option<Outcome>;

    /// The result if the game has ended in the last position of `line`. The earlier ones matter
    /// only once it has occurred four times. [`GameLine::outcome`](super::GameLine::outcome) adds
    /// the loss of a side whose every move would be a banned repeat.
    fn outcome(line: &[Self]) -> Option<Outcome>;

    /// Equal in the positions that the rules of repetition count as the same.
    fn repetition_key(&self) -> u64 {
        self.key()
    }

    /// Whether a move is illegal if it repeats a position.
    fn bans_repeats(&self) -> bool {
        false
    }

    /// Whether the side to move may declare a win instead of moving.
    #[inline(always)]
    fn may_declare(&self) -> bool {
        false
    }

    /// The moves of [`stage::ALL`], for code that is not hot.
    fn moves(&self) -> Vec<Self::Move> {
        let mut moves = Vec::new();
        self.generate::<{ stage::ALL }, _>(Plain, &mut moves);
        moves
    }

    /// The position after a legal move, for code that is not hot.
    fn after(&self, mv: Self::Move) -> Self {
        let mut next = *self;
        next.apply(Plain, mv);
        next
    }
}
