//! The order of a node's quiet moves: what the histories have learnt in this game, and what the
//! policy knew before it.

use super::history::{Histories, QuietRows};
use crate::game::{MoveOrdering, Parameters, Policy, UNIT};

/// Scores are divided by this, to fit the queue's 16 bits.
pub const QUEUE_GRAIN: i32 = 4;

pub struct QuietOrder<'a, G: MoveOrdering> {
    pub position: &'a G,
    pub context: &'a G::OrderingContext,
    pub histories: &'a Histories,
    pub rows: QuietRows<'a>,
    pub parameters: &'a Parameters,
}

impl<G: MoveOrdering> QuietOrder<'_, G> {
    /// The score of a move with these [features](MoveOrdering::move_features), without the policy.
    #[inline(always)]
    pub fn history(&self, mv: G::Move, features: [usize; 4]) -> i32 {
        let Self { position, context, histories, ref rows, parameters } = *self;
        let continuation = rows.continuation(position, mv) * parameters.continuation_in_order;
        let move_features =
            histories.move_features.score(features) * parameters.move_features_in_order;
        rows.main(position, mv)
            + ((continuation + move_features) >> UNIT.ilog2())
            + parameters.check_bonus * i32::from(position.may_check(Some(context), mv))
    }

    #[inline(always)]
    pub fn queue_score(&self, policy: Policy, mv: G::Move) -> i32 {
        let features = self.position.move_features(self.context, mv);
        let prior = policy.rate(self.position, mv, features) * self.parameters.policy_in_order;
        let score = self.history(mv, features) + (prior >> UNIT.ilog2());
        (score >> QUEUE_GRAIN.ilog2()).clamp(-0x7fff, 0x7fff)
    }
}
