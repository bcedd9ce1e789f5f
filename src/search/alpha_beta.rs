//! Principal variation search (PVS): the steps of a node, in order.

use std::ops::ControlFlow::{self, Break, Continue};

use super::history::QuietEntries;
use super::move_picker::MovePicker;
use super::node::{Node, NodeArgs, blend_toward_beta};
use super::playable::Playable;
use super::report::Bound;
use super::tt::{TtData, TtEntry};
use super::worker::{NO_EVALUATION, RepetitionCheck, Worker};
use crate::base::score::{INFINITE, MATE, MAX_EVAL, MAX_PLY};
use crate::base::{Isa, MoveWord, Score};
use crate::game::UNIT;

/// The first moves that failed to be best, whose history is lowered.
struct SearchedMoves<M> {
    moves: [M; 32],
    len: usize,
}

/// How a move is to be searched.
#[derive(Clone, Copy)]
pub struct MoveSearch {
    pub depth: i32,
    /// In fractions of a ply.
    pub reduction: i32,
    pub checks: bool,
    /// The best score of the moves before it, or `-INFINITE` for the first.
    pub best: Score,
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
        let tt_move = Self::tt_move(isa, position, entry);
        if !PV {
            self.tt_cutoff(position, &args, entry, tt_move)?;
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

        // A search without the TT move shares the stack entry of the node that asked for it.
        let mut raw_evaluation = NO_EVALUATION;
        if is_full_node {
            let mut evaluation = NO_EVALUATION;
            if !in_check {
                raw_evaluation = self.evaluate(isa, position, ply, entry);
                evaluation = self.corrected(position, ply, raw_evaluation);
            }
            let own = &mut self.stack[ply];
            (own.evaluation, own.uncertainty) = (evaluation, (evaluation - raw_evaluation).abs());
            own.tt_pv = PV || entry.tt_pv();
            if !in_check {
                self.learn_from_evaluation(ply);
            }
        }
        (self.stack[ply + 1].killer, self.stack[ply + 2].cutoffs) = (None, 0);
        let mut node = Node {
            position,
            args,
            in_check,
            entry,
            tt_move,
            tt_pv: self.stack[ply].tt_pv,
            raw_evaluation,
            evaluation: self.stack[ply].evaluation,
            improving: self.is_improving(ply),
            previous_moves: self.previous_moves(ply),
        };
        if let Some(mv) = node.tt_move {
            self.prefetch_after(position, mv);
        }
        node.args.depth += self.hindsight(&node);
        if !PV && is_full_node {
            self.prune_node(isa, &node)?;
        }
        node.improving |= node.evaluation >= args.beta;
        node.args.depth -= self.internal_reduction::<PV>(&node);
        let extension = self.singular_extension::<PV, I>(isa, &node)?;
        Continue(self.search_moves::<PV, I>(isa, node, extension))
    }

    /// Whether the evaluation is above the last that this side had.
    #[inline(always)]
    fn is_improving(&self, ply: usize) -> bool {
        let back =
            |plies| ply.checked_sub(plies).map_or(NO_EVALUATION, |at| self.stack[at].evaluation);
        self.stack[ply].evaluation > if back(2) != NO_EVALUATION { back(2) } else { back(4) }
    }

