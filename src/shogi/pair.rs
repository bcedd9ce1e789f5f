//! A set of squares for each colour, side by side in one vector with AVX2, or in two of 128 bits.
#![allow(unsafe_code)]

use std::ops::{BitAnd, BitOr, Index, Not};

use bytemuck::cast;
#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
use wide::u64x2;

use super::Bitboard;
use crate::base::{Colour, Isa};

/// A bitboard for each colour. Its four words are their [windows](super::Window).
#[derive(Clone, Copy)]
pub struct Pair<I>([Bitboard; 2], I);

/// An operation on each word of two pairs: the intrinsic, its plain twin, and any 128-bit form.
macro_rules! wordwise {
    ($name:ident, $vector:ident, $plain:expr $(, $half:expr)?) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            #[cfg(target_arch = "x86_64")]
            if Self::HAS_AVX2 {
                // SAFETY: the token proves that the CPU has AVX2.
                let words = unsafe { std::arch::x86_64::$vector(cast(self.0), cast(other.0)) };
                return Self(cast(words), self.1);
            }
            $(
                #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
                if I::SET == crate::base::isa::InstructionSet::Simd128 {
                    let [a, b]: [[u64x2; 2]; 2] = [cast(self.0), cast(other.0)];
                    return Self(cast([$half(a[0], b[0]), $half(a[1], b[1])]), self.1);
                }
            )?
            let [a, b]: [[u64; 4]; 2] = [cast(self.0), cast(other.0)];
            self.words([
                $plain(a[0], b[0]),
                $plain(a[1], b[1]),
                $plain(a[2], b[2]),
                $plain(a[3], b[3]),
            ])
        }
    };
}

impl<I: Isa> Pair<I> {
    #[cfg(target_arch = "x86_64")]
    const HAS_AVX2: bool = I::SET as u8 >= crate::base::isa::InstructionSet::Avx2 as u8;

    #[inline(always)]
    pub fn new(isa: I, sets: [Bitboard; 2]) -> Self {
        Self(sets, isa)
    }

    #[inline(always)]
    pub fn alike(isa: I, set: Bitboard) -> Self {
        Self([set; 2], isa)
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        other.clear_from(self)
    }

