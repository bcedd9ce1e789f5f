//! The pieces on the lines through a square that would attack it on an empty board: an AVX-512
//! kernel, and a loop for other CPUs.
#![allow(unsafe_code)]

use super::piece::Piece;
use super::square::{SQUARES, Square};
use super::star::{self, Slots};
use crate::base::Isa;

/// Slots of the centre's star, for the pieces of both sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PseudoAttackers {
    /// Those that step or jump to the centre, which nothing blocks.
    pub unblockable: Slots,
    /// Those that slide toward it, blocked or not.
    pub sliding: Slots,
}

/// Looks at the given slots, one at a time.
#[inline(always)]
pub fn of_slots(board: &[Piece; SQUARES], centre: Square, slots: Slots) -> PseudoAttackers {
    let (masks, slot_map) = (star::masks(centre), star::slot_map(centre));
    let (mut stepping, mut jumping, mut sliding) = (0, 0, 0);
    for slot in star::each(slots) {
        let (gait, inward) = (board[slot_map.square[slot].index()].gait(), slot_map.inward[slot]);
        stepping |= Slots::from(gait.step & inward != 0) << slot;
        jumping |= Slots::from(gait.jump & inward != 0) << slot;
        sliding |= Slots::from(gait.slide & inward != 0) << slot;
    }
    PseudoAttackers { unblockable: stepping & masks.adjacent | jumping & masks.second, sliding }
}

/// Looks at all 64 slots at once, where the CPU can permute the whole board.
#[inline(always)]
pub fn of_whole_star<I: Isa>(
    _: I,
    board: &[Piece; SQUARES],
    centre: Square,
) -> Option<PseudoAttackers> {
    #[cfg(target_arch = "x86_64")]
    if I::SET == crate::base::isa::InstructionSet::Avx512 {
        // SAFETY: the token proves AVX-512.
        return Some(unsafe { permute_board(board, centre) });
    }
    let _ = (board, centre);
    None
}

/// Gathers the piece on each slot with byte permutes, then its gait likewise. Needs AVX-512 with
/// VBMI.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn permute_board(board: &[Piece; SQUARES], centre: Square) -> PseudoAttackers {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    /// Each piece's steps, jumps and slides.
    const GAITS: [[u8; 128]; 3] = {
        let (mut gaits, mut i) = ([[0; 128]; 3], 0);
        while i < Piece::COUNT {
            let gait = Piece::from_index(i).gait();
            (gaits[0][i], gaits[1][i], gaits[2][i]) = (gait.step, gait.jump, gait.slide);
            i += 1;
        }
        gaits
    };
    let (masks, slot_map) = (star::masks(centre), star::slot_map(centre));
    // SAFETY: the caller promises the instructions, and each transmute reads plain bytes.
    unsafe {
        let [top, middle, bottom] = transmute::<[Piece; SQUARES], [__m512i; 3]>(*board);
        let [steps, jumps, slides] = transmute::<[[u8; 128]; 3], [[__m512i; 2]; 3]>(GAITS);
        let squares = transmute::<[Square; 64], __m512i>(slot_map.square);
        let inward = transmute::<[u8; 64], __m512i>(slot_map.inward);
        let upper = _mm512_permutex2var_epi8(top, squares, middle);
        let pieces =
            _mm512_mask_permutexvar_epi8(upper, _mm512_movepi8_mask(squares), squares, bottom);
        let steps = _mm512_permutex2var_epi8(steps[0], pieces, steps[1]);
        let jumps = _mm512_permutex2var_epi8(jumps[0], pieces, jumps[1]);
        let slides = _mm512_permutex2var_epi8(slides[0], pieces, slides[1]);
        PseudoAttackers {
            unblockable: _mm512_test_epi8_mask(steps, inward) & masks.adjacent
                | _mm512_test_epi8_mask(jumps, inward) & masks.second,
            sliding: _mm512_test_epi8_mask(slides, inward),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{available_sets, dispatch};
    use crate::chu::square::Direction;

    /// Walks out from the centre, and asks each piece whether it moves back along the line.
    fn by_walking(board: &[Piece; SQUARES], centre: Square) -> PseudoAttackers {
        let mut found = PseudoAttackers::default();
        for outward in Direction::each(!0) {
            let line = std::iter::successors(Some(centre), |square| Some(square.step(outward)));
            for square in line.skip(1).take_while(|square| square.is_on_board()) {
                let (gait, inward) = (board[square.index()].gait(), outward.opposite().bit());
                let unblockable = match square.distance(centre) {
                    1 => gait.step,
                    2 => gait.jump,
                    _ => 0,
                };
                let slot = star::slot_of(centre, square);
                found.unblockable |= Slots::from(unblockable & inward != 0) << slot;
                found.sliding |= Slots::from(gait.slide & inward != 0) << slot;
            }
        }
        found
    }

    #[test]
    fn the_loop_and_the_kernel_agree_with_walking_the_board() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut board = [Piece::NONE; SQUARES];
        for centre in Square::all().chain(Square::all()) {
            board[centre.index()] = Piece::from_index(rng.usize(2..Piece::COUNT));
            let expected = by_walking(&board, centre);
            assert_eq!(of_slots(&board, centre, !0), expected);
            for set in available_sets() {
                if let Some(found) = dispatch!(set, isa => of_whole_star(isa, &board, centre)) {
                    assert_eq!(found, expected);
                }
            }
        }
    }
}
