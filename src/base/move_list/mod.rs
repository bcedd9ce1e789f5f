//! The two outputs of a move generator: a list and a count.
#![allow(unsafe_code)]

mod set_words;

use std::fmt::Debug;
use std::hash::Hash;

use bytemuck::Pod;
use smallvec::SmallVec;

use super::isa::Isa;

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

    /// [`push_set`](Self::push_set) for each of `bases` with a stride of 1, and faster for a dense
    /// set. Only the lowest `BITS` of `set` may be set.
    #[inline(always)]
    fn push_sets<const BITS: usize, I: Isa>(
        &mut self,
        isa: I,
        set: u64,
        bases: impl ExactSizeIterator<Item = u16>,
    ) {
        for base in bases {
            self.push_set(isa, set, base, 1);
        }
    }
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

    #[inline(always)]
    fn push_sets<const BITS: usize, I: Isa>(
        &mut self,
        _: I,
        set: u64,
        bases: impl ExactSizeIterator<Item = u16>,
    ) {
        self.0 += u64::from(set.count_ones()) * bases.len() as u64;
    }
}

/// A kernel may write this many moves past the end of a list.
const SLACK: usize = 64;
/// Shogi's most is 593 moves. Chu has no known bound, and spills to the heap.
const INLINE_MOVES: usize = 640 + SLACK;

/// Moves in the order generated.
#[derive(Clone, Debug)]
pub struct MoveList<M>(Storage<M>);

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
    pub fn writer(&mut self) -> MoveWriter<'_, M> {
        let list = &raw mut self.0;
        // SAFETY: the pointer comes from a live, exclusive reference.
        let (end, limit) = unsafe { free_space(&mut *list) };
        MoveWriter { list, end, limit, borrow: std::marker::PhantomData }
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
pub struct MoveWriter<'a, M: MoveWord> {
    list: *mut Storage<M>,
    /// Just past the last move written.
    end: *mut M,
    /// [`SLACK`] moves short of the end of the list's storage.
    limit: *mut M,
    borrow: std::marker::PhantomData<&'a mut MoveList<M>>,
}

type Storage<M> = SmallVec<[M; INLINE_MOVES]>;

/// The `end` and `limit` of a [`MoveWriter`].
#[inline(always)]
fn free_space<M>(list: &mut Storage<M>) -> (*mut M, *mut M) {
    let (len, capacity, start) = (list.len(), list.capacity(), list.as_mut_ptr());
    (start.wrapping_add(len), start.wrapping_add(capacity - SLACK))
}

/// Counts the moves before `end` into the list. They must be initialised, and in its storage.
#[inline(always)]
unsafe fn commit<M>(list: &mut Storage<M>, end: *mut M) {
    // SAFETY: promised by the caller.
    unsafe { list.set_len((end.addr() - list.as_ptr().addr()) / size_of::<M>()) };
}

/// Returns the new [`free_space`]. `end` is as for [`commit`].
#[cold]
#[inline(never)]
unsafe fn grow<M>(list: &mut Storage<M>, end: *mut M) -> (*mut M, *mut M) {
    // SAFETY: promised by the caller.
    unsafe { commit(list, end) };
    list.reserve(list.len() + SLACK);
    free_space(list)
}

impl<M: MoveWord> MoveWriter<'_, M> {
    /// Room for [`SLACK`] words, of which the caller must write the first `count`.
    #[inline(always)]
    fn claim(&mut self, count: u32) -> *mut u16 {
        const { assert!(size_of::<M>() == 2 && align_of::<M>() == 2) };
        if self.end > self.limit {
            // SAFETY: the writer borrows the list exclusively, and has written up to `end`.
            (self.end, self.limit) = unsafe { grow(&mut *self.list, self.end) };
        }
        let room = self.end;
        self.end = room.wrapping_add(count as usize);
        room.cast()
    }
}

impl<M: MoveWord> Drop for MoveWriter<'_, M> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the writer borrows the list exclusively, and has written up to `end`.
        unsafe { commit(&mut *self.list, self.end) };
    }
}

impl<M: MoveWord> Sink<M> for MoveWriter<'_, M> {
    #[inline(always)]
    fn push(&mut self, mv: M) {
        // SAFETY: `claim` leaves room.
        unsafe { self.claim(1).write(mv.word()) };
    }

    #[inline(always)]
    fn push_set<I: Isa>(&mut self, isa: I, set: u64, base: u16, stride: u16) {
        // SAFETY: `claim` leaves room, and any word is a valid `M`.
        unsafe { set_words::write_sparse(isa, self.claim(set.count_ones()), set, base, stride) };
    }

    #[inline(always)]
    fn push_sets<const BITS: usize, I: Isa>(
        &mut self,
        isa: I,
        set: u64,
        bases: impl ExactSizeIterator<Item = u16>,
    ) {
        let set = set & u64::MAX >> (64 - BITS);
        for base in bases {
            // SAFETY: `claim` leaves room, and any word is a valid `M`.
            unsafe {
                set_words::write_dense::<BITS, I>(isa, self.claim(set.count_ones()), set, base)
            };
        }
    }
}

/// The safe twin of [`MoveWriter`], for code that is not hot.
impl<M: MoveWord> Sink<M> for Vec<M> {
    fn push(&mut self, mv: M) {
        Vec::push(self, mv);
    }

    fn push_set<I: Isa>(&mut self, _: I, mut set: u64, base: u16, stride: u16) {
        while set != 0 {
            Vec::push(self, M::from_word(set_words::lowest(set, base, stride)));
            set &= set - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{available_sets, dispatch};

    impl MoveWord for u16 {}

    #[inline(always)]
    fn fill<I: Isa>(isa: I, sink: &mut impl Sink<u16>) {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let set = [0, !0, rng.u64(..), rng.u64(..) & rng.u64(..)][rng.usize(..4)];
            sink.push_set(isa, set, rng.u16(..), rng.u16(..));
            sink.push(rng.u16(..));
            let bases = [rng.u16(..), rng.u16(..)];
            sink.push_sets::<64, I>(isa, set, bases.into_iter());
            sink.push_sets::<9, I>(isa, set & 0x1ff, bases.into_iter());
        }
    }

    #[test]
    fn every_sink_agrees_with_a_vec_even_past_the_inline_capacity() {
        for set in available_sets() {
            let (mut list, mut twin, mut count) = (MoveList::new(), Vec::new(), Counter(0));
            dispatch!(set, isa => {
                fill(isa, &mut list.writer());
                fill(isa, &mut twin);
                fill(isa, &mut count);
            });
            assert!(twin.len() > INLINE_MOVES);
            assert_eq!(*list, *twin, "{set}");
            assert_eq!(count.0, twin.len() as u64);
        }
    }
}
