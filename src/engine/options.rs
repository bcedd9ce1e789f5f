//! What a user may set.

use std::time::Duration;

use super::constraints::{Constraints, Declaration};
use crate::base::score::sigmoid;
use crate::base::{Colour, Score};
use crate::mate::Interpositions;
use crate::variant::{IMPASSE, PROMOTE_ON_ENTRY, Rules, Variant};

/// Full strength.
pub const MAX_LEVEL: i32 = 20;

/// The expected result at which `resign` gives up when `resign_score` is not set.
const HOPELESS: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub rules: Rules,
    pub hash_megabytes: i32,
    pub threads: i32,
    pub ponder: bool,
    pub own_book: bool,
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
    pub interpositions: Interpositions,
    /// Every search is analysis, even one that answers by itself.
    pub analyse_mode: bool,
    /// The number of chu's lowest rank on the wire. The engine itself always counts from 1.
    pub first_rank: i32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rules: Variant::USI_DEFAULT.into(),
            hash_megabytes: 64,
            threads: 1,
            ponder: false,
            own_book: true,
            multi_pv: 1,
            level: MAX_LEVEL,
            variety: 0,
            overhead_ms: 50,
            resign: false,
            resign_score: 0,
            contempt: 0,
            max_plies: 0,
            tsume_attacker: None,
            interpositions: Interpositions::Auto,
            analyse_mode: false,
            first_rank: 1,
        }
    }
}

impl Options {
    pub(super) fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_ms as u64)
    }

    /// The rules as they hold with this client.
    pub(super) fn rules_under(&self, constraints: Constraints) -> Rules {
        let mut rules = self.rules;
        if constraints.declaration == Declaration::Ignored && IMPASSE.value(rules) != "try-rule" {
            rules = IMPASSE.with(rules, "none");
        }
        if constraints.presumes_promote_on_entry {
            rules = PROMOTE_ON_ENTRY.with(rules, "true");
        }
        rules
    }

    /// A lead of `unit` points multiplies the odds of winning by e.
    pub(super) fn resigns_at(&self, points: Score, unit: Score) -> bool {
        match self.resign_score {
            0 => self.resign && sigmoid(f64::from(points) / f64::from(unit)) <= HOPELESS,
            deficit => points <= -deficit,
        }
    }
}
