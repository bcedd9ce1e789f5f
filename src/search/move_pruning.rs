//! Which moves need no search: late move pruning, and pruning by the order, futility, history and SEE.

use super::node::{Node, NodeArgs};
use super::playable::Playable;
use super::quiet_order::QUEUE_GRAIN;
use super::reductions::{RatedMove, logarithm};
use super::worker::Worker;
use crate::base::score::MAX_EVAL;
use crate::base::{Isa, Score};
use crate::game::UNIT;

const FUTILITY_MAX_DEPTH: i32 = 12;
const CAPTURE_FUTILITY_MAX_DEPTH: i32 = 6;

impl<G: Playable> Worker<'_, G> {
    /// Late move pruning: a quiet move beyond this many is seldom best.
    #[inline(always)]
    pub fn late_move_limit(&self, node: &Node<G>) -> usize {
        let depth = node.args.depth;
        let moves = self.request.parameters().late_moves * (3 + depth * depth) / (4 * UNIT);
        (moves >> u8::from(!node.improving)) as usize
    }

    /// Pruning by the order: whether the quiet move just taken from the queue is so much less likely
    /// than the first that it and the rest can go. Checks and evasions alone are too roughly rated.
    #[inline(always)]
    pub fn trails_too_far(&self, node: &Node<G>) -> bool {
        let (own, parameters) = (&self.stack[node.args.ply], self.request.parameters());
        let most = parameters.order_pruning + parameters.order_pruning_growth * node.args.depth;
        own.ordering.is_some() && own.queue.shortfall() * QUEUE_GRAIN > most
    }

    /// Futility: the most that a quiet move could score in a search of this depth, if that is too
    /// little.
    #[inline(always)]
    pub fn quiet_futility(&self, node: &Node<G>, depth: i32) -> Option<Score> {
        let parameters = self.request.parameters();
        let margin = parameters.futility + parameters.futility_growth * depth;
        hopeless(node, margin).filter(|_| depth <= FUTILITY_MAX_DEPTH)
    }

    /// The same for any move. A check may lead to mate, and so is never futile.
    #[inline(always)]
    pub fn futility(&self, node: &Node<G>, rated: RatedMove<G::Move>) -> Option<Score> {
        let (RatedMove { mv, depth, .. }, parameters) = (rated, self.request.parameters());
        if rated.checks {
            None
        } else if rated.noisy {
            let margin = parameters.capture_futility + parameters.capture_futility_growth * depth;
            hopeless(node, margin + node.position.gain(mv))
                .filter(|_| depth <= CAPTURE_FUTILITY_MAX_DEPTH)
        } else {
            self.quiet_futility(node, depth)
        }
    }

    /// History pruning: whether a quiet move has kept failing after the same moves.
    #[inline(always)]
    pub fn has_bad_history(&self, node: &Node<G>, rated: RatedMove<G::Move>) -> bool {
        let floor = -self.request.parameters().history_pruning * node.args.depth;
        rated.continuation < floor && !rated.checks
    }

    /// History pruning of a noisy move. Its history says too little alone, so other signs are added,
    /// each by how far it moves the odds of a cutoff. A recapture is always tried.
    #[inline(always)]
    pub fn is_unpromising(
        &self,
        node: &Node<G>,
        rated: RatedMove<G::Move>,
        wins_exchange: bool,
    ) -> bool {
        let (NodeArgs { ply, depth, alpha, cut_node, .. }, parameters) =
            (node.args, self.request.parameters());
        let (position, mv) = (node.position, rated.mv);
        let lead = if node.in_check { 0 } else { node.evaluation + position.gain(mv) - alpha };
        let failed_before = node.entry.is_hit() && node.entry.score(ply) <= alpha;
        let parent = &self.stack[ply - 1];
        let lateness =
            if parent.quiet_entries.is_some() { logarithm(parent.move_count + 1) } else { 0 };
        let promise = self.histories.capture.score(position, mv)
            + 5 * lead.clamp(-700, 700)
            + 5600 * i32::from(cut_node)
            + 3200 * i32::from(rated.checks)
            + 2400 * i32::from(wins_exchange)
            - 6500 * i32::from(failed_before)
            - 140 * logarithm(rated.place)
            - parameters.noisy_pruning_after_late * (lateness - logarithm(2));
        promise < -parameters.noisy_pruning - parameters.noisy_pruning_growth * depth
            && !self.is_recapture(ply, mv)
    }

    /// The same in quiescence search, where the history alone decides.
    #[inline(always)]
    pub fn has_bad_capture_history(&self, position: &G, ply: usize, mv: G::Move) -> bool {
        self.histories.capture.score(position, mv) < -self.request.parameters().quiescence_pruning
            && !self.is_recapture(ply, mv)
            && !position.may_check(None, mv)
    }

    #[inline(always)]
    fn is_recapture(&self, ply: usize, mv: G::Move) -> bool {
        let target = |mv| G::unpack_move(mv).to();
        self.stack[ply - 1].played.map(target) == Some(target(mv))
    }

    /// SEE pruning: whether a move loses more material than its depth could win back.
    #[inline(always)]
    pub fn fails_see<I: Isa>(&self, isa: I, node: &Node<G>, rated: RatedMove<G::Move>) -> bool {
        if let Some(ordering) = &self.stack[node.args.ply].ordering
            && !rated.noisy
            && G::is_out_of_reach(ordering, rated.mv)
        {
            return false;
        }
        let parameters = self.request.parameters();
        let loss = if rated.noisy || rated.checks {
            parameters.noisy_see + parameters.noisy_see_growth * node.args.depth
        } else {
            parameters.quiet_see + parameters.quiet_see_curve * rated.depth * rated.depth
        };
        rated.evident_loss > loss || !node.position.see_ge(isa, rated.mv, -loss)
    }
}

/// The evaluation with `gain`, if that does not pass alpha.
#[inline(always)]
fn hopeless<G: Playable>(node: &Node<G>, gain: Score) -> Option<Score> {
    let score = node.evaluation + gain;
    (!node.in_check && score <= node.args.alpha).then_some(score.min(MAX_EVAL))
}
