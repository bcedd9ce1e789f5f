//! Which pieces of a star move toward its centre: a vector kernel and its plain twin.
#![allow(unsafe_code)]

use super::piece::Piece;
use super::square::{SQUARES, Square};
use super::star::{self, Slots};
use crate::base::Isa;

/// The line slots whose pieces move in the direction of the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Aim {
    /// By a step or a jump, which nothing blocks.
    pub near: Slots,
    pub sliding: Slots,
}

/// Looks at the given slots, one at a time.
#[inline(always)]
pub fn of_slots(board: &[Piece; SQUARES], centre: Square, slots: Slots) -> Aim {
    let (shape, spokes) = (star::shape(centre), star::spokes(centre));
    let (mut stepping, mut jumping, mut sliding) = (0, 0, 0);
    for slot in star::each(slots) {
        let (gait, inward) = (board[spokes.square[slot].index()].gait(), spokes.inward[slot]);
        stepping |= Slots::from(gait.step & inward != 0) << slot;
        jumping |= Slots::from(gait.jump & inward != 0) << slot;
        sliding |= Slots::from(gait.slide & inward != 0) << slot;
    }
    Aim { near: stepping & shape.adjacent | jumping & shape.second, sliding }
}

/// Looks at all 64 slots at once, where the CPU can permute the whole board.
#[inline(always)]
pub fn of_whole_star<I: Isa>(_: I, board: &[Piece; SQUARES], centre: Square) -> Option<Aim> {
    #[cfg(target_arch = "x86_64")]
    if I::SET == crate::base::isa::InstructionSet::Avx512 {
        // SAFETY: the token proves AVX-512.
        return Some(unsafe { permute_board(board, centre) });
    }
    let _ = (board, centre);
    None
}

/// Needs AVX-512 with VBMI.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn permute_board(board: &[Piece; SQUARES], centre: Square) -> Aim {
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
    let (shape, spokes) = (star::shape(centre), star::spokes(centre));
    // SAFETY: the caller promises the instructions, and each transmute reads plain bytes.
    unsafe {
        let [top, middle, bottom] = transmute::<[Piece; SQUARES], [__m512i; 3]>(*board);
        let [steps, jumps, slides] = transmute::<[[u8; 128]; 3], [[__m512i; 2]; 3]>(GAITS);
        let squares = transmute::<[Square; 64], __m512i>(spokes.square);
        let inward = transmute::<[u8; 64], __m512i>(spokes.inward);
        let upper = _mm512_permutex2var_epi8(top, squares, middle);
        let pieces =
            _mm512_mask_permutexvar_epi8(upper, _mm512_movepi8_mask(squares), squares, bottom);
        let steps = _mm512_permutex2var_epi8(steps[0], pieces, steps[1]);
        let jumps = _mm512_permutex2var_epi8(jumps[0], pieces, jumps[1]);
        let slides = _mm512_permutex2var_epi8(slides[0], pieces, slides[1]);
        Aim {
            near: _mm512_test_epi8_mask(steps, inward) & shape.adjacent
                | _mm512_test_epi8_mask(jumps, inward) & shape.second,
            sliding: _mm512_test_epi8_mask(slides, inward),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{InstructionSet, available_sets, dispatch};

    #[test]
    fn the_kernel_agrees_with_its_twin() {
        let mut rng = fastrand::Rng::with_seed(3);
        for set in available_sets() {
            let mut board = [Piece::NONE; SQUARES];
            for centre in Square::all().chain(Square::all()) {
                board[centre.index()] = Piece::from_index(rng.usize(2..Piece::COUNT));
                let twin = (set == InstructionSet::Avx512).then(|| of_slots(&board, centre, !0));
                assert_eq!(dispatch!(set, isa => of_whole_star(isa, &board, centre)), twin);
            }
        }
    }
}
