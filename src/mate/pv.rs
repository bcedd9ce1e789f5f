//! Extracts the principal variation (PV) from a proof.
//!
//! The table holds only upper bounds on the lengths of mates, may have lost some, and by Kakinoki's
//! rule overlooks some drops that are not futile. So this is an alpha-beta search over lengths, in
//! which df-pn names the checks that mate. Given enough nodes for each question, it is exact.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::dfpn::{Dfpn, RootResult};
use super::line::MatingLine;
use super::problem::Problem;
use super::result::{INFINITE_PLIES, NodeResult, Plies};
use crate::base::isa::Plain;
use crate::game::{GameLine, Mating};

/// The budget at which df-pn only reads the table.
pub const TABLE_ONLY: u64 = 1;
/// The least budget for telling whether a drop is futile, which the table seldom knows.
const FUTILITY_BUDGET: u64 = 64;
/// The memo starts afresh at this size.
const MAX_MEMO: usize = 1 << 17;

#[derive(Clone)]
pub struct Pv<M> {
    pub moves: Vec<M>,
    pub omits_futile_drops: bool,
    /// Every move is proved the best for its side.
    pub is_exact: bool,
}

impl<M> Pv<M> {
    pub fn improves_on(&self, other: &Self) -> bool {
        self.is_exact || self.moves.len() <= other.moves.len()
    }
}

/// The PV of a mate that is known to take at most `limit`. Each search for a better move gets
/// `budget` nodes. `None` if it is stopped.
pub fn extract<G: Mating>(
    dfpn: &mut Dfpn<G>,
    problem: &Problem<G>,
    limit: Plies,
    budget: u64,
) -> Option<Pv<G::Move>> {
    let mut extractor = Extractor { dfpn, problem, budget, memo: HashMap::new(), is_exact: true };
    let limit = i32::from(limit);
    let window = Window { floor: limit % 2 - 2, limit, is_known: true };
    let line = extractor.search(&problem.position, window)?;
    let (omits_futile_drops, is_exact) = (line.omits_futile_drops, extractor.is_exact);
    Some(Pv { moves: line.moves(), omits_futile_drops, is_exact })
}

/// Whether the line never comes back to a position, nor to a board where the rules forbid that.
pub fn never_repeats<G: Mating>(problem: &Problem<G>, line: &[G::Move]) -> bool {
    let root = problem.position;
    let (mut game, mut keys) = (GameLine::new(root), HashSet::from([root.key()]));
    line.iter().all(|&mv| {
        let is_banned = game.position().side() == problem.attacker && game.is_banned(mv);
        game.play(mv);
        keys.insert(game.position().key()) && !is_banned
    })
}

/// The lengths of interest. A mate within `floor` may be answered by a [`MatingLine::bound`], and
/// one past `limit` counts as none.
#[derive(Clone, Copy)]
struct Window {
    floor: i32,
    limit: i32,
    /// Df-pn has proved a mate within the limit, so it is worth proving again at any cost.
    is_known: bool,
}

impl Window {
    fn next_ply(self) -> Self {
        Self { floor: self.floor - 1, limit: self.limit - 1, ..self }
    }
}

/// What earlier searches of a position found.
#[derive(Clone)]
enum Memo<M> {
    Exact(MatingLine<M>),
    AtMost(i32),
    Failed(Window),
}

struct Extractor<'a, 'b, G: Mating> {
    dfpn: &'a mut Dfpn<'b, G>,
    problem: &'a Problem<G>,
    budget: u64,
    memo: HashMap<u64, Memo<G::Move>>,
    /// No question has gone unanswered.
    is_exact: bool,
}

/// Out of line and on the heap, so that a long line takes little stack.
#[inline(never)]
fn after<G: Mating>(position: &G, mv: G::Move) -> Box<G> {
    Box::new(position.after(mv))
}

impl<G: Mating> Extractor<'_, '_, G> {
    fn search(&mut self, position: &G, window: Window) -> Option<MatingLine<G::Move>> {
        let limit = Plies::try_from(window.limit).ok()?;
        match self.memo.get(&position.key()) {
            Some(Memo::Exact(line)) => return (line.plies <= window.limit).then(|| line.clone()),
            Some(&Memo::AtMost(plies)) if plies <= window.floor => {
                return Some(MatingLine::bound(plies));
            }
            Some(Memo::Failed(old))
                if old.limit >= window.limit && old.is_known >= window.is_known =>
            {
                return None;
            }
            _ => {}
        }
        match self.dfpn.probe(position, limit) {
            Some(NodeResult::Proven(proof)) if i32::from(proof.full_plies) <= window.floor => {
                return Some(MatingLine::bound(proof.full_plies.into()));
            }
            Some(NodeResult::Disproven(_)) => return None,
            _ => {}
        }
        let line = match position.side() == self.problem.attacker {
            true => self.attack(position, window),
            false => self.defend(position, window),
        };
        self.remember(position, window, line)
    }

