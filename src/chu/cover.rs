//! What attacks each square, for the whole board at once.

use std::ops::Range;

use super::piece::{Class, Piece};
use super::plane::{HALVES, PAIRS, Plane, both};
use super::position::Chu;
use super::ranks::Ranks;
use super::square::{SQUARES, Square};
use super::sweep;
use crate::base::{Colour, Isa};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cover {
    /// The [cheapest](sweep::cheapness) attacker.
    pub first: Plane,
    /// The next cheapest.
    pub second: Plane,
    /// The nearest lion: 2 within one step, and 1 at two steps.
    pub lions: Plane,
}

/// Every [`Cover::state`] is below this.
pub const STATES: usize = 3 * 5 * 3 * 2;

/// What each half of a byte adds to a state: by colour, plane, half and value.
const HALF_PARTS: [[[[u8; 16]; 2]; 3]; 2] = {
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
static STATE_PARTS: [[[u8; 256]; 3]; 2] = {
    let (mut parts, mut index) = ([[[0; 256]; 3]; 2], 0);
    while index < 6 * 256 {
        let (us, plane, byte) = (index / 256 / 3, index / 256 % 3, index % 256);
        let [low, high] = HALF_PARTS[us][plane];
        parts[us][plane][byte] = low[byte % 16] + high[byte / 16];
        index += 1;
    }
    parts
};

/// A byte for each offset from the square at index [`SQUARES`].
type Pattern = [u8; 2 * SQUARES];

/// Stands for the knight's squares. Being the direction up and right, it is spare in [`LEAPS`].
const KNIGHT: u8 = 4;

/// The direction of each jump, mirrored to the left.
static LEAPS: Pattern = pattern([
    [1, KNIGHT, 2, KNIGHT, 1],
    [KNIGHT, 0, 0, 0, KNIGHT],
    [8, 0, 0, 0, 8],
    [KNIGHT, 0, 0, 0, KNIGHT],
    [32, KNIGHT, 64, KNIGHT, 32],
]);

/// The grades around a lion.
static NEARNESS: Pattern = {
    let (far, near) = (both(1), both(2));
    let inner = [far, near, near, near, far];
    pattern([[far; 5], inner, inner, inner, [far; 5]])
};

/// The guard files keep these squares from reaching round to another rank.
const fn pattern(near: [[u8; 5]; 5]) -> Pattern {
    let (mut pattern, mut cell) = ([0; 2 * SQUARES], 0);
    while cell < 25 {
        pattern[SQUARES + 16 * (cell / 5) + cell % 5 - 2 * 17] = near[cell / 5][cell % 5];
        cell += 1;
    }
    pattern
}

/// The three pairs of ranks that hold all of a pattern around `centre`.
#[inline(always)]
fn pairs_around(centre: Square) -> Range<usize> {
    let highest = (centre.row().saturating_sub(2) / 2).min(PAIRS - 3);
    highest..highest + 3
}

/// The part of a pattern around `centre` that falls on a pair of ranks.
#[inline(always)]
fn part<I: Isa>(isa: I, pattern: &Pattern, centre: Square, pair: usize) -> Ranks<I> {
    let bytes = pattern[SQUARES + 32 * pair - centre.index()..].first_chunk();
    Ranks::new(isa, *bytes.expect("a pattern spans the board from any square"))
}

impl Cover {
    #[inline(always)]
    pub fn new<I: Isa>(isa: I, position: &Chu) -> Self {
        let (first, second, leapers) = sweep::steps_and_slides(isa, position);
        let mut cover = Self { first, second, lions: Plane::default() };
        leapers.each(
            #[inline(always)]
            |square| cover.add_leaps(isa, position.piece_on(square), square),
        );
        position.class(Class::Lion).each(
            #[inline(always)]
            |square| cover.add_lion(isa, position.piece_on(square).colour(), square),
        );
        cover
    }

    /// How a square stands for a side, as a number below [`STATES`]. Its digits are the side's
    /// guards, the grade of the cheapest attacker, whether an enemy lion is two steps away or one,
    /// and whether there are several attackers.
    #[inline(always)]
    pub fn state(&self, colour: Colour, square: Square) -> usize {
        let part = |plane: &Plane, which: usize| {
            STATE_PARTS[colour][which][usize::from(plane.0.as_flattened()[square.index()])]
        };
        usize::from(part(&self.first, 0) + part(&self.second, 1) + part(&self.lions, 2))
    }

    #[inline(always)]
    pub fn tells_of_attack(state: u8) -> bool {
        state % 30 >= 6
    }

    /// The [`state`](Self::state) of every square.
    #[inline(always)]
    pub fn states<I: Isa>(&self, isa: I, colour: Colour) -> [u8; SQUARES] {
        let mut states = Plane::default();
        for (pair, bytes) in states.0.iter_mut().enumerate() {
            let mut total = Ranks::new(isa, [0; 32]);
            for (which, plane) in [&self.first, &self.second, &self.lions].into_iter().enumerate() {
                total =
                    total.plus(Ranks::new(isa, plane.0[pair]).by_halves(HALF_PARTS[colour][which]));
            }
            *bytes = total.bytes();
        }
        bytemuck::cast(states.0)
    }

    /// How many of the side's pieces attack a square, up to two.
    #[inline(always)]
    pub fn attackers(&self, colour: Colour, square: Square) -> usize {
        let has = |plane: &Plane| usize::from(plane.half(colour, square) & 1);
        has(&self.first) + has(&self.second)
    }

    #[inline(always)]
    fn add_leaps<I: Isa>(&mut self, isa: I, piece: Piece, from: Square) {
        let leaps = piece.gait().jump & !KNIGHT | (KNIGHT * u8::from(piece.is_lion()));
        let grade = sweep::grade_of(piece);
        for pair in pairs_around(from) {
            let first = Ranks::new(isa, self.first.0[pair]);
            let hits = first.all(grade).kept_by(part(isa, &LEAPS, from, pair), leaps & 0x7f);
            self.second.0[pair] = (Ranks::new(isa, self.second.0[pair]) | first & hits).bytes();
            self.first.0[pair] = (first | hits).bytes();
        }
    }

    #[inline(always)]
    fn add_lion<I: Isa>(&mut self, isa: I, colour: Colour, square: Square) {
        for pair in pairs_around(square) {
            let (bytes, grades) = (&mut self.lions.0[pair], part(isa, &NEARNESS, square, pair));
            *bytes = (Ranks::new(isa, *bytes) | grades & grades.all(HALVES[colour])).bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{Plain, available_sets, dispatch};
    use crate::chu::attacks::Siege;
    use crate::chu::star;

    fn check_square(position: &Chu, cover: &Cover, colour: Colour, square: Square) {
        let siege = Siege::new(Plain, position, square);
        let attackers = star::each(siege.attackers(colour));
        let mut grades: Vec<_> =
            attackers.map(|slot| sweep::cheapness(siege.piece(slot))).collect();
        grades.extend([0; 2]);
        grades.sort_by(|a, b| b.cmp(a));
        let lions = position.pieces(colour, Class::Lion);
        let nearness = lions.map(|lion| 3_usize.saturating_sub(lion.distance(square).max(1))).max();
        let planes = [cover.first, cover.second, cover.lions];
        let expected = [grades[0], grades[1], nearness.unwrap_or(0)];
        assert_eq!(planes.map(|plane| plane.grade(colour, square)), expected, "{square:?}");
        let [guards, attackers] = [colour, !colour].map(|side| cover.attackers(side, square));
        let lion = cover.lions.grade(!colour, square);
        let state = 30 * guards + 6 * cover.first.grade(!colour, square) + 2 * lion + attackers / 2;
        assert_eq!(cover.state(colour, square), state);
        assert_eq!(usize::from(cover.states(Plain, colour)[square.index()]), state);
        let is_cheap = cover.first.squares(Plain, colour, 3).any(|other| other == square);
        assert_eq!(is_cheap, grades[0] >= 3);
    }

    #[test]
    fn each_square_has_the_attackers_that_its_siege_finds() {
        let mut rng = fastrand::Rng::with_seed(4);
        for density in [2, 3, 6, 20].repeat(8) {
            let pieces = Square::all().filter_map(|square| {
                let piece = Piece::from_index(rng.usize(2..Piece::COUNT));
                (rng.u8(..density) == 0).then_some((square, piece))
            });
            let position = Chu::new(pieces, Colour::Sente, Default::default());
            let cover = Cover::new(Plain, &position);
            for set in available_sets() {
                assert_eq!(dispatch!(set, isa => Cover::new(isa, &position)), cover);
            }
            for square in Square::all() {
                check_square(&position, &cover, Colour::Sente, square);
                check_square(&position, &cover, Colour::Gote, square);
            }
        }
    }
}
