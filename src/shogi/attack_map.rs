//! All the squares that each side attacks, found a set at a time.

use super::{Bitboard, Gait, Pair, Shogi, attacks};
use crate::base::{Colour, Isa};

/// The squares that each side attacks, whoever stands on them.
#[derive(Clone, Copy)]
pub struct AttackMap<I> {
    /// By any piece, and by two or more.
    pub once: Pair<I>,
    pub twice: Pair<I>,
    /// The same without the king.
    pub once_by_army: Pair<I>,
    pub twice_by_army: Pair<I>,
    pub by_pawn: Pair<I>,
    pub by_knight: Pair<I>,
    pub by_lance: Pair<I>,
    /// By a silver, or a piece that moves as a gold.
    pub by_general: Pair<I>,
    /// By a bishop or a horse.
    pub by_diagonal: Pair<I>,
    /// By a rook or a dragon.
    pub by_straight: Pair<I>,
}

impl<I: Isa> AttackMap<I> {
    #[inline(always)]
    pub fn new(isa: I, position: &Shogi) -> Self {
        let armies = position.armies(isa);
        let silvers = armies & Pair::alike(isa, position.with_gait(Gait::Silver));
        let golds = armies & Pair::alike(isa, position.with_gait(Gait::Gold));
        let knights = armies & Pair::alike(isa, position.with_gait(Gait::Knight));
        let pawns = armies & Pair::alike(isa, position.with_gait(Gait::Pawn));
        let mut counts = AttackCounts::new(isa);
        counts.add((silvers | golds).shifted(1, -1));
        counts.add((silvers | golds).shifted(1, 0));
        counts.add((silvers | golds).shifted(1, 1));
        counts.add(golds.shifted(0, -1));
        counts.add(golds.shifted(0, 1));
        counts.add(golds.shifted(-1, 0));
        counts.add(silvers.shifted(-1, -1));
        counts.add(silvers.shifted(-1, 1));
        let by_general = counts.once.mended();
        let by_pawn = counts.add(pawns.shifted(1, 0)).mended();
        let by_knight = counts.add(knights.shifted(2, -1)) | counts.add(knights.shifted(2, 1));
        counts = AttackCounts { once: counts.once.mended(), twice: counts.twice.mended() };

        let lances = armies & Pair::alike(isa, position.with_gait(Gait::Lance));
        let by_lance = counts.add(slid_forward(lances, Pair::alike(isa, !position.occupied())));
        let by_diagonal =
            counts.add_slides(isa, position, Gait::Bishop, position.diagonal_sliders());
        let by_straight = counts.add_slides(isa, position, Gait::Rook, position.straight_sliders());
        let AttackCounts { once: once_by_army, twice: twice_by_army } = counts;
        let ring = |colour| position.king(colour).map_or(Bitboard::EMPTY, attacks::king);
        counts.add(Pair::new(isa, [ring(Colour::Sente), ring(Colour::Gote)]));
        Self {
            once: counts.once,
            twice: counts.twice,
            once_by_army,
            twice_by_army,
            by_pawn,
            by_knight: by_knight.mended(),
            by_lance,
            by_general,
            by_diagonal,
            by_straight,
        }
    }

    /// What each side's enemy attacks.
    #[inline(always)]
    pub fn swapped(&self) -> Self {
        Self {
            once: self.once.swapped(),
            twice: self.twice.swapped(),
            once_by_army: self.once_by_army.swapped(),
            twice_by_army: self.twice_by_army.swapped(),
            by_pawn: self.by_pawn.swapped(),
            by_knight: self.by_knight.swapped(),
            by_lance: self.by_lance.swapped(),
            by_general: self.by_general.swapped(),
            by_diagonal: self.by_diagonal.swapped(),
            by_straight: self.by_straight.swapped(),
        }
    }
}

