//! What the histories learn from each node.

use super::history::{HISTORY_LIMIT, QuietEntries};
use super::node::{Node, NodeArgs};
use super::playable::Playable;
use super::report::Bound;
use super::worker::{NO_EVALUATION, Worker};
use crate::base::Score;
use crate::game::UNIT;

const MAX_BONUS: i32 = HISTORY_LIMIT / 4;

impl<G: Playable> Worker<'_, G> {
    #[inline(always)]
    fn history_bonus(&self, depth: i32) -> i32 {
        let parameters = self.request.parameters();
        (parameters.history_bonus + parameters.history_bonus_growth * (depth - 1)).min(MAX_BONUS)
    }

    #[inline(always)]
    fn credit_quiet(&mut self, entries: QuietEntries, bonus: i32) {
        self.histories.quiet.update_main(entries, bonus);
        let bonus = bonus * self.request.parameters().continuation_rate / UNIT;
        self.histories
            .quiet
            .update_continuation(entries, bonus.clamp(-HISTORY_LIMIT, HISTORY_LIMIT));
    }

    /// Credits the quiet move that led here with what it did to the evaluation, which orders moves
    /// that no search has yet told apart.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, ply: usize) {
        let (before, after) = (self.stack[ply - 1].evaluation, -self.stack[ply].evaluation);
        if before != NO_EVALUATION
            && let Some(entries) = self.stack[ply - 1].quiet_entries
        {
            let gain = after - before + self.request.parameters().tempo;
            self.histories.quiet.update_main(entries, (4 * gain).clamp(-600, 600));
        }
    }

    /// Credits a quiet move that cut off without a search, or it would fade for lack of use.
    #[inline(always)]
    pub fn learn_from_tt_cutoff(&mut self, position: &G, args: &NodeArgs<G::Move>, mv: G::Move) {
        if !position.is_noisy(mv) {
            let share = self.request.parameters().history_tt_cutoff;
            let entries = QuietEntries::of(position, self.previous_moves(args.ply), mv);
            self.credit_quiet(entries, self.history_bonus(args.depth) * share / UNIT);
        }
    }

    /// Raises the best move's history, and lowers that of the moves tried in vain.
    #[inline(always)]
    pub fn learn_from_best_move(&mut self, node: &Node<G>, best: G::Move, searched: &[G::Move]) {
        let (position, bonus) = (node.position, self.history_bonus(node.args.depth));
        let parameters = self.request.parameters();
        let entries = |mv| QuietEntries::of(position, node.previous_moves, mv);
        let best_is_quiet = !position.is_noisy(best);
        if best_is_quiet {
            self.stack[node.args.ply].killer = Some(best);
            let share = if searched.is_empty() { parameters.history_first_try } else { UNIT };
            self.credit_quiet(entries(best), bonus * share / UNIT);
            if let Some(ordering) = &self.stack[node.args.ply].ordering {
                self.histories.move_features.update(position, ordering, best, searched, bonus);
            }
        } else {
            self.histories.capture.update(position, best, bonus);
        }
        for (earlier, &mv) in (0..).zip(searched) {
            let penalty = -bonus * parameters.history_penalty
                / (UNIT + parameters.history_penalty_fall * earlier);
            if position.is_noisy(mv) {
                self.histories.capture.update(position, mv, penalty);
            } else if best_is_quiet {
                self.credit_quiet(entries(mv), penalty);
            }
        }
    }

    /// Credits the quiet move that no reply could answer, the more so the less that was expected.
    #[inline(always)]
    pub fn learn_from_fail_low(&mut self, node: &Node<G>, best: Score) {
        let (NodeArgs { ply, depth, .. }, parameters) = (node.args, self.request.parameters());
        let parent = &self.stack[ply - 1];
        let Some(entries) = parent.quiet_entries else { return };
        let surprises = i32::from(parent.move_count > 8)
            + i32::from(!node.in_check && best < node.evaluation - 160)
            + i32::from(parent.evaluation != NO_EVALUATION && -best > parent.evaluation + 110);
        let share = parameters.history_unanswered_growth * (depth.min(8) - 4)
            + parameters.history_unanswered_surprise * surprises;
        if share > 0 {
            self.credit_quiet(entries, self.history_bonus(depth) * share / UNIT);
        }
    }

    /// Moves the corrections toward a node's score, where that shows the evaluation to be out.
    #[inline(always)]
    pub fn learn_correction(&mut self, node: &Node<G>, score: Score, bound: Bound) {
        let surprise = score - node.evaluation;
        // A bound speaks in one direction.
        if !node.in_check && bound != if surprise > 0 { Bound::Upper } else { Bound::Lower } {
            let parameters = self.request.parameters();
            let bonus = |rate: i32| {
                (surprise.clamp(-2048, 2048) * rate / UNIT).clamp(-MAX_BONUS, MAX_BONUS)
            };
            let indices = self.correction_indices(node.position, node.args.ply);
            self.histories.correction.update(
                indices,
                bonus(parameters.correction_rate * node.args.depth),
                [
                    bonus(parameters.last_move_correction_rate),
                    bonus(parameters.surroundings_correction_rate),
                    bonus(parameters.earlier_move_correction_rate),
                ],
            );
        }
    }
}
