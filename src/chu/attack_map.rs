//! The attack map: each side's two cheapest attackers of every square, for the whole board at once.
//! The network's threat features and the move ordering read it.

use std::ops::Range;

use super::attack_sweep;
use super::byteboard::{Byteboard, NIBBLES, PAIRS, both};
use super::piece::Piece;
use super::piece_table::Class;
use super::position::Chu;
use super::rank_pair::RankPair;
use super::square::{SQUARES, Square};
use crate::base::{Colour, Isa};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttackMap {
    /// The [cheapness](super::piece_table::KindRow::cheapness) of the cheapest attacker, or 0 for
    /// none.
    pub first: Byteboard,
    /// The same for the second cheapest.
    pub second: Byteboard,
    /// The nearest lion: 2 within one step, and 1 at two steps.
    pub lions: Byteboard,
}

/// Every [`AttackMap::state`] is below this.
pub const STATES: usize = 3 * 5 * 3 * 2;

/// What a nibble adds to a square's state: by the side that the state is for, the byteboard, the
/// nibble's colour, and its value.
const STATE_BY_NIBBLE: [[[[u8; 16]; 2]; 3]; 2] = {
    let (mut parts, mut index) = ([[[[0; 16]; 2]; 3]; 2], 0_usize);
    while index < 32 {
        let (us, value) = (index / 16, index % 16);
        let (grade, any) = (value.count_ones() as u8, value as u8 % 2);
        (parts[us][0][us][value], parts[us][1][us][value]) = (30 * any, 30 * any);
        (parts[us][0][1 - us][value], parts[us][1][1 - us][value]) = (6 * grade, any);
        parts[us][2][1 - us][value] = 2 * grade;
        index += 1;
    }
    parts
};

/// The same for whole bytes.
static STATE_BY_BYTE: [[[u8; 256]; 3]; 2] = {
    let (mut parts, mut index) = ([[[0; 256]; 3]; 2], 0);
    while index < 6 * 256 {
        let (us, byteboard, byte) = (index / 256 / 3, index / 256 % 3, index % 256);
        let [low, high] = STATE_BY_NIBBLE[us][byteboard];
        parts[us][byteboard][byte] = low[byte % 16] + high[byte / 16];
        index += 1;
    }
    parts
};

/// A byte for each offset from a centre, which is at index [`SQUARES`]. A slice of it lays the
/// stencil around any square.
type Stencil = [u8; 2 * SQUARES];

/// Marks the knight's squares in [`LEAPS`]. It is the bit of the direction up and right, which the
/// mirroring there leaves unused.
const KNIGHT: u8 = 4;

/// The direction of the jump to each square. Gaits are symmetric, so a jump to the right has the
/// bit of its mirror image.
static LEAPS: Stencil = stencil([
    [1, KNIGHT, 2, KNIGHT, 1],
    [KNIGHT, 0, 0, 0, KNIGHT],
    [8, 0, 0, 0, 8],
    [KNIGHT, 0, 0, 0, KNIGHT],
    [32, KNIGHT, 64, KNIGHT, 32],
]);

/// A lion's nearness to the squares around it.
static NEARNESS: Stencil = {
    let (far, near) = (both(1), both(2));
    let inner = [far, near, near, near, far];
    stencil([[far; 5], inner, inner, inner, [far; 5]])
};

/// Spreads 5 by 5 squares over a stencil. The guard files keep them from wrapping to another rank.
const fn stencil(near: [[u8; 5]; 5]) -> Stencil {
    let (mut stencil, mut cell) = ([0; 2 * SQUARES], 0);
    while cell < 25 {
        stencil[SQUARES + 16 * (cell / 5) + cell % 5 - 2 * 17] = near[cell / 5][cell % 5];
        cell += 1;
    }
    stencil
}

/// The three pairs of ranks that hold all of a stencil around `centre`.
#[inline(always)]
fn pairs_around(centre: Square) -> Range<usize> {
    let highest = (centre.row().saturating_sub(2) / 2).min(PAIRS - 3);
    highest..highest + 3
}

/// The part of a stencil around `centre` that falls on a pair of ranks.
#[inline(always)]
fn part<I: Isa>(isa: I, stencil: &Stencil, centre: Square, pair: usize) -> RankPair<I> {
    let bytes = stencil[SQUARES + 32 * pair - centre.index()..].first_chunk();
    RankPair::new(isa, *bytes.expect("a stencil spans the board from any square"))
}

impl AttackMap {
    #[inline(always)]
    pub fn new<I: Isa>(isa: I, position: &Chu) -> Self {
        let (first, second, leapers) = attack_sweep::steps_and_slides(isa, position);
        let mut attack_map = Self { first, second, lions: Byteboard::default() };
        leapers.each(
            #[inline(always)]
            |square| attack_map.add_leaps(isa, position.piece_on(square), square),
        );
        position.class(Class::Lion).each(
            #[inline(always)]
            |square| attack_map.add_lion(isa, position.piece_on(square).colour(), square),
        );
        attack_map
    }

