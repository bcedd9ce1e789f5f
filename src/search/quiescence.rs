//! Quiescence search: plays out captures until the evaluation can be trusted.

use super::move_picker::MovePicker;
use super::node::blend_toward_beta;
use super::playable::Playable;
use super::report::Bound;
use super::tt::TtData;
use super::worker::{NO_EVALUATION, Worker};
use crate::base::score::{MATE, MAX_EVAL};
use crate::base::{Isa, MoveWord, Score};
use crate::game::UNIT;

impl<G: Playable> Worker<'_, G> {
    /// Its moves join no principal variation, since it does not look for repetitions.
    #[inline(always)]
    pub fn qsearch<I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        isa.enter(
            #[inline(always)]
            move || self.qsearch_node(isa, position, ply, alpha, beta),
        )
    }

    #[inline(always)]
    fn qsearch_node<I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        ply: usize,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        if self.aborted {
            return 0;
        }
        if let Some(score) = self.final_score(isa, position, ply) {
            return score;
        }
        self.selective_depth = self.selective_depth.max(ply);
        let in_check = position.in_check(isa);
        let (mut raw, mut evaluation) = (NO_EVALUATION, NO_EVALUATION);
        if !in_check {
            raw = self.cached_evaluation(isa, position, ply);
            evaluation = self.corrected(position, ply, raw);
        }
        // The entry has had the evaluation's time to arrive in.
        let entry = self.tt.probe(position.key());
        let stored = entry.score(ply);
        let is_foreign = || entry.is_win() && Self::tt_move(isa, position, entry).is_none();
        if beta - alpha == 1 && entry.bounds(stored >= beta) && !is_foreign() {
            return stored;
        }
        let parameters = self.request.parameters();
        // Standing pat: some quiet move is taken to be at least as good as doing nothing.
        let stand_pat = if in_check { NO_EVALUATION } else { entry.refine(evaluation) };
        if stand_pat >= beta {
            return blend_toward_beta(stand_pat, beta, parameters.stand_pat_weight);
        }
        if !in_check && !entry.is_hit() && position.mate_in_one(isa).is_some() {
            return MATE - ply as Score - 1;
        }
        let mut best = stand_pat.max(ply as Score - MATE);
        alpha = alpha.max(stand_pat);

        let tt_move = match Self::tt_move(isa, position, entry) {
            Some(mv) if in_check || position.is_noisy(mv) => Some(mv),
            _ => None,
        };
        // Delta pruning: with less gain, even an unanswered capture would not reach alpha.
        let least_gain =
            if in_check { Score::MIN } else { alpha - evaluation - parameters.delta_margin };
        let mut picker = MovePicker::for_quiescence(tt_move, least_gain, in_check);
        let previous_moves = self.previous_moves(ply);
        let (mut tried, mut move_word) = (0, 0);
        while let Some(mv) = picker.next(isa, self.picker_inputs(position, ply, previous_moves)) {
            if !in_check && Some(mv) != tt_move && self.has_bad_capture_history(position, ply, mv) {
                continue;
            }
            if best > -MAX_EVAL && !position.see_ge(isa, mv, parameters.quiescence_see) {
                continue;
            }
            if !position.is_safe(isa, mv, in_check) {
                continue;
            }
            tried += 1;
            let mut next = *position;
            self.make_move(isa, &mut next, mv, ply);
            let score = -self.qsearch(isa, &next, ply + 1, -beta, -alpha);
            if self.aborted {
                return 0;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, move_word) = (score, mv.word());
                if score >= beta {
                    break;
                }
            }
            if best > -MAX_EVAL {
                if tried >= (parameters.quiescence_moves + UNIT / 2) / UNIT {
                    break;
                }
                // One way out of check is enough to show that this is no mate.
                picker.skip_quiet();
            }
        }

        if let Some(gain) = picker.forgone_gain() {
            best = best.max((evaluation + gain + parameters.delta_margin).min(MAX_EVAL));
        }
        let bound = if best >= beta { Bound::Lower } else { Bound::Upper };
        let tt_pv = entry.tt_pv();
        let data = TtData { move_word, score: best, bound, evaluation: raw, depth: 0, tt_pv };
        self.tt.store(position.key(), ply, data);
        best
    }
}
