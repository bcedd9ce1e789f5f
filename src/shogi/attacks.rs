//! The squares that each piece attacks.
//!
//! A slide along a file or a diagonal meets one square of each rank. One multiplication gathers
//! its blockers into seven bits, and a table shared by all such lines gives the ranks reached.

use super::bitboard::Window;
use super::{Bitboard, Gait, Square};
use crate::base::Colour;
use crate::base::table::table;

/// Rows down and columns to the right, as sente sees them.
type Offset = (i8, i8);

const UP: Offset = (-1, 0);
const STRAIGHT: [Offset; 4] = [UP, (0, -1), (0, 1), (1, 0)];
const DIAGONAL: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
/// Directions `d` and `7 - d` are opposite.
const AROUND: [Offset; 8] = [(-1, -1), UP, (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// The moves of each [`Gait`] that nothing can block.
const STEP_OFFSETS: [&[Offset]; Gait::COUNT] = [
    &[UP],
    &[],
    &[(-2, -1), (-2, 1)],
    &[(-1, -1), UP, (-1, 1), (1, -1), (1, 1)],
    &[],
    &[],
    &[(-1, -1), UP, (-1, 1), (0, -1), (0, 1), (1, 0)],
    &AROUND,
    &STRAIGHT,
    &DIAGONAL,
];

/// The directions in which each [`Gait`] slides.
const SLIDE_OFFSETS: [&[Offset]; Gait::COUNT] =
    [&[], &[UP], &[], &[], &DIAGONAL, &STRAIGHT, &[], &[], &DIAGONAL, &STRAIGHT];

/// Every square that a piece attacks.
#[inline(always)]
pub fn attacks(colour: Colour, gait: Gait, from: Square, occupied: Bitboard) -> Bitboard {
    match gait {
        Gait::Lance => lance(colour, from, occupied),
        Gait::Bishop => bishop(from, occupied),
        Gait::Rook => rook(from, occupied),
        Gait::Horse => bishop(from, occupied) | king(from),
        Gait::Dragon => rook(from, occupied) | king(from),
        _ => steps(colour, gait, from),
    }
}

/// The attacks of a piece, less its slides.
#[inline(always)]
pub fn steps(colour: Colour, gait: Gait, from: Square) -> Bitboard {
    static STEPS: [[[Bitboard; 81]; Gait::COUNT]; 2] = table!(colour in 2 => table!(gait in Gait::COUNT => table!(from in 81 => {
        Bitboard::from_bits(reach(Colour::BOTH[colour], 1 << from, STEP_OFFSETS[gait], 1))
    })));
    STEPS[colour][gait as usize][from]
}

#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    steps(Colour::Sente, Gait::King, from)
}

/// The squares within two steps of a king.
#[inline(always)]
pub fn surroundings(king: Square) -> Bitboard {
    static SURROUNDINGS: [Bitboard; 81] = table!(king in 81 => {
        let ring = reach(Colour::Sente, 1 << king, &AROUND, 1);
        Bitboard::from_bits(reach(Colour::Sente, ring, &AROUND, 1) & !(1 << king))
    });
    SURROUNDINGS[king]
}

#[inline(always)]
pub fn lance(colour: Colour, from: Square, occupied: Bitboard) -> Bitboard {
    let lines = &SLIDE_MASKS[from];
    lines.ranks_reached(&lines.file, occupied) & open_lance(colour, from)
}

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let lines = &SLIDE_MASKS[from];
    lines.slide(&lines.rising, occupied) | lines.slide(&lines.falling, occupied)
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let lines = &SLIDE_MASKS[from];
    let blockers = occupied.window(Window::around(from)) >> lines.rank_shift & 127;
    let columns = lines.spans[blockers as usize];
    lines.slide(&lines.file, occupied) | Bitboard::files(columns.into()) & lines.rank
}

/// The attacks of a piece on an empty board.
#[inline(always)]
pub fn open(colour: Colour, gait: Gait, from: Square) -> Bitboard {
    static OPEN: [[[Bitboard; 81]; Gait::COUNT]; 2] = table!(colour in 2 => table!(gait in Gait::COUNT => table!(from in 81 => {
        let colour = Colour::BOTH[colour];
        let steps = reach(colour, 1 << from, STEP_OFFSETS[gait], 1);
        Bitboard::from_bits(steps | reach(colour, 1 << from, SLIDE_OFFSETS[gait], 8))
    })));
    OPEN[colour][gait as usize][from]
}

