//! All that describes a match before it starts.

use std::path::PathBuf;

use super::adjudication::Adjudication;
use super::export::ExportFormat;
use super::openings::Openings;
use super::schedule::{Schedule, Tournament};
use super::spec::EngineSpec;
use super::stats::Sprt;
use crate::variant::Rules;

/// The plies of a random opening, unless the user says otherwise.
pub const RANDOM_PLIES: usize = 8;

/// A match to be played. [`run`](Self::run) plays it and returns the [`Standings`].
pub struct MatchConfig {
    /// Two or more.
    pub engines: Vec<EngineSpec>,
    pub tournament: Tournament,
    pub rules: Rules,
    /// For each pairing.
    pub games: usize,
    /// How many games are played at once.
    pub concurrency: usize,
    pub openings: Openings,
    pub adjudication: Adjudication,
    /// Ends a match of two engines as soon as this test accepts a hypothesis.
    pub sprt: Option<Sprt>,
    /// The games already in this file count, and are not played again.
    pub log: Option<PathBuf>,
    pub exports: Vec<(PathBuf, ExportFormat)>,
}

impl MatchConfig {
    /// One game at a time from random openings, each played out, with nothing saved.
    pub fn new(engines: Vec<EngineSpec>, rules: Rules, games: usize) -> Self {
        Self {
            engines,
            tournament: Tournament::default(),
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

    /// The games of all the pairings.
    pub fn total_games(&self) -> usize {
        self.games * self.schedule().pairings.len()
    }

    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.tournament, self.engines.len())
    }
}
