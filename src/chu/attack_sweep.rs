//! Fills the attack map with the steps and slides of every piece at once.
//!
//! Rays are carried from rank to rank, and stop at the first occupied square. The board is folded
//! in two, so that one pass inward and one outward serve both directions.

use super::bitboard::Bitboard;
use super::byteboard::{Byteboard, NIBBLES, PAIRS, both};
use super::piece::Piece;
use super::piece_table::Gait;
use super::position::Chu;
use super::rank_pair::RankPair;
use crate::base::{Colour, Isa};

/// Flags for the moves that change rank: forward in the low nibble, and backward in the high.
const STRAIGHT_STEP: u8 = 0x11;
const DIAGONAL_STEP: u8 = 0x22;
const STRAIGHT_SLIDE: u8 = 0x44;
const DIAGONAL_SLIDE: u8 = 0x88;
/// Flags for the other moves.
const LEAP: u8 = 1;
const SIDE_STEP: u8 = 2;
const SIDE_SLIDE: u8 = 4;

/// By `kind + 1`: a piece's cheapness, its flags for changing rank, and its other flags. Every gait
/// is the same to the left as to the right.
static KIND_FLAGS: [[u8; 48]; 3] = {
    /// One nibble of flags, from the diagonal and straight directions in the low two bits of each
    /// set.
    const fn along(step: u8, slide: u8) -> u8 {
        step >> 1 & 1 | (step & 1) << 1 | (slide & 2) << 1 | (slide & 1) << 3
    }
    let (mut flags, mut kind) = ([[0; 48]; 3], 0);
    while kind < Piece::KINDS {
        let piece = Piece::new(kind, Colour::Sente);
        let Gait { step, slide, jump, .. } = piece.gait();
        flags[0][kind + 1] = both(piece.row().cheapness as usize);
        flags[1][kind + 1] = along(step, slide) | along(step >> 5, slide >> 5) << 4;
        flags[2][kind + 1] = (LEAP * (jump != 0) as u8)
            | (SIDE_STEP * (step >> 3 & 1))
            | (SIDE_SLIDE * (slide >> 3 & 1));
        kind += 1;
    }
    flags
};

/// The cheapness of a piece, in its side's nibble.
#[inline(always)]
pub fn cheapness_nibble(piece: Piece) -> u8 {
    KIND_FLAGS[0][piece.index() / 2] & NIBBLES[piece.colour()]
}

/// The cheapest attacker of each square, the second cheapest, and the pieces that also jump, which
/// the caller adds.
#[inline(always)]
pub fn steps_and_slides<I: Isa>(isa: I, position: &Chu) -> (Byteboard, Byteboard, Bitboard) {
    let board = Byteboard(bytemuck::cast(position.board)).folded(isa);
    let none = board[0].splat(0);
    let mut rows = [FoldedRank { grades: none, inward: none, outward: none, empty: none }; PAIRS];
    let mut hits = [TwoCheapest { first: none, second: none }; PAIRS];
    let mut others = [none; PAIRS];
    // Inward is forward for gote in the top half, and for sente in the bottom half.
    let is_top = RankPair::new(isa, bytemuck::cast([u128::MAX, 0]));
    for pair in 0..PAIRS {
        let pieces = board[pair];
        let own_nibble = pieces.test_none(1) ^ pieces.splat(NIBBLES[1]);
        let along = pieces.lookup_by_kind(&KIND_FLAGS[1]);
        let inward = along & (own_nibble ^ is_top);
        let grades = pieces.lookup_by_kind(&KIND_FLAGS[0]) & own_nibble;
        rows[pair] =
            FoldedRank { grades, inward, outward: along ^ inward, empty: pieces.test_none(!0) };
        others[pair] = pieces.lookup_by_kind(&KIND_FLAGS[2]);
        hits[pair].add_sideways(isa, &rows[pair], others[pair], false);
        hits[pair].add_sideways(isa, &rows[pair], others[pair], true);
    }

    let mut rays = [Ray { hits: none, slides: none }; 3];
    for pair in 0..PAIRS {
        hits[pair].sweep(&mut rays, &rows[pair], rows[pair].inward);
    }
    for Ray { hits, slides } in &mut rays {
        (*hits, *slides) = (hits.permute_ranks::<0x01>(none), slides.permute_ranks::<0x01>(none));
    }
    for pair in (0..PAIRS).rev() {
        hits[pair].sweep(&mut rays, &rows[pair], rows[pair].outward);
    }

    let (mut first, mut second) = ([none; PAIRS], [none; PAIRS]);
    for pair in 0..PAIRS {
        (first[pair], second[pair]) = (hits[pair].first, hits[pair].second);
    }
    const { assert!(LEAP == both(1) & NIBBLES[0]) };
    let leapers = Byteboard::unfolded(others).squares(isa, Colour::Sente, 1);
    (Byteboard::unfolded(first), Byteboard::unfolded(second), leapers)
}

