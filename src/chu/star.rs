//! The star of a square: all that a piece there could reach, or be attacked from, in one `u64`.
//!
//! A star has four 16-bit lanes, for the rank, the file and the two diagonals through its centre.
//! Each bit is a *slot*. The low 12 slots of a lane are the squares of that line, numbered by
//! column in the first lane and by row in the others, so all eight slides are found at once by
//! arithmetic. Slots 12 and 13 of the lanes are the knight's squares, which only a lion reaches.
//! Slots 14 and 15 of the first lane are the steps of a pawn: having the same slot on every rank,
//! pawns can move a set at a time.

use super::bitboard::Bitboard;
use super::piece::Piece;
use super::square::{Direction, SIZE, SQUARES, Square};

/// A set of slots.
pub type Slots = u64;

const LANE: Slots = 0xffff;
const EACH_LANE: Slots = 0x0001_0001_0001_0001;
const LINE_SLOTS: Slots = 0xfff * EACH_LANE;
/// The slot of a pawn's step, by colour.
pub const PAWN_SLOT: [usize; 2] = [14, 15];
/// Stands for the squares that are not in a star.
pub const NO_SLOT: usize = 63;
/// Each colour's promotion zone, as seen from outside it.
pub const ZONE: [Slots; 2] = [0x00f * (EACH_LANE - 1), 0xf00 * (EACH_LANE - 1)];
/// The end of the file, for each colour.
pub const LAST_RANK: [Slots; 2] = [1 << 16, 1 << (16 + SIZE - 1)];
const KNIGHT_LEAPS: [(i32, i32); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// The masks of one square's star.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct StarMasks {
    /// The square itself, in each lane.
    pub centre: Slots,
    /// The line slots on the board with a higher bit than the centre's in their lane, and with a
    /// lower.
    higher: Slots,
    lower: Slots,
    /// The line slots one step away, and two.
    pub adjacent: Slots,
    pub second: Slots,
    /// The knight's squares.
    pub knight_squares: Bitboard,
}

/// What each slot of one square's star stands for.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct SlotMap {
    /// [`Square::NONE`] where the slot is off the board.
    pub square: [Square; 64],
    /// For a line slot, the bit of the direction that leads from it to the centre.
    pub inward: [u8; 64],
}

struct StarTables {
    masks: [StarMasks; 256],
    slot_map: [SlotMap; SQUARES],
    slots: [[u8; SQUARES]; SQUARES],
    /// The directions in which each square has a neighbour.
    neighbours: [u8; 256],
    /// The slots along each direction from each square.
    rays: [[Slots; 8]; SQUARES],
}

static TABLES: StarTables = {
    let knight_squares = Bitboard::EMPTY;
    let mut all = StarTables {
        masks: [StarMasks {
            centre: 0,
            higher: 0,
            lower: 0,
            adjacent: 0,
            second: 0,
            knight_squares,
        }; 256],
        slot_map: [SlotMap { square: [Square::NONE; 64], inward: [0; 64] }; SQUARES],
        slots: [[NO_SLOT as u8; SQUARES]; SQUARES],
        neighbours: [0; 256],
        rays: [[0; 8]; SQUARES],
    };
    let mut number = 0;
    while number < SIZE * SIZE {
        all.add((number / SIZE) as i32, (number % SIZE) as i32);
        number += 1;
    }
    all
};

impl StarTables {
    const fn add(&mut self, row: i32, column: i32) {
        const LANE_OF: [usize; 8] = [2, 1, 3, 0, 0, 3, 1, 2];
        let centre = Square::at(row, column).index();
        let (masks, slot_map) = (&mut self.masks[centre], &mut self.slot_map[centre]);
        masks.centre = 1 << column | (EACH_LANE - 1) << row;
        slot_map.square[PAWN_SLOT[0]] = Square::at(row - 1, column);
        slot_map.square[PAWN_SLOT[1]] = Square::at(row + 1, column);
        let mut i = 0;
        while i < 8 {
            let direction = Direction::from_index(i);
            let (down, right) = direction.offset();
            let mut distance = 1;
            loop {
                let square = Square::at(row + distance * down, column + distance * right);
                if !square.is_on_board() {
                    break;
                }
                let slot = 16 * LANE_OF[i] + if down == 0 { square.column() } else { square.row() };
                slot_map.square[slot] = square;
                slot_map.inward[slot] = direction.opposite().bit();
                self.slots[centre][square.index()] = slot as u8;
                self.neighbours[centre] |= direction.bit();
                self.rays[centre][i] |= 1 << slot;
                *(if i < 4 { &mut masks.lower } else { &mut masks.higher }) |= 1 << slot;
                masks.adjacent |= ((distance == 1) as Slots) << slot;
                masks.second |= ((distance == 2) as Slots) << slot;
                distance += 1;
            }
            let square = Square::at(row + KNIGHT_LEAPS[i].0, column + KNIGHT_LEAPS[i].1);
            if square.is_on_board() {
                slot_map.square[knight_slot(i)] = square;
                self.slots[centre][square.index()] = knight_slot(i) as u8;
                masks.knight_squares.toggle(square);
            }
            i += 1;
        }
    }

