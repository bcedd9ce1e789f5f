//! A node on the df-pn stack: its numbers from those of its children, and which child to search
//! next.

use super::delta::Delta;
use super::path::NodeKey;
use super::result::{Disproof, INFINITE_PLIES, NodeResult, Plies, Proof};
use crate::game::{Edge, Expansion, Mating, PackedHand, ProofNumbers};

/// Proof and disproof numbers saturate here, so that a threshold can always lie above them.
const MAX_NUMBER: u32 = u32::MAX / 4;
pub const NO_THRESHOLD: ProofNumbers = ProofNumbers { proof: u32::MAX, disproof: u32::MAX };

/// What an edge adds to the length of a mate.
///
/// A drop adds nothing if the attacker can take it, hand it back, and still mate within the limit
/// (Kakinoki's rule). So the OR node after a drop keeps the limit of the one two plies above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeKind {
    Plain,
    /// A drop that may be futile.
    Interposition,
    /// Its capture, after which the defender holds the piece again.
    HandBack,
    /// Any other check after it, which pays for the drop too.
    AfterInterposition,
}

impl EdgeKind {
    #[inline(always)]
    fn plies(self) -> i16 {
        match self {
            Self::Plain | Self::HandBack => 1,
            Self::Interposition => -1,
            Self::AfterInterposition => 3,
        }
    }

    /// A child's length, as its parent counts it.
    #[inline(always)]
    fn above(self, plies: Plies) -> Plies {
        if plies == INFINITE_PLIES { plies } else { plies.saturating_add_signed(self.plies()) }
    }

    /// What a parent's limit leaves for the child.
    #[inline(always)]
    pub fn below(self, limit: Plies) -> Plies {
        limit.wrapping_add_signed(-self.plies())
    }
}

#[derive(Clone, Copy)]
pub struct Child<M> {
    pub edge: Edge<M>,
    pub kind: EdgeKind,
    /// `None` while its [`Expansion`] is put off.
    pub result: Option<NodeResult>,
    /// It has been searched before.
    pub is_visited: bool,
}

impl<M> Child<M> {
    #[inline(always)]
    pub fn node_key(&self) -> NodeKey {
        NodeKey { key: self.edge.key, hand: self.edge.hand }
    }
}

/// The bounds within which a node is searched.
#[derive(Clone, Copy)]
pub struct NodeBounds {
    /// The mate must come within so many plies. It is odd with the attacker to move.
    pub limit: Plies,
    /// The search returns when pn or dn reaches its threshold.
    pub threshold: ProofNumbers,
    /// The threshold controlling algorithm (TCA): a cycle may have inflated the ancestors' numbers,
    /// so the thresholds are raised until the search reaches a new node.
    pub extends_thresholds: bool,
}

impl NodeBounds {
    #[inline(always)]
    pub fn is_or_node(self) -> bool {
        self.limit % 2 == 1
    }
}

#[derive(Clone, Copy)]
pub struct DfpnNode {
    pub node_key: NodeKey,
    pub bounds: NodeBounds,
    /// Where its children start in the stack of children that all nodes share.
    pub first_child: usize,
    /// The child being searched, or the one that won.
    pub current: usize,
    /// The node count on entry, which gives the size of its subtree on leaving.
    pub nodes_before: u64,
    /// What [`Mating::checks`] or [`Mating::defences`] returned.
    pub weaker_may_mate: bool,
    /// Some checks were left out as too slow, so a disproof holds for this limit alone.
    pub is_pruned: bool,
    /// No child has been searched yet.
    pub is_fresh: bool,
}

/// Turns (pn, dn) into (phi, delta), the numbers for a win and a loss of the side to move. It is
/// its own inverse.
#[inline(always)]
fn phi_delta(is_or_node: bool, (a, b): (u32, u32)) -> (u32, u32) {
    if is_or_node { (a, b) } else { (b, a) }
}

#[inline(always)]
fn from_pair((proof, disproof): (u32, u32)) -> ProofNumbers {
    ProofNumbers { proof, disproof }
}

