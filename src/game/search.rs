//! What a search needs of a game beyond its rules.

use super::{Game, Parameters, PieceSquare, stage};
use crate::base::isa::Plain;
use crate::base::{Colour, Isa, Score};

/// What coming back to an earlier board is worth to the side that is to move there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    /// Repeating the cycle would draw.
    Draw,
    /// Repeating the cycle would win.
    Win,
    /// Repeating the cycle would lose.
    Loss,
    /// The board is the same, and the hand is better.
    Better,
    /// The board is the same, and the hand is worse.
    Worse,
    /// The move that led here is illegal.
    Banned,
}

/// The groups of pieces that correction history hashes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorrectionClass {
    Pawn,
    Royal,
    /// One of the few kinds that dominate the board.
    Major,
    Minor,
}

/// The hot routines of a search. Each is `#[inline(always)]`, or wraps itself in [`Isa::enter`].
///
/// A search treats a sole chu royal as a king that may not be left attacked, so that having no
/// safe move loses in both games.
pub trait Searchable: Game {
    /// How many plies a game between equals lasts, roughly. Time management plans for it.
    const TYPICAL_PLIES: u32;
    /// Every [`PieceSquare::index`] is below this.
    const PIECE_SQUARES: usize;
    /// The search's margins and reductions in this game.
    const PARAMETERS: &Parameters;
    /// Whether [`key_after`](Self::key_after) is so cheap that it pays to prefetch a move's
    /// transposition table entry before playing it.
    const PREFETCH_TT: bool = false;

    /// What `shishi bench` searches: a position on each line.
    const BENCH_POSITIONS: &str;

    fn correction_class(kind: usize) -> CorrectionClass;

    /// For each colour, a bit for each of its pieces within two steps of a move's destination.
    fn surroundings(&self, mv: Self::Move) -> [u64; 2];

    /// Hashes the board and the side to move. Positions can repeat only where these keys do.
    fn board_key(&self) -> u64;

    /// The key that a legal move leads to.
    #[inline(always)]
    fn key_after(&self, mv: Self::Move) -> u64 {
        self.after(mv).key()
    }

    /// Judges the last position of `line` by the first time that it comes back, without waiting
    /// for the fourth. Asked only when its board key may have occurred before. Never looks past a
    /// null move.
    fn repetition(line: &[Self]) -> Option<Repetition>;

    /// Each piece on the board or in a hand.
    fn piece_squares(&self) -> impl Iterator<Item = PieceSquare>;

    /// Shows `visit` each piece-square that only one of two positions has: with `true` if that is
    /// this one, and `false` if it is `earlier`.
    fn changes_since(&self, earlier: &Self, visit: impl FnMut(PieceSquare, bool));

    /// Whether the side to move must save its king.
    fn in_check<I: Isa>(&self, isa: I) -> bool;

    /// Whether the generator would give this move, which may be any word at all, in the noisy or
    /// the quiet stage. It may also accept legal moves of the unlikely stage.
    fn is_legal<I: Isa>(&self, isa: I, mv: Self::Move) -> bool;

    /// Whether a legal move leaves the mover's king safe, or takes the last enemy royal.
    fn is_safe<I: Isa>(&self, isa: I, mv: Self::Move, in_check: bool) -> bool;

    /// The [safe](Self::is_safe) moves of the noisy and the quiet stage, for code that is not hot.
    fn safe_moves(&self) -> Vec<Self::Move> {
        let (mut moves, in_check) = (Vec::new(), self.in_check(Plain));
        self.generate::<{ stage::NOISY | stage::QUIET }, _>(Plain, &mut moves);
        moves.retain(|&mv| self.is_safe(Plain, mv, in_check));
        moves
    }

    /// Plays a null move. The side to move is not in check.
    fn apply_null<I: Isa>(&mut self, isa: I);

    /// Whether a move of the noisy or the quiet stage belongs to the noisy one.
    fn is_noisy(&self, mv: Self::Move) -> bool;

    /// What a move wins on the spot by capture and promotion, on the evaluation's scale.
    fn gain(&self, mv: Self::Move) -> Score;

    /// What the mover stands to lose where it lands, on the same scale.
    fn stake(&self, mv: Self::Move) -> Score;

    /// Static exchange evaluation (SEE): whether the captures that a move starts on its last square
    /// win at least `threshold`.
    fn see_ge<I: Isa>(&self, isa: I, mv: Self::Move, threshold: Score) -> bool;

    /// A move that mates at once, where one is cheap to find. The side to move is not in check.
    fn mate_in_one<I: Isa>(&self, isa: I) -> Option<Self::Move>;

    /// How near a side that is far ahead has come to mating, from 0 up, on the evaluation's scale.
    /// A game whose material leads straight to a mate, as a full hand does, needs none.
    #[inline(always)]
    fn king_hunt<I: Isa>(&self, _isa: I, _hunter: Colour) -> Score {
        0
    }
}