    /// The slots in these directions.
    const fn along(&self, square: usize, mut directions: u8) -> Slots {
        let mut slots = 0;
        while directions != 0 {
            slots |= self.rays[square][directions.trailing_zeros() as usize];
            directions &= directions - 1;
        }
        slots
    }

    const fn pseudo_attacks(&self, piece: Piece, square: usize) -> Slots {
        let (gait, masks) = (piece.gait(), &self.masks[square]);
        let mut slots = self.along(square, gait.slide)
            | self.along(square, gait.step) & masks.adjacent
            | self.along(square, gait.jump) & masks.second;
        let mut i = 0;
        while piece.is_lion() && i < 8 {
            let on_board = self.slot_map[square].square[knight_slot(i)].is_on_board();
            slots |= (on_board as Slots) << knight_slot(i);
            i += 1;
        }
        slots
    }
}

const fn knight_slot(leap: usize) -> usize {
    16 * (leap / 2) + 12 + leap % 2
}

/// The table behind [`pseudo_attacks`].
pub static PSEUDO_ATTACKS: [[Slots; SQUARES]; Piece::COUNT] = {
    let mut pseudo_attacks = [[0; SQUARES]; Piece::COUNT];
    let mut i = 0;
    while i < Piece::COUNT * SQUARES {
        pseudo_attacks[i / SQUARES][i % SQUARES] =
            TABLES.pseudo_attacks(Piece::from_index(i / SQUARES), i % SQUARES);
        i += 1;
    }
    pseudo_attacks
};

#[inline(always)]
pub fn masks(centre: Square) -> &'static StarMasks {
    &TABLES.masks[centre.index()]
}

#[inline(always)]
pub const fn slot_map(centre: Square) -> &'static SlotMap {
    &TABLES.slot_map[centre.index()]
}

/// Where `square` lies in the star of `centre`, or [`NO_SLOT`].
#[inline(always)]
pub fn slot_of(centre: Square, square: Square) -> usize {
    usize::from(TABLES.slots[centre.index()][square.index()]) % 64
}

/// The directions that stay on the board.
#[inline(always)]
pub fn neighbours(square: Square) -> u8 {
    TABLES.neighbours[square.index()]
}

/// Where a piece could go directly on an empty board. A pawn's slot here is that of its file.
#[inline(always)]
pub fn pseudo_attacks(piece: Piece, from: Square) -> Slots {
    PSEUDO_ATTACKS[piece.index()][from.index()]
}

/// The slots that a piece reaches by jumping along a line.
#[inline(always)]
pub fn jumps(piece: Piece, from: Square) -> Slots {
    TABLES.along(from.index(), piece.gait().jump) & masks(from).second
}

/// The slots of a set, lowest first.
#[inline(always)]
pub fn each(mut slots: Slots) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (slots != 0).then(|| slots.trailing_zeros() as usize);
        slots &= slots.wrapping_sub(1);
        first
    })
}

impl StarMasks {
    /// The line slots seen from the centre: along each ray, up to and with the first occupied.
    #[inline(always)]
    pub fn visible(&self, occupied: Slots) -> Slots {
        // Upward, a borrow runs to the first blocker, or to the stop at the top of the lane.
        let blockers = occupied & self.higher | EACH_LANE << 15;
        let up = (blockers ^ (blockers - EACH_LANE)) & self.higher;
        // Downward, blockers cast shadows. A shift by up to 4 spills only into unused slots.
        let mut shadow = (occupied & self.lower) >> 1;
        shadow |= shadow >> 1;
        shadow = (shadow | shadow >> 2) & LINE_SLOTS;
        shadow = (shadow | shadow >> 4) & LINE_SLOTS;
        shadow |= shadow >> 4;
        up | self.lower & !shadow
    }
}