impl DfpnNode {
    /// The node's result: phi is the least of its children's, and delta their [sum](Delta). While it is
    /// unsolved and under its thresholds, this also makes the most proving child the current one,
    /// and gives the bounds for searching it.
    #[inline(always)]
    pub fn select_child<G: Mating>(
        &mut self,
        position: &G,
        children: &[Child<G::Move>],
        ply: Plies,
    ) -> (NodeResult, Option<NodeBounds>) {
        let is_or_node = self.bounds.is_or_node();
        let (mut phi, mut second_phi, mut current_delta) = (u32::MAX, u32::MAX, 0);
        let mut sum = Delta::new(if is_or_node { G::CHECK_WEIGHT } else { G::DEFENCE_WEIGHT });
        for (index, child) in children.iter().enumerate() {
            match child.result {
                Some(NodeResult::Unknown(numbers)) => {
                    let (child_phi, child_delta) =
                        phi_delta(is_or_node, (numbers.proof, numbers.disproof));
                    if child_phi < phi {
                        (second_phi, phi, current_delta, self.current) =
                            (phi, child_phi, child_delta, index);
                    } else {
                        second_phi = second_phi.min(child_phi);
                    }
                    sum.add(child_delta);
                }
                Some(NodeResult::Proven(_)) if is_or_node => {
                    return (self.shortest_proof(children), None);
                }
                Some(NodeResult::Disproven(disproof)) if !is_or_node => {
                    return (self.disproof_by(child.kind, disproof, ply), None);
                }
                _ => {}
            }
        }
        let Some(total) = sum.total() else {
            return (self.all_children_failed(position, children, ply), None);
        };
        let delta = total.min(MAX_NUMBER.into()) as u32;
        let result = NodeResult::Unknown(from_pair(phi_delta(is_or_node, (phi, delta))));

        let threshold = self.bounds.threshold;
        let (mut phi_threshold, mut delta_threshold) =
            phi_delta(is_or_node, (threshold.proof, threshold.disproof));
        let extends_thresholds = self.bounds.extends_thresholds && self.is_fresh;
        if extends_thresholds {
            (phi_threshold, delta_threshold) =
                (phi_threshold.max(phi + 1), delta_threshold.max(delta + 1));
        }
        if phi >= phi_threshold || delta >= delta_threshold {
            return (result, None);
        }
        // The 1 + epsilon trick: staying with a child until it is a quarter worse than the second
        // best saves much switching between them.
        let phi_threshold = phi_threshold.min(second_phi.saturating_add(second_phi / 4 + 1));
        let delta_threshold = sum.threshold(current_delta, delta_threshold - delta);
        let threshold = from_pair(phi_delta(is_or_node, (phi_threshold, delta_threshold)));
        let child = &children[self.current];
        let extends_thresholds = extends_thresholds && child.is_visited;
        let limit = child.kind.below(self.bounds.limit);
        (result, Some(NodeBounds { limit, threshold, extends_thresholds }))
    }

    /// Carries a proof or disproof hand from a child back across the check that led to it.
    #[inline(always)]
    fn before_check<M>(&self, child: &Child<M>, after: PackedHand) -> PackedHand {
        hand_before(after, self.node_key.hand, child.edge.hand)
    }

    #[inline(always)]
    fn shortest_proof<M>(&mut self, children: &[Child<M>]) -> NodeResult {
        let mut best = Proof::new(INFINITE_PLIES, PackedHand::NONE);
        for (index, child) in children.iter().enumerate() {
            if let Some(NodeResult::Proven(proof)) = child.result
                && child.kind.above(proof.plies) < best.plies
            {
                best = Proof {
                    plies: child.kind.above(proof.plies),
                    full_plies: proof.full_plies.saturating_add(1),
                    proof_hand: self.before_check(child, proof.proof_hand),
                };
                self.current = index;
            }
        }
        NodeResult::Proven(best)
    }

    #[inline(always)]
    fn disproof_by(&self, kind: EdgeKind, disproof: Disproof, ply: Plies) -> NodeResult {
        NodeResult::Disproven(Disproof {
            plies: kind.above(disproof.plies),
            disproof_hand: disproof.disproof_hand,
            depends_on: disproof.depends_on.before(ply),
            weaker_may_mate: disproof.weaker_may_mate | self.weaker_may_mate,
        })
    }

    /// The result when every move has failed: a disproof at an OR node, and a proof at an AND node.
    #[inline(always)]
    fn all_children_failed<G: Mating>(
        &self,
        position: &G,
        children: &[Child<G::Move>],
        ply: Plies,
    ) -> NodeResult {
        if self.bounds.is_or_node() {
            let plies = if self.is_pruned { self.bounds.limit } else { INFINITE_PLIES };
            let mut all = Disproof::new(plies, position.base_disproof_hand());
            all.weaker_may_mate = self.weaker_may_mate;
            for child in children {
                if let Some(NodeResult::Disproven(disproof)) = child.result {
                    all.plies = all.plies.min(child.kind.above(disproof.plies));
                    all.disproof_hand = all
                        .disproof_hand
                        .min_each(self.before_check(child, disproof.disproof_hand));
                    all.depends_on = all.depends_on.join(disproof.depends_on.before(ply));
                    all.weaker_may_mate |= disproof.weaker_may_mate;
                }
            }
            NodeResult::Disproven(all)
        } else {
            let mut all = Proof::new(0, position.base_proof_hand());
            for child in children {
                if let Some(NodeResult::Proven(proof)) = child.result {
                    all.plies = all.plies.max(child.kind.above(proof.plies));
                    all.full_plies = all.full_plies.max(proof.full_plies.saturating_add(1));
                    all.proof_hand = all.proof_hand.max_each(proof.proof_hand);
                }
            }
            NodeResult::Proven(all)
        }
    }

    /// Whether a move is to be searched yet, given the result of the one listed before it.
    #[inline(always)]
    pub fn is_ready(&self, expansion: Expansion, previous: Option<NodeResult>) -> bool {
        match (expansion, previous) {
            (Expansion::Immediate, _) => true,
            (Expansion::Dominated, Some(NodeResult::Disproven(disproof))) => {
                disproof.weaker_may_mate
            }
            (_, Some(result)) => self.is_failure(result),
            (_, None) => false,
        }
    }

    #[inline(always)]
    fn is_failure(&self, result: NodeResult) -> bool {
        match result {
            NodeResult::Unknown(_) => false,
            NodeResult::Proven(_) => !self.bounds.is_or_node(),
            NodeResult::Disproven(_) => self.bounds.is_or_node(),
        }
    }
}

/// Undoes on `hand` the capture or drop that turned the hand `from` into `to`.
#[inline(always)]
pub fn hand_before(hand: PackedHand, from: PackedHand, to: PackedHand) -> PackedHand {
    (hand + from.saturating_sub(to)).saturating_sub(to.saturating_sub(from))
}
