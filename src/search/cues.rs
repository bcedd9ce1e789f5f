//! Learns, during a game, what each [cue](Tactics::cues) says of a quiet move.

use super::history::nudge;
use super::parameters::CUE_MARGIN;
use crate::game::Tactics;

/// A power of two above any game's cues, so that a mask keeps each in bounds.
const ENTRIES: usize = 1 << 13;

pub struct Cues(Box<[i16; ENTRIES]>);

impl Default for Cues {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

impl Cues {
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn score<G: Tactics>(&self, position: &G, scene: &G::Scene, mv: G::Move) -> i32 {
        self.total(position.cues(scene, mv))
    }

    /// Moves the best move's cues up and each quiet failure's down, by more the worse the pair was
    /// ranked. Plain rewards would sink every common cue alike, since most moves fail.
    #[inline(always)]
    pub fn learn<G: Tactics>(
        &mut self,
        position: &G,
        scene: &G::Scene,
        best: G::Move,
        failures: &[G::Move],
        bonus: i32,
    ) {
        const { assert!(G::CUES <= ENTRIES) };
        let winners = position.cues(scene, best);
        let (top, share) = (self.total(winners), 4 * bonus / (failures.len() as i32 + 3));
        for &mv in failures {
            if position.is_noisy(mv) {
                continue;
            }
            let losers = position.cues(scene, mv);
            let shortfall = (CUE_MARGIN + self.total(losers) - top).clamp(0, 2 * CUE_MARGIN);
            let step = share * shortfall / CUE_MARGIN;
            for (winner, loser) in winners.into_iter().zip(losers) {
                nudge(&mut self.0[winner], step);
                nudge(&mut self.0[loser], -step);
            }
        }
    }

    #[inline(always)]
    fn total(&self, cues: [usize; 4]) -> i32 {
        let mut total = 0;
        for cue in cues {
            total += i32::from(self.0[cue % ENTRIES]);
        }
        total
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
        let scene = |sfen| {
            let position = Shogi::from_text(sfen, Notation::Usi, Default::default()).unwrap();
            (position, position.scene(Plain).unwrap())
        };
        let drop = |position: &Shogi, text| position.parse_move(text, Notation::Usi).unwrap();
        let mut cues = Cues::default();
        let (position, first) = scene("k8/9/4r1b2/9/9/9/9/9/8K b N 1");
        cues.learn(&position, &first, drop(&position, "N*4e"), &[drop(&position, "N*2e")], 500);

        let (position, second) = scene("8k/9/9/9/9/g1s6/9/9/8K b N 1");
        let score = |text| cues.score(&position, &second, drop(&position, text));
        assert!(score("N*8h") > score("N*6h"));
    }
}
