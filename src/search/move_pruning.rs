//! How much of a search a move deserves, if any.

use super::node::Node;
use super::parameters::{FUTILITY_MAX_DEPTH, HISTORY_LIMIT, TUNING, UNIT};
use super::worker::Worker;
use crate::base::{Isa, Score};
use crate::eval::Evaluate;

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate<M> {
    mv: M,
    pub noisy: bool,
    checks: bool,
    /// 0 for a noisy move, and where there is no scene.
    pub evident_loss: Score,
    /// What is left after the move and its reduction.
    depth: i32,
    /// In fractions of a ply.
    pub reduction: i32,
}

impl<G: Evaluate> Worker<'_, G> {
    /// Late move reductions: the less likely a move is to be best, the shallower its first search.
    #[inline(always)]
    pub fn weigh(&self, node: &Node<G>, mv: G::Move, number: usize) -> Candidate<G::Move> {
        let (noisy, scene) = (node.position.is_noisy(mv), &self.frames[node.query.ply].scene);
        let checks = node.position.may_check(scene.as_ref(), mv);
        let mut reduction = TUNING.reduction(node.query.depth, number)
            - TUNING.spare_pv * i32::from(node.was_pv)
            + TUNING.reduce_at_cut_node * i32::from(node.query.cut)
            + TUNING.reduce_not_improving * i32::from(!node.improving)
            + TUNING.reduce_after_many_cutoffs
                * i32::from(self.frames[node.query.ply + 1].cutoffs > 2)
            - TUNING.spare_check * i32::from(checks);
        let mut evident_loss = 0;
        if noisy {
            reduction -= TUNING.spare_noisy;
        } else {
            let history =
                self.history.quiet_scores(node.position, node.context).of(node.position, mv);
            reduction -= history * TUNING.spare_history / HISTORY_LIMIT;
            if let Some(scene) = scene {
                evident_loss = node.position.evident_loss(scene, mv);
            }
            if let Some(table_move) = node.table_move
                && node.position.is_noisy(table_move)
            {
                reduction += TUNING.reduce_after_noisy_table_move;
            }
        }
        let depth = (node.query.depth - 1 - reduction.max(0) / UNIT).max(0);
        Candidate { mv, noisy, checks, evident_loss, depth, reduction }
    }

    /// Futility: whether a quiet move could win enough in a search of this depth.
    #[inline(always)]
    pub fn might_reach_alpha(node: &Node<G>, depth: i32) -> bool {
        node.in_check
            || depth > FUTILITY_MAX_DEPTH
            || node.evaluation + TUNING.futility_margin(depth) > node.query.alpha
    }

    #[inline(always)]
    pub fn is_hopeless(node: &Node<G>, candidate: Candidate<G::Move>) -> bool {
        !candidate.noisy && !candidate.checks && !Self::might_reach_alpha(node, candidate.depth)
    }

    /// Whether a move loses more material than the depth that it gets could win back.
    #[inline(always)]
    pub fn loses_too_much<I: Isa>(
        &self,
        isa: I,
        node: &Node<G>,
        candidate: Candidate<G::Move>,
    ) -> bool {
        if let Some(scene) = &self.frames[node.query.ply].scene
            && !candidate.noisy
            && G::is_out_of_reach(scene, candidate.mv)
        {
            return false;
        }
        let floor = if candidate.noisy || candidate.checks {
            TUNING.noisy_exchange_floor(node.query.depth)
        } else {
            TUNING.quiet_exchange_floor(candidate.depth)
        };
        -candidate.evident_loss < floor || !node.position.exchange_wins(isa, candidate.mv, floor)
    }
}
