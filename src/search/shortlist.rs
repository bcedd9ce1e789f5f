//! Narrows the root for self-play. A search of a few hundred nodes would otherwise spend most of them
//! on root moves that are seldom best.

use std::cmp::Reverse;

use super::playable::Playable;
use super::worker::Worker;
use crate::base::{Isa, MoveWord};
use crate::game::stage;

impl<G: Playable> Worker<'_, G> {
    /// Keeps the likeliest `count` quiet ones of the root's `moves`, and all the others. A side in
    /// check keeps every move.
    #[inline(always)]
    pub fn shortlist<I: Isa>(&self, isa: I, moves: &mut Vec<G::Move>, count: usize) {
        let position = self.request.game.position();
        let Some(context) = &self.stack[0].ordering else { return };
        let order = self.quiet_order(position, context, self.previous_moves(0));
        let mut quiet = Vec::new();
        position.generate::<{ stage::QUIET }, I>(isa, &mut quiet);
        quiet.retain(|mv| moves.contains(mv));
        moves.retain(|mv| !quiet.contains(mv));

        let tt_word = self.tt.probe(position.key()).move_word();
        quiet.sort_by_cached_key(|&mv| {
            Reverse((mv.word() == tt_word, order.queue_score(G::POLICY, mv)))
        });
        moves.extend(quiet.into_iter().take(count));
        moves.sort_by_key(|mv| mv.word() != tt_word);
    }
}
