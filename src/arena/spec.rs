//! An engine's command, options and limits, as `--engine` gives them.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use crate::game::Notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Usi,
    Uci,
    XBoard,
}

impl Protocol {
    pub(super) fn notation(self) -> Notation {
        match self {
            Self::Usi => Notation::Usi,
            Self::Uci | Self::XBoard => Notation::XBoard,
        }
    }
}

/// An engine's time, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeLimit {
    Fischer {
        base: u32,
        increment: u32,
    },
    /// `base` is added again after every so many `moves`.
    Repeating {
        moves: u32,
        base: u32,
        increment: u32,
    },
    Byoyomi {
        base: u32,
        period: u32,
    },
    PerMove(u32),
}

/// Where an engine's search ends: at the first of these that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct EngineLimits {
    pub time: Option<TimeLimit>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

/// How to run one engine. The serialised fields are those that a resumed match may not change.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EngineSpec {
    /// Replaces the name that the engine gives.
    #[serde(skip)]
    pub name: Option<String>,
    /// A bare name is looked up in `PATH`. A relative path starts from `dir`.
    pub program: PathBuf,
    pub args: Vec<String>,
    pub dir: Option<PathBuf>,
    pub protocol: Protocol,
    /// Names and values, in the order to send them. None holds a line break.
    pub options: Vec<(String, String)>,
    pub limit: EngineLimits,
    /// It thinks on its opponent's time.
    pub ponder: bool,
    /// How late a move may be: cutechess-cli's `timemargin`.
    #[serde(skip)]
    pub margin: Duration,
    /// The longest wait for the handshake, or for a move that has no time limit.
    #[serde(skip)]
    pub timeout: Duration,
}

impl EngineSpec {
    /// A USI engine with default options.
    pub fn new(program: impl Into<PathBuf>, limit: EngineLimits) -> Self {
        Self {
            name: None,
            program: program.into(),
            args: Vec::new(),
            dir: None,
            protocol: Protocol::Usi,
            options: Vec::new(),
            limit,
            ponder: false,
            margin: Duration::from_millis(100),
            timeout: Duration::from_secs(60),
        }
    }

    /// The value that the user gave this option. Case does not count in its name.
    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// What to call the engine until it has given its name.
    pub(super) fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.program.display().to_string())
    }
}
