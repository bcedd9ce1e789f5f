//! All that describes a match before it starts.

use std::path::PathBuf;

use super::adjudication::Adjudication;
use super::export::ExportFormat;
use super::openings::Openings;
use super::spec::EngineSpec;
use super::stats::Sprt;
use crate::variant::{Board, Rules};

/// The plies of a random opening, unless the user says otherwise.
pub const RANDOM_PLIES: usize = 8;

/// A match to be played. [`run`](Self::run) plays it and returns the [`Standings`].
pub struct MatchConfig {
    pub engines: [EngineSpec; 2],
    pub rules: Rules,
    pub games: usize,
    /// How many games are played at once.
    pub concurrency: usize,
    pub openings: Openings,
    pub adjudication: Adjudication,
    /// Ends the match as soon as this test accepts a hypothesis.
    pub sprt: Option<Sprt>,
    /// The games already in this file count, and are not played again.
    pub log: Option<PathBuf>,
    pub exports: Vec<(PathBuf, ExportFormat)>,
}

impl MatchConfig {
    /// One game at a time from random openings, each played out, with nothing saved.
    pub fn new(engines: [EngineSpec; 2], rules: Rules, games: usize) -> Self {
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
    pub(super) fn opening(&self, number: usize) -> Board {
        self.openings.get((number - 1) / 2, self.rules)
    }
}
