//! Plays out captures until the evaluation can be trusted.

use super::node::tempered;
use super::parameters::{TUNING, UNIT};
use super::picker::Picker;
use super::request::Bound;
use super::table::Finding;
use super::worker::{NO_EVALUATION, Worker};
use crate::base::score::{MATE, MAX_EVAL, WON};
use crate::base::{Isa, MoveWord, Score};
use crate::eval::Evaluate;

impl<G: Evaluate> Worker<'_, G> {
    /// Its moves join no principal variation, since it does not look for repetitions.
    #[inline(always)]
    pub fn quiesce<I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        isa.enter(
            #[inline(always)]
            move || self.quiescence_node(isa, position, ply, alpha, beta),
        )
    }

    #[inline(always)]
    fn quiescence_node<I: Isa>(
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
            // Standing pat: some quiet move is taken to be at least as good as doing nothing. It
            // ends most nodes, and is quicker than waiting for the table.
            raw = self.recall_or_evaluate(isa, position, ply);
            evaluation = self.corrected(position, ply, raw);
            if evaluation >= beta {
                return tempered(evaluation, beta, 1);
            }
        }
        let entry = self.table.probe(position.key());
        let stored = entry.score(ply);
        if beta - alpha == 1 && entry.bounds(stored >= beta) {
            return stored;
        }
        if !in_check && !entry.is_hit() && position.mate_in_one(isa).is_some() {
            return MATE - ply as Score - 1;
        }
        let mut best = evaluation.max(ply as Score - MATE);
        alpha = alpha.max(evaluation);

        let table_move = match Self::table_move(isa, position, entry) {
            Some(mv) if in_check || position.is_noisy(mv) => Some(mv),
            _ => None,
        };
        // Delta pruning: with less gain, even an unanswered capture would not reach alpha.
        let least_gain =
            if in_check { Score::MIN } else { alpha - evaluation - TUNING.delta_margin };
        let mut picker = Picker::for_quiescence(table_move, least_gain, in_check);
        let context = self.context(ply);
        let (mut tried, mut move_word) = (0, 0);
        while let Some(mv) = picker.next(isa, self.supplies(position, ply, context)) {
            if best > -WON && !position.exchange_wins(isa, mv, TUNING.quiescence_exchange) {
                continue;
            }
            if !position.is_safe(isa, mv, in_check) {
                continue;
            }
            tried += 1;
            let mut next = *position;
            self.advance(isa, &mut next, mv, ply);
            let score = -self.quiesce(isa, &next, ply + 1, -beta, -alpha);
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
            if best > -WON {
                if tried >= TUNING.quiescence_moves / UNIT {
                    break;
                }
                // One way out of check is enough to show that this is no mate.
                picker.skip_quiet();
            }
        }

        if let Some(gain) = picker.forgone_gain() {
            best = best.max((evaluation + gain + TUNING.delta_margin).min(MAX_EVAL));
        }
        let bound = if best >= beta { Bound::Lower } else { Bound::Upper };
        let was_pv = entry.was_pv();
        let finding = Finding { move_word, score: best, bound, evaluation: raw, depth: 0, was_pv };
        self.table.store(position.key(), ply, finding);
        best
    }
}