    /// Sums up a square for a side, as a number below [`STATES`]. Its digits, highest first, are
    /// the side's guards (0 to 2), the cheapness of the enemy's cheapest attacker (0 to 4), the
    /// nearness of an enemy lion (0 to 2), and whether there is a second attacker.
    #[inline(always)]
    pub fn state(&self, colour: Colour, square: Square) -> usize {
        let part = |byteboard: &Byteboard, which: usize| {
            STATE_BY_BYTE[colour][which][usize::from(byteboard.0.as_flattened()[square.index()])]
        };
        usize::from(part(&self.first, 0) + part(&self.second, 1) + part(&self.lions, 2))
    }

    /// Whether the enemy attacks a square in this [`state`](Self::state).
    #[inline(always)]
    pub fn is_attacked_state(state: u8) -> bool {
        state % 30 >= 6
    }

    /// The [`state`](Self::state) of every square.
    #[inline(always)]
    pub fn states<I: Isa>(&self, isa: I, colour: Colour) -> [u8; SQUARES] {
        let mut states = Byteboard::default();
        for (pair, bytes) in states.0.iter_mut().enumerate() {
            let mut total = RankPair::new(isa, [0; 32]);
            for (which, byteboard) in
                [&self.first, &self.second, &self.lions].into_iter().enumerate()
            {
                total = total.add_bytes(
                    RankPair::new(isa, byteboard.0[pair])
                        .lookup_nibbles(STATE_BY_NIBBLE[colour][which]),
                );
            }
            *bytes = total.bytes();
        }
        bytemuck::cast(states.0)
    }

    /// How many of the side's pieces attack a square, up to two.
    #[inline(always)]
    pub fn attackers(&self, colour: Colour, square: Square) -> usize {
        let has = |byteboard: &Byteboard| usize::from(byteboard.nibble(colour, square) & 1);
        has(&self.first) + has(&self.second)
    }

    #[inline(always)]
    fn add_leaps<I: Isa>(&mut self, isa: I, piece: Piece, from: Square) {
        let leaps = piece.gait().jump & !KNIGHT | (KNIGHT * u8::from(piece.is_lion()));
        let grade = attack_sweep::cheapness_nibble(piece);
        for pair in pairs_around(from) {
            let first = RankPair::new(isa, self.first.0[pair]);
            let hits =
                first.splat(grade).select_by_flags(part(isa, &LEAPS, from, pair), leaps & 0x7f);
            self.second.0[pair] = (RankPair::new(isa, self.second.0[pair]) | first & hits).bytes();
            self.first.0[pair] = (first | hits).bytes();
        }
    }

    #[inline(always)]
    fn add_lion<I: Isa>(&mut self, isa: I, colour: Colour, square: Square) {
        for pair in pairs_around(square) {
            let (bytes, grades) = (&mut self.lions.0[pair], part(isa, &NEARNESS, square, pair));
            *bytes = (RankPair::new(isa, *bytes) | grades & grades.splat(NIBBLES[colour])).bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{Plain, available_sets, dispatch};
    use crate::chu::attackers::Attackers;
    use crate::chu::star;

    fn check_square(position: &Chu, attack_map: &AttackMap, colour: Colour, square: Square) {
        let attackers = Attackers::new(Plain, position, square);
        let slots = star::each(attackers.of(colour));
        let mut grades: Vec<_> =
            slots.map(|slot| usize::from(attackers.piece(slot).row().cheapness)).collect();
        grades.extend([0; 2]);
        grades.sort_by(|a, b| b.cmp(a));
        let lions = position.pieces(colour, Class::Lion);
        let nearness = lions.map(|lion| 3_usize.saturating_sub(lion.distance(square).max(1))).max();
        let byteboards = [attack_map.first, attack_map.second, attack_map.lions];
        let expected = [grades[0], grades[1], nearness.unwrap_or(0)];
        assert_eq!(
            byteboards.map(|byteboard| byteboard.grade(colour, square)),
            expected,
            "{square:?}"
        );
        let [guards, attackers] = [colour, !colour].map(|side| attack_map.attackers(side, square));
        let lion = attack_map.lions.grade(!colour, square);
        let state =
            30 * guards + 6 * attack_map.first.grade(!colour, square) + 2 * lion + attackers / 2;
        assert_eq!(attack_map.state(colour, square), state);
        assert_eq!(usize::from(attack_map.states(Plain, colour)[square.index()]), state);
        let is_cheap = attack_map.first.squares(Plain, colour, 3).any(|other| other == square);
        assert_eq!(is_cheap, grades[0] >= 3);
    }

    #[test]
    fn each_square_has_the_attackers_that_are_found_one_by_one() {
        let mut rng = fastrand::Rng::with_seed(4);
        for density in [2, 3, 6, 20].repeat(8) {
            let pieces = Square::all().filter_map(|square| {
                let piece = Piece::from_index(rng.usize(2..Piece::COUNT));
                (rng.u8(..density) == 0).then_some((square, piece))
            });
            let position = Chu::new(pieces, Colour::Sente, Default::default());
            let attack_map = AttackMap::new(Plain, &position);
            for set in available_sets() {
                assert_eq!(dispatch!(set, isa => AttackMap::new(isa, &position)), attack_map);
            }
            for square in Square::all() {
                check_square(&position, &attack_map, Colour::Sente, square);
                check_square(&position, &attack_map, Colour::Gote, square);
            }
        }
    }
}
