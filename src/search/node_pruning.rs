//! What can be concluded about a node before its moves are searched in earnest: reverse futility,
//! razoring, null move pruning, ProbCut and singular extensions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::move_picker::MovePicker;
use super::node::{Node, NodeArgs, blend_toward_beta};
use super::parameters::*;
use super::playable::Playable;
use super::report::Bound;
use super::tt::TtData;
use super::worker::{RepetitionCheck, Worker};
use crate::base::score::{MAX_EVAL, WON};
use crate::base::{Isa, MoveWord, Score};

impl<G: Playable> Worker<'_, G> {
    /// Ends a node whose evaluation is so far from the window that its moves hardly matter.
    #[inline(always)]
    pub fn prune_node<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let NodeArgs { ply, depth, alpha, beta, cut_node, .. } = node.args;
        let stored = node.entry.score(ply);
        let is_better_guess = stored.abs() < WON && node.entry.bounds(stored > node.evaluation);
        let guess = if is_better_guess { stored } else { node.evaluation };
        if beta.abs() >= WON {
            return Continue(());
        }

        // Reverse futility: the opponent cannot win this much back in the depth left.
        if depth <= REVERSE_FUTILITY_MAX_DEPTH
            && !node.tt_pv
            && guess - PARAMETERS.reverse_futility_margin(depth, node.improving) >= beta
        {
            return Break(blend_toward_beta(guess, beta, 1));
        }

        // Razoring: only a capture could make up this much.
        if depth <= RAZORING_MAX_DEPTH && guess + PARAMETERS.razoring_margin(depth) <= alpha {
            let score = self.qsearch(isa, node.position, ply, alpha, beta);
            if score <= alpha || self.aborted {
                return Break(score);
            }
        }

        // Null move: if passing holds beta, so will some move. Zugzwang is rare in both games.
        if depth >= NULL_MOVE_MIN_DEPTH
            && guess >= beta + PARAMETERS.null_move_margin
            && self.stack[ply - 1].played.is_some()
        {
            let mut next = *node.position;
            self.make_null_move(isa, &mut next, ply);
            let args = node.args.null_window(
                depth - PARAMETERS.null_move_reduction(depth, guess - beta),
                alpha,
                !cut_node,
            );
            self.repetitions.push(&next);
            let score = -self.search::<false, I>(isa, &next, args);
            self.repetitions.pop(&next);
            if score >= beta || self.aborted {
                return Break(if score >= WON { beta } else { score });
            }
        }
        if depth >= PROBCUT_MIN_DEPTH { self.probcut(isa, node) } else { Continue(()) }
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would in a deep one.
    #[inline(always)]
    fn probcut<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let (position, NodeArgs { ply, depth, beta, cut_node, .. }) = (node.position, node.args);
        let bound = beta + PARAMETERS.probcut_margin;
        if bound >= MAX_EVAL || node.entry.is_hit() && node.entry.score(ply) < bound {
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
            if score >= bound {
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

    /// Singular extension: how much deeper to search the TT move, by how the others fare without it.
    #[inline(always)]
    pub fn singular_extension<I: Isa>(
        &mut self,
        isa: I,
        node: &Node<G>,
    ) -> ControlFlow<Score, i32> {
        let NodeArgs { ply, depth, beta, cut_node, .. } = node.args;
        let stored = node.entry.score(ply);
        if depth < SINGULAR_MIN_DEPTH
            || node.tt_move.is_none()
            || node.entry.depth() < depth - 3
            || !node.entry.bounds(true)
            || stored.abs() >= WON
            || ply as i32 >= 2 * self.root_depth
        {
            return Continue(0);
        }
        let bound = stored - PARAMETERS.singular_margin(depth);
        let (alpha, excluded) = (bound - 1, node.tt_move);
        let args = NodeArgs { ply, depth: (depth - 1) / 2, alpha, beta: bound, cut_node, excluded };
        let others = self.search::<false, I>(isa, node.position, args);
        if self.aborted {
            Break(0)
        } else if others < bound {
            Continue(1 + i32::from(!node.tt_pv && others < bound - PARAMETERS.double_extension))
        } else if bound >= beta && !node.tt_pv {
            // Multi-cut: two moves beat beta.
            Break(bound)
        } else {
            Continue(-i32::from(stored >= beta || cut_node))
        }
    }
}
