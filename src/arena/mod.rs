//! Engine matches: two programs or more, a referee, a log and statistics. See [`MatchConfig`].

mod adjudication;
mod append;
mod child_guard;
mod clock;
mod config;
mod engine_pair;
mod error;
mod export;
mod match_game;
mod match_log;
mod openings;
mod player;
mod process;
mod ratings;
mod recording;
mod referee;
mod runner;
mod schedule;
mod spec;
mod standings;
mod stats;
mod usi;
mod xboard;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use append::{AppendFile, trim_zeros};
pub use config::{MatchConfig, RANDOM_PLIES};
pub use error::MatchError;
pub use export::ExportFormat;
pub use match_game::MatchGame;
pub use openings::{Openings, random_opening};
pub use ratings::ratings;
pub use runner::MatchEvent;
pub use schedule::Tournament;
pub use spec::{EngineLimits, EngineSpec, Protocol, TimeLimit};
pub use standings::{Entrant, Finish, HeadToHead, Standings};
pub use stats::{Hypothesis, Sprt};
