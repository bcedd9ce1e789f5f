//! The result of searching a node: proven, disproven, or still unknown.

use crate::game::{PackedHand, ProofNumbers};

/// The length of a line of play.
pub type Plies = u16;
/// Longer than any line.
pub const INFINITE_PLIES: Plies = Plies::MAX;
/// The longest mate that can be found. The longest composed problem has 1,525 plies.
pub const MAX_PLIES: Plies = 3999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeResult {
    Unknown(ProofNumbers),
    Proven(Proof),
    Disproven(Disproof),
}

/// The attacker mates within `plies`, with any hand that dominates `proof_hand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub plies: Plies,
    /// The same bound with every interposition counted.
    pub full_plies: Plies,
    pub proof_hand: PackedHand,
}

impl Proof {
    /// One that leaves no interposition out.
    #[inline(always)]
    pub fn new(plies: Plies, proof_hand: PackedHand) -> Self {
        Self { plies, full_plies: plies, proof_hand }
    }
}

/// The attacker cannot mate within `plies`, with any hand that `disproof_hand` dominates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disproof {
    pub plies: Plies,
    pub disproof_hand: PackedHand,
    /// The plies of the path whose repetition the disproof uses. Unless this is empty, it may not
    /// hold on another path: the graph history interaction (GHI) problem.
    pub depends_on: PlyRange,
    /// The attacker might have done better by declining a promotion on the way here.
    pub weaker_may_mate: bool,
}

impl Disproof {
    #[inline(always)]
    pub fn new(plies: Plies, disproof_hand: PackedHand) -> Self {
        Self { plies, disproof_hand, depends_on: PlyRange::EMPTY, weaker_may_mate: false }
    }

    /// The attacker has repeated the position at `ply`, with no better a hand. The shortest mate
    /// from there never does that, so cutting such lines loses nothing.
    #[inline(always)]
    pub fn by_repetition(ply: usize, hand: PackedHand) -> Self {
        let depends_on = PlyRange { first: ply as Plies, last: ply as Plies };
        Self { plies: INFINITE_PLIES, disproof_hand: hand, depends_on, weaker_may_mate: true }
    }
}

/// A range of plies of the path from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlyRange {
    pub first: Plies,
    pub last: Plies,
}

impl PlyRange {
    pub const EMPTY: Self = Self { first: INFINITE_PLIES, last: 0 };

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.first > self.last
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    /// The part that comes before `ply`.
    #[inline(always)]
    pub fn before(self, ply: Plies) -> Self {
        if self.first < ply { Self { last: self.last.min(ply - 1), ..self } } else { Self::EMPTY }
    }
}
