//! Late move reductions (LMR), futility pruning and SEE pruning: how much search a move deserves.

use super::node::Node;
use super::parameters::{FUTILITY_MAX_DEPTH, HISTORY_LIMIT, PARAMETERS, UNIT};
use super::playable::Playable;
use super::worker::Worker;
use crate::base::{Isa, Score};

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate<M> {
    mv: M,
    pub noisy: bool,
    checks: bool,
    /// 0 for a noisy move, and where there is no ordering context.
    pub evident_loss: Score,
    /// What is left after the move and its reduction.
    depth: i32,
    /// In fractions of a ply.
    pub reduction: i32,
}

impl<G: Playable> Worker<'_, G> {
    /// Late move reductions: the less likely a move is to be best, the shallower its first search.
    #[inline(always)]
    pub fn late_move_reduction(
        &self,
        node: &Node<G>,
        mv: G::Move,
        move_count: usize,
    ) -> Candidate<G::Move> {
        let (noisy, ordering) = (node.position.is_noisy(mv), &self.stack[node.args.ply].ordering);
        let checks = node.position.may_check(ordering.as_ref(), mv);
        let mut reduction = PARAMETERS.reduction(node.args.depth, move_count)
            - PARAMETERS.spare_pv * i32::from(node.tt_pv)
            + PARAMETERS.reduce_at_cut_node * i32::from(node.args.cut_node)
            + PARAMETERS.reduce_not_improving * i32::from(!node.improving)
            + PARAMETERS.reduce_after_many_cutoffs
                * i32::from(self.stack[node.args.ply + 1].cutoffs > 2)
            - PARAMETERS.spare_check * i32::from(checks);
        let mut evident_loss = 0;
        if noisy {
            reduction -= PARAMETERS.spare_noisy;
        } else {
            let history = self
                .histories
                .quiet
                .rows(node.position, node.previous_moves)
                .score(node.position, mv);
            reduction -= history * PARAMETERS.spare_history / HISTORY_LIMIT;
            if let Some(ordering) = ordering {
                evident_loss = node.position.evident_loss(ordering, mv);
            }
            if let Some(tt_move) = node.tt_move
                && node.position.is_noisy(tt_move)
            {
                reduction += PARAMETERS.reduce_after_noisy_table_move;
            }
        }
        let depth = (node.args.depth - 1 - reduction.max(0) / UNIT).max(0);
        Candidate { mv, noisy, checks, evident_loss, depth, reduction }
    }

    /// Futility: whether a quiet move could win enough in a search of this depth.
    #[inline(always)]
    pub fn might_reach_alpha(node: &Node<G>, depth: i32) -> bool {
        node.in_check
            || depth > FUTILITY_MAX_DEPTH
            || node.evaluation + PARAMETERS.futility_margin(depth) > node.args.alpha
    }

    #[inline(always)]
    pub fn is_futile(node: &Node<G>, candidate: Candidate<G::Move>) -> bool {
        !candidate.noisy && !candidate.checks && !Self::might_reach_alpha(node, candidate.depth)
    }

    /// SEE pruning: whether a move loses more material than its depth could win back.
    #[inline(always)]
    pub fn fails_see<I: Isa>(&self, isa: I, node: &Node<G>, candidate: Candidate<G::Move>) -> bool {
        if let Some(ordering) = &self.stack[node.args.ply].ordering
            && !candidate.noisy
            && G::is_out_of_reach(ordering, candidate.mv)
        {
            return false;
        }
        let floor = if candidate.noisy || candidate.checks {
            PARAMETERS.noisy_exchange_floor(node.args.depth)
        } else {
            PARAMETERS.quiet_exchange_floor(candidate.depth)
        };
        -candidate.evident_loss < floor || !node.position.see_ge(isa, candidate.mv, floor)
    }
}
