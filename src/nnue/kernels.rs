//! The vector arithmetic of a network. It wraps on overflow, and so is the same on every CPU.
#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

use crate::base::Isa;

/// A network's width is a multiple of this.
pub const LANES: usize = 32;
/// The stored form of a weight of 1.
pub const ONE: i16 = 1024;
/// A squared activation is shifted down by this much, to fit 16 bits.
pub const SQUARE_SHIFT: u32 = 6;
/// Raising both factors by this makes the high half of their product the shifted square.
const RAISE: u32 = (16 - SQUARE_SHIFT) / 2;

/// Part of a row: one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// On x86 the compiler turns the plain loop into the vectors of the caller's instruction set. With
/// 128 bits it would take the lanes apart to store them.
macro_rules! lanewise {
    ($block:expr, $other:expr, $plain:ident, $vector:ident) => {
        cfg_select! {
            any(target_feature = "neon", target_feature = "simd128") => {{
                use std::ops::*;
                let parts: &mut [wide::i16x8; LANES / 8] = bytemuck::cast_mut($block);
                let others: &[wide::i16x8; LANES / 8] = bytemuck::cast_ref($other);
                for part in 0..LANES / 8 {
                    parts[part] = parts[part].$vector(others[part]);
                }
            }}
            _ => {{
                for lane in 0..LANES {
                    $block.0[lane] = $block.0[lane].$plain($other.0[lane]);
                }
            }}
        }
    };
}

impl Block {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        lanewise!(self, other, wrapping_add, add);
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        lanewise!(self, other, wrapping_sub, sub);
    }
}

/// SCReLU, then the dot product: clips each lane to below [`ONE`], squares it, and weights it.
#[inline(always)]
pub fn screlu_dot<I: Isa>(_: I, accumulators: [&Block; 2], weights: [&Block; 2]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    match I::SET {
        crate::base::isa::InstructionSet::Avx512 => {
            // SAFETY: the token proves that the CPU has AVX-512.
            return unsafe { x86::avx512(accumulators, weights) };
        }
        crate::base::isa::InstructionSet::Avx2 => {
            // SAFETY: the token proves that the CPU has AVX2.
            return unsafe { x86::avx2(accumulators, weights) };
        }
        _ => {}
    }
    #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
    if I::SET == crate::base::isa::InstructionSet::Simd128 {
        return screlu_dot_simd128(accumulators, weights);
    }
    screlu_dot_plain(accumulators, weights)
}

#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
#[inline(always)]
fn screlu_dot_simd128(accumulators: [&Block; 2], weights: [&Block; 2]) -> i32 {
    use wide::{i16x8, i32x4};
    let accumulators: [i16x8; 8] = bytemuck::cast([*accumulators[0], *accumulators[1]]);
    let weights: [i16x8; 8] = bytemuck::cast([*weights[0], *weights[1]]);
    let mut total = i32x4::ZERO;
    for part in 0..8 {
        let raised = accumulators[part].max(i16x8::ZERO).min(i16x8::splat(ONE - 1)) << RAISE;
        total += raised.mul_keep_high(raised).dot(weights[part]);
    }
    total.reduce_add()
}

#[inline(always)]
fn screlu_dot_plain(accumulators: [&Block; 2], weights: [&Block; 2]) -> i32 {
    let mut total = 0i32;
    for side in 0..2 {
        for lane in 0..LANES {
            let clipped = i32::from(accumulators[side].0[lane].clamp(0, ONE - 1));
            let square = ((clipped * clipped) >> SQUARE_SHIFT) as i16;
            total = total.wrapping_add(i32::from(square) * i32::from(weights[side].0[lane]));
        }
    }
    total
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Block, ONE, RAISE};

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn avx512(accumulators: [&Block; 2], weights: [&Block; 2]) -> i32 {
        let mut total = _mm512_setzero_si512();
        for side in 0..2 {
            // SAFETY: both types are 64 bytes of plain integers.
            let [accumulator, weight] = unsafe {
                transmute::<[Block; 2], [__m512i; 2]>([*accumulators[side], *weights[side]])
            };
            let positive = _mm512_max_epi16(accumulator, _mm512_setzero_si512());
            let raised =
                _mm512_slli_epi16::<RAISE>(_mm512_min_epi16(positive, _mm512_set1_epi16(ONE - 1)));
            let squares = _mm512_mulhi_epi16(raised, raised);
            total = _mm512_add_epi32(total, _mm512_madd_epi16(squares, weight));
        }
        _mm512_reduce_add_epi32(total)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn avx2(accumulators: [&Block; 2], weights: [&Block; 2]) -> i32 {
        let accumulators: [__m256i; 4] = bytemuck::cast([*accumulators[0], *accumulators[1]]);
        let weights: [__m256i; 4] = bytemuck::cast([*weights[0], *weights[1]]);
        let mut total = _mm256_setzero_si256();
        for part in 0..4 {
            let positive = _mm256_max_epi16(accumulators[part], _mm256_setzero_si256());
            let clipped = _mm256_min_epi16(positive, _mm256_set1_epi16(ONE - 1));
            let raised = _mm256_slli_epi16::<{ RAISE as i32 }>(clipped);
            let squares = _mm256_mulhi_epi16(raised, raised);
            total = _mm256_add_epi32(total, _mm256_madd_epi16(squares, weights[part]));
        }
        bytemuck::cast::<_, [i32; 8]>(total).into_iter().fold(0, i32::wrapping_add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{available_sets, dispatch};

    #[test]
    fn every_instruction_set_agrees_with_the_plain_twin() {
        let mut rng = fastrand::Rng::with_seed(1);
        for reach in [ONE, 2 * ONE, i16::MAX].repeat(100) {
            let [a, b, c, d] =
                [(); 4].map(|()| Block([(); LANES].map(|()| rng.i16(!reach..=reach))));
            let mut sum = a;
            sum.add(&b);
            sum.subtract(&c);
            assert_eq!(
                sum.0,
                std::array::from_fn(|i| a.0[i].wrapping_add(b.0[i]).wrapping_sub(c.0[i]))
            );
            let expected = screlu_dot_plain([&a, &b], [&c, &d]);
            for set in available_sets() {
                assert_eq!(dispatch!(set, isa => screlu_dot(isa, [&a, &b], [&c, &d])), expected);
            }
        }
    }
}