    fn remember(
        &mut self,
        position: &G,
        window: Window,
        mut line: Option<MatingLine<G::Move>>,
    ) -> Option<MatingLine<G::Move>> {
        // The line may have come back here, and then only its last part is wanted.
        if let Some(Memo::Exact(inner)) = self.memo.get(&position.key()) {
            line = Some(inner.clone());
        }
        if self.memo.len() == MAX_MEMO {
            self.memo.clear();
        }
        let memo = match &line {
            Some(line) if line.plies > window.floor => Memo::Exact(line.clone()),
            Some(line) => Memo::AtMost(line.plies),
            None => Memo::Failed(window),
        };
        self.memo.insert(position.key(), memo);
        line.inspect(|line| self.dfpn.store_proof(position, line.plies as Plies))
    }

    /// Asks df-pn for a mate within `limit` that starts with none of the `tried` checks.
    fn prove(
        &mut self,
        position: &G,
        tried: &[G::Move],
        limit: i32,
        budget: u64,
    ) -> Option<Option<G::Move>> {
        let limit = Plies::try_from(limit).ok()?;
        if let Some(NodeResult::Disproven(_)) = self.dfpn.probe(position, limit) {
            return None;
        }
        match self.dfpn.attempt_without(position, tried, limit, budget) {
            RootResult::Proven { check, .. } => return Some(check),
            RootResult::Disproven { .. } => {}
            RootResult::Unknown => self.is_exact = false,
        }
        None
    }

    fn attack(&mut self, position: &G, mut window: Window) -> Option<MatingLine<G::Move>> {
        // A mate within the floor ends the search at once. Missing one costs only time.
        let was_exact = self.is_exact;
        let hopes = window.floor < window.limit && self.budget > TABLE_ONLY;
        let quick = hopes.then(|| self.prove(position, &[], window.floor, self.budget)).flatten();
        self.is_exact = was_exact;
        let budget = if window.is_known { u64::MAX } else { self.budget };
        let mut next = quick.or_else(|| self.prove(position, &[], window.limit, budget));

        let (mut best, mut tried) = (None::<MatingLine<_>>, Vec::new());
        window.is_known = true;
        while let Some(check) = next.flatten() {
            tried.push(check);
            let line = self.search(&after(position, check), window.next_ply());
            if let Some(line) = line.map(|line| line.preceded_by(check))
                && best.as_ref().is_none_or(|best| line.is_quicker_than(best))
            {
                if line.plies <= window.floor {
                    return Some(line);
                }
                (window.limit, best) = (line.limit_to_beat(), Some(line));
            }
            next = self.prove(position, &tried, window.limit, self.budget);
        }
        best
    }

    fn defend(&mut self, position: &G, mut window: Window) -> Option<MatingLine<G::Move>> {
        if !window.is_known && self.dfpn.known_proof(position, window.limit as Plies).is_none() {
            self.prove(position, &[], window.limit, self.budget.max(FUTILITY_BUDGET))?;
        }
        window.is_known = true;
        let mut defences = self.defences(position);
        let may_be_futile = |mv: &mut G::Move| self.dfpn.skips_futile_drops && G::is_drop(*mv);
        let drops: Vec<_> = defences.extract_if(.., may_be_futile).collect();
        if !drops.is_empty() {
            // Whether a drop is futile turns on the exact length of the other defences.
            window.floor = -2;
        }
        let mut best = MatingLine::mate(self.problem.has_leftovers(position));
        for mv in defences {
            let line = self.after_defence(position, mv, &best, window)?;
            if line.outlasts(&best) {
                best = line;
            }
        }
        if drops.is_empty() { Some(best) } else { self.interpose(position, drops, best, window) }
    }

