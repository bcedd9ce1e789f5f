//! Principal variation search, and what it learns from each node.

use std::ops::ControlFlow::{self, Break, Continue};

use super::history::QuietEntries;
use super::node::{Node, Query, tempered};
use super::parameters::{INTERNAL_REDUCTION_MIN_DEPTH, TUNING, UNIT};
use super::picker::Picker;
use super::request::Bound;
use super::table::{Entry, Finding};
use super::worker::{Arrival, NO_EVALUATION, Worker};
use crate::base::score::{INFINITE, MATE, MAX_PLY, WON};
use crate::base::{Isa, MoveWord, Score};
use crate::eval::Evaluate;

/// The first moves that failed to be best, whose history is lowered.
struct Failures<M> {
    moves: [M; 32],
    len: usize,
}

impl<G: Evaluate> Worker<'_, G> {
    /// Fail-soft. A `PV` node has an open window, and leaves its best line in its frame.
    #[inline(always)]
    pub fn search<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        query: Query<G::Move>,
    ) -> Score {
        if self.aborted {
            return 0;
        }
        if PV {
            self.frames[query.ply].line.clear();
        }
        if query.depth <= 0 {
            return self.quiesce(isa, position, query.ply, query.alpha, query.beta);
        }
        isa.enter(
            #[inline(always)]
            move || match self.search_node::<PV, I>(isa, position, query) {
                Break(score) | Continue(score) => score,
            },
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        mut query: Query<G::Move>,
    ) -> ControlFlow<Score, Score> {
        let ply = query.ply;
        if let Some(score) = self.final_score(isa, position, ply) {
            return Break(score);
        }
        // Mate distance pruning: no line from here beats a shorter mate already found.
        query.alpha = query.alpha.max(ply as Score - MATE - 1);
        query.beta = query.beta.min(MATE - ply as Score);
        if query.alpha >= query.beta {
            return Break(query.alpha);
        }
        query.depth = query.depth.min(MAX_PLY as i32 - 1);

        let in_check = position.in_check(isa);
        let is_whole = query.excluded.is_none();
        let entry = if is_whole { self.table.probe(position.key()) } else { Entry::default() };
        let stored = entry.score(ply);
        if !PV && entry.depth() >= query.depth && entry.bounds(stored >= query.beta) {
            return Break(stored);
        }
        let table_move = Self::table_move(isa, position, entry);
        // A forced win holds at any depth.
        if !PV && stored >= query.beta && entry.is_win() && table_move.is_some() {
            return Break(stored);
        }
        if is_whole
            && !in_check
            && (PV || !entry.is_hit())
            && let Some(mv) = position.mate_in_one(isa)
        {
            if PV {
                self.frames[ply].line.push(mv);
            }
            return Break(MATE - ply as Score - 1);
        }

        let mut raw_evaluation = NO_EVALUATION;
        if in_check {
            self.frames[ply].evaluation = NO_EVALUATION;
        } else if is_whole {
            raw_evaluation = self.evaluate(isa, position, ply, entry);
            self.frames[ply].evaluation = self.corrected(position, ply, raw_evaluation);
            self.learn_from_evaluation(ply);
        }
        let evaluation = self.frames[ply].evaluation;
        (self.frames[ply + 1].killer, self.frames[ply + 2].cutoffs) = (None, 0);
        let mut node = Node {
            position,
            query,
            in_check,
            entry,
            table_move,
            was_pv: PV || entry.was_pv(),
            raw_evaluation,
            evaluation,
            improving: !in_check && (ply < 2 || evaluation > self.frames[ply - 2].evaluation),
            context: self.context(ply),
        };
        if let Some(mv) = node.table_move {
            self.prefetch_after(position, mv);
        }
        if !PV && !in_check && is_whole {
            self.prune_node(isa, &node)?;
        }
        // Internal reduction: a node with no table move is probably unimportant, and if it is not,
        // the next iteration finds one here.
        if (PV || query.cut)
            && is_whole
            && query.depth >= INTERNAL_REDUCTION_MIN_DEPTH
            && node.table_move.is_none()
        {
            node.query.depth -= 1;
        }
        let extension = self.singular_extension(isa, &node)?;
        Continue(self.search_moves::<PV, I>(isa, node, extension))
    }

    #[inline(always)]
    fn search_moves<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        mut node: Node<G>,
        extension: i32,
    ) -> Score {
        let (position, Query { ply, depth, beta, excluded, .. }) = (node.position, node.query);
        let mut picker = Picker::new(node.table_move, self.frames[ply].killer);
        let mut failures = Failures { moves: [G::Move::from_word(0); 32], len: 0 };
        let (mut best, mut best_move) = (-INFINITE, None);
        let (mut number, mut quiet_moves) = (0, 0);
        self.frames[ply].scene = None;

        loop {
            if best > -WON && !Self::might_reach_alpha(&node, depth - 1) {
                picker.keep_only_checks();
            }
            let Some(mv) = picker.next(isa, self.supplies(position, ply, node.context)) else {
                break;
            };
            // Out of check most moves are safe, and that test can wait until after the pruning.
            if Some(mv) == excluded || node.in_check && !position.is_safe(isa, mv, true) {
                continue;
            }
            let candidate = self.weigh(&node, mv, number + 1);
            // Quiescence search seldom waits for the table.
            let prefetches = G::LOADS_AHEAD && depth > 1;
            if prefetches && candidate.evident_loss == 0 {
                self.prefetch_after(position, mv);
            }
            quiet_moves += usize::from(!candidate.noisy);
            // Nothing is pruned until some move is known to avoid mate.
            if best > -WON {
                // Late move pruning: a quiet move this far down the order is seldom best.
                if quiet_moves >= TUNING.late_move_limit(G::BREADTH, depth, node.improving) {
                    picker.skip_quiet();
                }
                let hopeless = Self::is_hopeless(&node, candidate);
                if hopeless {
                    // Later moves are reduced more, so they have even less hope.
                    picker.keep_only_checks();
                }
                if hopeless
                    || !picker.gave_sound_capture() && self.loses_too_much(isa, &node, candidate)
                {
                    // A quiet move that gives material away takes no other's place in the order.
                    if hopeless || candidate.noisy {
                        number += 1;
                    } else {
                        quiet_moves -= 1;
                    }
                    continue;
                }
            }
            if !node.in_check && !position.is_safe(isa, mv, false) {
                continue;
            }

            // The next move's entry has the whole of this move's search to arrive in.
            if prefetches
                && picker.is_on_queue()
                && let Some(upcoming) = self.frames[ply].queue.peek(isa)
            {
                self.prefetch_after(position, upcoming);
            }
            let mut next = *position;
            self.advance(isa, &mut next, mv, ply);
            if !candidate.noisy {
                self.frames[ply].quiet_entries = Some(QuietEntries::of(position, node.context, mv));
            }
            let score = match self.arrive(&next, ply) {
                Arrival::Banned => continue,
                Arrival::Settled(score) => {
                    self.frames[ply + 1].line.clear();
                    score
                }
                Arrival::Open => {
                    let depth = depth - 1 + if Some(mv) == node.table_move { extension } else { 0 };
                    let reduction = (number > 0).then_some(candidate.reduction);
                    self.search_child::<PV, I>(isa, &next, &node.query, depth, reduction)
                }
            };
            if self.aborted {
                return 0;
            }
            number += 1;
            best = best.max(score);
            if score > node.query.alpha {
                (node.query.alpha, best_move) = (score, Some(mv));
                if PV {
                    self.adopt_line(ply, mv);
                }
                if score >= beta {
                    self.frames[ply].cutoffs += 1;
                    break;
                }
            } else if let Some(place) = failures.moves.get_mut(failures.len) {
                *place = mv;
                failures.len += 1;
            }
        }

        if best == -INFINITE {
            // Having no move loses in both games.
            return if excluded.is_some() { node.query.alpha } else { ply as Score - MATE };
        }
        if best >= beta {
            best = tempered(best, beta, depth);
        }
        if let Some(mv) = best_move {
            self.learn(&node, mv, &failures.moves[..failures.len]);
        } else if excluded.is_none() && node.query.cut {
            // A refutation was expected here, so the move before did better than its place.
            let bonus = TUNING.history_bonus(depth) * TUNING.history_unanswered / UNIT;
            if let Some(entries) = self.frames[ply - 1].quiet_entries {
                self.history.reward(entries, bonus);
            }
        }
        if excluded.is_none() {
            let exact = if best_move.is_some() { Bound::Exact } else { Bound::Upper };
            let finding = Finding {
                move_word: best_move.map_or(0, MoveWord::word),
                score: best,
                bound: if best >= beta { Bound::Lower } else { exact },
                evaluation: node.raw_evaluation,
                depth,
                was_pv: node.was_pv,
            };
            self.table.store(position.key(), ply, finding);
            // A capture's gain is no fault of the evaluation, and a bound speaks in one direction.
            let surprise = best - node.evaluation;
            if !node.in_check
                && best_move.is_none_or(|mv| !position.is_noisy(mv))
                && finding.bound != if surprise > 0 { Bound::Upper } else { Bound::Lower }
            {
                let slots = self.correction_slots(position, ply);
                self.history.corrections.learn(slots, TUNING.correction_bonus(surprise, depth));
            }
        }
        best
    }

    /// Searches the position after a move. The first move has no `reduction`, and gets the whole
    /// window at once; a later one must first show, cheaply, that it might be better.
    #[inline(always)]
    pub fn search_child<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        next: &G,
        parent: &Query<G::Move>,
        depth: i32,
        reduction: Option<i32>,
    ) -> Score {
        self.trail.push(next);
        let mut score = INFINITE;
        let reduced = (depth - reduction.unwrap_or(0) / UNIT).max(1);
        if reduced < depth {
            score = -self.search::<false, I>(isa, next, parent.scout(reduced, parent.alpha, true));
        }
        if score > parent.alpha && (!PV || reduction.is_some()) {
            score =
                -self.search::<false, I>(isa, next, parent.scout(depth, parent.alpha, !parent.cut));
        }
        if PV && score > parent.alpha {
            score = -self.search::<true, I>(isa, next, parent.full(depth));
        }
        self.trail.pop(next);
        score
    }

    /// Credits the quiet move that led here with what it did to the evaluation, which orders moves
    /// that no search has yet told apart.
    #[inline(always)]
    fn learn_from_evaluation(&mut self, ply: usize) {
        let (before, after) = (self.frames[ply - 1].evaluation, -self.frames[ply].evaluation);
        if before != NO_EVALUATION
            && let Some(entries) = self.frames[ply - 1].quiet_entries
        {
            self.history.reward_plain(entries, TUNING.evaluation_bonus(after - before));
        }
    }

    /// Raises the best move's history, and lowers that of the moves tried in vain.
    #[inline(always)]
    fn learn(&mut self, node: &Node<G>, best: G::Move, failures: &[G::Move]) {
        let (position, bonus) = (node.position, TUNING.history_bonus(node.query.depth));
        let penalty = -bonus * TUNING.history_penalty / UNIT;
        let best_is_quiet = !position.is_noisy(best);
        if best_is_quiet {
            self.frames[node.query.ply].killer = Some(best);
            self.history.reward(QuietEntries::of(position, node.context, best), bonus);
            if let Some(scene) = &self.frames[node.query.ply].scene {
                self.history.cues.learn(position, scene, best, failures, bonus);
            }
        } else {
            self.history.reward_noisy(position, best, bonus);
        }
        for &mv in failures {
            if position.is_noisy(mv) {
                self.history.reward_noisy(position, mv, penalty);
            } else if best_is_quiet {
                self.history.reward(QuietEntries::of(position, node.context, mv), penalty);
            }
        }
    }
}
