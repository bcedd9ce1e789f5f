//! What training needs of a game.

use crate::game::Training;
use crate::search::Playable;

/// A game that the search can play, with its settings for training.
pub trait Trainable: Playable + Training {}

impl<G: Playable + Training> Trainable for G {}
