//! An engine as the referee sees it, whichever protocol it speaks.

use std::time::Duration;

use super::clock::GameClock;
use super::error::Forfeit;
use crate::base::{Colour, Score};

/// What an engine is told when it must move.
pub struct MoveRequest<'a> {
    /// Every move of the game, in the engine's notation.
    pub moves: &'a [String],
    pub side: Colour,
    pub clock: Option<GameClock>,
    pub opponent_clock: Option<GameClock>,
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

pub struct MoveReply {
    pub action: Action,
    /// The last score that the engine gave for this move.
    pub score: Option<Score>,
    pub spent: Duration,
}

/// What the handshake showed of an engine.
#[derive(Default)]
pub struct EngineInfo {
    pub name: Option<String>,
    /// Options that the user set and the engine lacks.
    pub unknown_options: Vec<String>,
}

pub trait Player: Send {
    fn info(&self) -> &EngineInfo;

    /// `setup` is the first position, in the engine's notation, unless that is the usual one.
    fn new_game(&mut self, setup: Option<&str>) -> Result<(), Forfeit>;

    fn think(&mut self, request: &MoveRequest) -> Result<MoveReply, Forfeit>;

    fn game_over(&mut self, side: Colour, winner: Option<Colour>, reason: &str);
}

/// An option that an engine declared.
#[derive(Debug, PartialEq, Eq)]
pub struct EngineOption {
    pub name: String,
    /// `check`, `combo`, `button` and so on.
    pub kind: String,
    /// The values of a combo, or else the default.
    pub values: Vec<String>,
}

impl EngineOption {
    pub fn find<'a>(options: &'a [Self], name: &str) -> Option<&'a Self> {
        options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Whether the engine lists this value. Another engine's option of the same name, such as
    /// `Rules`, may take other values than Shishi's.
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
