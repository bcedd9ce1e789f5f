//! The two outputs of a move generator: a list and a count.
#![allow(unsafe_code)]

use std::fmt::Debug;
use std::hash::Hash;

use bytemuck::Pod;
use smallvec::SmallVec;

use super::isa::{Isa, Level};

/// A move packed in 16 bits. The word 0 is never a move.
pub trait MoveWord: Pod + Eq + Hash + Debug + Send + Sync {
    #[inline(always)]
    fn from_word(word: u16) -> Self {
        bytemuck::cast(word)
    }

    #[inline(always)]
    fn word(self) -> u16 {
        bytemuck::cast(self)
    }
}

/// Takes moves from a generator, singly or a set at a time.
pub trait Sink<M: MoveWord> {
    fn push(&mut self, mv: M);

    /// Takes, for each bit `i` of `set` from the lowest up, the move whose word is
    /// `base + i * stride`.
    fn push_set<I: Isa>(&mut self, isa: I, set: u64, base: u16, stride: u16);
}

/// Counts moves without writing them.
#[derive(Debug, Default)]
pub struct Counter(pub u64);

impl<M: MoveWord> Sink<M> for Counter {
    #[inline(always)]
    fn push(&mut self, _: M) {
        self.0 += 1;
    }

    #[inline(always)]
    fn push_set<I: Isa>(&mut self, _: I, set: u64, _: u16, _: u16) {
        self.0 += u64::from(set.count_ones());
    }
}

/// A kernel may write this many moves past the end of a list.
const SLACK: usize = 64;
/// Shogi's most is 593 moves. Chu has no known bound, and spills to the heap.
const INLINE_MOVES: usize = 640 + SLACK;

/// Moves in the order generated.
#[derive(Clone, Debug)]
pub struct MoveList<M>(SmallVec<[M; INLINE_MOVES]>);

impl<M: MoveWord> MoveList<M> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// A sink that appends to the list. The moves appear when it is dropped.
    #[inline(always)]
    pub fn writer(&mut self) -> Writer<'_, M> {
        let (len, capacity) = (self.0.len(), self.0.capacity());
        let list = &raw mut self.0;
        // SAFETY: the pointer comes from a live, exclusive reference.
        let start = unsafe { (*list).as_mut_ptr() };
        Writer { list, start, len, limit: capacity - SLACK, borrow: std::marker::PhantomData }
    }
}

impl<M: MoveWord> Default for MoveList<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M> std::ops::Deref for MoveList<M> {
    type Target = [M];

    #[inline(always)]
    fn deref(&self) -> &[M] {
        &self.0
    }
}

impl<M> std::ops::DerefMut for MoveList<M> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [M] {
        &mut self.0
    }
}

/// Appends to a [`MoveList`]. It holds the end of the list in registers and lets kernels store
/// whole vectors, which `SmallVec::push` allows neither of.
pub struct Writer<'a, M: MoveWord> {
    list: *mut SmallVec<[M; INLINE_MOVES]>,
    start: *mut M,
    /// The first `len` moves from `start` are initialised.
    len: usize,
    /// The capacity, less [`SLACK`].
    limit: usize,
    borrow: std::marker::PhantomData<&'a mut MoveList<M>>,
}

impl<M: MoveWord> Writer<'_, M> {
    /// The end of the list, with room for [`SLACK`] moves.
    #[inline(always)]
    fn end(&mut self) -> *mut M {
        if self.len > self.limit {
            // SAFETY: the writer borrows the list exclusively, and `len` moves are initialised.
            (self.start, self.limit) = unsafe { grow(&mut *self.list, self.len) };
        }
        // SAFETY: `len` is within the capacity.
        unsafe { self.start.add(self.len) }
    }
}

/// Returns the new start and limit. The first `len` moves must be initialised.
#[cold]
#[inline(never)]
unsafe fn grow<M>(list: &mut SmallVec<[M; INLINE_MOVES]>, len: usize) -> (*mut M, usize) {
    // SAFETY: promised by the caller.
    unsafe { list.set_len(len) };
    list.reserve(len + SLACK);
    let limit = list.capacity() - SLACK;
    (list.as_mut_ptr(), limit)
}

