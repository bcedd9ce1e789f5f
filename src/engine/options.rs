//! What a user may set.

use std::time::Duration;

use super::constraints::{Constraints, Declaration};
use crate::base::{Colour, Score};
use crate::{chu, shogi};

/// Full strength.
pub const MAX_LEVEL: i32 = 20;

/// Where `resign` gives up when `resign_score` is not set.
const HOPELESS: Score = 2500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Shogi,
    Chu,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub game: GameKind,
    pub chu: chu::Rules,
    pub impasse: shogi::Impasse,
    pub hash_megabytes: i32,
    pub threads: i32,
    pub ponder: bool,
    pub multi_pv: i32,
    pub level: i32,
    /// How far below the best an opening move may score and still be played.
    pub variety: Score,
    pub overhead_ms: i32,
    pub resign: bool,
    /// Resign when this far behind, unless it is 0.
    pub resign_score: Score,
    pub contempt: Score,
    /// The client draws the game at this ply, unless it is 0.
    pub max_plies: i32,
    /// The side that must mate by checks alone.
    pub tsume_attacker: Option<Colour>,
    /// Every search is analysis, even one that answers by itself.
    pub analyse_mode: bool,
    /// The number of chu's lowest rank on the wire. The engine itself always counts from 1.
    pub first_rank: i32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game: GameKind::Shogi,
            chu: chu::Rules::default(),
            impasse: shogi::Impasse::Points27,
            hash_megabytes: 64,
            threads: 1,
            ponder: false,
            multi_pv: 1,
            level: MAX_LEVEL,
            variety: 0,
            overhead_ms: 50,
            resign: false,
            resign_score: 0,
            contempt: 0,
            max_plies: 0,
            tsume_attacker: None,
            analyse_mode: false,
            first_rank: 1,
        }
    }
}

impl Options {
    pub(super) fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_ms as u64)
    }

    pub(super) fn shogi_rules(&self, constraints: Constraints) -> shogi::Rules {
        let playable = constraints.declaration != Declaration::Ignored
            || self.impasse == shogi::Impasse::TryRule;
        shogi::Rules { impasse: if playable { self.impasse } else { shogi::Impasse::None } }
    }

    pub(super) fn chu_rules(&self, constraints: Constraints) -> chu::Rules {
        let promote_on_entry = self.chu.promote_on_entry || constraints.presumes_promote_on_entry;
        chu::Rules { promote_on_entry, ..self.chu }
    }

    /// Whether the chosen game is played by the same rules under `other`.
    pub(super) fn has_rules_of(&self, other: &Self) -> bool {
        match self.game {
            GameKind::Shogi => self.impasse == other.impasse,
            GameKind::Chu => self.chu == other.chu,
        }
    }

    pub(super) fn resigns_at(&self, score: Score) -> bool {
        match self.resign_score {
            0 => self.resign && score <= -HOPELESS,
            deficit => score <= -deficit,
        }
    }
}
