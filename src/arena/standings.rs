//! The score of a match so far, from the first engine's side.

use std::collections::{BTreeMap, HashMap};

use super::match_game::MatchGame;
use super::stats::Pentanomial;
use crate::base::Colour;

/// A way that games ended, by which the summary groups them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Termination {
    pub forfeit: bool,
    /// The engine that won: 0 for the first.
    pub winner: Option<usize>,
    pub reason: String,
}

/// Its arrays are indexed by engine. A forfeit is a loss like any other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standings {
    pub names: [String; 2],
    pub wins: usize,
    pub losses: usize,
    pub draws: usize,
    pub pairs: Pentanomial,
    /// The half points of each pair that lacks its other game.
    unpaired: HashMap<usize, usize>,
    pub forfeits: [usize; 2],
    pub terminations: BTreeMap<Termination, usize>,
    pub engine_moves: [usize; 2],
    pub engine_ms: [u64; 2],
}

impl Standings {
    pub fn new(names: [String; 2]) -> Self {
        Self { names, ..Self::default() }
    }

    pub fn games(&self) -> usize {
        self.wins + self.losses + self.draws
    }

    pub(super) fn add(&mut self, game: &MatchGame) {
        let winner = game.winner.map(|side| game.engine(side));
        let (count, half_points) = match winner {
            Some(0) => (&mut self.wins, 2),
            Some(_) => (&mut self.losses, 0),
            None => (&mut self.draws, 1),
        };
        *count += 1;
        let pair = (game.number - 1) / 2;
        match self.unpaired.remove(&pair) {
            Some(other) => self.pairs.0[other + half_points] += 1,
            None => _ = self.unpaired.insert(pair, half_points),
        }
        let forfeit = game.forfeit.is_some();
        if let Some(winner) = winner.filter(|_| forfeit) {
            self.forfeits[1 - winner] += 1;
        }
        *self
            .terminations
            .entry(Termination { forfeit, winner, reason: game.reason.clone() })
            .or_default() += 1;
        for side in Colour::BOTH {
            let engine = game.engine(side);
            self.engine_moves[engine] =
                self.engine_moves[engine].saturating_add(game.engine_moves[side]);
            self.engine_ms[engine] = self.engine_ms[engine].saturating_add(game.engine_ms[side]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_form_in_any_order_and_a_forfeit_is_a_loss() {
        let (sente, gote) = (Some(Colour::Sente), Some(Colour::Gote));
        let mut standings = Standings::default();
        for (number, winner, forfeit) in [
            (4, None, false),
            (1, sente, false),
            (5, sente, true),
            (2, gote, false),
            (3, gote, false),
            (6, gote, false),
        ] {
            standings.add(&MatchGame {
                number,
                sente: String::new(),
                gote: String::new(),
                winner,
                reason: String::new(),
                forfeit: forfeit.then(String::new),
                sfen: String::new(),
                moves: Vec::new(),
                opening_plies: 0,
                engine_moves: [1, 0],
                engine_ms: [0, 0],
            });
        }
        assert_eq!((standings.wins, standings.losses, standings.draws), (4, 1, 1));
        assert_eq!(standings.pairs, Pentanomial([0, 1, 0, 0, 2]));
        assert_eq!((standings.forfeits, standings.engine_moves), ([0, 1], [3, 3]));
    }
}
