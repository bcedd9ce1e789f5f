//! What one search makes of a position.

use super::judgement::Continuation;
use crate::base::score::{MATE, WON};
use crate::base::{ResourceError, Score};
use crate::engine::Engine;
use crate::game::{Move, Strictness};
use crate::search::{Limits, StopSignal};
use crate::variant::Board;

/// A line is cut to this many plies unless it mates. Its end is little better than a guess.
const LINE_PLIES: usize = 8;
/// The most forced moves in a row that are played through before a search.
const FORCED_PLIES: usize = 16;

#[derive(Clone)]
pub(super) struct Appraisal {
    /// For the side to move.
    pub score: Score,
    /// Empty if the game is over.
    pub line: Vec<Move>,
    depth: u32,
}

impl Appraisal {
    /// The engine is cleared first, so the answer does not depend on what it searched before.
    pub fn new(
        engine: &mut Engine,
        mut board: Board,
        limits: Limits,
        stop: &StopSignal,
    ) -> Result<Self, ResourceError> {
        let mut forced = Vec::new();
        let mut appraisal = loop {
            if let Some(score) = final_score(&board) {
                break Self { score, line: Vec::new(), depth: 0 };
            }
            engine.clear();
            // The search takes any return to an earlier position for a draw, but a player who
            // repeats once has given up nothing.
            let root = board.without_idle_history();
            let mut report = engine.search_with(&root, limits, stop, &mut |_| {})?;
            let best = report.lines.swap_remove(0);
            // On a clock, the search answers at once when it has no choice, with a score of no use.
            let is_unsearched = limits.move_time.is_some_and(|time| report.elapsed < time)
                && best.depth == 1
                && best.mate_in().is_none();
            if !is_unsearched || forced.len() == FORCED_PLIES {
                break Self { score: best.score, line: best.moves, depth: best.depth };
            }
            board = after_move(&board, best.moves[0]);
            forced.push(best.moves[0]);
        };
        for mv in forced.into_iter().rev() {
            let score = -appraisal.score;
            appraisal.score = if score.abs() > WON { score - score.signum() } else { score };
            appraisal.line.insert(0, mv);
        }
        Ok(appraisal)
    }

    /// The same, as the worth of the move that led to the position.
    pub fn reached_by(&self, mv: Move) -> Continuation {
        let mut line = [&[mv], &self.line[..]].concat();
        if self.score.abs() < WON {
            line.truncate(LINE_PLIES);
        }
        Continuation { line, score: -self.score, depth: self.depth }
    }

    /// The search's own choice, if its result is forced and so needs no search of its own.
    pub fn proof(&self) -> Option<Continuation> {
        let Self { score, depth, .. } = *self;
        let is_forced = score.abs() >= WON && !self.line.is_empty();
        is_forced.then(|| Continuation {
            line: self.line.clone(),
            score: score + score.signum(),
            depth,
        })
    }
}

/// The result for the side to move, if the rules have ended the game or let that side end it.
fn final_score(board: &Board) -> Option<Score> {
    let score = |winner| if winner == board.side() { MATE } else { -MATE };
    let ended = board.outcome().map(|outcome| outcome.winner.map_or(0, score));
    ended.or_else(|| board.may_declare().then_some(MATE))
}

/// `mv` comes from a record or a search, so it is legal.
pub(super) fn after_move(board: &Board, mv: Move) -> Board {
    let mut next = board.clone();
    next.play_as(mv, Strictness::Client).expect("the move is legal");
    next
}
