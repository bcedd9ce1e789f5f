//! Engine matches: two programs, a referee, a log and statistics. See [`Match`].

mod adjudication;
mod append;
mod clock;
mod error;
mod export;
mod journal;
mod openings;
mod player;
mod process;
mod referee;
mod runner;
mod spec;
mod stats;
mod table;
mod tally;
mod tether;
mod usi;
mod variant;
mod xboard;

use std::path::PathBuf;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use append::{AppendFile, trim_zeros};
pub use error::MatchError;
pub use export::Format;
pub use journal::Played;
pub use openings::{Openings, random_opening};
pub use runner::Event;
pub use spec::{EngineSpec, Limit, Protocol, TimeControl};
pub use stats::{Hypothesis, Sprt};
pub use tally::Tally;
pub use variant::Variant;

use crate::game::GameLine;

/// The plies of a random opening, unless the user says otherwise.
pub const RANDOM_PLIES: usize = 8;

/// A match to be played. [`run`](Self::run) plays it and returns the [`Tally`].
pub struct Match<G: Variant> {
    pub engines: [EngineSpec; 2],
    pub rules: G::Rules,
    pub games: usize,
    /// How many games are played at once.
    pub concurrency: usize,
    pub openings: Openings<G>,
    pub adjudication: Adjudication,
    /// Ends the match as soon as the finished pairs decide this test.
    pub sprt: Option<Sprt>,
    /// The games already in this file count, and are not played again.
    pub log: Option<PathBuf>,
    pub exports: Vec<(PathBuf, Format)>,
}

impl<G: Variant> Match<G> {
    /// One game at a time from random openings, each played out, with nothing saved.
    pub fn new(engines: [EngineSpec; 2], rules: G::Rules, games: usize) -> Self {
        Self {
            engines,
            rules,
            games,
            concurrency: 1,
            openings: Openings::Random { plies: RANDOM_PLIES, seed: 0 },
            adjudication: Adjudication::default(),
            sprt: None,
            log: None,
            exports: Vec::new(),
        }
    }

    /// The opening of a game, counting games from 1.
    fn opening(&self, number: usize) -> GameLine<G> {
        self.openings.get((number - 1) / 2, self.rules)
    }
}
