//! How far a side has come in hunting the enemy king down.

use super::attack_map::AttackMap;
use super::bitboard::Bitboard;
use super::piece_table::Class;
use super::position::Chu;
use super::square::SIZE;
use crate::base::{Colour, Isa, Score};

/// For each step that a piece stands nearer to the king than the far edge does.
const APPROACH: [(Class, Score); 4] =
    [(Class::Stepper, 20), (Class::Slider, 30), (Class::Raptor, 60), (Class::Lion, 100)];
/// For each of the first two attackers of a square that is one step from the king, or two.
const ATTACK: [Score; 2] = [100, 30];
/// For a king with no guards, and what each takes off that at one step from it, or two.
const EXPOSURE: Score = 2500;
const GUARD: [Score; 2] = [400, 200];

impl Chu {
    /// Nothing counts while the enemy has two royals, so taking one comes first.
    #[inline(always)]
    pub(super) fn hunt_progress<I: Isa>(&self, isa: I, hunter: Colour) -> Score {
        let Some(king) = self.king(!hunter) else { return 0 };
        let mut progress = EXPOSURE;
        for (class, step) in APPROACH {
            for square in self.pieces(hunter, class) {
                progress += step * (SIZE - 1 - square.distance(king)) as Score;
            }
        }
        let attack_map = AttackMap::new(isa, self);
        let once = attack_map.first.squares(isa, hunter, 1);
        let twice = attack_map.second.squares(isa, hunter, 1);
        let zone = Bitboard::king_zone(king);
        let inner = zone & self.pieces(!hunter, Class::Royal).dilated();
        for (ring, squares) in [inner, zone & !inner].into_iter().enumerate() {
            let count = |set: Bitboard| (set & squares).len() as Score;
            progress += ATTACK[ring] * (count(once) + count(twice));
            progress -= GUARD[ring] * count(self.occupied_by(!hunter));
        }
        progress.max(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::{Game, Notation};

    fn progress(hunter: Colour, board: &str) -> Score {
        let position = Chu::from_text(&format!("{board} b - 1"), Notation::Usi, Default::default());
        position.unwrap().hunt_progress(Plain, hunter)
    }

    #[test]
    fn approaching_attacking_and_stripping_the_king_are_progress() {
        let stages = [
            "kg10/gg10/12/12/12/12/12/12/12/12/12/9N1K",
            "kg10/gg10/12/12/12/5N6/12/12/12/12/12/11K",
            "kg10/gg10/12/3N8/12/12/12/12/12/12/12/11K",
            "kg10/g11/12/3N8/12/12/12/12/12/12/12/11K",
        ];
        let values = stages.map(|board| progress(Colour::Sente, board));
        assert!(values.is_sorted_by(|before, after| before < after), "{values:?}");
        // The lion attacks the guard on 11b, and three squares of the outer ring.
        assert_eq!(values[2], EXPOSURE - 3 * GUARD[0] + 8 * 100 + ATTACK[0] + 3 * ATTACK[1]);
        assert_eq!(progress(Colour::Gote, "k11/12/12/12/12/12/12/12/8n3/12/10GG/10GK"), values[2]);
    }

    #[test]
    fn a_second_royal_leaves_nothing_to_hunt() {
        assert_eq!(progress(Colour::Sente, "k10+e/12/12/3N8/12/12/12/12/12/12/12/11K"), 0);
    }
}