    /// Each colour gets the other's set.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        self.permuted::<0b01_00_11_10>()
    }

    /// Each square moved so many ranks toward its colour's enemy, and up to one file to the right.
    /// A window lacks the squares that enter it from outside until it is [`mended`](Self::mended).
    #[inline(always)]
    pub fn shifted(self, forward: i64, right: i64) -> Self {
        let (sente, gote) = (right - 9 * forward, right + 9 * forward);
        let files = Bitboard::files([0xff, 0x1ff, 0x1fe][(right + 1) as usize]);
        self.moved([sente, sente, gote, gote]) & Self::alike(self.1, files)
    }

    /// Makes the two windows of each bitboard agree again where they overlap.
    #[inline(always)]
    pub fn mended(self) -> Self {
        let others = self.permuted::<0b10_11_00_01>().moved([18, -18, 18, -18]);
        self | others & Self::alike(self.1, Bitboard::ALL)
    }

    /// For each colour, a binary digit for each pair, the highest first: whether its set has a square.
    #[inline(always)]
    pub fn which_have_any<const N: usize>(pairs: [Self; N]) -> [usize; 2] {
        let none = pairs[0].words([0; 4]);
        let mut digits = none;
        for (place, pair) in pairs.into_iter().enumerate() {
            digits = digits | pair.words([1 << (N - 1 - place); 4]).without(pair.equals(none));
        }
        let words: [u64; 4] = cast(digits.0);
        [(words[0] | words[1]) as usize, (words[2] | words[3]) as usize]
    }

    #[inline(always)]
    fn words(self, words: [u64; 4]) -> Self {
        Self(cast(words), self.1)
    }

    /// Each word shifted up by so many places, or down.
    #[inline(always)]
    fn moved(self, [a, b, c, d]: [i64; 4]) -> Self {
        #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
        if I::SET == crate::base::isa::InstructionSet::Simd128 {
            let [sente, gote]: [u64x2; 2] = cast(self.0);
            return Self(cast([moved_words(sente, [a, b]), moved_words(gote, [c, d])]), self.1);
        }
        let ups = [a.max(0), b.max(0), c.max(0), d.max(0)];
        let downs = [ups[0] - a, ups[1] - b, ups[2] - c, ups[3] - d];
        self.shift_up(self.words(cast(ups))).shift_down(self.words(cast(downs)))
    }

    /// Each two bits of `ORDER`, from the lowest, choose a word.
    #[inline(always)]
    fn permuted<const ORDER: i32>(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if Self::HAS_AVX2 {
            // SAFETY: the token proves that the CPU has AVX2.
            let words =
                unsafe { std::arch::x86_64::_mm256_permute4x64_epi64::<ORDER>(cast(self.0)) };
            return Self(cast(words), self.1);
        }
        let words: [u64; 4] = cast(self.0);
        let chosen = |place: i32| words[(ORDER >> (2 * place) & 3) as usize];
        self.words([chosen(0), chosen(1), chosen(2), chosen(3)])
    }

    wordwise!(clear_from, _mm256_andnot_si256, |a: u64, b: u64| !a & b, |a: u64x2, b: u64x2| !a
        & b);
    wordwise!(shift_up, _mm256_sllv_epi64, |a: u64, b: u64| a << b);
    wordwise!(shift_down, _mm256_srlv_epi64, |a: u64, b: u64| a >> b);
    wordwise!(
        equals,
        _mm256_cmpeq_epi64,
        |a: u64, b: u64| u64::from(a == b).wrapping_neg(),
        u64x2::simd_eq
    );
}

/// As [`Pair::moved`], for one colour. WebAssembly shifts both words of a vector alike.
#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
#[inline(always)]
fn moved_words(words: u64x2, [a, b]: [i64; 2]) -> u64x2 {
    let (first, second) = (words << a.max(0) >> (-a).max(0), words << b.max(0) >> (-b).max(0));
    if a == b { first } else { u64x2::from_array([!0, 0]).select(first, second) }
}

impl<I: Isa> BitAnd for Pair<I> {
    type Output = Self;

    wordwise!(bitand, _mm256_and_si256, u64::bitand, u64x2::bitand);
}

impl<I: Isa> BitOr for Pair<I> {
    type Output = Self;

    wordwise!(bitor, _mm256_or_si256, u64::bitor, u64x2::bitor);
}

impl<I: Isa> Not for Pair<I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::alike(self.1, Bitboard::ALL).without(self)
    }
}

impl<I> Index<Colour> for Pair<I> {
    type Output = Bitboard;

    #[inline(always)]
    fn index(&self, colour: Colour) -> &Bitboard {
        &self.0[colour]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{Plain, available_sets, dispatch};

    #[inline(always)]
    fn results<I: Isa>(isa: I, sets: [Bitboard; 4]) -> (Vec<[Bitboard; 2]>, [usize; 2]) {
        let (a, b) = (Pair::new(isa, [sets[0], sets[1]]), Pair::new(isa, [sets[2], sets[3]]));
        let shifts = [a.shifted(2, -1), a.shifted(0, 1), a.shifted(-1, 0).mended()];
        let pairs = [a & b, a | b, a.without(b), !a, a.swapped()].into_iter().chain(shifts);
        (pairs.map(|pair| pair.0).collect(), Pair::which_have_any([a, b, a & b]))
    }

    #[test]
    fn every_instruction_set_agrees_with_the_plain_twin() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let sets = [(); 4].map(|()| Bitboard::from_bits(rng.u128(..) << rng.u32(..100)));
            for set in available_sets() {
                assert_eq!(dispatch!(set, isa => results(isa, sets)), results(Plain, sets));
            }
        }
    }
}
