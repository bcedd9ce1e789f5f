//! Finds the next key of a move queue: vector kernels and their plain twin.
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
    #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
    if I::SET == crate::base::isa::InstructionSet::Simd128 {
        use wide::u32x4;
        let (offset, mut best) = (u32x4::splat(ceiling), u32x4::ZERO);
        for &chunk in keys {
            let [a, b, c, d]: [u32x4; 4] = bytemuck::cast(chunk);
            best = best.max((a - offset).max(b - offset).max((c - offset).max(d - offset)));
        }
        return ceiling.wrapping_add(best.reduce_max());
    }
    let wrapped = keys.as_flattened().iter().map(|key| key.wrapping_sub(ceiling));
    ceiling.wrapping_add(wrapped.fold(0, u32::max))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{Plain, available_sets, dispatch};

    #[test]
    fn every_instruction_set_agrees_with_the_plain_twin() {
        let mut rng = fastrand::Rng::with_seed(1);
        for chunks in [1, 2, 5].repeat(100) {
            let keys: Vec<_> = (0..chunks).map(|_| [(); LANES].map(|()| rng.u32(..))).collect();
            let ceiling = rng.u32(keys[0][0]..);
            for set in available_sets() {
                let found = dispatch!(set, isa => greatest_below(isa, &keys, ceiling));
                assert_eq!(found, greatest_below(Plain, &keys, ceiling));
            }
        }
    }
}
