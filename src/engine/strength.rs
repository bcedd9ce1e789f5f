//! `Level` and `Variety`: playing below full strength.
//!
//! A low level errs as a person does. It looks only a few moves ahead, so it walks into tactics,
//! and it wavers among the moves that seem good at that depth. It never plays one that it saw lose.
//! Level 0 also overlooks most of its moves, be they a mate or the rescue of a piece.

use fastrand::Rng;

use super::options::{MAX_LEVEL, Options};
use crate::base::Score;
use crate::base::score::WON;
use crate::game::Searchable;
use crate::search::Limits;

/// `Variety` applies to this many plies from the set-up. Games have parted ways by then.
const OPENING_PLIES: usize = 32;
/// The lowest level that sees far enough to end a won game.
const FINISHING_LEVEL: i32 = 12;
/// How likely level 0 is to notice a capture or promotion, and any other move.
const NOTICES_NOISY: f32 = 0.5;
const NOTICES_QUIET: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Strength {
    level: i32,
    /// How far below the best a move may score and still be played.
    margin: Score,
}

impl Strength {
    pub const FULL: Self = Self { level: MAX_LEVEL, margin: 0 };

    pub fn new(options: &Options, plies_played: usize) -> Self {
        let variety = if plies_played < OPENING_PLIES { options.variety } else { 0 };
        let handicap = MAX_LEVEL - options.level;
        Self { level: options.level, margin: variety.max(3 * handicap * handicap / 2) }
    }

    /// For a game that is won. Errors could only drag it out.
    pub fn finishing(options: &Options) -> Self {
        Self { level: options.level.max(FINISHING_LEVEL), margin: 0 }
    }

    /// The few safe moves that catch a beginner's eye. `None` if all of `moves` are to be searched.
    pub fn noticed<G: Searchable>(
        self,
        position: &G,
        moves: &[G::Move],
        rng: &mut Rng,
    ) -> Option<Vec<G::Move>> {
        if self.level > 0 {
            return None;
        }
        let mut noticed = position.safe_moves();
        noticed.retain(|mv| moves.contains(mv));
        let surely = rng.choice(noticed.iter().copied())?;
        let odds = |mv| if position.is_noisy(mv) { NOTICES_NOISY } else { NOTICES_QUIET };
        noticed.retain(|&mv| mv == surely || rng.f32() < odds(mv));
        Some(noticed)
    }

    pub fn uses_solver(self) -> bool {
        self.level == MAX_LEVEL
    }

    /// How many moves need an exact score.
    pub fn candidates(self) -> usize {
        match (self.margin, self.level) {
            (0, _) => 1,
            (_, ..=5) => 8,
            (_, ..=10) => 6,
            _ => 4,
        }
    }

    /// Depth and nodes set a level, not time, so it is the same on every machine.
    pub fn restrict(self, limits: Limits) -> Limits {
        if self.level == MAX_LEVEL {
            return limits;
        }
        let depth = (self.level as u32).div_ceil(2).max(1);
        let nodes = 1000 << (self.level / 2);
        Limits {
            depth: Some(limits.depth.map_or(depth, |asked| asked.min(depth))),
            soft_nodes: Some(nodes),
            ..limits
        }
    }

    /// Picks among scores that are sorted best first. The odds fall to nothing at the margin.
    pub fn choose(self, scores: &[Score], rng: &mut Rng) -> usize {
        let Some(&best) = scores.first().filter(|best| self.margin > 0 && best.abs() < WON) else {
            return 0;
        };
        let weight = |&score: &Score| (self.margin - (best - score).max(0)).max(0).pow(2);
        let weights = scores.iter().take(self.candidates()).map(weight);
        let mut ticket = rng.i32(0..weights.clone().sum());
        let wins = |weight| {
            ticket -= weight;
            ticket < 0
        };
        weights.into_iter().position(wins).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::score::MATE;

    fn level(level: i32) -> Strength {
        Strength::new(&Options { level, ..Options::default() }, 0)
    }

    /// How often each score is chosen in a thousand draws.
    fn tally(strength: Strength, scores: &[Score]) -> Vec<u32> {
        let (mut rng, mut counts) = (Rng::with_seed(1), vec![0; scores.len()]);
        (0..1000).for_each(|_| counts[strength.choose(scores, &mut rng)] += 1);
        counts
    }

    #[test]
    fn full_strength_changes_nothing() {
        let strength = level(MAX_LEVEL);
        assert_eq!(strength.candidates(), 1);
        assert_eq!(strength.restrict(Limits::default()), Limits::default());
        assert_eq!(tally(strength, &[10, 10]), [1000, 0]);
    }

    #[test]
    fn a_beginner_wavers_but_plays_no_move_that_it_saw_lose() {
        let counts = tally(level(1), &[0, -100, -300, -900, 2 - MATE]);
        assert!(counts[0] > counts[1] && counts[1] > counts[2] && counts[2] > 0, "{counts:?}");
        assert_eq!(counts[3..], [0, 0]);
        assert_eq!(tally(level(1), &[MATE - 1, MATE - 3]), [1000, 0]);
    }

    #[test]
    fn each_level_sees_as_far_and_errs_less_than_the_one_below() {
        for (lower, higher) in (0..MAX_LEVEL - 1).map(|n| (level(n), level(n + 1))) {
            let [low, high] = [lower, higher].map(|level| level.restrict(Limits::default()));
            assert!(high.depth >= low.depth && high.soft_nodes >= low.soft_nodes);
            assert!(higher.margin < lower.margin);
        }
    }

    #[test]
    fn variety_stays_within_its_margin_and_the_opening() {
        let options = Options { variety: 30, ..Options::default() };
        let counts = tally(Strength::new(&options, 0), &[50, 40, 20]);
        assert!(counts[1] > 0 && counts[2] == 0, "{counts:?}");
        assert_eq!(tally(Strength::new(&options, OPENING_PLIES), &[50, 49]), [1000, 0]);
    }
}