/// The attacks of a lance on an empty board.
#[inline(always)]
pub fn open_lance(colour: Colour, from: Square) -> Bitboard {
    open(colour, Gait::Lance, from)
}

/// The attacks of a bishop on an empty board.
#[inline(always)]
pub fn open_bishop(from: Square) -> Bitboard {
    open(Colour::Sente, Gait::Bishop, from)
}

/// The attacks of a rook on an empty board.
#[inline(always)]
pub fn open_rook(from: Square) -> Bitboard {
    open(Colour::Sente, Gait::Rook, from)
}

/// The squares from `origin`, which is left out, through `other` to the edge. The two are in line.
#[inline(always)]
pub fn ray(origin: Square, other: Square) -> Bitboard {
    RAYS[origin][direction(origin, other)]
}

/// The squares strictly between two others: none unless they are in line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    let direction = direction(a, b);
    RAYS[a][direction] & RAYS[b][7 - direction]
}

/// Where pieces must stand to have any chance of attacking a square next to a king.
#[repr(align(64))]
#[derive(Clone, Copy)]
pub struct Approaches {
    pub steppers: Bitboard,
    pub lances: Bitboard,
    pub bishops: Bitboard,
    pub rooks: Bitboard,
}

#[inline(always)]
pub fn approaches(attacker: Colour, king: Square) -> &'static Approaches {
    static APPROACHES: [[Approaches; 81]; 2] = table!(attacker in 2 => table!(king in 81 => {
        let defender = Colour::BOTH[1 - attacker];
        let ring = reach(defender, 1 << king, &AROUND, 1);
        let knights = reach(defender, ring, STEP_OFFSETS[Gait::Knight as usize], 1);
        Approaches {
            steppers: Bitboard::from_bits(reach(defender, ring, &AROUND, 1) | knights),
            lances: Bitboard::from_bits(reach(defender, ring, &[UP], 8)),
            bishops: Bitboard::from_bits(reach(defender, ring, &DIAGONAL, 8)),
            rooks: Bitboard::from_bits(reach(defender, ring, &STRAIGHT, 8)),
        }
    }));
    &APPROACHES[attacker][king]
}

/// An index of [`AROUND`]. It means nothing unless the squares are in line.
#[inline(always)]
fn direction(from: Square, to: Square) -> usize {
    static DIRECTIONS: [[u8; 81]; 81] = table!(from in 81 => table!(to in 81 => {
        let down = ((to / 9) as i8 - (from / 9) as i8).signum();
        let right = ((to % 9) as i8 - (from % 9) as i8).signum();
        let cell = (3 * down + right + 4) as u8;
        if cell > 4 { cell - 1 } else { cell }
    }));
    usize::from(DIRECTIONS[from][to] & 7)
}

static RAYS: [[Bitboard; 8]; 81] = table!(from in 81 => table!(direction in 8 => {
    Bitboard::from_bits(reach(Colour::Sente, 1 << from, &[AROUND[direction]], 8))
}));

/// The masks of the four lines through a square, each without the square itself.
#[derive(Clone, Copy)]
struct SlideMasks {
    rising: SlideMask,
    falling: SlideMask,
    file: SlideMask,
    rank: Bitboard,
    /// Where the rank's second square lies in the window around it.
    rank_shift: u8,
    /// The [`SPANS`] of the square's column, and the [`RANK_SPANS`] of its row.
    spans: &'static [u16; 128],
    rank_spans: &'static [Bitboard; 128],
}

static SLIDE_MASKS: [SlideMasks; 81] = table!(from in 81 => SlideMasks {
    rising: SlideMask::new(from, (-1, 1)),
    falling: SlideMask::new(from, (1, 1)),
    file: SlideMask::new(from, UP),
    rank: Bitboard::from_bits(reach(Colour::Sente, 1 << from, &[(0, -1), (0, 1)], 8)),
    rank_shift: (from / 9 * 9 + 1 - Window::around(Square::new(from)).start()) as u8,
    spans: &SPANS[from % 9],
    rank_spans: &RANK_SPANS[from / 9],
});

impl SlideMasks {
    #[inline(always)]
    fn ranks_reached(&self, line: &SlideMask, occupied: Bitboard) -> Bitboard {
        let blockers = (occupied.inner_ranks() & line.inner).wrapping_mul(line.gather) >> 57;
        self.rank_spans[blockers as usize]
    }

    #[inline(always)]
    fn slide(&self, line: &SlideMask, occupied: Bitboard) -> Bitboard {
        self.ranks_reached(line, occupied) & line.squares
    }
}

