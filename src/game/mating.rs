//! What the mate solver needs of a game.

use std::ops::Add;

use super::Searchable;
use crate::base::{Colour, Isa};

/// Pieces in hand: a byte that counts one kind, then four bits for each of six others. The top
/// bit of each count is spare, so that all of them can be compared at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holding(pub u32);

impl Holding {
    pub const NONE: Self = Self(0);
    const SPARE: u32 = 0x8888_8880;

    /// Whether it has at least as many of every kind.
    #[inline(always)]
    pub fn covers(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0) & Self::SPARE == 0
    }

    /// What it has more of than `other`.
    #[inline(always)]
    pub fn beyond(self, other: Self) -> Self {
        let difference = (self.0 | Self::SPARE) - other.0;
        let enough = difference & Self::SPARE;
        let lowest_bits = (enough & !0x80) >> 3 | (enough & 0x80) >> 7;
        Self(difference & (enough - lowest_bits))
    }

    /// The larger count of each kind.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        other + self.beyond(other)
    }

    /// The smaller count of each kind.
    #[inline(always)]
    pub fn common(self, other: Self) -> Self {
        Self(self.0 - self.beyond(other).0)
    }
}

impl Add for Holding {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// When a move is worth looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Now,
    /// Once the move listed before it has failed, since it will probably fail in the same way.
    Next,
    /// The check listed before it does all that this one does. This one can matter only if that
    /// one fails in a line where [strength backfires](Mating::checks).
    Weaker,
}

/// A check or a defence.
#[derive(Clone, Copy, Debug)]
pub struct Choice<M> {
    pub mv: M,
    pub turn: Turn,
    /// The [`problem_key`](Mating::problem_key) after the move.
    pub key: u64,
    /// What the attacker holds after the move.
    pub holding: Holding,
}

/// How much work it may take to prove a mate, and to disprove it. Neither is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    pub proof: u32,
    pub disproof: u32,
}

/// Checks and defences, as mating problems define them. History plays no part.
///
/// The methods about hands have defaults for a game without them. The two hands of a position
/// share a fixed stock, so more for the attacker is less for the defender.
pub trait Mating: Searchable {
    /// How many steps the solver may take between two looks at the clock. That many must be quick
    /// on the most crowded board that the game allows.
    const POLL_INTERVAL: u32;

    /// Hashes everything that decides which moves are legal, apart from the hands.
    fn problem_key(&self) -> u64;

    /// Lists the checks of the side to move, less any that another is sure to outdo. Returns
    /// whether strength backfires here: whether weaker pieces would have had a further check.
    fn checks<I: Isa>(&self, isa: I, list: &mut impl FnMut(Choice<Self::Move>)) -> bool;

    /// Lists the defences to a check, less any that another is sure to outdo. Returns whether
    /// strength backfires here: whether one might be illegal against weaker pieces.
    fn defences<I: Isa>(&self, isa: I, list: &mut impl FnMut(Choice<Self::Move>)) -> bool;

    /// A check with no defence, or else a holding up to which there is none. It may give up when
    /// `should_stop` says so, and the error then means nothing.
    fn final_check<I: Isa>(
        &self,
        isa: I,
        should_stop: &mut impl FnMut() -> bool,
    ) -> Result<Self::Move, Holding>;

    /// A first guess at the position after a check.
    fn guess_check<I: Isa>(&self, isa: I, mv: Self::Move) -> Effort;

    /// A first guess at the position after a defence.
    fn guess_defence<I: Isa>(&self, isa: I, mv: Self::Move) -> Effort;

    #[inline(always)]
    fn holding(&self, _: Colour) -> Holding {
        Holding::NONE
    }

    /// The most that the side to move could hold without having a further check.
    #[inline(always)]
    fn most_for_same_checks(&self) -> Holding {
        Holding::NONE
    }

    /// The least that the side giving check could hold without allowing a further defence.
    #[inline(always)]
    fn least_for_same_defences(&self) -> Holding {
        Holding::NONE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(counts: [u32; 7]) -> Holding {
        Holding((1..7).map(|kind| counts[kind] << (4 * kind + 4)).sum::<u32>() + counts[0])
    }

    #[test]
    fn holdings_are_compared_kind_by_kind() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| [18, 4, 4, 4, 2, 2, 4].map(|most| rng.u32(..=most)));
            let each = |op: fn(u32, u32) -> u32| pack(std::array::from_fn(|i| op(a[i], b[i])));
            assert_eq!(pack(a).beyond(pack(b)), each(u32::saturating_sub));
            assert_eq!(pack(a).union(pack(b)), each(u32::max));
            assert_eq!(pack(a).common(pack(b)), each(u32::min));
            assert_eq!(pack(a).covers(pack(b)), each(u32::max) == pack(a));
        }
    }
}
