//! What a search needs of a game beyond its rules.

use super::Game;
use crate::base::{Isa, Score};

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

/// The hot routines of a search. Each is `#[inline(always)]`, or wraps itself in [`Isa::enter`].
///
/// A search treats a sole chu royal as a king that may not be left attacked, so that having no
/// safe move loses in both games.
pub trait Tactics: Game {
    /// Every [`slot`](Self::slot) is below this.
    const SLOTS: usize;
    /// Every [`folded_slot`](Self::folded_slot) is below this.
    const FOLDED_SLOTS: usize;
    /// Every one of the [`cues`](Self::cues) is below this.
    const CUES: usize;
    /// How many quiet moves are worth trying one ply from the leaves.
    const BREADTH: usize;
    /// Whether [`key_after`](Self::key_after) is so cheap that it pays to load the table's entry
    /// for a move before playing it.
    const LOADS_AHEAD: bool = false;

    /// What the cues of a position's moves are read from.
    type Scene: Copy;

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

    /// Whether the side to move must save its king.
    fn in_check<I: Isa>(&self, isa: I) -> bool;

    /// Whether the generator would give this move, which may be any word at all, in the noisy or
    /// the quiet stage. It may also accept legal idle moves.
    fn is_legal<I: Isa>(&self, isa: I, mv: Self::Move) -> bool;

    /// Whether a legal move leaves the mover's king safe, or takes the last enemy royal.
    fn is_safe<I: Isa>(&self, isa: I, mv: Self::Move, in_check: bool) -> bool;

    /// Hands the turn over. The side to move is not in check.
    fn apply_null<I: Isa>(&mut self, isa: I);

    /// Whether a legal move that is not idle belongs to the noisy stage.
    fn is_noisy(&self, mv: Self::Move) -> bool;

    /// A quick guess at whether a legal move gives check. It only favours moves in the search. A
    /// scene may tell the same sooner.
    fn may_check(&self, scene: Option<&Self::Scene>, mv: Self::Move) -> bool;

    /// What a move wins on the spot by capture and promotion, on the evaluation's scale.
    fn gain(&self, mv: Self::Move) -> Score;

    /// What the mover stands to lose where it lands, on the same scale.
    fn stake(&self, mv: Self::Move) -> Score;

    /// Whether the exchange that a move starts on its last square wins at least `threshold`.
    fn exchange_wins<I: Isa>(&self, isa: I, mv: Self::Move, threshold: Score) -> bool;

    /// A move that mates at once, where one is cheap to find. The side to move is not in check.
    fn mate_in_one<I: Isa>(&self, isa: I) -> Option<Self::Move>;

    /// Numbers a move by the kind of piece and its destination, whatever its colour.
    fn slot(&self, mv: Self::Move) -> usize;

    /// A coarser numbering, for tables that are indexed by two moves.
    fn folded_slot(&self, mv: Self::Move) -> usize;

    /// `None` where the moves have no cues. The side to move is not in check.
    fn scene<I: Isa>(&self, isa: I) -> Option<Self::Scene>;

    /// Whether the scene shows that nothing could take the piece after a quiet move.
    fn is_out_of_reach(scene: &Self::Scene, mv: Self::Move) -> bool;

    /// The least that the scene shows a quiet move to lose, or 0. It overlooks a slider that bears
    /// on the square only through the piece that takes.
    #[inline(always)]
    fn evident_loss(&self, _scene: &Self::Scene, _mv: Self::Move) -> Score {
        0
    }

    /// Numbers the circumstances of a quiet move, such as what it flees and what it threatens. The
    /// search learns what each is worth, and so can rank moves that it has never tried.
    fn cues(&self, scene: &Self::Scene, mv: Self::Move) -> [usize; 4];
}
