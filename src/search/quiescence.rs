//! Plays out captures until the evaluation can be trusted.

use super::parameters::{DELTA_MARGIN, QUIESCENCE_EXCHANGE_FLOOR, QUIESCENCE_MOVES};
use super::picker::Picker;
use super::request::Bound;
use super::table::Finding;
use super::worker::{NO_EVALUATION, Worker};
use crate::base::score::{MATE, WON};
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
        if let Some(score) = self.final_score(isa, position, ply) {
            return score;
        }
        self.selective_depth = self.selective_depth.max(ply);
        // This comes before the probe to give the prefetch time.
        let in_check = position.in_check(isa);
        let entry = self.table.probe(position.key());
        let stored = entry.score(ply);
        if beta - alpha == 1 && entry.bounds(stored >= beta) {
            return stored;
        }

        let evaluation =
            if in_check { NO_EVALUATION } else { self.evaluate(isa, position, ply, entry) };
        let mut best = ply as Score - MATE;
        let mut finding = Finding {
            move_word: 0,
            score: evaluation,
            bound: Some(Bound::Lower),
            evaluation,
            depth: 0,
            was_pv: entry.was_pv(),
        };
        if !in_check {
            // Standing pat: some quiet move is taken to be at least as good as doing nothing.
            let is_better_guess = stored.abs() < WON && entry.bounds(stored > evaluation);
            best = if is_better_guess { stored } else { evaluation };
            if best >= beta {
                if !entry.is_hit() {
                    self.table.store(position.key(), ply, finding);
                }
                return best;
            }
            if !entry.is_hit() && position.mate_in_one(isa).is_some() {
                return MATE - ply as Score - 1;
            }
            alpha = alpha.max(best);
        }

        let table_move = match Self::table_move(isa, position, entry) {
            Some(mv) if in_check || position.is_noisy(mv) => Some(mv),
            _ => None,
        };
        let mut picker = Picker::for_quiescence(table_move, in_check);
        let context = self.context(ply);
        let last_target = self.frames[ply - 1].played.map(G::target);
        let mut tried = 0;
        while let Some(mv) = picker.next(isa, self.supplies(position, ply, context)) {
            if best > -WON {
                if !in_check && Some(G::target(mv)) != last_target {
                    if tried >= QUIESCENCE_MOVES {
                        continue;
                    }
                    // Delta pruning: even an unanswered capture would not reach alpha.
                    let hope = evaluation + position.gain(mv) + DELTA_MARGIN;
                    if hope <= alpha && !position.may_check(mv) {
                        best = best.max(hope.min(WON - 1));
                        continue;
                    }
                }
                if !position.exchange_wins(isa, mv, QUIESCENCE_EXCHANGE_FLOOR) {
                    continue;
                }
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
                (alpha, finding.move_word) = (score, mv.word());
                if score >= beta {
                    break;
                }
            }
            if best > -WON {
                // One way out of check is enough to show that this is no mate.
                picker.skip_quiet();
            }
        }

        finding.score = best;
        finding.bound = Some(if best >= beta { Bound::Lower } else { Bound::Upper });
        self.table.store(position.key(), ply, finding);
        best
    }
}
