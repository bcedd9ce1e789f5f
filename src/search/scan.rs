//! Finds the next key of a move queue: a vector kernel and its plain twin.
#![allow(unsafe_code)]

use crate::base::Isa;

/// Keys are scanned this many at a time.
pub const LANES: usize = 16;

/// The greatest key below `ceiling`. There is one.
#[inline(always)]
pub fn greatest_below<I: Isa>(_: I, keys: &[[u32; LANES]], ceiling: u32) -> u32 {
    // Subtracting the ceiling wraps the keys below it to the top.
    #[cfg(target_arch = "x86_64")]
    if I::SET >= crate::base::isa::InstructionSet::Avx2 {
        use std::arch::x86_64::*;
        // SAFETY: the token proves AVX2.
        return unsafe {
            let (offset, mut best) = (_mm256_set1_epi32(ceiling as i32), _mm256_setzero_si256());
            for &chunk in keys {
                let [low, high] = std::mem::transmute::<[u32; LANES], [__m256i; 2]>(chunk);
                let pair =
                    _mm256_max_epu32(_mm256_sub_epi32(low, offset), _mm256_sub_epi32(high, offset));
                best = _mm256_max_epu32(best, pair);
            }
            let best =
                _mm_max_epu32(_mm256_castsi256_si128(best), _mm256_extracti128_si256::<1>(best));
            let best = _mm_max_epu32(best, _mm_shuffle_epi32::<0b1110>(best));
            let best = _mm_max_epu32(best, _mm_shuffle_epi32::<0b01>(best));
            ceiling.wrapping_add(_mm_cvtsi128_si32(best) as u32)
        };
    }
    let wrapped = keys.as_flattened().iter().map(|key| key.wrapping_sub(ceiling));
    ceiling.wrapping_add(wrapped.fold(0, u32::max))
}
