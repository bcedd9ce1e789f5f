//! An engine as the referee sees it, whichever protocol it speaks.

use std::time::Duration;

use super::clock::Clock;
use super::error::Fault;
use crate::base::{Colour, Score};

/// What an engine is told when it must move.
pub struct Turn<'a> {
    /// Every move of the game, in the engine's notation.
    pub moves: &'a [String],
    pub side: Colour,
    pub clock: Option<Clock>,
    pub rival_clock: Option<Clock>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Action {
    /// As the engine wrote it, and not yet checked.
    Move(String),
    Resign,
    /// The engine says that it has won.
    ClaimWin,
    ClaimDraw,
}

pub struct Reply {
    pub action: Action,
    /// The last score that the engine gave for this move.
    pub score: Option<Score>,
    pub spent: Duration,
}

/// What start-up showed of an engine.
#[derive(Default)]
pub struct Introduction {
    pub name: Option<String>,
    /// Options that the user set and the engine lacks.
    pub unknown_options: Vec<String>,
}

pub trait Player: Send {
    fn introduction(&self) -> &Introduction;

    /// `setup` is the first position, in the engine's notation, unless that is the usual one.
    fn new_game(&mut self, setup: Option<&str>) -> Result<(), Fault>;

    fn think(&mut self, turn: &Turn) -> Result<Reply, Fault>;

    fn game_over(&mut self, side: Colour, winner: Option<Colour>, reason: &str);
}

/// An option that an engine declared.
#[derive(Debug, PartialEq, Eq)]
pub struct Declared {
    pub name: String,
    /// `check`, `combo`, `button` and so on.
    pub kind: String,
    /// The values of a combo, or else the default.
    pub values: Vec<String>,
}

impl Declared {
    pub fn find<'a>(options: &'a [Self], name: &str) -> Option<&'a Self> {
        options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Whether the engine knows this value. Another engine's `Rules` need not mean ours.
    pub fn offers(&self, value: &str) -> bool {
        match self.kind.as_str() {
            "check" => matches!(value, "true" | "false"),
            _ => self.values.iter().any(|own| own == value),
        }
    }
}

/// A result as XBoard and PGN write it.
pub fn result_text(winner: Option<Colour>) -> &'static str {
    winner.map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner])
}
