//! What can be concluded about a node before its moves are searched in earnest.

use std::ops::ControlFlow::{self, Break, Continue};

use super::node::{Node, Query, tempered};
use super::parameters::*;
use super::picker::Picker;
use super::request::Bound;
use super::table::Finding;
use super::worker::{Arrival, Worker};
use crate::base::score::{MAX_EVAL, WON};
use crate::base::{Isa, MoveWord, Score};
use crate::eval::Evaluate;

impl<G: Evaluate> Worker<'_, G> {
    /// Ends a node whose evaluation is so far from the window that its moves hardly matter.
    #[inline(always)]
    pub fn prune_node<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let Query { ply, depth, alpha, beta, cut, .. } = node.query;
        let stored = node.entry.score(ply);
        let is_better_guess = stored.abs() < WON && node.entry.bounds(stored > node.evaluation);
        let guess = if is_better_guess { stored } else { node.evaluation };
        if beta.abs() >= WON {
            return Continue(());
        }

        // Reverse futility: the opponent cannot win this much back in the depth left.
        if depth <= REVERSE_FUTILITY_MAX_DEPTH
            && !node.was_pv
            && guess - TUNING.reverse_futility_margin(depth, node.improving) >= beta
        {
            return Break(tempered(guess, beta, 1));
        }

        // Razoring: only a capture could make up this much.
        if depth <= RAZORING_MAX_DEPTH && guess + TUNING.razoring_margin(depth) <= alpha {
            let score = self.quiesce(isa, node.position, ply, alpha, beta);
            if score <= alpha || self.aborted {
                return Break(score);
            }
        }

        // Null move: if passing holds beta, so will some move. Zugzwang is rare in both games.
        if depth >= NULL_MOVE_MIN_DEPTH
            && guess >= beta + TUNING.null_move_margin
            && self.frames[ply - 1].played.is_some()
        {
            let mut next = *node.position;
            self.advance_null(isa, &mut next, ply);
            let query = node.query.scout(
                depth - TUNING.null_move_reduction(depth, guess - beta),
                alpha,
                !cut,
            );
            self.trail.push(&next);
            let score = -self.search::<false, I>(isa, &next, query);
            self.trail.pop(&next);
            if score >= beta || self.aborted {
                return Break(if score >= WON { beta } else { score });
            }
        }
        if depth >= PROBCUT_MIN_DEPTH { self.probcut(isa, node) } else { Continue(()) }
    }

    /// A capture that clears beta by a margin in a shallow search would clear it in a deep one.
    #[inline(always)]
    fn probcut<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let (position, Query { ply, depth, beta, cut, .. }) = (node.position, node.query);
        let bar = beta + TUNING.probcut_margin;
        if bar >= MAX_EVAL || node.entry.is_hit() && node.entry.score(ply) < bar {
            return Continue(());
        }
        let least_gain = bar - node.evaluation;
        let mut picker = Picker::for_quiescence(None, least_gain, false);
        while let Some(mv) = picker.next(isa, self.supplies(position, ply, node.context)) {
            if !position.exchange_wins(isa, mv, least_gain) || !position.is_safe(isa, mv, false) {
                continue;
            }
            let mut next = *position;
            self.advance(isa, &mut next, mv, ply);
            if !matches!(self.arrive(&next, ply), Arrival::Open) {
                continue;
            }
            let mut score = -self.quiesce(isa, &next, ply + 1, -bar, 1 - bar);
            if score >= bar {
                let query = node.query.scout(depth - PROBCUT_REDUCTION, bar - 1, !cut);
                self.trail.push(&next);
                score = -self.search::<false, I>(isa, &next, query);
                self.trail.pop(&next);
            }
            if self.aborted {
                return Break(0);
            } else if score >= bar {
                let finding = Finding {
                    move_word: mv.word(),
                    score,
                    bound: Bound::Lower,
                    evaluation: node.raw_evaluation,
                    depth: depth - PROBCUT_REDUCTION + 1,
                    was_pv: node.was_pv,
                };
                self.table.store(position.key(), ply, finding);
                return Break(if score >= MAX_EVAL { score } else { score - (bar - beta) });
            }
        }
        Continue(())
    }

    /// How much deeper to search the table move, by how the others fare without it.
    #[inline(always)]
    pub fn singular_extension<I: Isa>(
        &mut self,
        isa: I,
        node: &Node<G>,
    ) -> ControlFlow<Score, i32> {
        let Query { ply, depth, beta, cut, .. } = node.query;
        let stored = node.entry.score(ply);
        if depth < SINGULAR_MIN_DEPTH
            || node.table_move.is_none()
            || node.entry.depth() < depth - 3
            || !node.entry.bounds(true)
            || stored.abs() >= WON
            || ply as i32 >= 2 * self.root_depth
        {
            return Continue(0);
        }
        let bar = stored - TUNING.singular_margin(depth);
        let (alpha, excluded) = (bar - 1, node.table_move);
        let query = Query { ply, depth: (depth - 1) / 2, alpha, beta: bar, cut, excluded };
        let others = self.search::<false, I>(isa, node.position, query);
        if self.aborted {
            Break(0)
        } else if others < bar {
            Continue(1 + i32::from(!node.was_pv && others < bar - TUNING.double_extension))
        } else if bar >= beta && !node.was_pv {
            // Multi-cut: two moves beat beta.
            Break(bar)
        } else {
            Continue(-i32::from(stored >= beta || cut))
        }
    }
}
