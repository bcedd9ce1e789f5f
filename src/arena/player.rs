//! An engine as the referee sees it, whichever protocol it speaks.

use std::time::Duration;

use super::clock::GameClock;
use super::error::Forfeit;
use crate::base::score::{MATE, WON};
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
    pub thinking: Thinking,
    /// The reply that the engine expects, as it wrote it.
    pub expected: Option<String>,
    pub spent: Duration,
}

/// The last score that an engine gave for a move, and the depth that came with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thinking {
    pub score: Option<Score>,
    pub depth: Option<u32>,
}

/// The score of a mate in so many plies, for the engine or against it.
pub fn mate_score(wins: bool, plies: u32) -> Score {
    let score = MATE.saturating_sub_unsigned(plies).max(WON);
    if wins { score } else { -score }
}

/// The plies of a mate that UCI or XBoard gives in moves.
pub fn mate_plies(wins: bool, moves: u32) -> u32 {
    moves.saturating_mul(2).saturating_sub(wins.into())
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
    /// `opponent` is the name that the other engine gives itself, by which it may be recognised.
    fn new_game(&mut self, setup: Option<&str>, opponent: Option<&str>) -> Result<(), Forfeit>;

    fn think(&mut self, request: &MoveRequest) -> Result<MoveReply, Forfeit>;

    /// Lets the engine think on its opponent's time. `next` is the request that will come if the
    /// opponent plays the move that the engine expects, if it named a legal one.
    fn ponder(&mut self, next: Option<&MoveRequest>) -> Result<(), Forfeit>;

    /// An engine that fails here keeps its result, and is restarted.
    fn game_over(
        &mut self,
        side: Colour,
        winner: Option<Colour>,
        reason: &str,
    ) -> Result<(), Forfeit>;
}

/// An option that an engine declared.
#[derive(Debug, PartialEq, Eq)]
pub struct DeclaredOption {
    pub name: String,
    /// `check`, `combo`, `button` and so on.
    pub kind: String,
    /// The values of a combo, or else the default.
    pub values: Vec<String>,
}

impl DeclaredOption {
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
