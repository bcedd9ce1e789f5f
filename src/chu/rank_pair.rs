//! A byte for each square of two ranks, in one vector with AVX2, or in two of 128 bits.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;
#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
use wide::{u8x16, u16x8};

use crate::base::Isa;

/// Two ranks of 16 bytes each, with their guard files.
#[derive(Clone, Copy)]
pub struct RankPair<I>([u128; 2], I);

/// Returns from the enclosing function with this vector, if the CPU has AVX2. The portable code
/// follows each use.
macro_rules! with_avx2 {
    ($ranks:expr => $vector:expr) => {
        #[cfg(target_arch = "x86_64")]
        if Self::HAS_AVX2 {
            // SAFETY: the token proves that the CPU has AVX2.
            return Self(cast(unsafe { $vector }), $ranks.1);
        }
    };
}

/// The same for 128-bit vectors. The expression is for one rank of each of the named pairs.
macro_rules! with_simd128 {
    ($ranks:expr $(, $rank:ident = $pair:expr)* => $vector:expr) => {
        #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
        if I::SET == crate::base::isa::InstructionSet::Simd128 {
            let top = { $(let $rank = cast::<_, [u8x16; 2]>($pair.0)[0];)* $vector };
            let bottom = { $(let $rank = cast::<_, [u8x16; 2]>($pair.0)[1];)* $vector };
            return Self(cast([top, bottom]), $ranks.1);
        }
    };
}

macro_rules! bitwise {
    ($trait:ident, $name:ident, $vector:ident) => {
        impl<I: Isa> $trait for RankPair<I> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                with_avx2!(self => $vector(cast(self.0), cast(other.0)));
                with_simd128!(self, a = self, b = other => a.$name(b));
                Self([self.0[0].$name(other.0[0]), self.0[1].$name(other.0[1])], self.1)
            }
        }
    };
}

bitwise!(BitAnd, bitand, _mm256_and_si256);
bitwise!(BitOr, bitor, _mm256_or_si256);
bitwise!(BitXor, bitxor, _mm256_xor_si256);

/// The low bit of each byte of a rank.
const ONES: u128 = u128::MAX / 0xff;

impl<I: Isa> RankPair<I> {
    #[cfg(target_arch = "x86_64")]
    const HAS_AVX2: bool = I::SET as u8 >= crate::base::isa::InstructionSet::Avx2 as u8;

    #[inline(always)]
    pub fn new(isa: I, bytes: [u8; 32]) -> Self {
        Self(cast(bytes), isa)
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; 32] {
        cast(self.0)
    }

    /// The same byte on every square.
    #[inline(always)]
    pub fn splat(self, byte: u8) -> Self {
        with_avx2!(self => _mm256_set1_epi8(byte as i8));
        with_simd128!(self => u8x16::splat(byte));
        Self([ONES * u128::from(byte); 2], self.1)
    }

