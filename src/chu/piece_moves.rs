//! Finds the destinations of steppers and sliders: eight pieces at a time with AVX-512, else one by
//! one.
#![allow(unsafe_code)]

use super::bitboard::Bitboard;
use super::position::Chu;
use super::square::Square;
use super::star::{self, Slots};
use crate::base::Isa;
use crate::game::stage::NOISY;

/// Where one piece can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceMoves {
    pub from: Square,
    pub moves: Slots,
    /// The enemy pieces of the star, reached or not.
    pub enemies: Slots,
}

impl PieceMoves {
    /// Whether a move starts or ends in `zone`.
    #[inline(always)]
    pub fn touches(self, zone: Slots) -> bool {
        (self.moves | star::masks(self.from).centre) & zone != 0
    }
}

/// Visits those of `pieces` that can move, in reading order. They are the mover's, and either all
/// `SLIDE` or none does. For noisy moves alone, it visits only those that capture or touch the zone.
#[inline(always)]
pub fn each_mover<const SLIDE: bool, const STAGES: u8, I: Isa>(
    _: I,
    position: &Chu,
    pieces: Bitboard,
    mut visit: impl FnMut(PieceMoves),
) {
    #[cfg(target_arch = "x86_64")]
    if I::SET == crate::base::isa::InstructionSet::Avx512 {
        // SAFETY: the token proves AVX-512.
        return unsafe { each_mover_avx512::<SLIDE, STAGES>(position, pieces, visit) };
    }
    let us = position.side;
    let (ours, theirs, zone) = (&position.lines[us], &position.lines[!us], star::ZONE[us]);
    pieces.each(
        #[inline(always)]
        |from| {
            let (friends, enemies) = (ours.star(from), theirs.star(from));
            let mut moves = star::pseudo_attacks(position.piece_on(from), from) & !friends;
            if SLIDE {
                moves &= star::masks(from).visible(friends | enemies);
            }
            let piece_moves = PieceMoves { from, moves, enemies };
            if (STAGES != NOISY || (moves & enemies != 0) | piece_moves.touches(zone)) && moves != 0
            {
                visit(piece_moves);
            }
        },
    );
}

/// Each 64-bit element is one piece's star, so each 16-bit element is one line. Needs AVX-512.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn each_mover_avx512<const SLIDE: bool, const STAGES: u8>(
    position: &Chu,
    pieces: Bitboard,
    mut visit: impl FnMut(PieceMoves),
) {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::piece::Piece;
    use super::square::SQUARES;
    use super::star::RotatedBitboards;

    const INDICES: [u8; SQUARES] = {
        let (mut indices, mut i) = ([0; SQUARES], 0);
        while i < SQUARES {
            indices[i] = i as u8;
            i += 1;
        }
        indices
    };
    const LOW_BYTES: u64 = 0x0101_0101_0101_0101;
    const RANK_LANES: u32 = 0x1111_1111;
    // SAFETY: the caller promises the instructions, and each transmute is between plain bytes.
    // Stores to `squares` start at no more than 128, and loads at less than 192. It holds only
    // square indices, and the board only pieces, so the gather stays within its table.
    unsafe {
        let (mut squares, mut len) = ([0u8; SQUARES + 8], 0);
        let indices = transmute::<[u8; SQUARES], [__m512i; 3]>(INDICES);
        for (word, indices) in pieces.0.into_iter().zip(indices) {
            let packed = _mm512_maskz_compress_epi8(word, indices);
            _mm512_storeu_epi8(squares.as_mut_ptr().add(len).cast(), packed);
            len += word.count_ones() as usize;
        }
        let [top, middle, bottom] = transmute::<[Piece; SQUARES], [__m512i; 3]>(position.board);
        let ours = transmute::<RotatedBitboards, [__m512i; 2]>(position.lines[position.side]);
        let theirs = transmute::<RotatedBitboards, [__m512i; 2]>(position.lines[!position.side]);
        let zone = _mm512_set1_epi64(star::ZONE[position.side] as i64);
        let by_lane = |lanes: [i16; 4]| transmute::<[[i16; 4]; 8], __m512i>([lanes; 8]);
        let one = by_lane([1; 4]);

        for start in (0..len).step_by(8) {
            let from = _mm512_cvtepu8_epi64(_mm_loadl_epi64(squares.as_ptr().add(start).cast()));
            let upper = _mm512_maskz_permutex2var_epi8(LOW_BYTES, top, from, middle);
            let piece =
                _mm512_mask_permutexvar_epi8(upper, _mm512_movepi8_mask(from), from, bottom);
            let row_start = _mm512_mul_epu32(piece, _mm512_set1_epi64(SQUARES as i64));
            let table = star::PSEUDO_ATTACKS.as_flattened().as_ptr().cast();
            let reach = _mm512_i64gather_epi64::<8>(_mm512_add_epi64(row_start, from), table);

            // The same choice of words as in `RotatedBitboards::star`.
            let from = _mm512_shufflehi_epi16::<0>(_mm512_shufflelo_epi16::<0>(from));
            let (row, column) =
                (_mm512_srli_epi16::<4>(from), _mm512_and_si512(from, by_lane([15; 4])));
            let word = _mm512_add_epi16(
                _mm512_mullo_epi16(row, by_lane([4, 0, 4, 4])),
                _mm512_mullo_epi16(column, by_lane([0, 4, -4, 4])),
            );
            let line = _mm512_or_si512(word, by_lane([0, 1, 2, 3]));
            let friends = _mm512_permutex2var_epi16(ours[0], line, ours[1]);
            let enemies = _mm512_permutex2var_epi16(theirs[0], line, theirs[1]);
            let centre = _mm512_sllv_epi16(one, _mm512_mask_mov_epi16(row, RANK_LANES, column));

            let mut moves = _mm512_andnot_si512(friends, reach);
            if SLIDE {
                // As in `StarMasks::visible`, but here nothing spills between lanes.
                let others = _mm512_xor_si512(_mm512_or_si512(friends, enemies), centre);
                let lower = _mm512_sub_epi16(centre, one);
                let above = _mm512_andnot_si512(lower, others);
                let up_to_blocker = _mm512_xor_si512(above, _mm512_sub_epi16(above, one));
                let mut shadow = _mm512_srli_epi16::<1>(_mm512_and_si512(lower, others));
                shadow = _mm512_or_si512(shadow, _mm512_srli_epi16::<1>(shadow));
                shadow = _mm512_or_si512(shadow, _mm512_srli_epi16::<2>(shadow));
                shadow = _mm512_or_si512(shadow, _mm512_srli_epi16::<4>(shadow));
                shadow = _mm512_or_si512(shadow, _mm512_srli_epi16::<8>(shadow));
                moves = _mm512_and_si512(moves, _mm512_andnot_si512(shadow, up_to_blocker));
            }

            let mut wanted = _mm512_test_epi64_mask(moves, moves);
            if STAGES == NOISY {
                wanted &= _mm512_test_epi64_mask(moves, enemies)
                    | _mm512_test_epi64_mask(_mm512_or_si512(moves, centre), zone);
            }
            let moves = transmute::<__m512i, [Slots; 8]>(moves);
            let enemies = transmute::<__m512i, [Slots; 8]>(enemies);
            for i in star::each(u64::from(wanted) & ((1 << (len - start).min(8)) - 1)) {
                let from = Square::from_index(usize::from(squares[start + i % 8]));
                visit(PieceMoves { from, moves: moves[i % 8], enemies: enemies[i % 8] });
            }
        }
    }
}
