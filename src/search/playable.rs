//! What the search needs of a game.

use crate::game::{Mating, MoveOrdering};
use crate::nnue::Nnue;

/// A game with its move ordering, its checks and its network.
pub trait Playable: MoveOrdering + Mating + Nnue {}

impl<G: MoveOrdering + Mating + Nnue> Playable for G {}
