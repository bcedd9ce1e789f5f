//! Depth-first proof-number search (df-pn) for a mate within a given length.
//!
//! The stack is on the heap, so a long problem needs no large thread.

use super::node::{Child, DfpnNode, NO_THRESHOLD, NodeBounds, hand_before};
use super::path::{NodeKey, SearchPath};
use super::result::{Disproof, NodeResult, Plies, Proof};
use super::stop::StopPoller;
use super::tt::{ProofTable, SearchId, UnknownData};
use crate::base::isa::dispatch;
use crate::base::{Colour, Isa};
use crate::game::{Mating, PackedHand, ProofNumbers};

pub struct Dfpn<'a, G: Mating> {
    tt: &'a mut ProofTable,
    stop: StopPoller<'a>,
    attacker: Colour,
    /// These three have an item for each ply from the root.
    positions: Vec<G>,
    stack: Vec<DfpnNode>,
    path: SearchPath,
    children: Vec<Child<G::Move>>,
    /// The best move of the OR node that was proved last.
    mating_check: Option<G::Move>,
    nodes: u64,
}

/// The answer to whether there is a mate within some length.
pub enum RootResult<M> {
    Proven {
        check: M,
        plies: Plies,
    },
    /// There is none within `plies`, which is at least the length asked.
    Disproven {
        plies: Plies,
    },
    Unknown,
}

