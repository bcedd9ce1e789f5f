//! What a search is asked.

use super::time::Limits;
use crate::base::Score;
use crate::game::{Game, GameLine};

/// A position to search, and how.
#[derive(Clone)]
pub struct Request<G: Game> {
    pub game: GameLine<G>,
    /// The continuations of the game to choose among.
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
