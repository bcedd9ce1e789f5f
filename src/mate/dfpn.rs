//! Depth-first proof-number search (df-pn) for a mate within a given length.
//!
//! The stack is on the heap, so a long problem needs no large thread.

use super::children;
use super::node::{Child, DfpnNode, EdgeKind, NO_THRESHOLD, NodeBounds, hand_before};
use super::path::{NodeKey, SearchPath};
use super::result::{Disproof, INFINITE_PLIES, MAX_PLIES, NodeResult, Plies, Proof};
use super::stop::StopPoller;
use super::tt::{ProofTable, SearchId, UnknownData};
use crate::base::isa::dispatch;
use crate::base::{Colour, Isa};
use crate::game::{Edge, Expansion, Mating, PackedHand, ProofNumbers};

/// With a limit as high as this, the question is only whether there is a mate. Futile drops do not
/// bear on that.
const OPEN_LIMIT: Plies = MAX_PLIES / 2;

pub struct Dfpn<'a, G: Mating> {
    tt: &'a mut ProofTable,
    pub stop: StopPoller<'a>,
    pub attacker: Colour,
    /// Whether lengths follow [Kakinoki's rule](EdgeKind).
    pub skips_futile_drops: bool,
    /// Tells the positions that a mate must not pass through.
    pub must_avoid: Option<&'a dyn Fn(&G) -> bool>,
    /// These three have an item for each ply from the root.
    positions: Vec<G>,
    stack: Vec<DfpnNode>,
    path: SearchPath,
    children: Vec<Child<G::Move>>,
    /// The checks that the root may not play.
    excluded: Vec<G::Move>,
    /// The best move of the OR node that was proved last.
    mating_check: Option<G::Move>,
}

/// The answer to whether there is a mate within some length.
pub enum RootResult<M> {
    /// There is a `check` if the attacker is to move.
    Proven {
        check: Option<M>,
        proof: Proof,
    },
    /// There is none within `plies`, which is at least the length asked.
    Disproven {
        plies: Plies,
    },
    Unknown,
}

impl<'a, G: Mating> Dfpn<'a, G> {
    pub fn new(tt: &'a mut ProofTable, attacker: Colour, spent: &'a dyn Fn(u64) -> f64) -> Self {
        Self {
            tt,
            stop: StopPoller::new(spent, G::POLL_INTERVAL),
            attacker,
            skips_futile_drops: false,
            must_avoid: None,
            positions: Vec::new(),
            stack: Vec::new(),
            path: SearchPath::new(),
            children: Vec::new(),
            excluded: Vec::new(),
            mating_check: None,
        }
    }

    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.stop.nodes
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

    /// The table's shortest proof, if it is within `limit`.
    pub fn known_proof(&self, position: &G, limit: Plies) -> Option<Proof> {
        let Some(NodeResult::Proven(proof)) = self.probe(position, limit) else { return None };
        Some(proof)
    }

    /// Stores a mate whose length was found while extracting the PV.
    pub fn store_proof(&mut self, position: &G, plies: Plies) {
        let (node_key, known) = (self.node_key(position), self.known_proof(position, MAX_PLIES));
        if known.is_some_and(|known| known.plies <= plies) {
            return;
        }
        let mut proof = Proof::new(plies, node_key.hand);
        if self.skips_futile_drops {
            proof.full_plies = known.map_or(INFINITE_PLIES, |known| known.full_plies);
        }
        self.tt.store(node_key, NodeResult::Proven(proof), plies.into(), &self.path);
    }

