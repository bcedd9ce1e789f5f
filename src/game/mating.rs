//! What the mate solver needs of a game.

use std::ops::Add;

use super::Searchable;
use crate::base::{Colour, Isa};

/// Pieces in hand, packed into one word: 8 bits for the count of pawns, then 4 for each of six
/// other kinds. The top bit of each count stays clear to catch a borrow, so one subtraction
/// compares them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedHand(pub u32);

impl PackedHand {
    pub const NONE: Self = Self(0);
    const BORROW_BITS: u32 = 0x8888_8880;

    /// Whether it has at least as many of every kind as `other`.
    #[inline(always)]
    pub fn dominates(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0) & Self::BORROW_BITS == 0
    }

    /// Subtracts kind by kind, stopping at 0.
    #[inline(always)]
    pub fn saturating_sub(self, other: Self) -> Self {
        let difference = (self.0 | Self::BORROW_BITS) - other.0;
        let enough = difference & Self::BORROW_BITS;
        let lowest_bits = (enough & !0x80) >> 3 | (enough & 0x80) >> 7;
        Self(difference & (enough - lowest_bits))
    }

    /// The larger count of each kind.
    #[inline(always)]
    pub fn max_each(self, other: Self) -> Self {
        other + self.saturating_sub(other)
    }

    /// The smaller count of each kind.
    #[inline(always)]
    pub fn min_each(self, other: Self) -> Self {
        Self(self.0 - self.saturating_sub(other).0)
    }
}

impl Add for PackedHand {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// When the solver adds a move to the children that it searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    Immediate,
    /// Once the move listed before it has failed, since it will probably fail in the same way: a
    /// further drop on the same interposing square, say.
    Delayed,
    /// A check that declines the promotion listed just before it. It is searched only if that one
    /// is disproved in a line where a [weaker piece may mate](Mating::checks).
    Dominated,
}

/// An edge of the AND/OR tree: a check or a defence, with the key of the node that it leads to.
#[derive(Clone, Copy, Debug)]
pub struct Edge<M> {
    pub mv: M,
    pub expansion: Expansion,
    /// The [`problem_key`](Mating::problem_key) after the move.
    pub key: u64,
    /// What the attacker holds after the move.
    pub hand: PackedHand,
}

/// The proof number (pn) and disproof number (dn) of an unsolved node: estimates of the work to
/// prove a mate, and to disprove it. Neither is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
}

/// The weight at which proof numbers are simply added.
pub const FULL_WEIGHT: u64 = 8;

/// Checks and defences, as mating problems define them. History plays no part.
///
/// The methods about hands have defaults for a game without them. The two hands of a position add
/// up to a fixed total, so more for the attacker is less for the defender.
pub trait Mating: Searchable {
    /// How many steps the solver may take between two looks at the clock. That many must be quick
    /// on the most crowded board that the game allows.
    const POLL_INTERVAL: u32;
    /// What the checks other than the hardest add to a disproof number. It is low where they often
    /// transpose.
    const CHECK_WEIGHT: u64 = FULL_WEIGHT;
    /// The same for defences, and a proof number.
    const DEFENCE_WEIGHT: u64 = FULL_WEIGHT;

    /// Hashes everything that decides which moves are legal, apart from the hands.
    fn problem_key(&self) -> u64;

    /// Lists the checks of the side to move, less any that another dominates. Returns whether a
    /// weaker piece may mate here: whether the attacker would have a further check had it declined
    /// a promotion, as when that avoids a pawn-drop mate.
    fn checks<I: Isa>(&self, isa: I, list: &mut impl FnMut(Edge<Self::Move>)) -> bool;

    /// Lists the defences to a check, less any that another dominates. Returns whether a weaker
    /// piece may mate here: whether a defence might be illegal had the attacker declined a
    /// promotion.
    fn defences<I: Isa>(&self, isa: I, list: &mut impl FnMut(Edge<Self::Move>)) -> bool;

    /// A mate in one. Unlike the search's quick test, it misses none. The error is the disproof
    /// hand: there is no mate in one with any hand that it dominates. It may give up when
    /// `should_stop` says so, and the error then means nothing.
    fn exact_mate_in_one<I: Isa>(
        &self,
        isa: I,
        should_stop: &mut impl FnMut() -> bool,
    ) -> Result<Self::Move, PackedHand>;

    /// The initial numbers of the node after a check, as in df-pn+.
    fn estimate_check<I: Isa>(&self, isa: I, mv: Self::Move) -> ProofNumbers;

    /// The initial numbers of the node after a defence.
    fn estimate_defence<I: Isa>(&self, isa: I, mv: Self::Move) -> ProofNumbers;

    /// Whether a defence is a drop, which can only be an interposition.
    #[inline(always)]
    fn is_drop(_: Self::Move) -> bool {
        false
    }

    /// Whether `check` takes the piece that `drop` has just put down, and checks from that square.
    #[inline(always)]
    fn takes_interposition(&self, _drop: Self::Move, _check: Self::Move) -> bool {
        false
    }

    /// Returns the piece of `drop`, which has just been taken, to the defender's hand.
    #[inline(always)]
    fn hand_back(&mut self, _drop: Self::Move) {}

    /// The pieces that can come into a hand, wherever they are now. What the solver learns holds
    /// only while this stays the same.
    fn piece_set(&self) -> PackedHand {
        PackedHand::NONE
    }

    #[inline(always)]
    fn packed_hand(&self, _: Colour) -> PackedHand {
        PackedHand::NONE
    }

    /// Where the disproof hand of an OR node starts: the most that the attacker, who is to move,
    /// could hold without having a further check.
    #[inline(always)]
    fn base_disproof_hand(&self) -> PackedHand {
        PackedHand::NONE
    }

    /// Where the proof hand of an AND node starts: the least that the attacker could hold without
    /// giving the defender a further interposition.
    #[inline(always)]
    fn base_proof_hand(&self) -> PackedHand {
        PackedHand::NONE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(counts: [u32; 7]) -> PackedHand {
        PackedHand((1..7).map(|kind| counts[kind] << (4 * kind + 4)).sum::<u32>() + counts[0])
    }

    #[test]
    fn hands_are_compared_kind_by_kind() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| [18, 4, 4, 4, 2, 2, 4].map(|most| rng.u32(..=most)));
            let each = |op: fn(u32, u32) -> u32| pack(std::array::from_fn(|i| op(a[i], b[i])));
            assert_eq!(pack(a).saturating_sub(pack(b)), each(u32::saturating_sub));
            assert_eq!(pack(a).max_each(pack(b)), each(u32::max));
            assert_eq!(pack(a).min_each(pack(b)), each(u32::min));
            assert_eq!(pack(a).dominates(pack(b)), each(u32::max) == pack(a));
        }
    }
}
