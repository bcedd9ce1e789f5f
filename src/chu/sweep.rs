//! Finds the steps and slides of every piece at once, rank by rank.

use super::bitboard::Bitboard;
use super::piece::{Gait, Piece};
use super::plane::{HALVES, PAIRS, Plane, both};
use super::position::Chu;
use super::ranks::Ranks;
use crate::base::{Colour, Isa};

/// An attacker's grade: from 1 for a royal or a strong piece, to 4 for a pawn or go-between.
pub const fn cheapness(piece: Piece) -> usize {
    match piece.value() {
        _ if piece.is_royal() => 1,
        _ if piece.is_small() => 4,
        ..650 => 3,
        650..1100 => 2,
        _ => 1,
    }
}

/// Moves along the board, forward in the low half of a byte and backward in the high half.
const STRAIGHT_STEP: u8 = 0x11;
const DIAGONAL_STEP: u8 = 0x22;
const STRAIGHT_SLIDE: u8 = 0x44;
const DIAGONAL_SLIDE: u8 = 0x88;
/// The other moves.
const LEAP: u8 = 1;
const SIDE_STEP: u8 = 2;
const SIDE_SLIDE: u8 = 4;

/// By half of a piece's index: its grade, its moves along the board, and the others. Every gait is
/// the same to the left as to the right.
static TRAITS: [[u8; 48]; 3] = {
    /// Of the two directions at the low end of a set.
    const fn along(step: u8, slide: u8) -> u8 {
        step >> 1 & 1 | (step & 1) << 1 | (slide & 2) << 1 | (slide & 1) << 3
    }
    let (mut traits, mut kind) = ([[0; 48]; 3], 0);
    while kind < Piece::KINDS {
        let piece = Piece::new(kind, Colour::Sente);
        let Gait { step, slide, jump, .. } = piece.gait();
        traits[0][kind + 1] = both(cheapness(piece));
        traits[1][kind + 1] = along(step, slide) | along(step >> 5, slide >> 5) << 4;
        traits[2][kind + 1] = (LEAP * (jump != 0) as u8)
            | (SIDE_STEP * (step >> 3 & 1))
            | (SIDE_SLIDE * (slide >> 3 & 1));
        kind += 1;
    }
    traits
};

/// The grade of a piece, in its side's half of a byte.
#[inline(always)]
pub fn grade_of(piece: Piece) -> u8 {
    TRAITS[0][piece.index() / 2] & HALVES[piece.colour()]
}

/// The cheapest attacker of each square and the next cheapest, and the pieces whose leaps are left out.
#[inline(always)]
pub fn steps_and_slides<I: Isa>(isa: I, position: &Chu) -> (Plane, Plane, Bitboard) {
    let board = Plane(bytemuck::cast(position.board)).folded(isa);
    let none = board[0].all(0);
    let mut rows = [Row { grades: none, inward: none, outward: none, empty: none }; PAIRS];
    let mut hits = [Hits { first: none, second: none }; PAIRS];
    let mut others = [none; PAIRS];
    // Inward is forward for gote in the top half, and for sente in the bottom half.
    let is_top = Ranks::new(isa, bytemuck::cast([u128::MAX, 0]));
    for pair in 0..PAIRS {
        let pieces = board[pair];
        let own_half = pieces.lacking(1) ^ pieces.all(HALVES[1]);
        let along = pieces.looked_up(&TRAITS[1]);
        let inward = along & (own_half ^ is_top);
        let grades = pieces.looked_up(&TRAITS[0]) & own_half;
        rows[pair] = Row { grades, inward, outward: along ^ inward, empty: pieces.lacking(!0) };
        others[pair] = pieces.looked_up(&TRAITS[2]);
        hits[pair].add_sideways(isa, &rows[pair], others[pair], false);
        hits[pair].add_sideways(isa, &rows[pair], others[pair], true);
    }

    let mut rays = [Ray { hits: none, slides: none }; 3];
    for pair in 0..PAIRS {
        hits[pair].sweep(&mut rays, &rows[pair], rows[pair].inward);
    }
    for Ray { hits, slides } in &mut rays {
        (*hits, *slides) = (hits.mixed::<0x01>(none), slides.mixed::<0x01>(none));
    }
    for pair in (0..PAIRS).rev() {
        hits[pair].sweep(&mut rays, &rows[pair], rows[pair].outward);
    }

    let (mut first, mut second) = ([none; PAIRS], [none; PAIRS]);
    for pair in 0..PAIRS {
        (first[pair], second[pair]) = (hits[pair].first, hits[pair].second);
    }
    const { assert!(LEAP == both(1) & HALVES[0]) };
    let leapers = Plane::unfolded(others).squares(isa, Colour::Sente, 1);
    (Plane::unfolded(first), Plane::unfolded(second), leapers)
}

/// The pieces on a rank and its opposite.
#[derive(Clone, Copy)]
struct Row<I> {
    grades: Ranks<I>,
    /// Their moves toward the middle ranks, and away.
    inward: Ranks<I>,
    outward: Ranks<I>,
    empty: Ranks<I>,
}

impl<I: Isa> Row<I> {
    /// The grades of the pieces whose `moves` include one of `wanted`.
    #[inline(always)]
    fn movers(&self, moves: Ranks<I>, wanted: u8) -> Ranks<I> {
        self.grades.kept_by(moves, wanted)
    }
}

/// The attacks that arrive from one direction, and those of them that slide.
#[derive(Clone, Copy)]
struct Ray<I> {
    hits: Ranks<I>,
    slides: Ranks<I>,
}

/// The attacks on a rank and its opposite.
#[derive(Clone, Copy)]
struct Hits<I> {
    first: Ranks<I>,
    second: Ranks<I>,
}

impl<I: Isa> Hits<I> {
    #[inline(always)]
    fn add(&mut self, hits: Ranks<I>) {
        self.second = self.second | self.first & hits;
        self.first = self.first | hits;
    }

    #[inline(always)]
    fn add_sideways(&mut self, isa: I, row: &Row<I>, moves: Ranks<I>, rightward: bool) {
        /// Each square's column, and that of the next to its right and left, if there is one.
        const COLUMNS: [[u8; 16]; 3] = [
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11, 12, 13, 14, 15],
            [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 15],
        ];
        let columns = |which: usize| Ranks::new(isa, bytemuck::cast([COLUMNS[which]; 2]));
        // An empty square points back along the ray, and each round doubles how far.
        let mut sources =
            columns(0) ^ row.empty & (columns(0) ^ columns(1 + usize::from(rightward)));
        for _ in 0..4 {
            sources = sources.picked(sources);
        }
        let slides = row.movers(moves, SIDE_SLIDE).picked(sources);
        self.add((slides | row.movers(moves, SIDE_STEP)).shifted(rightward));
    }

    /// Takes the rays that arrive straight, leftward and rightward, and leaves those for the next rank.
    #[inline(always)]
    fn sweep(&mut self, rays: &mut [Ray<I>; 3], row: &Row<I>, moves: Ranks<I>) {
        for (course, ray) in rays.iter_mut().enumerate() {
            self.add(ray.hits);
            let (step, slide) = match course {
                0 => (STRAIGHT_STEP, STRAIGHT_SLIDE),
                _ => (DIAGONAL_STEP, DIAGONAL_SLIDE),
            };
            let passing = ray.slides & row.empty;
            ray.hits = passing | row.movers(moves, step);
            ray.slides = passing | row.movers(moves, slide);
            if course > 0 {
                ray.hits = ray.hits.shifted(course == 2);
                ray.slides = ray.slides.shifted(course == 2);
            }
        }
    }
}