impl<M: MoveWord> Drop for Writer<'_, M> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the writer borrows the list exclusively, and `len` moves are initialised.
        unsafe { (*self.list).set_len(self.len) };
    }
}

impl<M: MoveWord> Sink<M> for Writer<'_, M> {
    #[inline(always)]
    fn push(&mut self, mv: M) {
        // SAFETY: `end` leaves room.
        unsafe { self.end().write(mv) };
        self.len += 1;
    }

    #[inline(always)]
    fn push_set<I: Isa>(&mut self, _: I, mut set: u64, base: u16, stride: u16) {
        const { assert!(size_of::<M>() == 2) };
        let mut end = self.end();
        self.len += set.count_ones() as usize;
        #[cfg(target_arch = "x86_64")]
        if I::LEVEL == Level::Avx512 {
            // SAFETY: the token proves AVX-512, `end` leaves room, and any word is a valid `M`.
            return unsafe { compress_set(end.cast(), set, base, stride) };
        }
        while set != 0 {
            // SAFETY: `end` leaves room for a move for each of the 64 bits.
            unsafe {
                end.write(M::from_word(set_word(set, base, stride)));
                end = end.add(1);
            }
            set &= set - 1;
        }
    }
}

/// The word for the lowest bit of `set`.
#[inline(always)]
fn set_word(set: u64, base: u16, stride: u16) -> u16 {
    base.wrapping_add((set.trailing_zeros() as u16).wrapping_mul(stride))
}

/// Writes a set's words without a branch for each. Needs AVX-512 and room for 64 words.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn compress_set(out: *mut u16, set: u64, base: u16, stride: u16) {
    use std::arch::x86_64::*;
    const BIT_NUMBERS: [u8; 64] = {
        let (mut numbers, mut i) = ([0; 64], 0);
        while i < 64 {
            numbers[i] = i as u8;
            i += 1;
        }
        numbers
    };
    // SAFETY: promised by the caller.
    unsafe {
        let bits = _mm512_maskz_compress_epi8(set, _mm512_loadu_epi8(BIT_NUMBERS.as_ptr().cast()));
        let (base, stride) = (_mm512_set1_epi16(base as i16), _mm512_set1_epi16(stride as i16));
        let low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(bits));
        _mm512_storeu_epi16(out.cast(), _mm512_add_epi16(base, _mm512_mullo_epi16(low, stride)));
        if set.count_ones() > 32 {
            let high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(bits));
            let words = _mm512_add_epi16(base, _mm512_mullo_epi16(high, stride));
            _mm512_storeu_epi16(out.add(32).cast(), words);
        }
    }
}

/// The safe twin of [`Writer`], for code that is not hot.
impl<M: MoveWord> Sink<M> for Vec<M> {
    fn push(&mut self, mv: M) {
        Vec::push(self, mv);
    }

    fn push_set<I: Isa>(&mut self, _: I, mut set: u64, base: u16, stride: u16) {
        while set != 0 {
            Vec::push(self, M::from_word(set_word(set, base, stride)));
            set &= set - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{available_levels, dispatch};

    impl MoveWord for u16 {}

    #[inline(always)]
    fn fill<I: Isa>(isa: I, sink: &mut impl Sink<u16>) {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let set = [0, !0, rng.u64(..), rng.u64(..) & rng.u64(..)][rng.usize(..4)];
            sink.push_set(isa, set, rng.u16(..), rng.u16(..));
            sink.push(rng.u16(..));
        }
    }

    #[test]
    fn every_sink_agrees_with_a_vec_even_past_the_inline_capacity() {
        for level in available_levels() {
            let (mut list, mut twin, mut count) = (MoveList::new(), Vec::new(), Counter(0));
            dispatch!(level, isa => {
                fill(isa, &mut list.writer());
                fill(isa, &mut twin);
                fill(isa, &mut count);
            });
            assert!(twin.len() > INLINE_MOVES);
            assert_eq!(*list, *twin, "{level}");
            assert_eq!(count.0, twin.len() as u64);
        }
    }
}