/// One side's pieces as rotated bitboards. Word `i` holds the `i`th rank, file, diagonal and
/// antidiagonal, each in its lane. Two short diagonals share a lane, in different rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct RotatedBitboards([Slots; 16]);

impl RotatedBitboards {
    #[inline(always)]
    fn words(square: Square) -> [usize; 4] {
        let (row, column) = square.cell();
        [row, column, row.wrapping_sub(column) % 16, (row + column) % 16]
    }

    #[inline(always)]
    pub fn toggle(&mut self, square: Square) {
        let centre = masks(square).centre;
        for (lane, word) in Self::words(square).into_iter().enumerate() {
            self.0[word] ^= centre & LANE << (16 * lane);
        }
    }

    /// The occupied line slots of a star. Slots that are off the board hold stray bits.
    #[inline(always)]
    pub fn star(&self, centre: Square) -> Slots {
        let [rank, file, diagonal, antidiagonal] = Self::words(centre);
        self.0[rank] & LANE
            | self.0[file] & LANE << 16
            | self.0[diagonal] & LANE << 32
            | self.0[antidiagonal] & LANE << 48
    }

    /// The rank `down` rows from `square`, from two columns left of it. Empty if off the board.
    #[inline(always)]
    fn strip(&self, square: Square, down: isize) -> u64 {
        (self.0[square.row().wrapping_add_signed(down) % 16] & LANE) << 2 >> square.column()
    }

    /// The directions of the occupied neighbours.
    #[inline(always)]
    pub fn around(&self, square: Square) -> u8 {
        let (above, beside) = (self.strip(square, -1), self.strip(square, 0));
        let below = self.strip(square, 1);
        (above >> 1 & 7 | (beside & 2) << 2 | (beside & 8) << 1 | (below >> 1 & 7) << 5) as u8
    }

    /// The occupied knight's slots.
    #[inline(always)]
    pub fn knight_slots(&self, centre: Square) -> Slots {
        let far = self.strip(centre, -2) & 0b01010 | (self.strip(centre, 2) & 0b01010) << 48;
        let near =
            (self.strip(centre, -1) & 0b10001) << 16 | (self.strip(centre, 1) & 0b10001) << 32;
        ((far >> 1 | near) & EACH_LANE) << 12 | ((far >> 3 | near >> 4) & EACH_LANE) << 13
    }
}

/// The slot that encodes a direct move: that of its destination, except that a pawn's step has its
/// own.
#[inline(always)]
pub fn slot_for(piece: Piece, from: Square, to: Square) -> usize {
    let slot = slot_of(from, to);
    if piece.is_pawn() && pseudo_attacks(piece, from) == 1 << slot {
        PAWN_SLOT[piece.colour()]
    } else {
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_agree_with_walking_the_board() {
        let mut rng = fastrand::Rng::with_seed(2);
        for density in [2, 4, 12] {
            let occupied: Vec<_> = Square::all().filter(|_| rng.u8(..density) == 0).collect();
            let mut lines = RotatedBitboards::default();
            occupied.iter().for_each(|&square| lines.toggle(square));
            for centre in Square::all() {
                let (mut visible, mut around) = (0, 0);
                for direction in Direction::each(!0) {
                    let mut square = centre.step(direction);
                    around |= direction.bit() * u8::from(occupied.contains(&square));
                    while square.is_on_board() {
                        visible |= 1 << slot_of(centre, square);
                        if occupied.contains(&square) {
                            break;
                        }
                        square = square.step(direction);
                    }
                }
                let knight_squares =
                    masks(centre).knight_squares.filter(|square| occupied.contains(square));
                assert_eq!(masks(centre).visible(lines.star(centre)), visible);
                assert_eq!(lines.around(centre), around);
                assert_eq!(
                    lines.knight_slots(centre),
                    knight_squares.map(|to| 1 << slot_of(centre, to)).sum::<Slots>()
                );
            }
        }
    }
}