impl<'a, G: Mating> Dfpn<'a, G> {
    pub fn new(
        tt: &'a mut ProofTable,
        attacker: Colour,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            tt,
            stop: StopPoller::new(should_stop, G::POLL_INTERVAL),
            attacker,
            positions: Vec::new(),
            stack: Vec::new(),
            path: SearchPath::new(),
            children: Vec::new(),
            mating_check: None,
            nodes: 0,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    pub fn is_stopped(&mut self) -> bool {
        self.stop.poll()
    }

    #[inline(always)]
    fn node_key(&self, position: &G) -> NodeKey {
        NodeKey { key: position.problem_key(), hand: position.packed_hand(self.attacker) }
    }

    /// The table's proof or disproof of a mate within `limit`, if it has one.
    pub fn probe(&self, position: &G, limit: Plies) -> Option<NodeResult> {
        self.tt.probe(self.node_key(position), limit, &self.path).ok()
    }

    /// Stores a mate whose length was found while extracting the PV.
    pub fn store_proof(&mut self, position: &G, plies: Plies) {
        let node_key = self.node_key(position);
        let proof = NodeResult::Proven(Proof { plies, proof_hand: node_key.hand });
        self.tt.store(node_key, proof, plies.into(), &self.path);
    }

    /// Whether the attacker, who is to move, mates within `limit`.
    pub fn prove(&mut self, root: &G, limit: Plies) -> RootResult<G::Move> {
        self.attempt(root, limit, SearchId::MAIN, u64::MAX)
    }

    /// As [`prove`](Self::prove), but pauses after `budget` nodes. Another attempt with the same
    /// `search_id` resumes from the numbers in the table.
    pub fn attempt(
        &mut self,
        root: &G,
        limit: Plies,
        search_id: SearchId,
        budget: u64,
    ) -> RootResult<G::Move> {
        if self.is_stopped() {
            return RootResult::Unknown;
        }
        self.tt.search_id = search_id;
        debug_assert!(root.side() == self.attacker && limit % 2 == 1);
        let pause_at = self.nodes.saturating_add(budget);
        let result = dispatch!(isa => self.search(isa, root, limit, pause_at));
        match (result, self.mating_check) {
            (NodeResult::Proven(Proof { plies, .. }), Some(check)) => {
                RootResult::Proven { check, plies }
            }
            (NodeResult::Disproven(Disproof { plies, .. }), _) => RootResult::Disproven { plies },
            _ => RootResult::Unknown,
        }
    }

    #[inline(always)]
    fn search<I: Isa>(&mut self, isa: I, root: &G, limit: Plies, pause_at: u64) -> NodeResult {
        let mut bounds = NodeBounds { limit, threshold: NO_THRESHOLD, extends_thresholds: false };
        self.positions.push(*root);
        loop {
            let mut finished = self.expand(isa, bounds);
            bounds = loop {
                if let Some(result) = finished {
                    self.positions.pop();
                    let Some(parent) = self.stack.last() else { return result };
                    self.update_child(isa, parent.first_child + parent.current, result);
                }
                let pauses = self.is_stopped() || self.nodes >= pause_at;
                let ply = self.stack.len() - 1;
                let node = &mut self.stack[ply];
                let children = &self.children[node.first_child..];
                let (result, next) =
                    node.select_child(&self.positions[ply], children, ply as Plies);
                finished = match next {
                    Some(bounds) if !pauses => match self.descend(isa, bounds) {
                        true => break bounds,
                        false => None,
                    },
                    _ => Some(self.pop_node(result)),
                };
            };
        }
    }

    /// Plays the current child's move, unless the search of a sibling has solved it by
    /// transposition. Returns whether the move was played.
    #[inline(always)]
    fn descend<I: Isa>(&mut self, isa: I, bounds: NodeBounds) -> bool {
        let ply = self.stack.len() - 1;
        let node = &mut self.stack[ply];
        let index = node.first_child + node.current;
        let child = self.children[index];
        if !std::mem::take(&mut node.is_fresh)
            && let Ok(result) = self.tt.probe(child.node_key(), bounds.limit, &self.path)
        {
            self.update_child(isa, index, result);
            return false;
        }
        self.positions.extend_from_within(ply..);
        self.positions[ply + 1].apply(isa, child.edge.mv);
        debug_assert_eq!(self.node_key(&self.positions[ply + 1]), child.node_key());
        true
    }

    /// Expands the last position: pushes its node and its children. Returns its result instead if
    /// that needs no search.
    #[inline(always)]
    fn expand<I: Isa>(&mut self, isa: I, bounds: NodeBounds) -> Option<NodeResult> {
        self.nodes += 1;
        let (earlier, position) = self.positions.split_at(self.stack.len());
        let position = &position[0];
        let node_key = self.node_key(position);
        if bounds.is_or_node() {
            if let Some((result, check)) =
                probe_mate_in_one(isa, position, node_key.hand, bounds.limit, &mut self.stop)
            {
                self.mating_check = check;
                self.tt.store(node_key, result, 1, &self.path);
                return Some(result);
            }
        } else if position.bans_repeats()
            && let Some(ply) = earlier
                .iter()
                .rposition(|other| other.repetition_key() == position.repetition_key())
        {
            let result = NodeResult::Disproven(Disproof::by_repetition(ply, node_key.hand));
            self.tt.store(node_key, result, 1, &self.path);
            return Some(result);
        }

        let first_child = self.children.len();
        let (children, tt) = (&mut self.children, &*self.tt);
        let mut list = |edge| {
            let child = Child { edge, result: None, is_visited: false };
            tt.prefetch(child.edge.key);
            children.push(child);
        };
        let weaker_may_mate = match bounds.is_or_node() {
            true => position.checks(isa, &mut list),
            false => position.defences(isa, &mut list),
        };
        let nodes_before = self.nodes - 1;
        let node = DfpnNode {
            node_key,
            bounds,
            first_child,
            current: 0,
            nodes_before,
            weaker_may_mate,
            is_fresh: true,
        };
        self.stack.push(node);
        self.path.push(node_key);
        let mut previous = None;
        for index in first_child..self.children.len() {
            let is_ready = node.is_ready(self.children[index].edge.expansion, previous);
            previous = if is_ready { Some(self.init_child(isa, index)) } else { None };
            if !bounds.is_or_node() && matches!(previous, Some(NodeResult::Disproven(_))) {
                break;
            }
        }
        None
    }

    /// Pops the last node, and stores its result in the table.
    #[inline(always)]
    fn pop_node(&mut self, result: NodeResult) -> NodeResult {
        let node = self.stack.pop().expect("a node was expanded");
        if node.bounds.is_or_node() && matches!(result, NodeResult::Proven(_)) {
            self.mating_check = Some(self.children[node.first_child + node.current].edge.mv);
        }
        self.children.truncate(node.first_child);
        self.path.pop();
        self.tt.store(node.node_key, result, self.nodes - node.nodes_before, &self.path);
        result
    }

    /// Gives a child of the last node its result, and starts the delayed siblings that waited for
    /// it to fail.
    #[inline(always)]
    fn update_child<I: Isa>(&mut self, isa: I, mut index: usize, mut result: NodeResult) {
        self.children[index].result = Some(result);
        self.children[index].is_visited = true;
        while let Some(next) = self.children.get(index + 1)
            && next.result.is_none()
            && self.stack[self.stack.len() - 1].is_ready(next.edge.expansion, Some(result))
        {
            index += 1;
            result = self.init_child(isa, index);
        }
    }

    /// Gives a child of the last node its first result: a repetition, the table's, or else the
    /// game's estimate.
    #[inline(always)]
    fn init_child<I: Isa>(&mut self, isa: I, index: usize) -> NodeResult {
        isa.enter(
            #[inline(always)]
            || {
                let ply = self.stack.len() - 1;
                let (node, child) = (&mut self.stack[ply], &mut self.children[index]);
                let node_key = child.node_key();
                let known = match self.path.find(node_key) {
                    Some(ply) => {
                        Ok(NodeResult::Disproven(Disproof::by_repetition(ply, node_key.hand)))
                    }
                    None => self.tt.probe(node_key, node.bounds.limit - 1, &self.path),
                };
                let result = match known {
                    Ok(result) => result,
                    Err(UnknownData { numbers: Some(numbers), is_old_child, .. }) => {
                        child.is_visited = true;
                        node.bounds.extends_thresholds |= is_old_child;
                        NodeResult::Unknown(numbers)
                    }
                    Err(UnknownData { lower_bounds, .. }) => {
                        let (position, mv) = (&self.positions[ply], child.edge.mv);
                        let estimate = match node.bounds.is_or_node() {
                            true => position.estimate_check(isa, mv),
                            false => position.estimate_defence(isa, mv),
                        };
                        NodeResult::Unknown(ProofNumbers {
                            proof: estimate.proof.max(lower_bounds.proof),
                            disproof: estimate.disproof.max(lower_bounds.disproof),
                        })
                    }
                };
                child.result = Some(result);
                result
            },
        )
    }
}

/// Looks for a mate in one, and returns the check with its proof. At a `limit` of 1 the test is
/// exact, and so also disproves. Otherwise it is the search's quick one.
#[inline(always)]
fn probe_mate_in_one<G: Mating, I: Isa>(
    isa: I,
    position: &G,
    hand: PackedHand,
    limit: Plies,
    stop: &mut StopPoller,
) -> Option<(NodeResult, Option<G::Move>)> {
    let check = match limit {
        1 => match position.exact_mate_in_one(isa, &mut || stop.poll()) {
            Ok(check) => check,
            Err(_) if stop.is_stopped() => {
                return Some((NodeResult::Unknown(ProofNumbers { proof: 1, disproof: 1 }), None));
            }
            Err(disproof_hand) => {
                return Some((NodeResult::Disproven(Disproof::new(1, disproof_hand)), None));
            }
        },
        _ if position.in_check(isa) => return None,
        _ => position.mate_in_one(isa)?,
    };
    let mut mated = *position;
    mated.apply(isa, check);
    let proof_hand = hand_before(mated.base_proof_hand(), hand, mated.packed_hand(position.side()));
    Some((NodeResult::Proven(Proof { plies: 1, proof_hand }), Some(check)))
}