    /// Whether the attacker mates within `limit`, which is odd if it is to move. It pauses after
    /// `budget` nodes, and another attempt with the same `search_id` resumes from the table.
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
        let attacks = root.side() == self.attacker;
        debug_assert_eq!(attacks, limit % 2 == 1);
        let pause_at = self.nodes().saturating_add(budget);
        match dispatch!(isa => self.search(isa, root, limit, pause_at)) {
            NodeResult::Proven(proof) => {
                RootResult::Proven { check: self.mating_check.filter(|_| attacks), proof }
            }
            NodeResult::Disproven(Disproof { plies, .. }) => RootResult::Disproven { plies },
            NodeResult::Unknown(_) => RootResult::Unknown,
        }
    }

    /// As [`attempt`](Self::attempt), for a mate that starts with none of the `excluded` checks.
    pub fn attempt_without(
        &mut self,
        root: &G,
        excluded: &[G::Move],
        limit: Plies,
        budget: u64,
    ) -> RootResult<G::Move> {
        self.excluded.extend_from_slice(excluded);
        let result = self.attempt(root, limit, SearchId::MAIN, budget);
        self.excluded.clear();
        result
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
                let pauses = self.is_stopped() || self.nodes() >= pause_at;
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
        if child.kind == EdgeKind::HandBack {
            let drop = self.edge_into(ply).expect("a drop came before").edge.mv;
            self.positions[ply + 1].hand_back(drop);
        }
        true
    }

    /// The child that led to the node at `ply`, unless that is the root.
    #[inline(always)]
    fn edge_into(&self, ply: usize) -> Option<&Child<G::Move>> {
        let parent = &self.stack[ply.checked_sub(1)?];
        Some(&self.children[parent.first_child + parent.current])
    }

    /// Whether the next node is the root, and lacks some of its checks. The table must not take
    /// its failure for that of the position.
    #[inline(always)]
    fn is_partial_root(&self) -> bool {
        self.stack.is_empty() && !self.excluded.is_empty()
    }

    /// The result of the last position, if that takes no list of moves.
    #[inline(always)]
    fn leaf_result<I: Isa>(
        &mut self,
        isa: I,
        bounds: NodeBounds,
        hand: PackedHand,
    ) -> Option<NodeResult> {
        let (earlier, position) = self.positions.split_at(self.stack.len());
        let position = &position[0];
        if !earlier.is_empty() && self.must_avoid.is_some_and(|must_avoid| must_avoid(position)) {
            return Some(NodeResult::Disproven(Disproof::new(INFINITE_PLIES, hand)));
        }
        if !bounds.is_or_node() {
            let repeats = |other: &G| other.repetition_key() == position.repetition_key();
            let ply = position.bans_repeats().then(|| earlier.iter().rposition(repeats))??;
            return Some(NodeResult::Disproven(Disproof::by_repetition(ply, hand)));
        }
        // The exact test takes a futile drop for a defence.
        let is_exact = bounds.limit == 1 && !self.skips_futile_drops;
        let (result, check) = probe_mate_in_one(isa, position, hand, is_exact, &mut self.stop)?;
        self.mating_check = check;
        Some(result)
    }

    /// Expands the last position: pushes its node and its children. Returns its result instead if
    /// that needs no search.
    #[inline(always)]
    fn expand<I: Isa>(&mut self, isa: I, bounds: NodeBounds) -> Option<NodeResult> {
        self.stop.nodes += 1;
        let ply = self.stack.len();
        let mut node_key = self.node_key(&self.positions[ply]);
        let arrival = self.edge_into(ply).filter(|child| child.kind == EdgeKind::Interposition);
        let interposition = arrival.map(|child| child.edge.mv);
        if let Some(drop) = interposition {
            node_key.key ^= children::interposition_key(drop);
        } else if !self.is_partial_root()
            && let Some(result) = self.leaf_result(isa, bounds, node_key.hand)
        {
            self.tt.store(node_key, result, 1, &self.path);
            return Some(result);
        }
        debug_assert!(self.edge_into(ply).is_none_or(|child| child.node_key() == node_key));

        let (position, first_child) = (&self.positions[ply], self.children.len());
        let (list, tt) = (&mut self.children, &*self.tt);
        let mut push = |edge: Edge<_>| {
            tt.prefetch(edge.key);
            list.push(Child { edge, kind: EdgeKind::Plain, result: None, is_visited: false });
        };
        let weaker_may_mate = match bounds.is_or_node() {
            true => position.checks(isa, &mut push),
            false => position.defences(isa, &mut push),
        };
        let is_pruned = interposition.is_some() && bounds.limit == 1;
        if let Some(drop) = interposition {
            children::add_hand_backs(&mut self.children, first_child, position, drop, !is_pruned);
        } else if self.is_partial_root() {
            children::exclude(&mut self.children, &self.excluded);
        } else if !bounds.is_or_node() {
            let defences = &mut self.children[first_child..];
            let takes_a_ply = match self.skips_futile_drops && bounds.limit < OPEN_LIMIT {
                true => children::mark_interpositions::<G>(defences),
                false => !defences.is_empty(),
            };
            if takes_a_ply && bounds.limit == 0 {
                self.children.truncate(first_child);
                let disproof = Disproof { weaker_may_mate, ..Disproof::new(0, node_key.hand) };
                return Some(NodeResult::Disproven(disproof));
            }
        }
        let node = DfpnNode {
            node_key,
            bounds,
            first_child,
            current: 0,
            nodes_before: self.nodes() - 1,
            weaker_may_mate,
            is_pruned,
            is_fresh: true,
        };
        self.stack.push(node);
        self.path.push(node_key);
        for child in &self.children[first_child..] {
            if child.edge.expansion == Expansion::Immediate {
                self.tt.prefetch_entry(child.edge.key);
            }
        }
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
        if !self.is_partial_root() || matches!(result, NodeResult::Proven(_)) {
            self.tt.store(node.node_key, result, self.nodes() - node.nodes_before, &self.path);
        }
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
                    None => {
                        self.tt.probe(node_key, child.kind.below(node.bounds.limit), &self.path)
                    }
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

/// Looks for a mate in one, and returns the check with its proof. The exact test also disproves.
/// The other is the search's quick one.
#[inline(always)]
fn probe_mate_in_one<G: Mating, I: Isa>(
    isa: I,
    position: &G,
    hand: PackedHand,
    is_exact: bool,
    stop: &mut StopPoller,
) -> Option<(NodeResult, Option<G::Move>)> {
    let check = match is_exact {
        true => match position.exact_mate_in_one(isa, &mut || stop.poll()) {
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
    Some((NodeResult::Proven(Proof::new(1, proof_hand)), Some(check)))
}
