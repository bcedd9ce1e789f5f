//! Who plays each game, with which colour, and from which opening.

use serde::Serialize;

/// Which engines meet. With two engines there is no difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Tournament {
    /// Every engine meets every other
    #[default]
    RoundRobin,
    /// The first engine meets each of the others
    Gauntlet,
}

/// The pairings take turns, a game each, so a game's number means the same however many are played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Each holds two engines by index, the lower first.
    pub pairings: Vec<[usize; 2]>,
}

/// One game of a [`Schedule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// An index into the schedule's pairings.
    pub pairing: usize,
    /// Every pairing plays each opening twice, with the colours swapped.
    pub opening: usize,
    /// Sente's engine and gote's.
    pub engines: [usize; 2],
}

impl Schedule {
    /// For two engines or more.
    pub fn new(tournament: Tournament, engines: usize) -> Self {
        let firsts = match tournament {
            Tournament::RoundRobin => engines,
            Tournament::Gauntlet => 1,
        };
        let meets_the_rest = |first| (first + 1..engines).map(move |second| [first, second]);
        Self { pairings: (0..firsts).flat_map(meets_the_rest).collect() }
    }

    /// Games count from 1.
    pub fn fixture(&self, number: usize) -> Fixture {
        let count = self.pairings.len();
        let (round, pairing) = ((number - 1) / count, (number - 1) % count);
        let [first, second] = self.pairings[pairing];
        // This parity gives each engine sente in half the games of every round.
        let is_sente = (round % 2 + first + second) % 2 == 1;
        let engines = if is_sente { [first, second] } else { [second, first] };
        Fixture { pairing, opening: round / 2, engines }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_pairing_plays_each_opening_once_with_either_colour() {
        for (tournament, pairings) in [(Tournament::RoundRobin, 10), (Tournament::Gauntlet, 4)] {
            let schedule = Schedule::new(tournament, 5);
            let fixtures: Vec<_> = (1..=4 * pairings).map(|it| schedule.fixture(it)).collect();
            let games: HashSet<_> = fixtures.iter().map(|it| (it.engines, it.opening)).collect();
            assert_eq!((schedule.pairings.len(), games.len()), (pairings, 4 * pairings));
            for &([sente, gote], opening) in &games {
                assert!(opening < 2 && games.contains(&([gote, sente], opening)));
                assert!(tournament == Tournament::RoundRobin || sente == 0 || gote == 0);
            }
            for round in fixtures.chunks(pairings) {
                assert_eq!(round.iter().filter(|it| it.engines[0] == 0).count(), 2);
            }
        }
    }

    #[test]
    fn of_two_engines_the_first_is_sente_in_odd_games() {
        let schedule = Schedule::new(Tournament::Gauntlet, 2);
        let games = [1, 2, 3].map(|it| schedule.fixture(it)).map(|it| (it.engines, it.opening));
        assert_eq!(games, [([0, 1], 0), ([1, 0], 0), ([0, 1], 1)]);
    }
}