    #[inline(always)]
    fn search_moves<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        mut node: Node<G>,
        extension: i32,
    ) -> Score {
        let (position, NodeArgs { ply, beta, excluded, .. }) = (node.position, node.args);
        let mut picker = MovePicker::new(node.tt_move, self.stack[ply].killer);
        let mut searched = SearchedMoves { moves: [G::Move::from_word(0); 32], len: 0 };
        let (mut best, mut best_move) = (-INFINITE, None);
        let (mut move_count, mut quiet_moves) = (0, 0);
        let tt_move_depth =
            (node.args.depth - 1 + extension).max(i32::from(PV && node.entry.depth() > 1));
        // If a singular move fails, the one that replaces it matters as much.
        node.args.depth +=
            self.request.parameters().plies_beside_singular * i32::from(extension > 0);
        self.stack[ply].ordering = None;
        #[cfg(any(test, feature = "tune"))]
        let sample = self.take_sample(isa, &node);

        loop {
            // Nothing is pruned until some move is known to avoid a loss by the rules.
            let prunes = best > -MAX_EVAL;
            if prunes
                && !PV
                && let Some(most) = self.quiet_futility(&node, node.args.depth - 1)
            {
                picker.keep_only_checks();
                best = best.max(most);
            }
            let Some(mv) = picker.next(isa, self.picker_inputs(position, ply, node.previous_moves))
            else {
                break;
            };
            // Out of check most moves are safe, and that test can wait until after the pruning.
            if Some(mv) == excluded || node.in_check && !position.is_safe(isa, mv, true) {
                continue;
            }
            if prunes && !PV && picker.gave_queued_quiet() && self.trails_too_far(&node) {
                picker.skip_quiet();
                continue;
            }
            let rated = self.rate_move(&node, mv, move_count + 1);
            if prunes
                && !PV
                && rated.noisy
                && self.is_unpromising(&node, rated, picker.gave_good_capture())
            {
                move_count += 1;
                continue;
            }
            // Quiescence search seldom waits for the table.
            let prefetches = G::PREFETCH_TT && node.args.depth > 1;
            if prefetches && rated.evident_loss == 0 {
                self.prefetch_after(position, mv);
            }
            quiet_moves += usize::from(!rated.noisy);
            if prunes && quiet_moves >= self.late_move_limit(&node) {
                picker.skip_quiet();
            }
            // A quiet move missed on the principal variation changes the result, and such nodes are few.
            if prunes && (!PV || rated.noisy || rated.checks) {
                if let Some(most) = self.futility(&node, rated) {
                    if !rated.noisy {
                        // Later moves are reduced more, so they have even less hope.
                        picker.keep_only_checks();
                    }
                    // The node's score has to bound the moves that it leaves out.
                    (best, move_count) = (best.max(most), move_count + 1);
                    continue;
                } else if self.has_bad_history(&node, rated) {
                    move_count += 1;
                    continue;
                } else if !picker.gave_good_capture() && self.fails_see(isa, &node, rated) {
                    // A quiet move that gives material away takes no other's place in the order.
                    move_count += usize::from(rated.noisy);
                    quiet_moves -= usize::from(!rated.noisy);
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
            if !rated.noisy {
                self.stack[ply].quiet_entries =
                    Some(QuietEntries::of(position, node.previous_moves, mv));
                self.stack[ply].move_count = move_count + 1;
            }
            let score = match self.check_repetition(&next, ply) {
                // The table would carry a mate that rests on a ban to lines with no such ban.
                RepetitionCheck::Banned => {
                    best = best.max(-MAX_EVAL);
                    continue;
                }
                RepetitionCheck::Settled(score) => {
                    self.stack[ply + 1].line.clear();
                    score
                }
                RepetitionCheck::Open => {
                    let is_tt_move = Some(mv) == node.tt_move;
                    let depth = if is_tt_move { tt_move_depth } else { node.args.depth - 1 };
                    let reduction = self.late_move_reduction::<PV>(&node, rated);
                    let child = MoveSearch { depth, reduction, checks: rated.checks, best };
                    self.search_child::<PV, I>(isa, &next, &node.args, child)
                }
            };
            if self.aborted {
                return 0;
            }
            move_count += 1;
            best = best.max(score);
            if score > node.args.alpha {
                best_move = Some(mv);
                if PV {
                    self.update_pv(ply, mv);
                }
                if score >= beta {
                    self.stack[ply].cutoffs += u32::from(PV || extension < 2);
                    break;
                }
                node.args.raise_alpha(score);
            } else if let Some(place) = searched.moves.get_mut(searched.len) {
                *place = mv;
                searched.len += 1;
            }
        }

        #[cfg(any(test, feature = "tune"))]
        self.send_sample(sample, ply);
        if best == -INFINITE {
            // Having no move loses in both games.
            return if excluded.is_some() { node.args.alpha } else { ply as Score - MATE };
        }
        if best >= beta {
            best = blend_toward_beta(best, beta, node.args.depth);
        }
        if let Some(mv) = best_move {
            self.learn_from_best_move(&node, mv, &searched.moves[..searched.len]);
        }
        if excluded.is_none() {
            self.store_node(&node, best, best_move);
        }
        best
    }

    /// Keeps a node's result in the table and the histories.
    #[inline(always)]
    fn store_node(&mut self, node: &Node<G>, score: Score, best_move: Option<G::Move>) {
        let (position, NodeArgs { ply, depth, beta, .. }) = (node.position, node.args);
        let mut data = TtData {
            move_word: best_move.map_or(0, MoveWord::word),
            score,
            bound: if score >= beta { Bound::Lower } else { Bound::Exact },
            evaluation: node.raw_evaluation,
            depth,
            tt_pv: node.tt_pv,
        };
        if best_move.is_none() {
            data.bound = Bound::Upper;
            // The move that led here is good, and so may well join the parent's variation.
            data.tt_pv |= self.stack[ply - 1].tt_pv;
            self.learn_from_fail_low(node, score);
        }
        self.tt.store(position.key(), ply, data);
        // A capture's gain is no fault of the evaluation.
        if best_move.is_none_or(|mv| !position.is_noisy(mv)) {
            self.learn_correction(node, score, data.bound);
        }
    }

    /// Searches the position after a move. The first move gets the whole window at once; a later
    /// one must first show, cheaply, that it might be better.
    #[inline(always)]
    pub fn search_child<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        next: &G,
        parent: &NodeArgs<G::Move>,
        MoveSearch { mut depth, reduction, checks, best }: MoveSearch,
    ) -> Score {
        let (is_first, parameters) = (best == -INFINITE, self.request.parameters());
        let null_window = |depth| parent.null_window(depth, parent.alpha, !parent.cut_node);
        self.repetitions.push(next);
        let mut score = INFINITE;
        let mut trial = None;
        if !is_first && depth > 0 {
            // A search that needs a shortlist has too few nodes to spend a ply more on the PV.
            let spared =
                parameters.plies_back_at_pv * i32::from(PV && self.request.shortlist.is_none());
            let least = parameters.least_reduced_depth.max(i32::from(PV || checks));
            let reduced = (depth - reduction / UNIT).clamp(least, depth + 1) + spared;
            let args =
                NodeArgs { reduction: depth - reduced, cut_node: true, ..null_window(reduced) };
            score = -self.search::<false, I>(isa, next, args);
            if score > parent.alpha {
                // A move that is far ahead is confirmed deeper, and one barely ahead less deep.
                depth += i32::from(reduced < depth && score > best + parameters.deeper_margin)
                    - i32::from(score < best + parameters.shallower_margin);
                trial = (depth > reduced).then_some(depth);
                if let Some(entries) = self.stack[parent.ply].quiet_entries {
                    let bonus = parameters.history_after_reduction;
                    self.histories.quiet.update_continuation(entries, bonus);
                }
            }
        } else if !PV || !is_first {
            let plies = i32::from(reduction > parameters.first_move_one_ply)
                + i32::from(reduction > parameters.first_move_two_plies && depth > 2);
            trial = Some(depth - plies);
        }
        if let Some(depth) = trial {
            score = -self.search::<false, I>(isa, next, null_window(depth));
        }
        if PV && score > parent.alpha {
            // Quiescence search would leave the best move with no reply to ponder on.
            let least = i32::from(parent.ply == 0 && self.root_depth > 1);
            score = -self.search::<true, I>(isa, next, parent.full(depth.max(least)));
        }
        self.repetitions.pop(next);
        score
    }
}
