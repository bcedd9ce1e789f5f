//! A history of each [move feature](MoveOrdering::move_features), which orders quiet moves that the
//! other tables know nothing of.

use super::gravity::update_history;
use crate::base::memory;
use crate::game::MoveOrdering;

/// Features learn nothing from a move that they already rank this far below the best.
const MOVE_FEATURE_MARGIN: i32 = 4000;
/// A power of two above any game's move features, so that a mask keeps each in bounds.
const ENTRIES: usize = 1 << 13;

pub struct MoveFeatureHistory(Box<[i16; ENTRIES]>);

impl MoveFeatureHistory {
    pub fn new() -> Option<Self> {
        memory::table(ENTRIES)?.try_into().ok().map(Self)
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn score(&self, move_features: [usize; 4]) -> i32 {
        let mut total = 0;
        for feature in move_features {
            total += i32::from(self.0[feature % ENTRIES]);
        }
        total
    }

    /// Moves the best move's features up and those of each other quiet move down, by more the worse
    /// the pair was ranked. Plain rewards would sink every common feature alike, since most moves fail.
    #[inline(always)]
    pub fn update<G: MoveOrdering>(
        &mut self,
        position: &G,
        ordering: &G::OrderingContext,
        best: G::Move,
        searched: &[G::Move],
        bonus: i32,
    ) {
        const { assert!(G::MOVE_FEATURES <= ENTRIES) };
        let winners = position.move_features(ordering, best);
        let (top, share) = (self.score(winners), 4 * bonus / (searched.len() as i32 + 3));
        for &mv in searched {
            if position.is_noisy(mv) {
                continue;
            }
            let losers = position.move_features(ordering, mv);
            let shortfall =
                (MOVE_FEATURE_MARGIN + self.score(losers) - top).clamp(0, 2 * MOVE_FEATURE_MARGIN);
            let step = share * shortfall / MOVE_FEATURE_MARGIN;
            for (winner, loser) in winners.into_iter().zip(losers) {
                update_history(&mut self.0[winner], step);
                update_history(&mut self.0[loser], -step);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::{Game, Notation};
    use crate::shogi::Shogi;

    #[test]
    fn what_is_learnt_of_one_fork_ranks_another_above_a_single_attack() {
        let ordering = |sfen| {
            let position = Shogi::from_text(sfen, Notation::Usi, Default::default()).unwrap();
            (position, position.ordering_context(Plain).unwrap())
        };
        let drop = |position: &Shogi, text| position.parse_move(text, Notation::Usi).unwrap();
        let mut move_features = MoveFeatureHistory::new().unwrap();
        let (position, first) = ordering("k8/9/4r1b2/9/9/9/9/9/8K b N 1");
        move_features.update(
            &position,
            &first,
            drop(&position, "N*4e"),
            &[drop(&position, "N*2e")],
            500,
        );

        let (position, second) = ordering("8k/9/9/9/9/g1s6/9/9/8K b N 1");
        let score =
            |text| move_features.score(position.move_features(&second, drop(&position, text)));
        assert!(score("N*8h") > score("N*6h"));
    }
}
