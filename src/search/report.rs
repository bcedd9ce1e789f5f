//! What a search answers.

use std::time::Duration;

use crate::base::Score;
use crate::base::score::{MATE, WON, plies_to_mate};
use crate::game::Move;

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at most this.
    Upper = 1,
    /// The true score is at least this.
    Lower = 2,
    /// It is the true score, to the depth searched.
    Exact = 3,
}

/// A principal variation: a move, its score, and the play expected after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PvLine<M = Move> {
    /// The depth of the iteration that gave it, in plies.
    pub depth: u32,
    /// The most plies that any line of that iteration reached.
    pub selective_depth: u32,
    /// For the side to move. A forced result is near ±32,000: see [`mate_in`](Self::mate_in).
    pub score: Score,
    /// It is not exact where a search was stopped in the middle of an iteration.
    pub bound: Bound,
    /// Never empty, and legal given the game's history.
    pub moves: Vec<M>,
}

impl<M> PvLine<M> {
    /// A mate that the solver found. The winner makes its last move, so its length tells whose it is.
    pub(crate) fn forced(moves: Vec<M>, depth: u32) -> Self {
        let win = (MATE - moves.len() as Score).max(WON);
        let score = if moves.len() % 2 == 1 { win } else { -win };
        Self { depth, selective_depth: moves.len() as u32, score, bound: Bound::Exact, moves }
    }

    /// The plies until a forced result, negative when the side to move loses.
    pub fn mate_in(&self) -> Option<i32> {
        plies_to_mate(self.score)
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<M = Move> {
    /// Best first. Empty only if there was no move to search.
    pub lines: Vec<PvLine<M>>,
    /// Moves played, on all threads.
    pub nodes: u64,
    /// Since the search was asked for.
    pub elapsed: Duration,
    /// Thousandths of the transposition table that this search has filled.
    pub hash_full: u32,
}

impl<M: Copy> Report<M> {
    /// The first move of the best line.
    pub fn best_move(&self) -> Option<M> {
        self.lines.first().map(|line| line.moves[0])
    }

    pub(crate) fn map<N>(&self, convert: fn(M) -> N) -> Report<N> {
        let line = |line: &PvLine<M>| {
            let PvLine { depth, selective_depth, score, bound, .. } = *line;
            let moves = line.moves.iter().copied().map(convert).collect();
            PvLine { depth, selective_depth, score, bound, moves }
        };
        let Self { nodes, elapsed, hash_full, .. } = *self;
        Report { lines: self.lines.iter().map(line).collect(), nodes, elapsed, hash_full }
    }
}