    #[inline(always)]
    pub fn and_not(self, other: Self) -> Self {
        with_avx2!(self => _mm256_andnot_si256(cast(other.0), cast(self.0)));
        with_simd128!(self, a = self, b = other => a & !b);
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]], self.1)
    }

    /// All ones in each byte that has none of these bits, and zero in the others.
    #[inline(always)]
    pub fn test_none(self, bits: u8) -> Self {
        let found = self & self.splat(bits);
        with_avx2!(self => _mm256_cmpeq_epi8(cast(found.0), _mm256_setzero_si256()));
        with_simd128!(self, rank = found => rank.simd_eq(u8x16::ZERO));
        let zeros = |rank: u128| {
            let tops = !(rank | ((rank & (0x7f * ONES)) + 0x7f * ONES)) & (0x80 * ONES);
            tops | (tops - (tops >> 7))
        };
        Self([zeros(found.0[0]), zeros(found.0[1])], self.1)
    }

    /// These bytes where `flags` has one of `bits`, and zero elsewhere.
    #[inline(always)]
    pub fn select_by_flags(self, flags: Self, bits: u8) -> Self {
        if bits < 0x80 {
            with_avx2!(self => _mm256_sign_epi8(cast(self.0), cast((flags & self.splat(bits)).0)));
        }
        self.and_not(flags.test_none(bits))
    }

    /// Each byte moved one file along its rank.
    #[inline(always)]
    pub fn shifted(self, rightward: bool) -> Self {
        #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
        const COLUMNS: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;
        if rightward {
            with_avx2!(self => _mm256_slli_si256::<1>(cast(self.0)));
            with_simd128!(self, rank = self => rank.shuffle_zeroing(cast((COLUMNS << 8) | 0xff)));
            Self([self.0[0] << 8, self.0[1] << 8], self.1)
        } else {
            with_avx2!(self => _mm256_srli_si256::<1>(cast(self.0)));
            with_simd128!(self, rank = self => rank.shuffle_zeroing(cast((COLUMNS >> 8) | (0xff << 120))));
            Self([self.0[0] >> 8, self.0[1] >> 8], self.1)
        }
    }

    /// For each square, the byte on its rank at the column that `columns` gives, which is below 16.
    #[inline(always)]
    pub fn shuffle(self, columns: Self) -> Self {
        with_avx2!(self => _mm256_shuffle_epi8(cast(self.0), cast(columns.0)));
        with_simd128!(self, rank = self, columns = columns => rank.shuffle_zeroing(columns));
        let (bytes, columns) = (self.bytes(), columns.bytes());
        Self::new(self.1, std::array::from_fn(|at| bytes[at & 16 | usize::from(columns[at] % 16)]))
    }

    /// Two of the four ranks in `self` and `other`, each chosen by a hexadecimal digit of `ORDER`,
    /// lowest first.
    #[inline(always)]
    pub fn permute_ranks<const ORDER: i32>(self, other: Self) -> Self {
        with_avx2!(self => _mm256_permute2x128_si256::<ORDER>(cast(self.0), cast(other.0)));
        #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
        if I::SET == crate::base::isa::InstructionSet::Simd128 {
            let ranks: [u8x16; 4] = cast([self.0, other.0]);
            return Self(cast([ranks[ORDER as usize % 16], ranks[ORDER as usize / 16]]), self.1);
        }
        let ranks = [self.0[0], self.0[1], other.0[0], other.0[1]];
        Self([ranks[ORDER as usize % 16], ranks[ORDER as usize / 16]], self.1)
    }

    /// Each byte is a piece's index, and becomes the table's entry for its `kind + 1`.
    #[inline(always)]
    pub fn lookup_by_kind(self, table: &[u8; 48]) -> Self {
        with_avx2!(self => {
            let halves = _mm256_srli_epi16::<1>(cast((self & self.splat(0xfe)).0));
            let mut found = _mm256_setzero_si256();
            for (part, entries) in table.as_chunks::<16>().0.iter().enumerate() {
                // An index outside this part gets its top bit set, and so finds zero.
                let indices = _mm256_xor_si256(halves, _mm256_set1_epi8(16 * part as i8));
                let indices = _mm256_adds_epu8(indices, _mm256_set1_epi8(0x70));
                found = _mm256_or_si256(found, _mm256_shuffle_epi8(cast([*entries; 2]), indices));
            }
            found
        });
        with_simd128!(self, rank = self => {
            let halves: u8x16 = cast(cast::<_, u16x8>(rank & u8x16::splat(0xfe)) >> 1);
            let [first, second, third]: [u8x16; 3] = cast(*table);
            first.shuffle_zeroing(halves)
                | second.shuffle_zeroing(halves ^ u8x16::splat(16))
                | third.shuffle_zeroing(halves ^ u8x16::splat(32))
        });
        Self::new(self.1, self.bytes().map(|byte| table[usize::from(byte / 2)]))
    }

    /// The sum of one table's entry for the low nibble of each byte, and the other's for the high
    /// nibble.
    #[inline(always)]
    pub fn lookup_nibbles(self, [low, high]: [[u8; 16]; 2]) -> Self {
        let entries = |table: [u8; 16], halves: Self| {
            Self::new(self.1, cast([table; 2])).shuffle(halves & self.splat(15))
        };
        entries(low, self).add_bytes(entries(high, self.shift_nibble_down()))
    }

    /// Moves each byte's high nibble down. Stray bits are left above it.
    #[inline(always)]
    fn shift_nibble_down(self) -> Self {
        with_avx2!(self => _mm256_srli_epi16::<4>(cast(self.0)));
        with_simd128!(self, rank = self => cast::<_, u16x8>(rank) >> 4);
        Self([self.0[0] >> 4, self.0[1] >> 4], self.1)
    }

    /// Adds byte by byte. No sum may overflow.
    #[inline(always)]
    pub fn add_bytes(self, other: Self) -> Self {
        with_avx2!(self => _mm256_add_epi8(cast(self.0), cast(other.0)));
        with_simd128!(self, a = self, b = other => a + b);
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]], self.1)
    }

    /// Bit `place` of each byte.
    #[inline(always)]
    pub fn movemask(self, place: usize) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if Self::HAS_AVX2 {
            // SAFETY: the token proves that the CPU has AVX2.
            return unsafe {
                let raised = _mm256_sll_epi16(cast(self.0), _mm_cvtsi32_si128(7 - place as i32));
                _mm256_movemask_epi8(raised) as u32
            };
        }
        #[cfg(any(target_feature = "neon", target_feature = "simd128"))]
        if I::SET == crate::base::isa::InstructionSet::Simd128 {
            let [top, bottom]: [u16x8; 2] = cast(self.0);
            let [top, bottom]: [u8x16; 2] = cast([top << (7 - place), bottom << (7 - place)]);
            return top.to_bitmask() | bottom.to_bitmask() << 16;
        }
        let gather = |word: u64| (word >> place & ONES as u64).wrapping_mul(0x0102_0408_1020_4080);
        u32::from_le_bytes(cast::<_, [u64; 4]>(self.0).map(|word| (gather(word) >> 56) as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{Plain, available_sets, dispatch};

    #[inline(always)]
    fn results<I: Isa>(isa: I, [a, b]: [[u8; 32]; 2], byte: u8) -> ([[u8; 32]; 13], u32) {
        let (a, b) = (RankPair::new(isa, a), RankPair::new(isa, b));
        let table = std::array::from_fn(|index| byte.wrapping_mul(index as u8));
        let ranks = [
            a & b,
            a | b,
            a ^ b,
            a.and_not(b),
            a.test_none(byte),
            a.select_by_flags(b, byte),
            a.lookup_nibbles([[byte / 2; 16], std::array::from_fn(|half| half as u8)]),
            a.shifted(false),
            a.shifted(true),
            a.shuffle(b & b.splat(15)),
            a.permute_ranks::<0x31>(b),
            a.permute_ranks::<0x02>(b),
            (a & a.splat(0x5f)).lookup_by_kind(&table),
        ];
        (ranks.map(RankPair::bytes), a.movemask(usize::from(byte % 8)))
    }

    /// The same, a byte at a time.
    fn expected([a, b]: [[u8; 32]; 2], byte: u8) -> ([[u8; 32]; 13], u32) {
        let each = |op: &dyn Fn(usize) -> u8| std::array::from_fn(op);
        let ranks = [
            each(&|i| a[i] & b[i]),
            each(&|i| a[i] | b[i]),
            each(&|i| a[i] ^ b[i]),
            each(&|i| a[i] & !b[i]),
            each(&|i| if a[i] & byte == 0 { 0xff } else { 0 }),
            each(&|i| if b[i] & byte == 0 { 0 } else { a[i] }),
            each(&|i| byte / 2 + a[i] / 16),
            each(&|i| if i % 16 == 15 { 0 } else { a[i + 1] }),
            each(&|i| if i % 16 == 0 { 0 } else { a[i - 1] }),
            each(&|i| a[i / 16 * 16 + usize::from(b[i] % 16)]),
            each(&|i| if i < 16 { a[i + 16] } else { b[i] }),
            each(&|i| if i < 16 { b[i] } else { a[i - 16] }),
            each(&|i| byte.wrapping_mul((a[i] & 0x5f) / 2)),
        ];
        (ranks, (0..32).map(|i| u32::from(a[i] >> (byte % 8) & 1) << i).sum())
    }

    #[test]
    fn every_instruction_set_agrees_with_a_loop_over_the_bytes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for byte in 0..=u8::MAX {
            let bytes = [(); 2].map(|()| [(); 32].map(|()| rng.u8(..) & rng.u8(..)));
            let expected = expected(bytes, byte);
            assert_eq!(results(Plain, bytes, byte), expected);
            for set in available_sets() {
                assert_eq!(dispatch!(set, isa => results(isa, bytes, byte)), expected);
            }
        }
    }
}
