//! Kernels that write a word for each bit of a set, with few branches or none.
//!
//! Each writes whole vectors, so `out` must have room for 64 words whatever the set.
#![allow(unsafe_code)]

use crate::base::Isa;
#[cfg(target_arch = "x86_64")]
use crate::base::isa::InstructionSet;

/// The word for the lowest bit of `set`.
#[inline(always)]
pub fn lowest(set: u64, base: u16, stride: u16) -> u16 {
    base.wrapping_add((set.trailing_zeros() as u16).wrapping_mul(stride))
}

/// Writes `base + i * stride` for each bit `i`. It suits a set of a few bits.
#[inline(always)]
pub unsafe fn write_sparse<I: Isa>(_: I, mut out: *mut u16, mut set: u64, base: u16, stride: u16) {
    #[cfg(target_arch = "x86_64")]
    if I::SET == InstructionSet::Avx512 {
        // SAFETY: the token proves AVX-512, and the caller promises room.
        return unsafe { avx512::write_sparse(out, set, base, stride) };
    }
    // Writing a few words too many costs less than guessing wrong where the loop ends.
    const BATCH: usize = 4;
    while set != 0 {
        for _ in 0..BATCH {
            // SAFETY: 64 bits make a whole number of batches, for which the caller promises room.
            unsafe {
                out.write(lowest(set, base, stride));
                out = out.add(1);
            }
            set &= set.wrapping_sub(1);
        }
    }
}

/// Writes `base + i` for each bit `i`, all of which are below `BITS`. In a loop over bases, the
/// work that depends only on the set is done once.
#[inline(always)]
pub unsafe fn write_dense<const BITS: usize, I: Isa>(_: I, out: *mut u16, set: u64, base: u16) {
    #[cfg(target_arch = "x86_64")]
    if I::SET == InstructionSet::Avx512 {
        // SAFETY: the token proves AVX-512, and the caller promises room.
        return unsafe { avx512::write_dense::<BITS>(out, set, base) };
    }
    let mut written = 0;
    for (index, byte) in (0..).zip(&set.to_le_bytes()[..BITS.div_ceil(8)]) {
        let mut words = BITS_OF_BYTE[usize::from(*byte)];
        for word in &mut words {
            *word = word.wrapping_add(8 * index).wrapping_add(base);
        }
        // SAFETY: each byte so far gave at most 8 words, and the caller promises room for 64.
        unsafe { out.add(written).cast::<[u16; 8]>().write(words) };
        written += byte.count_ones() as usize;
    }
}

/// The numbers of the bits that are set in each byte, and then padding.
static BITS_OF_BYTE: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut found) = (byte as u8, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u16;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    /// The numbers of the bits of `set`, a byte each.
    #[inline(always)]
    unsafe fn bit_numbers(set: u64) -> __m512i {
        const NUMBERS: [u8; 64] = {
            let (mut numbers, mut i) = ([0; 64], 0);
            while i < 64 {
                numbers[i] = i as u8;
                i += 1;
            }
            numbers
        };
        // SAFETY: the caller promises AVX-512.
        unsafe { _mm512_maskz_compress_epi8(set, _mm512_loadu_epi8(NUMBERS.as_ptr().cast())) }
    }

    #[inline(always)]
    pub unsafe fn write_sparse(mut out: *mut u16, set: u64, base: u16, stride: u16) {
        // SAFETY: the caller promises AVX-512, and room for the four rounds that 64 bits take.
        unsafe {
            let (base, stride) = (_mm256_set1_epi16(base as i16), _mm256_set1_epi16(stride as i16));
            let (mut bits, mut left) = (bit_numbers(set), set.count_ones());
            loop {
                let numbers = _mm256_cvtepu8_epi16(_mm512_castsi512_si128(bits));
                let words = _mm256_add_epi16(base, _mm256_mullo_epi16(numbers, stride));
                _mm256_storeu_epi16(out.cast(), words);
                if left <= 16 {
                    return;
                }
                (bits, left, out) = (_mm512_alignr_epi32::<4>(bits, bits), left - 16, out.add(16));
            }
        }
    }

    #[inline(always)]
    pub unsafe fn write_dense<const BITS: usize>(out: *mut u16, set: u64, base: u16) {
        // SAFETY: the caller promises AVX-512, and room for two vectors.
        unsafe {
            if BITS <= 16 {
                return write_sparse(out, set, base, 1);
            }
            let (bits, base) = (bit_numbers(set), _mm512_set1_epi16(base as i16));
            let low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(bits));
            let high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(bits));
            _mm512_storeu_epi16(out.cast(), _mm512_add_epi16(base, low));
            _mm512_storeu_epi16(out.add(32).cast(), _mm512_add_epi16(base, high));
        }
    }
}
