//! Changes to the depth of a node, and of its TT move.

use std::ops::ControlFlow::{self, Break, Continue};

use super::node::{Node, NodeArgs};
use super::playable::Playable;
use super::worker::{NO_EVALUATION, Worker};
use crate::base::score::MAX_EVAL;
use crate::base::{Isa, Score};
use crate::game::UNIT;

impl<G: Playable> Worker<'_, G> {
    /// Hindsight: a reduced move gets a ply back if it raised the evaluation, and loses another if
    /// it lowered it by much.
    #[inline(always)]
    pub fn hindsight(&self, node: &Node<G>) -> i32 {
        let NodeArgs { ply, depth, reduction, .. } = node.args;
        let before = self.stack[ply - 1].evaluation;
        if reduction < 2 || node.in_check || before == NO_EVALUATION {
            return 0;
        }
        let mover_lost = before + node.evaluation;
        i32::from(reduction >= 3 && mover_lost <= 0)
            - i32::from(depth >= 2 && mover_lost > self.request.parameters().hindsight_margin)
    }

    /// Internal iterative reduction: a node with no TT move is probably unimportant, and if it is
    /// not, the next iteration finds one here.
    #[inline(always)]
    pub fn internal_reduction<const PV: bool>(&self, node: &Node<G>) -> i32 {
        let NodeArgs { depth, cut_node, excluded, reduction, .. } = node.args;
        let is_blind = node.tt_move.or(excluded).is_none();
        let parameters = self.request.parameters();
        let least_depth = if PV || cut_node {
            parameters.internal_reduction
        } else {
            parameters.internal_reduction_at_all_node
        };
        i32::from(is_blind && depth >= least_depth && reduction <= 3)
    }

    /// Singular extension: how much deeper to search the TT move, by how the others fare without
    /// it. This is what lets a forced line run far past the nominal depth.
    #[inline(always)]
    pub fn singular_extension<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        node: &Node<G>,
    ) -> ControlFlow<Score, i32> {
        let (NodeArgs { ply, depth, beta, cut_node, .. }, parameters) =
            (node.args, self.request.parameters());
        let (Some(tt_move), stored) = (node.tt_move, node.entry.score(ply)) else {
            return Continue(0);
        };
        if depth < parameters.singular_depth + i32::from(node.tt_pv)
            || node.entry.depth() < depth - 3
            || !node.entry.bounds(true)
            || stored.abs() >= MAX_EVAL
            || ply as i32 >= 3 * self.root_depth
        {
            return Continue(0);
        }
        let growth = parameters.singular_growth
            + parameters.singular_growth_after_pv * i32::from(node.tt_pv && !PV);
        let bound = stored - growth * depth / UNIT;
        let args = NodeArgs {
            depth: (depth - 1) / 2,
            alpha: bound - 1,
            beta: bound,
            excluded: Some(tt_move),
            reduction: 0,
            ..node.args
        };
        let others = self.search::<false, I>(isa, node.position, args);
        if self.aborted {
            Break(0)
        } else if others < bound {
            let lead = bound
                - others
                - parameters.extension_at_pv * i32::from(PV)
                - parameters.extension_for_noisy * i32::from(node.position.is_noisy(tt_move));
            Continue(
                1 + i32::from(lead > parameters.double_extension)
                    + i32::from(lead > parameters.triple_extension),
            )
        } else if !PV && others >= beta && others.abs() < MAX_EVAL {
            // Multi-cut: two moves beat beta.
            Break(others)
        } else {
            // Negative extension: another move is about as good, so less hangs on this one.
            Continue(-parameters.negative_extension * i32::from(cut_node || stored >= beta))
        }
    }
}
