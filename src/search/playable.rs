//! What the search needs of a game.

use crate::game::MoveOrdering;
use crate::nnue::Nnue;

/// A game with its move ordering and its network.
pub trait Playable: MoveOrdering + Nnue {}

impl<G: MoveOrdering + Nnue> Playable for G {}
