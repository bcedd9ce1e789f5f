//! Openings that look like a player's, yet differ from game to game.

use fastrand::Rng;

use super::best_move::{best_move, soft_limit};
use super::trainable::Trainable;
use crate::base::{Colour, Score};
use crate::game::GameLine;
use crate::search::{Request, Searcher};

const NODES: u64 = 200;
/// A side without a plan considers one quiet move in this many.
const QUIET_MOVES_IN: usize = 3;
/// A side with a plan considers this many of its next moves.
const PLANNED_MOVES: usize = 2;
/// When the moves considered lose more than this, all the others are too.
const MARGIN: Score = 150;

/// Plays the best of a few moves at each ply. Each side has an even chance of following a
/// [`plan`](crate::game::Training::plan). The line is shorter than `plies` if the game ends.
pub fn develop<G: Trainable>(
    start: G,
    plies: usize,
    searcher: &mut Searcher,
    rng: &mut Rng,
) -> GameLine<G> {
    let mut plans = Colour::BOTH.map(|side| if rng.bool() { G::plan(side, rng) } else { vec![] });
    let (mut line, mut expected) = (GameLine::new(start), 0);
    let limits = soft_limit(NODES);
    while line.moves().len() < plies && line.outcome().is_none() {
        let (position, all) = (line.position(), line.continuations());
        let plan = &mut plans[position.side()];
        let planned: Vec<_> =
            plan.iter().filter(|mv| all.contains(mv)).take(PLANNED_MOVES).collect();
        let is_considered = |mv: &G::Move| match planned.is_empty() {
            true => position.is_noisy(*mv) || rng.usize(..QUIET_MOVES_IN) == 0,
            false => planned.contains(&mv),
        };
        let few: Vec<_> = all.iter().copied().filter(is_considered).collect();
        let mut search = |moves| best_move(searcher, Request::among(line.clone(), moves, limits));
        let choice = (!few.is_empty()).then(|| search(few));
        let (mv, score) =
            choice.filter(|&(_, score)| score >= expected - MARGIN).unwrap_or_else(|| search(all));
        if let Some(step) = plan.iter().position(|&planned| planned == mv) {
            plan.remove(step);
        }
        line.play(mv);
        expected = -score;
    }
    line
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Game, Notation, Searchable};
    use crate::search::Limits;
    use crate::shogi::{Rules, Shogi};

    #[test]
    fn openings_differ_stay_close_and_reach_the_corner_castles() {
        let (mut searcher, mut rng) = (Searcher::new(), Rng::with_seed(1));
        let (mut keys, mut close, mut cornered) = (HashSet::new(), 0, 0);
        for _ in 0..60 {
            let line = develop(Shogi::start(Rules::default()), 40, &mut searcher, &mut rng);
            assert_eq!(line.moves().len(), 40);
            keys.insert(line.position().board_key());
            let board = line.position().to_text(Notation::Usi);
            cornered += usize::from(board.starts_with('k') || board.contains("/K"));
            let score = best_move(&mut searcher, Request::new(line, Limits::nodes(1000))).1;
            close += usize::from(score.abs() < 1000);
        }
        assert_eq!(keys.len(), 60);
        assert!(close >= 45 && cornered >= 1, "{close} close, {cornered} cornered");
    }
}