    /// The likely longest first. Of equals, the first listed is the most natural.
    #[inline(never)]
    fn defences(&self, position: &G) -> Vec<G::Move> {
        let mut defences = Vec::new();
        position.defences(Plain, &mut |edge| defences.push(edge.mv));
        defences.sort_by_cached_key(|&mv| {
            let proof = self.dfpn.known_proof(&position.after(mv), INFINITE_PLIES - 1);
            Reverse(proof.map_or(0, |proof| proof.plies))
        });
        defences
    }

    /// The line that starts with a defence, or only a bound if that cannot outlast `best`.
    fn after_defence(
        &mut self,
        position: &G,
        mv: G::Move,
        best: &MatingLine<G::Move>,
        window: Window,
    ) -> Option<MatingLine<G::Move>> {
        let window = Window { floor: window.floor.max(best.floor_to_beat()), ..window };
        Some(self.search(&after(position, mv), window.next_ply())?.preceded_by(mv))
    }

    /// The longest line once the `drops` that are not futile join the `base` defences.
    ///
    /// A drop is measured against those that are shorter than it. So the longest are set aside
    /// until one surely counts, and are then judged from the shortest up.
    fn interpose(
        &mut self,
        position: &G,
        mut drops: Vec<G::Move>,
        base: MatingLine<G::Move>,
        window: Window,
    ) -> Option<MatingLine<G::Move>> {
        let too_short = Plies::try_from(base.floor_to_beat() - 1).unwrap_or(0);
        drops.retain(|&mv| {
            let proof = self.dfpn.known_proof(&after(position, mv), too_short);
            proof.is_none_or(|proof| proof.full_plies > too_short)
        });
        let listed = drops.len();
        drops.retain(|&mv| !self.mates_without(position, mv, base.plies, window));
        let (mut omits_any, mut set_aside) = (drops.len() < listed, Vec::new());
        let mut best = loop {
            let Some((index, line)) = self.longest_drop(position, &drops, &base, window) else {
                break base;
            };
            let mv = drops.remove(index);
            let shorter = line.as_ref().map_or(window.limit, |line| line.plies - 2);
            if shorter <= base.plies || !self.mates_without(position, mv, shorter, window) {
                break line?;
            }
            set_aside.push((mv, line));
        };
        for (mv, line) in set_aside.into_iter().rev() {
            match self.mates_without(position, mv, best.plies, window) {
                true => omits_any = true,
                false => best = line?,
            }
        }
        best.omits_futile_drops |= omits_any;
        Some(best)
    }

    /// The index of the longest drop, if it outlasts `base`, and its line, if that is within the
    /// limit.
    fn longest_drop(
        &mut self,
        position: &G,
        drops: &[G::Move],
        base: &MatingLine<G::Move>,
        window: Window,
    ) -> Option<(usize, Option<MatingLine<G::Move>>)> {
        let (mut longest, mut best) = (None, base.clone());
        for (index, &mv) in drops.iter().enumerate() {
            // Df-pn's proof has a mate after the drop, or else one with the piece handed back.
            let is_proved =
                |taken: &G| self.dfpn.known_proof(taken, window.limit as Plies).is_some();
            let is_known = !hand_backs(position, mv).iter().any(is_proved);
            match self.after_defence(position, mv, &best, Window { is_known, ..window }) {
                None => return Some((index, None)),
                Some(line) if line.outlasts(&best) => (longest, best) = (Some(index), line),
                Some(_) => {}
            }
        }
        Some((longest?, Some(best)))
    }

    /// Whether taking the `drop` and handing it back mates within `plies`.
    fn mates_without(&mut self, position: &G, drop: G::Move, plies: i32, window: Window) -> bool {
        hand_backs(position, drop).iter().any(|taken| {
            // A longer proof in the table may well shrink, once its own futile drops are left out.
            let is_known = self.dfpn.known_proof(taken, window.limit as Plies).is_some();
            let limit = if is_known { window.limit } else { plies };
            let line = self.search(taken, Window { floor: plies, limit, is_known });
            line.is_some_and(|line| line.plies <= plies)
        })
    }
}

/// The positions after each capture of the `drop`, with the piece back in the defender's hand.
#[inline(never)]
fn hand_backs<G: Mating>(position: &G, drop: G::Move) -> Vec<G> {
    let (dropped, mut positions) = (position.after(drop), Vec::new());
    dropped.checks(Plain, &mut |check| {
        if dropped.takes_interposition(drop, check.mv) {
            positions.push_mut(dropped.after(check.mv)).hand_back(drop);
        }
    });
    positions
}
