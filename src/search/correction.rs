//! Learns, during a game, how far the evaluation is out in positions that share some pieces.

use super::history::{Context, nudge};
use crate::base::{Colour, memory, zobrist_key};
use crate::eval::Evaluate;
use crate::game::{Delta, Token};

/// Sente's pieces and gote's, both without the pawns; the pawns and kings; the strongest pieces.
const GROUPS: usize = 4;
/// The entries for a group, or for the last two moves.
const ENTRIES: usize = 1 << 14;

/// A 16-bit hash of each group of pieces.
#[derive(Clone, Copy, Default)]
pub struct Patterns(u64);

#[derive(Default)]
pub struct Corrections {
    /// What each token adds to the patterns.
    keys: Box<[u64]>,
    /// For each side to move.
    entries: Box<[[i16; 2]]>,
}

/// The entries that apply to one node.
#[derive(Clone, Copy)]
pub struct Slots([usize; GROUPS + 1], Colour);

impl Slots {
    #[inline(always)]
    pub fn new(patterns: Patterns, context: Context, side: Colour) -> Self {
        let moves = context[0].hash() ^ context[1].hash() >> 16;
        let hash = |group| if group < GROUPS { patterns.0 >> (16 * group) } else { moves };
        Self(std::array::from_fn(|group| group * ENTRIES + hash(group) as usize % ENTRIES), side)
    }
}

impl Corrections {
    pub fn new<G: Evaluate>() -> Self {
        let key = |index| {
            let piece = usize::from(G::figure(Token::new(index)).piece);
            let Some(kind) = (piece / 2).checked_sub(1) else { return 0 };
            let (is_pawn, is_strong) = (G::family(kind) == 0, G::is_strong(kind));
            let owns = |colour| !is_pawn && piece % 2 == colour;
            let groups = [owns(0), owns(1), is_pawn || G::is_royal(kind), is_strong];
            let mask =
                groups.iter().rfold(0, |mask, &is_in| (mask << 16) | (0xffff * u64::from(is_in)));
            zobrist_key(index as u64) & mask
        };
        let entries = vec![[0; 2]; (GROUPS + 1) * ENTRIES].into();
        Self { keys: (0..G::TOKENS).map(key).collect(), entries }
    }

    pub fn clear(&mut self) {
        self.entries.fill([0; 2]);
    }

    pub fn patterns<G: Evaluate>(&self, position: &G) -> Patterns {
        Patterns(position.tokens().fold(0, |hash, token| hash ^ self.keys[token.index()]))
    }

    #[inline(always)]
    pub fn follow(&self, mut patterns: Patterns, delta: Delta) -> Patterns {
        for token in delta.removed {
            patterns.0 ^= self.keys[token.index()];
        }
        for token in delta.added {
            patterns.0 ^= self.keys[token.index()];
        }
        patterns
    }

    #[inline(always)]
    pub fn prefetch(&self, Slots(slots, _): Slots) {
        for slot in slots {
            memory::prefetch_at(&self.entries, slot);
        }
    }

    #[inline(always)]
    pub fn total(&self, Slots(slots, side): Slots) -> i32 {
        let mut total = 0;
        for slot in slots {
            total += i32::from(self.entries[slot][side]);
        }
        total
    }

    #[inline(always)]
    pub fn learn(&mut self, Slots(slots, side): Slots, bonus: i32) {
        for slot in slots {
            nudge(&mut self.entries[slot][side], bonus);
        }
    }
}
