//! How quiet moves have fared: by piece and destination (main history), and after the move one or
//! two plies before (continuation history).

use super::gravity::update_history;
use crate::base::memory;
use crate::game::{MoveOrdering, UNIT};

/// Where a move's two rows of continuation history start: for the moves one ply later, and two.
#[derive(Clone, Copy, Default)]
pub struct Continuation(usize);

impl Continuation {
    /// After a null move, or before the root.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of<G: MoveOrdering>(position: &G, mv: G::Move) -> Self {
        let row =
            1 + position.side().index() * G::CONTINUATION_INDICES + position.continuation_index(mv);
        Self(2 * row * G::CONTINUATION_INDICES)
    }

    /// 32 well-mixed bits.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        (self.0 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
    }
}

/// The last move, and the one before it.
pub type PreviousMoves = [Continuation; 2];

pub struct QuietHistory {
    main: Box<[i16]>,
    continuation: Box<[i16]>,
}

/// The rows that score the quiet moves of one node.
pub struct QuietRows<'a> {
    main: &'a [i16],
    counter: &'a [i16],
    follow_up: &'a [i16],
}

impl QuietRows<'_> {
    /// Starts loading the rows that change from node to node.
    #[inline(always)]
    pub fn prefetch(&self) {
        const PER_CACHE_LINE: usize = 32;
        for index in (0..self.counter.len()).step_by(PER_CACHE_LINE) {
            memory::prefetch(&self.counter[index]);
            memory::prefetch(&self.follow_up[index]);
        }
    }

    /// The sum of three entries.
    #[inline(always)]
    pub fn score<G: MoveOrdering>(&self, position: &G, mv: G::Move) -> i32 {
        self.main(position, mv) + self.continuation(position, mv)
    }

    #[inline(always)]
    pub fn main<G: MoveOrdering>(&self, position: &G, mv: G::Move) -> i32 {
        self.main[position.history_index(mv)].into()
    }

    /// The two of them that depend on the moves before.
    #[inline(always)]
    pub fn continuation<G: MoveOrdering>(&self, position: &G, mv: G::Move) -> i32 {
        let index = position.continuation_index(mv);
        i32::from(self.counter[index]) + i32::from(self.follow_up[index])
    }
}

/// Where the entries of one quiet move are, so that they can be updated after it is played.
#[derive(Clone, Copy)]
pub struct QuietEntries {
    main: u32,
    counter: u32,
    follow_up: u32,
}

impl QuietEntries {
    #[inline(always)]
    pub fn of<G: MoveOrdering>(position: &G, previous: PreviousMoves, mv: G::Move) -> Self {
        let index = position.continuation_index(mv);
        Self {
            main: (position.side().index() * G::HISTORY_INDICES + position.history_index(mv))
                as u32,
            counter: (previous[0].0 + index) as u32,
            follow_up: (previous[1].0 + G::CONTINUATION_INDICES + index) as u32,
        }
    }
}

impl QuietHistory {
    pub fn new<G: MoveOrdering>() -> Option<Self> {
        let rows = 2 * (1 + 2 * G::CONTINUATION_INDICES);
        Some(Self {
            main: memory::table(2 * G::HISTORY_INDICES)?,
            continuation: memory::table(rows * G::CONTINUATION_INDICES)?,
        })
    }

    pub fn clear(&mut self) {
        self.main.fill(0);
        self.continuation.fill(0);
    }

    /// Keeps a fraction of the main history, since the position has changed under it.
    pub fn age(&mut self, kept: i32) {
        for entry in &mut self.main {
            *entry = (i32::from(*entry) * kept / UNIT) as i16;
        }
    }

    #[inline(always)]
    pub fn rows<G: MoveOrdering>(&self, position: &G, previous: PreviousMoves) -> QuietRows<'_> {
        let row = |start: usize| &self.continuation[start..][..G::CONTINUATION_INDICES];
        QuietRows {
            main: &self.main[position.side().index() * G::HISTORY_INDICES..][..G::HISTORY_INDICES],
            counter: row(previous[0].0),
            follow_up: row(previous[1].0 + G::CONTINUATION_INDICES),
        }
    }

    #[inline(always)]
    pub fn update_continuation(&mut self, entries: QuietEntries, bonus: i32) {
        update_history(&mut self.continuation[entries.counter as usize], bonus);
        update_history(&mut self.continuation[entries.follow_up as usize], bonus);
    }

    /// For what holds of a move whatever came before it.
    #[inline(always)]
    pub fn update_main(&mut self, entries: QuietEntries, bonus: i32) {
        update_history(&mut self.main[entries.main as usize], bonus);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Notation};
    use crate::shogi::Shogi;

    #[test]
    fn ageing_shrinks_the_main_history_toward_zero_and_spares_the_continuations() {
        let start = Shogi::start(Default::default());
        let previous = [Continuation::NONE; 2];
        let mut history = QuietHistory::new::<Shogi>().unwrap();
        for (text, sign) in [("7g7f", 1), ("2g2f", -1)] {
            let mv = start.parse_move(text, Notation::Usi).unwrap();
            let entries = QuietEntries::of(&start, previous, mv);
            history.update_main(entries, sign * 803);
            history.update_continuation(entries, sign * 300);
            history.age(UNIT / 4);

            let rows = history.rows(&start, previous);
            assert_eq!(rows.main(&start, mv), sign * 200);
            assert_eq!(rows.continuation(&start, mv), sign * 600);
        }
    }
}
