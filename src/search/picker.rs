//! Hands out a node's moves, likeliest first, generating each stage only when it is reached.

use super::history::{Context, History};
use crate::base::{Isa, MoveList, MoveWord};
use crate::game::{Tactics, stage};

/// Keys are scanned this many at a time, which the compiler turns into vector operations.
const LANES: usize = 16;

/// One ply's moves, each as a key: its score above its word.
#[derive(Default)]
pub struct Queue {
    keys: Vec<u32>,
    /// How many are yet to be taken.
    left: usize,
    /// The keys in use, with zeros up to a multiple of [`LANES`].
    padded_len: usize,
    /// The key last taken. Keys are distinct, so those below it are the ones left.
    ceiling: u32,
}

impl Queue {
    /// Each score fits an `i16`.
    #[inline(always)]
    fn fill<M: MoveWord>(&mut self, moves: &[M], score: impl Fn(M) -> i32) {
        (self.left, self.ceiling) = (moves.len(), u32::MAX);
        self.padded_len = moves.len().next_multiple_of(LANES);
        if self.keys.len() < moves.len() + LANES {
            self.keys.resize(moves.len() + 16 * LANES, 0);
        }
        let (keys, padding) = self.keys.split_at_mut(moves.len());
        padding[..LANES].fill(0);
        for (key, &mv) in keys.iter_mut().zip(moves) {
            *key = ((score(mv) + 0x8000) as u32) << 16 | u32::from(mv.word());
        }
    }

    /// The best move left. A scan for each is cheaper than a sort, as most nodes take few.
    #[inline(always)]
    fn take<M: MoveWord>(&mut self) -> Option<M> {
        self.left = self.left.checked_sub(1)?;
        // Subtracting the ceiling wraps the keys below it to the top.
        let mut best = [0; LANES];
        for chunk in self.keys[..self.padded_len].as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                best[lane] = best[lane].max(chunk[lane].wrapping_sub(self.ceiling));
            }
        }
        self.ceiling = self.ceiling.wrapping_add(best.into_iter().fold(0, u32::max));
        Some(M::from_word(self.ceiling as u16))
    }
}

/// What a picker borrows for each step, so that the search is free to recurse between steps.
pub struct Supplies<'a, G: Tactics> {
    pub position: &'a G,
    pub history: &'a History,
    pub context: Context,
    pub queue: &'a mut Queue,
    pub scratch: &'a mut MoveList<G::Move>,
}

impl<G: Tactics> Supplies<'_, G> {
    #[inline(always)]
    fn queue_noisy<I: Isa>(&mut self, isa: I) {
        let Self { position, history, queue, scratch, .. } = self;
        let (position, history) = (*position, *history);
        isa.enter(
            #[inline(always)]
            move || {
                scratch.clear();
                position.generate::<{ stage::NOISY }, I>(isa, &mut scratch.writer());
                queue.fill(
                    scratch,
                    #[inline(always)]
                    |mv| {
                        let prospect = 4 * position.gain(mv).min(6000) - position.stake(mv) / 8;
                        prospect + history.noisy_score(position, mv) / 16
                    },
                );
            },
        );
    }

    #[inline(always)]
    fn queue_quiet<I: Isa>(&mut self, isa: I) {
        let Self { position, history, context, queue, scratch } = self;
        let (position, scores) = (*position, history.quiet_scores(*position, *context));
        isa.enter(
            #[inline(always)]
            move || {
                scratch.clear();
                position.generate::<{ stage::QUIET }, I>(isa, &mut scratch.writer());
                queue.fill(
                    scratch,
                    #[inline(always)]
                    |mv| scores.of(position, mv),
                );
            },
        );
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    TableMove,
    GenerateNoisy,
    Noisy,
    Killer,
    GenerateQuiet,
    Quiet,
    Losing,
}

/// Noisy moves that lose material wait for the quiet ones. Any beyond this many go at once.
const MOST_POSTPONED: usize = 32;

pub struct Picker<M> {
    step: Step,
    table_move: Option<M>,
    killer: Option<M>,
    wants_quiet: bool,
    postpones_losing: bool,
    losing: [M; MOST_POSTPONED],
    losing_len: usize,
    losing_taken: usize,
}

impl<M: MoveWord> Picker<M> {
    /// All moves. `table_move` is legal; `killer` is a quiet move from a sibling, and may not be.
    #[inline(always)]
    pub fn new(table_move: Option<M>, killer: Option<M>) -> Self {
        Self {
            step: Step::TableMove,
            table_move,
            killer,
            wants_quiet: true,
            postpones_losing: true,
            losing: [M::from_word(0); MOST_POSTPONED],
            losing_len: 0,
            losing_taken: 0,
        }
    }

    /// Noisy moves, without judging their exchanges, and then quiet ones if wanted.
    #[inline(always)]
    pub fn for_quiescence(table_move: Option<M>, wants_quiet: bool) -> Self {
        Self { wants_quiet, postpones_losing: false, ..Self::new(table_move, None) }
    }

    #[inline(always)]
    pub fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the last move is known not to lose material.
    #[inline(always)]
    pub fn gave_sound_capture(&self) -> bool {
        self.step == Step::Noisy
    }

    #[inline(always)]
    pub fn next<G: Tactics<Move = M>, I: Isa>(
        &mut self,
        isa: I,
        mut from: Supplies<G>,
    ) -> Option<M> {
        if self.step == Step::TableMove {
            self.step = Step::GenerateNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.step == Step::GenerateNoisy {
            self.step = Step::Noisy;
            from.queue_noisy(isa);
        }
        if self.step == Step::Noisy {
            while let Some(mv) = from.queue.take() {
                if Some(mv) == self.table_move {
                    continue;
                }
                let may_postpone = self.postpones_losing && self.losing_len < MOST_POSTPONED;
                if !may_postpone || from.position.exchange_wins(isa, mv, 0) {
                    return Some(mv);
                }
                self.losing[self.losing_len] = mv;
                self.losing_len += 1;
            }
            self.step = Step::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(isa, &mut from)
        {
            return Some(mv);
        }
        self.step = Step::Losing;
        let mv = *self.losing[..self.losing_len].get(self.losing_taken)?;
        self.losing_taken += 1;
        Some(mv)
    }

    #[inline(always)]
    fn next_quiet<G: Tactics<Move = M>, I: Isa>(
        &mut self,
        isa: I,
        from: &mut Supplies<G>,
    ) -> Option<M> {
        if self.step == Step::Killer {
            self.step = Step::GenerateQuiet;
            match self.killer {
                Some(mv)
                    if self.killer != self.table_move
                        && from.position.is_legal(isa, mv)
                        && !from.position.is_noisy(mv) =>
                {
                    return self.killer;
                }
                _ => {}
            }
        }
        if self.step == Step::GenerateQuiet {
            self.step = Step::Quiet;
            from.queue_quiet(isa);
        }
        while let Some(mv) = from.queue.take() {
            if Some(mv) != self.table_move && Some(mv) != self.killer {
                return Some(mv);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_queue_gives_its_moves_in_sorted_order() {
        let mut queue = Queue::default();
        let score = |word: u16| i32::from(word.wrapping_mul(7919) as i16) / 4096 * 3000;
        for len in [0, 1, 16, 700, 17] {
            let mut moves: Vec<u16> = (1..=len).collect();
            queue.fill(&moves, score);
            moves.sort_by_key(|&word| std::cmp::Reverse((score(word), word)));
            assert_eq!(std::iter::from_fn(|| queue.take()).collect::<Vec<u16>>(), moves);
        }
    }
}
