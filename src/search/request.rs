//! What a search is asked.

use super::time::Limits;
use crate::base::Score;
use crate::game::{Game, GameLine, Parameters, Searchable};

/// A position to search, and how.
#[derive(Clone)]
pub struct Request<G: Game> {
    pub game: GameLine<G>,
    /// The continuations of the game to choose among.
    pub root_moves: Vec<G::Move>,
    /// If set, only this many of the quiet ones are searched: those first in the order of moves.
    /// Late moves at PV nodes are then reduced a ply more.
    pub shortlist: Option<usize>,
    pub limits: Limits,
    /// How many of the best moves get an exact score and a line.
    pub multi_pv: usize,
    /// How much the side to move dislikes a draw.
    pub contempt: Score,
    /// The game is drawn once [`Game::ply`] reaches this.
    pub max_plies: Option<u32>,
    /// Whether the mate solver gets a share of the search.
    pub uses_solver: bool,
    #[cfg(any(test, feature = "tune"))]
    pub parameters: Parameters,
    /// Gets a few of the search's nodes, to train the policy on.
    #[cfg(any(test, feature = "tune"))]
    pub samples: Option<std::sync::mpsc::Sender<super::SampledNode<G>>>,
}

impl<G: Searchable> Request<G> {
    /// Asks for the best of all moves.
    pub fn new(game: GameLine<G>, limits: Limits) -> Self {
        let root_moves = game.continuations();
        Self::among(game, root_moves, limits)
    }

    /// Asks for the best of `root_moves`.
    pub fn among(game: GameLine<G>, root_moves: Vec<G::Move>, limits: Limits) -> Self {
        Self {
            game,
            root_moves,
            shortlist: None,
            limits,
            multi_pv: 1,
            contempt: 0,
            max_plies: None,
            uses_solver: false,
            #[cfg(any(test, feature = "tune"))]
            parameters: *G::PARAMETERS,
            #[cfg(any(test, feature = "tune"))]
            samples: None,
        }
    }

    /// Constants that the compiler folds in, unless the build is for tuning or for its tests.
    #[inline(always)]
    pub fn parameters(&self) -> &Parameters {
        cfg_select! {
            any(test, feature = "tune") => &self.parameters,
            _ => G::PARAMETERS,
        }
    }
}
