//! One position on the search's stack: what its moves add up to, and which to search next.

use super::path::Name;
use super::status::{Escape, FOREVER, Mate, Plies, Status};
use crate::game::{Choice, Effort, Holding, Mating, Turn};

/// Efforts stop growing here, so that a threshold can always lie above them.
const MOST_EFFORT: u32 = u32::MAX / 4;
pub const NO_THRESHOLD: Effort = Effort { proof: u32::MAX, disproof: u32::MAX };

#[derive(Clone, Copy)]
pub struct Child<M> {
    pub choice: Choice<M>,
    /// `None` until its [`Turn`] comes.
    pub status: Option<Status>,
    /// It has been searched before.
    pub is_known: bool,
}

impl<M> Child<M> {
    #[inline(always)]
    pub fn name(&self) -> Name {
        Name { key: self.choice.key, holding: self.choice.holding }
    }
}

/// What a parent asks of a position.
#[derive(Clone, Copy)]
pub struct Task {
    /// The mate must come within so many plies. It is odd with the attacker to move.
    pub limit: Plies,
    /// The search returns when either effort reaches its threshold.
    pub threshold: Effort,
    /// The efforts above may be inflated by a cycle, so the search must go on to a new position
    /// whatever the thresholds say.
    pub insists: bool,
}

impl Task {
    #[inline(always)]
    pub fn is_attack(self) -> bool {
        self.limit % 2 == 1
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub name: Name,
    pub task: Task,
    /// Where its children start on their stack.
    pub first_child: usize,
    /// The child being searched, or the one that won.
    pub current: usize,
    pub nodes_before: u64,
    pub backfires: bool,
    /// No child has been searched yet.
    pub is_fresh: bool,
}

/// An effort as the side to move sees it: to win, and to lose. It is its own inverse.
#[inline(always)]
fn facing(attacks: bool, (a, b): (u32, u32)) -> (u32, u32) {
    if attacks { (a, b) } else { (b, a) }
}

#[inline(always)]
fn effort((proof, disproof): (u32, u32)) -> Effort {
    Effort { proof, disproof }
}

impl Node {
    /// Sums up the children. While the node is open and under its thresholds, also gives the task
    /// for the most promising child, which becomes the current one.
    #[inline(always)]
    pub fn survey<G: Mating>(
        &mut self,
        position: &G,
        children: &[Child<G::Move>],
        ply: Plies,
    ) -> (Status, Option<Task>) {
        let attacks = self.task.is_attack();
        let (mut easiest, mut second, mut its_share) = (u32::MAX, u32::MAX, 0);
        let mut sum = 0;
        for (index, child) in children.iter().enumerate() {
            match child.status {
                Some(Status::Open(effort)) => {
                    let (win, loss) = facing(attacks, (effort.proof, effort.disproof));
                    if win < easiest {
                        (second, easiest, its_share, self.current) = (easiest, win, loss, index);
                    } else {
                        second = second.min(win);
                    }
                    sum += u64::from(loss);
                }
                Some(Status::Mate(_)) if attacks => return (self.quickest_mate(children), None),
                Some(Status::Escape(escape)) if !attacks => {
                    return (self.escape_by(escape, ply), None);
                }
                _ => {}
            }
        }
        if sum == 0 {
            return (self.loss(position, children, ply), None);
        }
        let loss = sum.min(MOST_EFFORT.into()) as u32;
        let status = Status::Open(effort(facing(attacks, (easiest, loss))));

        let threshold = self.task.threshold;
        let (mut win_at, mut loss_at) = facing(attacks, (threshold.proof, threshold.disproof));
        let insists = self.task.insists && self.is_fresh;
        if insists {
            (win_at, loss_at) = (win_at.max(easiest + 1), loss_at.max(loss + 1));
        }
        if easiest >= win_at || loss >= loss_at {
            return (status, None);
        }
        // Staying with a child until it is clearly worse than the next saves much coming and going.
        let win_at = win_at.min(second.saturating_add(second / 4 + 1));
        let loss_at = (loss_at - loss).saturating_add(its_share);
        let threshold = effort(facing(attacks, (win_at, loss_at)));
        let insists = insists && children[self.current].is_known;
        (status, Some(Task { limit: self.task.limit - 1, threshold, insists }))
    }

    /// The hand that a check turns into `after`.
    #[inline(always)]
    fn before_check<M>(&self, child: &Child<M>, after: Holding) -> Holding {
        hand_before(after, self.name.holding, child.choice.holding)
    }

    #[inline(always)]
    fn quickest_mate<M>(&mut self, children: &[Child<M>]) -> Status {
        let mut best = Mate { plies: FOREVER, least: Holding::NONE };
        for (index, child) in children.iter().enumerate() {
            if let Some(Status::Mate(Mate { plies, least })) = child.status
                && plies + 1 < best.plies
            {
                best = Mate { plies: plies + 1, least: self.before_check(child, least) };
                self.current = index;
            }
        }
        Status::Mate(best)
    }

    #[inline(always)]
    fn escape_by(&self, escape: Escape, ply: Plies) -> Status {
        Status::Escape(Escape {
            plies: escape.plies.saturating_add(1),
            most: escape.most,
            relies_on: escape.relies_on.before(ply),
            backfires: escape.backfires | self.backfires,
        })
    }

    /// The result when every move has failed.
    #[inline(always)]
    fn loss<G: Mating>(&self, position: &G, children: &[Child<G::Move>], ply: Plies) -> Status {
        if self.task.is_attack() {
            let mut all = Escape::plain(FOREVER, position.most_for_same_checks());
            all.backfires = self.backfires;
            for child in children {
                if let Some(Status::Escape(escape)) = child.status {
                    all.plies = all.plies.min(escape.plies.saturating_add(1));
                    all.most = all.most.common(self.before_check(child, escape.most));
                    all.relies_on = all.relies_on.join(escape.relies_on.before(ply));
                    all.backfires |= escape.backfires;
                }
            }
            Status::Escape(all)
        } else {
            let mut all = Mate { plies: 0, least: position.least_for_same_defences() };
            for child in children {
                if let Some(Status::Mate(mate)) = child.status {
                    all.plies = all.plies.max(mate.plies + 1);
                    all.least = all.least.union(mate.least);
                }
            }
            Status::Mate(all)
        }
    }

    /// Whether a move's [`Turn`] has come, given what is known of the move before it.
    #[inline(always)]
    pub fn is_due(&self, turn: Turn, previous: Option<Status>) -> bool {
        match (turn, previous) {
            (Turn::Now, _) => true,
            (Turn::Weaker, Some(Status::Escape(escape))) => escape.backfires,
            (_, Some(status)) => self.is_failure(status),
            (_, None) => false,
        }
    }

    #[inline(always)]
    fn is_failure(&self, status: Status) -> bool {
        match status {
            Status::Open(_) => false,
            Status::Mate(_) => !self.task.is_attack(),
            Status::Escape(_) => self.task.is_attack(),
        }
    }
}

/// The hand that becomes `hand` by the move that turns `from` into `to`.
#[inline(always)]
pub fn hand_before(hand: Holding, from: Holding, to: Holding) -> Holding {
    (hand + from.beyond(to)).beyond(to.beyond(from))
}
