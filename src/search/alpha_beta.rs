//! Principal variation search (PVS), and the history updates that follow each node.

use std::ops::ControlFlow::{self, Break, Continue};

use super::history::QuietEntries;
use super::move_picker::MovePicker;
use super::node::{Node, NodeArgs, blend_toward_beta};
use super::parameters::{INTERNAL_REDUCTION_MIN_DEPTH, PARAMETERS, UNIT};
use super::playable::Playable;
use super::report::Bound;
use super::tt::{TtData, TtEntry};
use super::worker::{NO_EVALUATION, RepetitionCheck, Worker};
use crate::base::score::{INFINITE, MATE, MAX_PLY, WON};
use crate::base::{Isa, MoveWord, Score};

/// The first moves that failed to be best, whose history is lowered.
struct SearchedMoves<M> {
    moves: [M; 32],
    len: usize,
}

impl<G: Playable> Worker<'_, G> {
    /// Fail-soft. A `PV` node has an open window, and leaves its best line in its stack entry.
    #[inline(always)]
    pub fn search<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        args: NodeArgs<G::Move>,
    ) -> Score {
        if self.aborted {
            return 0;
        }
        if PV {
            self.stack[args.ply].line.clear();
        }
        if args.depth <= 0 {
            return self.qsearch(isa, position, args.ply, args.alpha, args.beta);
        }
        isa.enter(
            #[inline(always)]
            move || match self.search_node::<PV, I>(isa, position, args) {
                Break(score) | Continue(score) => score,
            },
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        mut args: NodeArgs<G::Move>,
    ) -> ControlFlow<Score, Score> {
        let ply = args.ply;
        if let Some(score) = self.final_score(isa, position, ply) {
            return Break(score);
        }
        // Mate distance pruning: no line from here beats a shorter mate already found.
        args.alpha = args.alpha.max(ply as Score - MATE - 1);
        args.beta = args.beta.min(MATE - ply as Score);
        if args.alpha >= args.beta {
            return Break(args.alpha);
        }
        args.depth = args.depth.min(MAX_PLY as i32 - 1);

        let in_check = position.in_check(isa);
        let is_full_node = args.excluded.is_none();
        let entry = if is_full_node { self.tt.probe(position.key()) } else { TtEntry::default() };
        let stored = entry.score(ply);
        if !PV && entry.depth() >= args.depth && entry.bounds(stored >= args.beta) {
            return Break(stored);
        }
        let tt_move = Self::tt_move(isa, position, entry);
        // A forced win holds at any depth.
        if !PV && stored >= args.beta && entry.is_win() && tt_move.is_some() {
            return Break(stored);
        }
        if is_full_node
            && !in_check
            && (PV || !entry.is_hit())
            && let Some(mv) = position.mate_in_one(isa)
        {
            if PV {
                self.stack[ply].line.push(mv);
            }
            return Break(MATE - ply as Score - 1);
        }

        let mut raw_evaluation = NO_EVALUATION;
        if in_check {
            self.stack[ply].evaluation = NO_EVALUATION;
        } else if is_full_node {
            raw_evaluation = self.evaluate(isa, position, ply, entry);
            self.stack[ply].evaluation = self.corrected(position, ply, raw_evaluation);
            self.learn_from_evaluation(ply);
        }
        let evaluation = self.stack[ply].evaluation;
        (self.stack[ply + 1].killer, self.stack[ply + 2].cutoffs) = (None, 0);
        let mut node = Node {
            position,
            args,
            in_check,
            entry,
            tt_move,
            tt_pv: PV || entry.tt_pv(),
            raw_evaluation,
            evaluation,
            improving: !in_check && (ply < 2 || evaluation > self.stack[ply - 2].evaluation),
            previous_moves: self.previous_moves(ply),
        };
        if let Some(mv) = node.tt_move {
            self.prefetch_after(position, mv);
        }
        if !PV && !in_check && is_full_node {
            self.prune_node(isa, &node)?;
        }
        // Internal iterative reduction: a node with no TT move is probably unimportant, and if it is not,
        // the next iteration finds one here.
        if (PV || args.cut_node)
            && is_full_node
            && args.depth >= INTERNAL_REDUCTION_MIN_DEPTH
            && node.tt_move.is_none()
        {
            node.args.depth -= 1;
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
        let (position, NodeArgs { ply, depth, beta, excluded, .. }) = (node.position, node.args);
        let mut picker = MovePicker::new(node.tt_move, self.stack[ply].killer);
        let mut searched = SearchedMoves { moves: [G::Move::from_word(0); 32], len: 0 };
        let (mut best, mut best_move) = (-INFINITE, None);
        let (mut move_count, mut quiet_moves) = (0, 0);
        self.stack[ply].ordering = None;

        loop {
            if best > -WON && !Self::might_reach_alpha(&node, depth - 1) {
                picker.keep_only_checks();
            }
            let Some(mv) = picker.next(isa, self.picker_inputs(position, ply, node.previous_moves))
            else {
                break;
            };
            // Out of check most moves are safe, and that test can wait until after the pruning.
            if Some(mv) == excluded || node.in_check && !position.is_safe(isa, mv, true) {
                continue;
            }
            let candidate = self.late_move_reduction(&node, mv, move_count + 1);
            // Quiescence search seldom waits for the table.
            let prefetches = G::PREFETCH_TT && depth > 1;
            if prefetches && candidate.evident_loss == 0 {
                self.prefetch_after(position, mv);
            }
            quiet_moves += usize::from(!candidate.noisy);
            // Nothing is pruned until some move is known to avoid mate.
            if best > -WON {
                // Late move pruning: a quiet move this far down the order is seldom best.
                if quiet_moves
                    >= PARAMETERS.late_move_limit(G::LATE_MOVE_BASE, depth, node.improving)
                {
                    picker.skip_quiet();
                }
                let futile = Self::is_futile(&node, candidate);
                if futile {
                    // Later moves are reduced more, so they have even less hope.
                    picker.keep_only_checks();
                }
                if futile || !picker.gave_good_capture() && self.fails_see(isa, &node, candidate) {
                    // A quiet move that gives material away takes no other's place in the order.
                    if futile || candidate.noisy {
                        move_count += 1;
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
                && let Some(upcoming) = self.stack[ply].queue.peek(isa)
            {
                self.prefetch_after(position, upcoming);
            }
            let mut next = *position;
            self.make_move(isa, &mut next, mv, ply);
            if !candidate.noisy {
                self.stack[ply].quiet_entries =
                    Some(QuietEntries::of(position, node.previous_moves, mv));
            }
            let score = match self.check_repetition(&next, ply) {
                RepetitionCheck::Banned => continue,
                RepetitionCheck::Settled(score) => {
                    self.stack[ply + 1].line.clear();
                    score
                }
                RepetitionCheck::Open => {
                    let depth = depth - 1 + if Some(mv) == node.tt_move { extension } else { 0 };
                    let reduction = (move_count > 0).then_some(candidate.reduction);
                    self.search_child::<PV, I>(isa, &next, &node.args, depth, reduction)
                }
            };
            if self.aborted {
                return 0;
            }
            move_count += 1;
            best = best.max(score);
            if score > node.args.alpha {
                (node.args.alpha, best_move) = (score, Some(mv));
                if PV {
                    self.update_pv(ply, mv);
                }
                if score >= beta {
                    self.stack[ply].cutoffs += 1;
                    break;
                }
            } else if let Some(place) = searched.moves.get_mut(searched.len) {
                *place = mv;
                searched.len += 1;
            }
        }

        if best == -INFINITE {
            // Having no move loses in both games.
            return if excluded.is_some() { node.args.alpha } else { ply as Score - MATE };
        }
        if best >= beta {
            best = blend_toward_beta(best, beta, depth);
        }
        if let Some(mv) = best_move {
            self.update_histories(&node, mv, &searched.moves[..searched.len]);
        } else if excluded.is_none() && node.args.cut_node {
            // A refutation was expected here, so the move before did better than its place.
            let bonus = PARAMETERS.history_bonus(depth) * PARAMETERS.history_unanswered / UNIT;
            if let Some(entries) = self.stack[ply - 1].quiet_entries {
                self.histories.quiet.update(entries, bonus);
            }
        }
        if excluded.is_none() {
            let exact = if best_move.is_some() { Bound::Exact } else { Bound::Upper };
            let data = TtData {
                move_word: best_move.map_or(0, MoveWord::word),
                score: best,
                bound: if best >= beta { Bound::Lower } else { exact },
                evaluation: node.raw_evaluation,
                depth,
                tt_pv: node.tt_pv,
            };
            self.tt.store(position.key(), ply, data);
            // A capture's gain is no fault of the evaluation, and a bound speaks in one direction.
            let surprise = best - node.evaluation;
            if !node.in_check
                && best_move.is_none_or(|mv| !position.is_noisy(mv))
                && data.bound != if surprise > 0 { Bound::Upper } else { Bound::Lower }
            {
                let indices = self.correction_indices(position, ply);
                self.histories
                    .correction
                    .update(indices, PARAMETERS.correction_bonus(surprise, depth));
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
        parent: &NodeArgs<G::Move>,
        depth: i32,
        reduction: Option<i32>,
    ) -> Score {
        self.repetitions.push(next);
        let mut score = INFINITE;
        let reduced = (depth - reduction.unwrap_or(0) / UNIT).max(1);
        if reduced < depth {
            score = -self.search::<false, I>(
                isa,
                next,
                parent.null_window(reduced, parent.alpha, true),
            );
        }
        if score > parent.alpha && (!PV || reduction.is_some()) {
            score = -self.search::<false, I>(
                isa,
                next,
                parent.null_window(depth, parent.alpha, !parent.cut_node),
            );
        }
        if PV && score > parent.alpha {
            score = -self.search::<true, I>(isa, next, parent.full(depth));
        }
        self.repetitions.pop(next);
        score
    }

    /// Credits the quiet move that led here with what it did to the evaluation, which orders moves
    /// that no search has yet told apart.
    #[inline(always)]
    fn learn_from_evaluation(&mut self, ply: usize) {
        let (before, after) = (self.stack[ply - 1].evaluation, -self.stack[ply].evaluation);
        if before != NO_EVALUATION
            && let Some(entries) = self.stack[ply - 1].quiet_entries
        {
            self.histories.quiet.update_main(entries, PARAMETERS.evaluation_bonus(after - before));
        }
    }

    /// Raises the best move's history, and lowers that of the moves tried in vain.
    #[inline(always)]
    fn update_histories(&mut self, node: &Node<G>, best: G::Move, searched: &[G::Move]) {
        let (position, bonus) = (node.position, PARAMETERS.history_bonus(node.args.depth));
        let penalty = -bonus * PARAMETERS.history_penalty / UNIT;
        let best_is_quiet = !position.is_noisy(best);
        if best_is_quiet {
            self.stack[node.args.ply].killer = Some(best);
            self.histories
                .quiet
                .update(QuietEntries::of(position, node.previous_moves, best), bonus);
            if let Some(ordering) = &self.stack[node.args.ply].ordering {
                self.histories.move_features.update(position, ordering, best, searched, bonus);
            }
        } else {
            self.histories.capture.update(position, best, bonus);
        }
        for &mv in searched {
            if position.is_noisy(mv) {
                self.histories.capture.update(position, mv, penalty);
            } else if best_is_quiet {
                self.histories
                    .quiet
                    .update(QuietEntries::of(position, node.previous_moves, mv), penalty);
            }
        }
    }
}
