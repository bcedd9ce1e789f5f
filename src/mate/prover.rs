//! Depth-first proof-number search (df-pn) for a mate within a given length.
//!
//! The stack is on the heap, so a long problem needs no large thread.

use super::node::{Child, NO_THRESHOLD, Node, Task, hand_before};
use super::path::{Name, Path};
use super::status::{Escape, Mate, Plies, Status};
use super::stop::StopPoller;
use super::table::{Hints, Scope, Table};
use crate::base::isa::dispatch;
use crate::base::{Colour, Isa};
use crate::game::{Effort, Holding, Mating};

pub struct Prover<'a, G: Mating> {
    table: &'a mut Table,
    stop: StopPoller<'a>,
    attacker: Colour,
    /// These three have an item for each ply from the root.
    positions: Vec<G>,
    stack: Vec<Node>,
    path: Path,
    children: Vec<Child<G::Move>>,
    /// The last check that was found to mate.
    winner: Option<G::Move>,
    nodes: u64,
}

/// The answer to whether there is a mate within some length.
pub enum Answer<M> {
    Mate {
        check: M,
        plies: Plies,
    },
    /// There is none within `plies`, which is at least the length asked.
    Escape {
        plies: Plies,
    },
    Unknown,
}

impl<'a, G: Mating> Prover<'a, G> {
    pub fn new(table: &'a mut Table, attacker: Colour, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            table,
            stop: StopPoller::new(should_stop, G::POLL_INTERVAL),
            attacker,
            positions: Vec::new(),
            stack: Vec::new(),
            path: Path::new(),
            children: Vec::new(),
            winner: None,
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
    fn name(&self, position: &G) -> Name {
        Name { key: position.problem_key(), holding: position.holding(self.attacker) }
    }

    /// What the table says of a mate within `limit`, if that is settled.
    pub fn recall(&self, position: &G, limit: Plies) -> Option<Status> {
        self.table.probe(self.name(position), limit, &self.path).ok()
    }

    /// Records a mate that was worked out elsewhere.
    pub fn remember(&mut self, position: &G, plies: Plies) {
        let name = self.name(position);
        let mate = Status::Mate(Mate { plies, least: name.holding });
        self.table.store(name, mate, plies.into(), &self.path);
    }

    /// Whether the attacker, who is to move, mates within `limit`.
    pub fn prove(&mut self, root: &G, limit: Plies) -> Answer<G::Move> {
        self.attempt(root, limit, Scope::MAIN, u64::MAX)
    }

    /// Pauses after `budget` nodes. Another attempt in the same scope goes on from there.
    pub fn attempt(
        &mut self,
        root: &G,
        limit: Plies,
        scope: Scope,
        budget: u64,
    ) -> Answer<G::Move> {
        if self.is_stopped() {
            return Answer::Unknown;
        }
        self.table.scope = scope;
        debug_assert!(root.side() == self.attacker && limit % 2 == 1);
        let pause_at = self.nodes.saturating_add(budget);
        let status = dispatch!(isa => self.search(isa, root, limit, pause_at));
        match (status, self.winner) {
            (Status::Mate(Mate { plies, .. }), Some(check)) => Answer::Mate { check, plies },
            (Status::Escape(Escape { plies, .. }), _) => Answer::Escape { plies },
            _ => Answer::Unknown,
        }
    }

    #[inline(always)]
    fn search<I: Isa>(&mut self, isa: I, root: &G, limit: Plies, pause_at: u64) -> Status {
        let mut task = Task { limit, threshold: NO_THRESHOLD, insists: false };
        self.positions.push(*root);
        loop {
            let mut result = self.enter(isa, task);
            task = loop {
                if let Some(status) = result {
                    self.positions.pop();
                    let Some(parent) = self.stack.last() else { return status };
                    self.settle(isa, parent.first_child + parent.current, status);
                }
                let pauses = self.is_stopped() || self.nodes >= pause_at;
                let ply = self.stack.len() - 1;
                let node = &mut self.stack[ply];
                let children = &self.children[node.first_child..];
                let (status, next) = node.survey(&self.positions[ply], children, ply as Plies);
                result = match next {
                    Some(task) if !pauses => match self.descend(isa, task) {
                        true => break task,
                        false => None,
                    },
                    _ => Some(self.leave(status)),
                };
            };
        }
    }

    /// Plays the current move, unless the search of another has settled it in passing.
    #[inline(always)]
    fn descend<I: Isa>(&mut self, isa: I, task: Task) -> bool {
        let ply = self.stack.len() - 1;
        let node = &mut self.stack[ply];
        let index = node.first_child + node.current;
        let child = self.children[index];
        if !std::mem::take(&mut node.is_fresh)
            && let Ok(status) = self.table.probe(child.name(), task.limit, &self.path)
        {
            self.settle(isa, index, status);
            return false;
        }
        self.positions.extend_from_within(ply..);
        self.positions[ply + 1].apply(isa, child.choice.mv);
        debug_assert_eq!(self.name(&self.positions[ply + 1]), child.name());
        true
    }

    /// Settles the last position at once, or else puts it on the stack with its moves.
    #[inline(always)]
    fn enter<I: Isa>(&mut self, isa: I, task: Task) -> Option<Status> {
        self.nodes += 1;
        let (earlier, position) = self.positions.split_at(self.stack.len());
        let position = &position[0];
        let name = self.name(position);
        if task.is_attack() {
            if let Some((status, check)) =
                at_a_glance(isa, position, name.holding, task.limit, &mut self.stop)
            {
                self.winner = check;
                self.table.store(name, status, 1, &self.path);
                return Some(status);
            }
        } else if position.bans_repeats()
            && let Some(ply) = earlier
                .iter()
                .rposition(|other| other.repetition_key() == position.repetition_key())
        {
            let status = Status::Escape(Escape::by_repetition(ply, name.holding));
            self.table.store(name, status, 1, &self.path);
            return Some(status);
        }

        let first_child = self.children.len();
        let (children, table) = (&mut self.children, &*self.table);
        let mut list = |choice| {
            let child = Child { choice, status: None, is_known: false };
            table.prefetch(child.choice.key);
            children.push(child);
        };
        let backfires = match task.is_attack() {
            true => position.checks(isa, &mut list),
            false => position.defences(isa, &mut list),
        };
        let nodes_before = self.nodes - 1;
        let node =
            Node { name, task, first_child, current: 0, nodes_before, backfires, is_fresh: true };
        self.stack.push(node);
        self.path.push(name);
        let mut previous = None;
        for index in first_child..self.children.len() {
            let is_due = node.is_due(self.children[index].choice.turn, previous);
            previous = if is_due { Some(self.look_up(isa, index)) } else { None };
            if !task.is_attack() && matches!(previous, Some(Status::Escape(_))) {
                break;
            }
        }
        None
    }

    /// Takes the last node off the stack.
    #[inline(always)]
    fn leave(&mut self, status: Status) -> Status {
        let node = self.stack.pop().expect("a node was entered");
        if node.task.is_attack() && matches!(status, Status::Mate(_)) {
            self.winner = Some(self.children[node.first_child + node.current].choice.mv);
        }
        self.children.truncate(node.first_child);
        self.path.pop();
        self.table.store(node.name, status, self.nodes - node.nodes_before, &self.path);
        status
    }

    /// Gives a child of the last node its status, and wakes those that waited for it to fail.
    #[inline(always)]
    fn settle<I: Isa>(&mut self, isa: I, mut index: usize, mut status: Status) {
        self.children[index].status = Some(status);
        self.children[index].is_known = true;
        while let Some(next) = self.children.get(index + 1)
            && next.status.is_none()
            && self.stack[self.stack.len() - 1].is_due(next.choice.turn, Some(status))
        {
            index += 1;
            status = self.look_up(isa, index);
        }
    }

    /// Gives a child of the last node its first status: from the path, the table or a guess.
    #[inline(always)]
    fn look_up<I: Isa>(&mut self, isa: I, index: usize) -> Status {
        isa.enter(
            #[inline(always)]
            || {
                let ply = self.stack.len() - 1;
                let (node, child) = (&mut self.stack[ply], &mut self.children[index]);
                let name = child.name();
                let known = match self.path.find(name) {
                    Some(ply) => Ok(Status::Escape(Escape::by_repetition(ply, name.holding))),
                    None => self.table.probe(name, node.task.limit - 1, &self.path),
                };
                let status = match known {
                    Ok(status) => status,
                    Err(Hints { effort: Some(effort), is_old, .. }) => {
                        child.is_known = true;
                        node.task.insists |= is_old;
                        Status::Open(effort)
                    }
                    Err(Hints { floor, .. }) => {
                        let (position, mv) = (&self.positions[ply], child.choice.mv);
                        let guess = match node.task.is_attack() {
                            true => position.guess_check(isa, mv),
                            false => position.guess_defence(isa, mv),
                        };
                        Status::Open(Effort {
                            proof: guess.proof.max(floor.proof),
                            disproof: guess.disproof.max(floor.disproof),
                        })
                    }
                };
                child.status = Some(status);
                status
            },
        )
    }
}

/// Looks for a mate in one, with the check that gives it. The look is thorough, and so always
/// settles the position, only where there is no room for a longer mate.
#[inline(always)]
fn at_a_glance<G: Mating, I: Isa>(
    isa: I,
    position: &G,
    holding: Holding,
    limit: Plies,
    stop: &mut StopPoller,
) -> Option<(Status, Option<G::Move>)> {
    let check = match limit {
        1 => match position.final_check(isa, &mut || stop.poll()) {
            Ok(check) => check,
            Err(_) if stop.is_stopped() => {
                return Some((Status::Open(Effort { proof: 1, disproof: 1 }), None));
            }
            Err(most) => return Some((Status::Escape(Escape::plain(1, most)), None)),
        },
        _ if position.in_check(isa) => return None,
        _ => position.mate_in_one(isa)?,
    };
    let mut mated = *position;
    mated.apply(isa, check);
    let least =
        hand_before(mated.least_for_same_defences(), holding, mated.holding(position.side()));
    Some((Status::Mate(Mate { plies: 1, least }), Some(check)))
}
