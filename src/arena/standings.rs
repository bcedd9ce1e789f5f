//! The results of a match so far.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::match_game::MatchGame;
use super::schedule::Schedule;
use super::stats::Pentanomial;
use crate::base::Colour;

/// How a game ended for the engines, by which the summary groups and orders the games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Draw,
    /// The engine with this index won.
    Win(usize),
    /// The engine with this index forfeited. The order is reversed, so that the first engine's wins
    /// come first here too.
    Forfeit(Reverse<usize>),
}

/// The score of one pairing, from its first engine's side. A forfeit is a loss like any other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeadToHead {
    pub engines: [usize; 2],
    pub wins: usize,
    pub losses: usize,
    pub draws: usize,
    pub pairs: Pentanomial,
    /// The half points of each opening that lacks its other game.
    unpaired: HashMap<usize, usize>,
}

impl HeadToHead {
    pub fn new(engines: [usize; 2]) -> Self {
        Self { engines, ..Self::default() }
    }

    pub fn games(&self) -> usize {
        self.wins + self.losses + self.draws
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    fn add(&mut self, opening: usize, winner: Option<usize>) {
        let (count, half_points) = match winner {
            Some(engine) if engine == self.engines[0] => (&mut self.wins, 2),
            Some(_) => (&mut self.losses, 0),
            None => (&mut self.draws, 1),
        };
        *count += 1;
        match self.unpaired.remove(&opening) {
            Some(other) => self.pairs.0[other + half_points] += 1,
            None => _ = self.unpaired.insert(opening, half_points),
        }
    }
}

/// One engine's totals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entrant {
    pub name: String,
    pub games: usize,
    pub half_points: usize,
    pub forfeits: usize,
    pub moves: usize,
    pub ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standings {
    pub entrants: Vec<Entrant>,
    /// In the order of the schedule.
    pub pairings: Vec<HeadToHead>,
    /// How many games ended each way, for each reason.
    pub finishes: BTreeMap<(Finish, String), usize>,
    schedule: Schedule,
}

impl Standings {
    pub(super) fn new(names: &[String], schedule: Schedule) -> Self {
        let entrant = |name: &String| Entrant { name: name.clone(), ..Entrant::default() };
        Self {
            entrants: names.iter().map(entrant).collect(),
            pairings: schedule.pairings.iter().copied().map(HeadToHead::new).collect(),
            finishes: BTreeMap::new(),
            schedule,
        }
    }

    pub fn games(&self) -> usize {
        self.pairings.iter().map(HeadToHead::games).sum()
    }

    /// The pairing that plays a game.
    pub fn pairing_of(&self, game: &MatchGame) -> &HeadToHead {
        &self.pairings[self.schedule.fixture(game.number).pairing]
    }

    pub(super) fn add(&mut self, game: &MatchGame) {
        let fixture = self.schedule.fixture(game.number);
        let engines = fixture.engines;
        self.pairings[fixture.pairing].add(fixture.opening, game.winner.map(|side| engines[side]));
        let finish = match game.winner {
            Some(side) if game.forfeit.is_some() => {
                self.entrants[engines[!side]].forfeits += 1;
                Finish::Forfeit(Reverse(engines[!side]))
            }
            Some(side) => Finish::Win(engines[side]),
            None => Finish::Draw,
        };
        *self.finishes.entry((finish, game.reason.clone())).or_default() += 1;
        for side in Colour::BOTH {
            let entrant = &mut self.entrants[engines[side]];
            entrant.games += 1;
            entrant.half_points += game.winner.map_or(1, |winner| 2 * usize::from(winner == side));
            entrant.moves = entrant.moves.saturating_add(game.engine_moves[side]);
            entrant.ms = entrant.ms.saturating_add(game.engine_ms[side]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Tournament;

    #[test]
    fn pairs_form_in_any_order_and_a_forfeit_is_a_loss() {
        let (sente, gote) = (Some(Colour::Sente), Some(Colour::Gote));
        let schedule = Schedule::new(Tournament::RoundRobin, 2);
        let mut standings = Standings::new(&["A".into(), "B".into()], schedule);
        for (number, winner, forfeit) in [
            (4, None, false),
            (1, sente, false),
            (5, sente, true),
            (2, gote, false),
            (3, gote, false),
            (6, gote, false),
        ] {
            let forfeit = forfeit.then(String::new);
            let engine_moves = [1, 0];
            standings.add(&MatchGame {
                number,
                winner,
                forfeit,
                engine_moves,
                ..Default::default()
            });
        }
        let score = &standings.pairings[0];
        assert_eq!((score.wins, score.losses, score.draws), (4, 1, 1));
        assert_eq!(score.pairs, Pentanomial([0, 1, 0, 0, 2]));
        let totals = standings.entrants.iter().map(|it| (it.half_points, it.forfeits, it.moves));
        assert_eq!(totals.collect::<Vec<_>>(), [(9, 0, 3), (3, 1, 3)]);
    }
}