/// The pieces on a rank and its opposite.
#[derive(Clone, Copy)]
struct FoldedRank<I> {
    grades: RankPair<I>,
    /// Their moves toward the middle ranks, and away.
    inward: RankPair<I>,
    outward: RankPair<I>,
    empty: RankPair<I>,
}

impl<I: Isa> FoldedRank<I> {
    /// The cheapness of each piece whose `moves` include one of `wanted`.
    #[inline(always)]
    fn movers(&self, moves: RankPair<I>, wanted: u8) -> RankPair<I> {
        self.grades.select_by_flags(moves, wanted)
    }
}

/// The attacks that arrive from one direction, and those of them that slide.
#[derive(Clone, Copy)]
struct Ray<I> {
    hits: RankPair<I>,
    slides: RankPair<I>,
}

/// The attacks on a rank and its opposite.
#[derive(Clone, Copy)]
struct TwoCheapest<I> {
    first: RankPair<I>,
    second: RankPair<I>,
}

impl<I: Isa> TwoCheapest<I> {
    #[inline(always)]
    fn add(&mut self, hits: RankPair<I>) {
        self.second = self.second | self.first & hits;
        self.first = self.first | hits;
    }

    #[inline(always)]
    fn add_sideways(&mut self, isa: I, row: &FoldedRank<I>, moves: RankPair<I>, rightward: bool) {
        /// Each square's column, and that of the next to its right and left, if there is one.
        const COLUMNS: [[u8; 16]; 3] = [
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11, 12, 13, 14, 15],
            [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 15],
        ];
        let columns = |which: usize| RankPair::new(isa, bytemuck::cast([COLUMNS[which]; 2]));
        // Finds the nearest piece behind each square by pointer jumping: an empty square points to
        // its neighbour, and each round doubles how far.
        let mut sources =
            columns(0) ^ row.empty & (columns(0) ^ columns(1 + usize::from(rightward)));
        for _ in 0..4 {
            sources = sources.shuffle(sources);
        }
        let slides = row.movers(moves, SIDE_SLIDE).shuffle(sources);
        self.add((slides | row.movers(moves, SIDE_STEP)).shifted(rightward));
    }

    /// Adds the rays that arrive straight, leftward and rightward, and replaces them with those
    /// that leave for the next rank.
    #[inline(always)]
    fn sweep(&mut self, rays: &mut [Ray<I>; 3], row: &FoldedRank<I>, moves: RankPair<I>) {
        for (heading, ray) in rays.iter_mut().enumerate() {
            self.add(ray.hits);
            let (step, slide) = match heading {
                0 => (STRAIGHT_STEP, STRAIGHT_SLIDE),
                _ => (DIAGONAL_STEP, DIAGONAL_SLIDE),
            };
            let passing = ray.slides & row.empty;
            ray.hits = passing | row.movers(moves, step);
            ray.slides = passing | row.movers(moves, slide);
            if heading > 0 {
                ray.hits = ray.hits.shifted(heading == 2);
                ray.slides = ray.slides.shifted(heading == 2);
            }
        }
    }
}