/// The mask of a file or a diagonal.
#[derive(Clone, Copy)]
struct SlideMask {
    squares: Bitboard,
    /// The [`Bitboard::inner_ranks`] of `squares`.
    inner: u64,
    /// Multiplying by this brings the bit of inner rank `r` to bit `57 + r`.
    gather: u64,
}

impl SlideMask {
    const fn new(from: usize, (rows, columns): Offset) -> Self {
        let both_ways = [(rows, columns), (-rows, -columns)];
        let squares = Bitboard::from_bits(reach(Colour::Sente, 1 << from, &both_ways, 8));
        let inner = squares.inner_ranks();
        let (mut gather, mut rest) = (0, inner);
        while rest != 0 {
            let bit = rest.trailing_zeros();
            gather |= 1 << (57 + bit / 9 - bit);
            rest &= rest - 1;
        }
        Self { squares, inner, gather }
    }
}

/// For a place on a line of nine, and the blockers on the inner seven: the places from the nearest
/// blocker or end on one side to that on the other.
static SPANS: [[u16; 128]; 9] = table!(place in 9 => table!(inner in 128 => {
    let blockers = inner << 1 & !(1 << place);
    let (mut low, mut high) = (place, place);
    while low > 0 && blockers >> low & 1 == 0 {
        low -= 1;
    }
    while high < 8 && blockers >> high & 1 == 0 {
        high += 1;
    }
    (2 << high) - (1 << low)
}));

/// [`SPANS`] down the board, as whole ranks.
static RANK_SPANS: [[Bitboard; 128]; 9] = table!(row in 9 => table!(blockers in 128 => {
    let span = SPANS[row][blockers];
    let ranks = (1 << (9 * span.count_ones())) - 1;
    Bitboard::from_bits(ranks << (9 * span.trailing_zeros()))
}));

/// The squares up to `range` steps from any of `origins` on an empty board, a bit for each.
const fn reach(colour: Colour, mut origins: u128, offsets: &[Offset], range: i8) -> u128 {
    let sign = [1, -1][colour.index()];
    let mut reached = 0;
    while origins != 0 {
        let from = Square::new(origins.trailing_zeros() as usize);
        origins &= origins - 1;
        let mut i = 0;
        while i < offsets.len() {
            let (rows, columns, mut steps) = (sign * offsets[i].0, sign * offsets[i].1, 1);
            while steps <= range {
                let Some(to) = from.offset((rows * steps, columns * steps)) else { break };
                reached |= 1 << to.index();
                steps += 1;
            }
            i += 1;
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(from: Square, directions: &[Offset], occupied: Bitboard) -> Bitboard {
        let mut reached = Bitboard::EMPTY;
        for &direction in directions {
            let mut here = from;
            while let Some(next) = here.offset(direction) {
                reached |= Bitboard::of(next);
                if occupied.contains(next) {
                    break;
                }
                here = next;
            }
        }
        reached
    }

    #[test]
    fn slides_agree_with_a_walk_for_every_set_of_blockers_on_a_line() {
        let mut rng = fastrand::Rng::with_seed(1);
        for from in Square::all() {
            for (rows, columns) in &AROUND[..4] {
                let line = walk(from, &[(*rows, *columns), (-rows, -columns)], Bitboard::EMPTY);
                for chosen in 0..1 << line.count() {
                    let mut occupied = Bitboard::from_bits(rng.u128(..)).without(line);
                    for (_, square) in (0..).zip(line).filter(|(i, _)| chosen >> i & 1 == 1) {
                        occupied |= Bitboard::of(square);
                    }
                    assert_eq!(rook(from, occupied), walk(from, &STRAIGHT, occupied));
                    assert_eq!(bishop(from, occupied), walk(from, &DIAGONAL, occupied));
                    assert_eq!(lance(Colour::Sente, from, occupied), walk(from, &[UP], occupied));
                    assert_eq!(
                        lance(Colour::Gote, from, occupied),
                        walk(from, &[(1, 0)], occupied)
                    );
                }
            }
        }
    }

    #[test]
    fn only_squares_in_line_have_squares_between_them() {
        for (a, b) in Square::all().flat_map(|a| Square::all().map(move |b| (a, b))) {
            let end = Bitboard::of(b);
            let path = AROUND.iter().map(|&way| walk(a, &[way], end)).find(|path| path.contains(b));
            assert_eq!(between(a, b), path.unwrap_or_default().without(end), "{a:?} {b:?}");
        }
    }
}
