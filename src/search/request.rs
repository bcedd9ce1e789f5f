//! What a search is asked, and what it answers.

use std::time::Duration;

use smallvec::SmallVec;

use super::lag::Lag;
use crate::base::Score;
use crate::game::{Game, GameLine};

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The main time that this move may use, with any increment that is already credited to it.
    pub remaining: Duration,
    /// What each later move adds.
    pub increment: Duration,
    /// Time for this move after the main time, lost if unused.
    pub byoyomi: Duration,
    /// Moves until the main time is topped up, this one included.
    pub moves_to_go: Option<u32>,
}

/// A search ends at the first limit that it meets. With none, it ends when stopped, or when it can
/// go no deeper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub clock: Option<Clock>,
    /// Used in full, less the overhead, unless the clock would run out first.
    pub move_time: Option<Duration>,
    pub lag: Lag,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
}

/// A position to search, and how.
#[derive(Clone)]
pub struct Request<G: Game> {
    pub game: GameLine<G>,
    /// The continuations of the record to choose among.
    pub root_moves: Vec<G::Move>,
    pub limits: Limits,
    /// How many of the best moves get an exact score and a line.
    pub multi_pv: usize,
    /// How much the side to move dislikes a draw.
    pub contempt: Score,
    /// The game is drawn once [`Game::ply`] reaches this.
    pub max_plies: Option<u32>,
}

impl<G: Game> Request<G> {
    /// Asks for the best of all moves.
    pub fn new(game: GameLine<G>, limits: Limits) -> Self {
        let root_moves = game.continuations();
        Self { game, root_moves, limits, multi_pv: 1, contempt: 0, max_plies: None }
    }
}

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// A root move with its score and the play expected after it.
#[derive(Clone, Debug)]
pub struct PvLine<M> {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Score,
    pub bound: Bound,
    /// Never empty, and legal given the game's history.
    pub moves: SmallVec<[M; 16]>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug)]
pub struct Report<M> {
    /// Best first, at most `multi_pv`. Empty only if the request had no root moves.
    pub lines: Vec<PvLine<M>>,
    /// Moves played, on all threads.
    pub nodes: u64,
    pub elapsed: Duration,
    /// Thousandths of the hash table that this search has filled.
    pub hash_full: u32,
}