/// The attacks of all the lances. No two share a square, since one would block the other.
#[inline(always)]
fn slid_forward<I: Isa>(lances: Pair<I>, empty: Pair<I>) -> Pair<I> {
    let (mut passed, mut open) = (lances, empty);
    for ranks in [1, 2, 4] {
        passed = passed | open & passed.shifted(ranks, 0);
        open = open & open.shifted(ranks, 0);
    }
    // A slide that leaves its window has two ranks to go.
    passed = passed.mended();
    (passed | empty & passed.shifted(1, 0)).shifted(1, 0).mended()
}

/// Counts the attackers of each square, up to two.
#[derive(Clone, Copy)]
struct AttackCounts<I> {
    once: Pair<I>,
    twice: Pair<I>,
}

impl<I: Isa> AttackCounts<I> {
    #[inline(always)]
    fn new(isa: I) -> Self {
        let none = Pair::alike(isa, Bitboard::EMPTY);
        Self { once: none, twice: none }
    }

    /// Counts one more attacker of each of the squares, and hands them back.
    #[inline(always)]
    fn add(&mut self, squares: Pair<I>) -> Pair<I> {
        *self = Self { once: self.once | squares, twice: self.twice | self.once & squares };
        squares
    }

    /// Counts the attacks of `pieces`, which all slide as `slide` does, and returns them.
    #[inline(always)]
    fn add_slides(&mut self, isa: I, position: &Shogi, slide: Gait, pieces: Bitboard) -> Pair<I> {
        static OWNERS: [[Bitboard; 2]; 2] =
            [[Bitboard::ALL, Bitboard::EMPTY], [Bitboard::EMPTY, Bitboard::ALL]];
        let mut all = Pair::alike(isa, Bitboard::EMPTY);
        for from in pieces {
            let colour = Colour::BOTH[position.pieces(Colour::Gote).bit(from)];
            let reach = attacks::attacks(colour, slide, from, position.occupied())
                | attacks::steps(Colour::Sente, position.kind_on(from).gait(), from);
            all = all | self.add(Pair::alike(isa, reach) & Pair::new(isa, OWNERS[colour]));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::Game;
    use crate::game::properties::random_positions;
    use crate::shogi::Square;

    #[test]
    fn the_map_agrees_with_the_attackers_of_each_square() {
        for position in random_positions(&[Shogi::start(Default::default()); 6]) {
            for colour in Colour::BOTH {
                let attack_map = AttackMap::new(Plain, &position);
                let squares = |gaits: &[Gait], least: u32| {
                    let pieces = gaits.iter().map(|&gait| position.with_gait(gait));
                    let pieces = pieces.fold(Bitboard::EMPTY, |all, some| all | some);
                    let attackers = |to| position.attackers(colour, to, position.occupied());
                    Square::all()
                        .filter(|&to| (attackers(to) & pieces).count() >= least)
                        .fold(Bitboard::EMPTY, |all, to| all | Bitboard::of(to))
                };
                use Gait::*;
                let all = [King, Pawn, Lance, Knight, Silver, Gold, Bishop, Horse, Rook, Dragon];
                assert_eq!(
                    [attack_map.once[colour], attack_map.twice[colour]],
                    [squares(&all, 1), squares(&all, 2)]
                );
                assert_eq!(attack_map.once_by_army[colour], squares(&all[1..], 1));
                assert_eq!(attack_map.twice_by_army[colour], squares(&all[1..], 2));
                assert_eq!(attack_map.by_pawn[colour], squares(&[Pawn], 1));
                assert_eq!(attack_map.by_lance[colour], squares(&[Lance], 1));
                assert_eq!(attack_map.by_knight[colour], squares(&[Knight], 1));
                assert_eq!(attack_map.by_general[colour], squares(&[Silver, Gold], 1));
                assert_eq!(attack_map.by_diagonal[colour], squares(&[Bishop, Horse], 1));
                assert_eq!(attack_map.by_straight[colour], squares(&[Rook, Dragon], 1));
            }
        }
    }
}
