//! Which moves have been good elsewhere in the tree. Each thread keeps its own for a whole game.

use super::correction::Corrections;
use super::cues::Cues;
use super::parameters::HISTORY_LIMIT;
use super::recall::Recall;
use crate::base::memory;
use crate::eval::Evaluate;
use crate::game::Tactics;

/// Noisy moves are told apart by what they win, in this many steps.
const GAIN_STEPS: usize = 4;

/// Where the rows for the replies to one move start: at once, and a move later.
#[derive(Clone, Copy, Default)]
pub struct Continuation(usize);

impl Continuation {
    /// After a null move, or before the root.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of<G: Tactics>(position: &G, mv: G::Move) -> Self {
        let row = 1 + position.side().index() * G::FOLDED_SLOTS + position.folded_slot(mv);
        Self(2 * row * G::FOLDED_SLOTS)
    }

    /// 32 well-mixed bits.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        (self.0 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
    }
}

/// The last move, and the one before it.
pub type Context = [Continuation; 2];

#[derive(Default)]
pub struct History {
    quiet: Box<[i16]>,
    noisy: Box<[i16]>,
    continuation: Box<[i16]>,
    pub cues: Cues,
    pub recall: Recall,
    pub corrections: Corrections,
}

/// The rows that score the quiet moves of one node.
pub struct QuietScores<'a> {
    plain: &'a [i16],
    replies: &'a [i16],
    follow_ups: &'a [i16],
}

impl QuietScores<'_> {
    /// Starts loading the rows that change from node to node.
    #[inline(always)]
    pub fn prefetch(&self) {
        const PER_CACHE_LINE: usize = 32;
        for index in (0..self.replies.len()).step_by(PER_CACHE_LINE) {
            memory::prefetch(&self.replies[index]);
            memory::prefetch(&self.follow_ups[index]);
        }
    }

    /// Within three times [`HISTORY_LIMIT`] of 0.
    #[inline(always)]
    pub fn of<G: Tactics>(&self, position: &G, mv: G::Move) -> i32 {
        let folded = position.folded_slot(mv);
        i32::from(self.plain[position.slot(mv)])
            + i32::from(self.replies[folded])
            + i32::from(self.follow_ups[folded])
    }
}

/// Where the scores of one quiet move are kept.
#[derive(Clone, Copy)]
pub struct QuietEntries {
    plain: u32,
    reply: u32,
    follow_up: u32,
}

impl QuietEntries {
    #[inline(always)]
    pub fn of<G: Tactics>(position: &G, context: Context, mv: G::Move) -> Self {
        let folded = position.folded_slot(mv);
        Self {
            plain: (position.side().index() * G::SLOTS + position.slot(mv)) as u32,
            reply: (context[0].0 + folded) as u32,
            follow_up: (context[1].0 + G::FOLDED_SLOTS + folded) as u32,
        }
    }
}

/// Moves an entry toward the limit, by less the nearer it is.
#[inline(always)]
pub fn nudge(entry: &mut i16, bonus: i32) {
    let value = i32::from(*entry);
    *entry = (value + bonus - value * bonus.abs() / HISTORY_LIMIT) as i16;
}

impl History {
    /// Starts afresh if the tables are shaped for another game.
    pub fn fit<G: Evaluate>(&mut self) {
        if self.quiet.len() != 2 * G::SLOTS {
            let entries = 2 * (1 + 2 * G::FOLDED_SLOTS) * G::FOLDED_SLOTS;
            self.continuation = Box::default();
            self.continuation = memory::large_table(entries).expect("out of memory");
            self.quiet = vec![0; 2 * G::SLOTS].into();
            self.noisy = vec![0; 2 * G::SLOTS * GAIN_STEPS].into();
            self.cues.clear();
            self.recall = Recall::new();
            self.corrections = Corrections::new::<G>();
        }
    }

    pub fn clear(&mut self) {
        for table in [&mut self.quiet, &mut self.noisy, &mut self.continuation] {
            table.fill(0);
        }
        self.cues.clear();
        self.recall.clear();
        self.corrections.clear();
    }

    #[inline(always)]
    pub fn quiet_scores<G: Tactics>(&self, position: &G, context: Context) -> QuietScores<'_> {
        QuietScores {
            plain: &self.quiet[position.side().index() * G::SLOTS..][..G::SLOTS],
            replies: &self.continuation[context[0].0..][..G::FOLDED_SLOTS],
            follow_ups: &self.continuation[context[1].0 + G::FOLDED_SLOTS..][..G::FOLDED_SLOTS],
        }
    }

    #[inline(always)]
    pub fn reward(&mut self, entries: QuietEntries, bonus: i32) {
        nudge(&mut self.quiet[entries.plain as usize], bonus);
        nudge(&mut self.continuation[entries.reply as usize], bonus);
        nudge(&mut self.continuation[entries.follow_up as usize], bonus);
    }

    /// For what holds of a move whatever came before it.
    #[inline(always)]
    pub fn reward_plain(&mut self, entries: QuietEntries, bonus: i32) {
        nudge(&mut self.quiet[entries.plain as usize], bonus);
    }

    #[inline(always)]
    fn noisy_index<G: Tactics>(position: &G, mv: G::Move) -> usize {
        let gain = position.gain(mv);
        let step = usize::from(gain > 250) + usize::from(gain > 700) + usize::from(gain > 1300);
        (position.side().index() * G::SLOTS + position.slot(mv)) * GAIN_STEPS + step
    }

    #[inline(always)]
    pub fn noisy_score<G: Tactics>(&self, position: &G, mv: G::Move) -> i32 {
        i32::from(self.noisy[Self::noisy_index(position, mv)])
    }

    #[inline(always)]
    pub fn reward_noisy<G: Tactics>(&mut self, position: &G, mv: G::Move, bonus: i32) {
        nudge(&mut self.noisy[Self::noisy_index(position, mv)], bonus);
    }
}
