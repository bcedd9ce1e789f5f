//! What can end a node before its moves are searched in earnest: the transposition table, reverse
//! futility, razoring, null move pruning and ProbCut.

use std::ops::ControlFlow::{self, Break, Continue};

use super::move_picker::MovePicker;
use super::node::{Node, NodeArgs, blend_toward_beta};
use super::playable::Playable;
use super::report::Bound;
use super::tt::{TtData, TtEntry};
use super::worker::{RepetitionCheck, Worker};
use crate::base::score::MAX_EVAL;
use crate::base::{Isa, MoveWord, Score};
use crate::game::UNIT;

const REVERSE_FUTILITY_MAX_DEPTH: i32 = 14;
const RAZORING_MAX_DEPTH: i32 = 4;
const PROBCUT_MIN_DEPTH: i32 = 3;
/// ProbCut's search is this much shallower than the one that it spares.
const PROBCUT_REDUCTION: i32 = 4;

impl<G: Playable> Worker<'_, G> {
    /// Ends a node that an earlier search has settled.
    #[inline(always)]
    pub fn tt_cutoff(
        &mut self,
        position: &G,
        args: &NodeArgs<G::Move>,
        entry: TtEntry,
        tt_move: Option<G::Move>,
    ) -> ControlFlow<Score> {
        let stored = entry.score(args.ply);
        let fails_high = stored >= args.beta;
        // A forced win holds at any depth. It is never searched again, so its move must prove that
        // the entry is this position's.
        if entry.is_win() && fails_high {
            return if tt_move.is_some() { Break(stored) } else { Continue(()) };
        }
        if entry.depth() >= args.depth && entry.bounds(fails_high) {
            if fails_high && let Some(mv) = tt_move {
                self.learn_from_tt_cutoff(position, args, mv);
            }
            return Break(stored);
        }
        Continue(())
    }

    /// Ends a node that is so far from the window that its moves hardly matter.
    #[inline(always)]
    pub fn prune_node<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let NodeArgs { ply, depth, beta, .. } = node.args;
        if beta.abs() >= MAX_EVAL {
            return Continue(());
        }
        if !node.in_check {
            self.prune_by_evaluation(isa, node)?;
            self.null_move(isa, node)?;
            self.probcut(isa, node)?;
        }
        // ProbCut from the table: a somewhat shallower search has beaten beta by a wide margin.
        let bound = beta + self.request.parameters().tt_probcut_margin;
        let is_deep = node.entry.bounds(true) && node.entry.depth() >= depth - PROBCUT_REDUCTION;
        if is_deep && (bound..MAX_EVAL).contains(&node.entry.score(ply)) {
            return Break(bound);
        }
        Continue(())
    }

    #[inline(always)]
    fn prune_by_evaluation<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let (NodeArgs { ply, depth, alpha, beta, cut_node, .. }, parameters) =
            (node.args, self.request.parameters());
        let guess = node.entry.refine(node.evaluation);

        // Reverse futility: the opponent cannot win this much back in the depth left. A quiet TT
        // move shows that the lead took finding, and may not last.
        let growth = parameters.reverse_futility_growth
            + parameters.reverse_futility_curve * depth
            + parameters.reverse_futility_at_all_node * i32::from(!cut_node);
        let margin = parameters.reverse_futility + growth * depth
            - parameters.reverse_futility_improving * i32::from(node.improving)
            + parameters.reverse_futility_uncertainty * self.stack[ply].uncertainty / UNIT;
        if depth <= REVERSE_FUTILITY_MAX_DEPTH
            && !node.tt_pv
            && guess - margin.max(0) >= beta
            && node.tt_move.is_none_or(|mv| node.position.is_noisy(mv))
        {
            return Break(blend_toward_beta(guess, beta, 1));
        }

        // Razoring: only a capture could make up this much.
        let margin = parameters.razoring + parameters.razoring_curve * depth * depth;
        if depth <= RAZORING_MAX_DEPTH && guess + margin <= alpha {
            let score = self.qsearch(isa, node.position, ply, alpha, beta);
            if score <= alpha || self.aborted {
                return Break(score);
            }
        }
        Continue(())
    }

    /// Null move pruning: if passing holds beta, so will some move. Zugzwang is rare in both games.
    #[inline(always)]
    fn null_move<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let (NodeArgs { ply, depth, alpha, beta, cut_node, .. }, parameters) =
            (node.args, self.request.parameters());
        let margin = parameters.null_move_margin
            - parameters.null_move_margin_fall * depth
            - parameters.null_move_improving * i32::from(node.improving);
        if !cut_node || node.evaluation < beta + margin.max(0) {
            return Continue(());
        }
        let reduction =
            parameters.null_move_reduction + parameters.null_move_reduction_growth * depth;
        let mut next = *node.position;
        self.make_null_move(isa, &mut next, ply);
        // The reply is no cut node, so two null moves never follow each other.
        let args = node.args.null_window(depth - reduction / UNIT, alpha, false);
        self.repetitions.push(&next);
        let score = -self.search::<false, I>(isa, &next, args);
        self.repetitions.pop(&next);
        if score >= beta || self.aborted {
            return Break(if score >= MAX_EVAL { beta } else { score });
        }
        Continue(())
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would in a deep one.
    #[inline(always)]
    fn probcut<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let (position, NodeArgs { ply, depth, beta, cut_node, .. }) = (node.position, node.args);
        let parameters = self.request.parameters();
        let bound = beta + parameters.probcut_margin
            - parameters.probcut_improving * i32::from(node.improving);
        if depth < PROBCUT_MIN_DEPTH
            || bound >= MAX_EVAL
            || node.entry.is_hit() && node.entry.score(ply) < bound
        {
            return Continue(());
        }
        let least_gain = bound - node.evaluation;
        let mut picker = MovePicker::for_quiescence(None, least_gain, false);
        while let Some(mv) =
            picker.next(isa, self.picker_inputs(position, ply, node.previous_moves))
        {
            if !position.see_ge(isa, mv, least_gain) || !position.is_safe(isa, mv, false) {
                continue;
            }
            let mut next = *position;
            self.make_move(isa, &mut next, mv, ply);
            if !matches!(self.check_repetition(&next, ply), RepetitionCheck::Open) {
                continue;
            }
            let mut score = -self.qsearch(isa, &next, ply + 1, -bound, 1 - bound);
            if score >= bound && depth > PROBCUT_REDUCTION {
                let args = node.args.null_window(depth - PROBCUT_REDUCTION, bound - 1, !cut_node);
                self.repetitions.push(&next);
                score = -self.search::<false, I>(isa, &next, args);
                self.repetitions.pop(&next);
            }
            if self.aborted {
                return Break(0);
            } else if score >= bound {
                let data = TtData {
                    move_word: mv.word(),
                    score,
                    bound: Bound::Lower,
                    evaluation: node.raw_evaluation,
                    depth: depth - PROBCUT_REDUCTION + 1,
                    tt_pv: node.tt_pv,
                };
                self.tt.store(position.key(), ply, data);
                return Break(if score >= MAX_EVAL { score } else { score - (bound - beta) });
            }
        }
        Continue(())
    }
}
