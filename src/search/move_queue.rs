//! One ply's moves, to be taken best first.

use super::scan::{LANES, greatest_below};
use crate::base::{Isa, MoveWord};

/// Each move is a key: its score above its word. A scan for each is cheaper than a sort, as most
/// nodes take few.
#[derive(Default)]
pub struct MoveQueue {
    keys: Vec<[u32; LANES]>,
    /// The chunks in use. The last is padded with zeros.
    chunks: usize,
    /// How many moves are yet to be taken.
    left: usize,
    /// The key last taken. Keys are distinct, so those below it are the ones left.
    ceiling: u32,
    /// The next key to be taken, or 0 until it is found. `fill` finds the first on its way.
    next: u32,
    /// The highest key of all.
    first: u32,
}

impl MoveQueue {
    /// `rate` gives a move's score, which fits an `i16`, and whether to keep it.
    #[inline(always)]
    pub fn fill<M: MoveWord>(&mut self, moves: &[M], mut rate: impl FnMut(M) -> (i32, bool)) {
        if self.keys.len() < moves.len() / LANES + 2 {
            self.keys.resize(moves.len() / LANES + 16, [0; LANES]);
        }
        let keys = self.keys.as_flattened_mut();
        let (mut len, mut first) = (0, 0);
        for &mv in moves {
            let (score, keep) = rate(mv);
            let key = ((score + 0x8000) as u32) << 16 | u32::from(mv.word());
            keys[len] = key;
            len += usize::from(keep);
            first = first.max(key * u32::from(keep));
        }
        keys[len..len + LANES].fill(0);
        (self.chunks, self.left, self.ceiling, self.next) = (len.div_ceil(LANES), len, 0, first);
        self.first = first;
    }

    /// Drops the moves yet to be taken that `keep` refuses.
    #[inline(always)]
    pub fn retain<M: MoveWord>(&mut self, keep: impl Fn(M) -> bool) {
        (self.left, self.next) = (0, 0);
        for key in self.keys[..self.chunks].as_flattened_mut() {
            let is_waiting = *key != 0 && (self.ceiling == 0 || *key < self.ceiling);
            *key *= u32::from(is_waiting && keep(M::from_word(*key as u16)));
            self.left += usize::from(*key != 0);
            self.next = self.next.max(*key);
        }
    }

    #[inline(always)]
    pub fn take<M: MoveWord, I: Isa>(&mut self, isa: I) -> Option<M> {
        let mv = self.peek(isa)?;
        (self.left, self.ceiling, self.next) = (self.left - 1, self.next, 0);
        Some(mv)
    }

    /// How far the score of the move last taken is below the highest.
    #[inline(always)]
    pub fn shortfall(&self) -> i32 {
        (self.first >> 16) as i32 - (self.ceiling >> 16) as i32
    }

    #[inline(always)]
    pub fn peek<M: MoveWord, I: Isa>(&mut self, isa: I) -> Option<M> {
        if self.left == 0 {
            return None;
        } else if self.next == 0 {
            self.next = greatest_below(isa, &self.keys[..self.chunks], self.ceiling);
        }
        Some(M::from_word(self.next as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::{Plain, available_sets, dispatch};

    #[test]
    fn the_kept_moves_come_in_sorted_order_on_every_instruction_set() {
        let mut queue = MoveQueue::default();
        let score = |word: u16| i32::from(word.wrapping_mul(7919) as i16) / 4096 * 3000;
        for set in available_sets() {
            for len in [0, 1, 24, 700, 25] {
                let mut moves: Vec<u16> = (1..=len).collect();
                queue.fill(&moves, |word| (score(word), word % 3 != 0));
                moves.retain(|word| word % 3 != 0);
                moves.sort_by_key(|&word| std::cmp::Reverse((score(word), word)));
                let taken = std::iter::from_fn(|| {
                    let peeked = dispatch!(set, isa => queue.peek(isa));
                    assert_eq!(dispatch!(set, isa => queue.take(isa)), peeked);
                    peeked
                });
                assert_eq!(taken.collect::<Vec<u16>>(), moves, "{set}");
            }
        }
    }

    #[test]
    fn the_shortfall_is_from_the_highest_score_even_once_that_move_is_dropped() {
        let mut queue = MoveQueue::default();
        queue.fill(&[1_u16, 2, 3, 4], |word| ([-700, 50, 300, 299][usize::from(word) - 1], true));
        queue.retain(|word: u16| word != 3);
        let shortfalls = [(); 3].map(|()| queue.take::<u16, _>(Plain).map(|_| queue.shortfall()));
        assert_eq!(shortfalls, [1, 250, 1000].map(Some));
    }

    #[test]
    fn retaining_leaves_the_order_and_brings_back_nothing() {
        for taken in [0, 3, 40] {
            let mut queue = MoveQueue::default();
            queue.fill(&Vec::from_iter(1..=40_u16), |word| (word.into(), true));
            (0..taken).for_each(|_| _ = queue.take::<u16, _>(Plain));
            queue.retain(|word: u16| word.is_multiple_of(4));
            let rest: Vec<u16> = std::iter::from_fn(|| queue.take(Plain)).collect();
            assert_eq!(rest, Vec::from_iter((1..=40 - taken).rev().filter(|word| word % 4 == 0)));
        }
    }
}
