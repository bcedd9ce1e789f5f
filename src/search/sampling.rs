//! Picks out nodes of a search for the policy to learn from, and finds what all their quiet moves
//! are worth. The search's own best moves would only echo its present order.

use std::cmp::Reverse;

use super::node::{Node, NodeArgs};
use super::playable::Playable;
use super::worker::Worker;
use crate::base::isa::dispatch;
use crate::base::score::INFINITE;
use crate::base::{Isa, Score};
use crate::game::{Game, stage};

/// One node in about this many is sampled.
const INTERVAL: u64 = 31;
/// Beyond this lead, the scores say little about the moves.
const MAX_LEAD: Score = 2500;

/// A node that had to order its quiet moves.
pub struct SampledNode<G: Game> {
    pub position: G,
    pub depth: i32,
    pub alpha: Score,
    /// Those that the queue would hand out, each with its score before the policy, highest first.
    pub moves: Vec<(G::Move, i32)>,
}

impl<G: Playable> Worker<'_, G> {
    /// Call it before the node's moves are searched, since that changes their history.
    #[inline(always)]
    pub fn take_sample<I: Isa>(&self, isa: I, node: &Node<G>) -> Option<Box<SampledNode<G>>> {
        let is_due = self.request.samples.is_some() && self.nodes.is_multiple_of(INTERVAL);
        if is_due { self.sample(isa, node) } else { None }
    }

    #[cold]
    fn sample<I: Isa>(&self, isa: I, node: &Node<G>) -> Option<Box<SampledNode<G>>> {
        let (position, NodeArgs { ply, depth, alpha, excluded, .. }) = (node.position, node.args);
        if node.in_check || excluded.is_some() || alpha.abs().max(node.evaluation.abs()) > MAX_LEAD
        {
            return None;
        }
        let context = &position.ordering_context(isa)?;
        let order = self.quiet_order(position, context, node.previous_moves);
        let mut quiet = Vec::new();
        position.generate::<{ stage::QUIET }, I>(isa, &mut quiet);
        let tried = [node.tt_move, self.stack[ply].killer];
        quiet.retain(|&mv| !tried.contains(&Some(mv)) && position.is_safe(isa, mv, false));
        let with_history = |mv| (mv, order.history(mv, position.move_features(context, mv)));
        let mut moves: Vec<_> = quiet.into_iter().map(with_history).collect();
        moves.sort_by_key(|&(_, history)| Reverse(history));
        (moves.len() > 1)
            .then(|| Box::new(SampledNode { position: *position, depth, alpha, moves }))
    }

    /// Call it after the node's moves are searched. Many nodes end before the quiet ones.
    #[inline(always)]
    pub fn send_sample(&self, sample: Option<Box<SampledNode<G>>>, ply: usize) {
        if let (Some(sample), Some(samples)) = (sample, &self.request.samples)
            && self.stack[ply].ordering.is_some()
        {
            let _ = samples.send(*sample);
        }
    }

    /// As [`Searcher::score_moves`](super::Searcher::score_moves).
    pub fn score_root_moves(&mut self, depth: i32, margin: Score) -> Vec<Option<Score>> {
        let mut best = -INFINITE;
        let mut scores = Vec::new();
        for &mv in &self.request.root_moves {
            let floor = (best - margin).max(-INFINITE);
            let score = dispatch!(isa => self.score_above(isa, mv, depth, floor));
            best = best.max(score);
            scores.push(score);
        }
        scores.into_iter().map(|score| (score > best - margin).then_some(score)).collect()
    }

    /// The score of a root move, which is only an upper bound unless it passes `floor`.
    #[inline(always)]
    fn score_above<I: Isa>(&mut self, isa: I, mv: G::Move, depth: i32, floor: Score) -> Score {
        let mut next = *self.request.game.position();
        self.make_move(isa, &mut next, mv, 0);
        let root = NodeArgs {
            ply: 0,
            depth,
            alpha: floor,
            beta: INFINITE,
            cut_node: false,
            excluded: None,
            reduction: 0,
        };
        self.repetitions.push(&next);
        let mut score = INFINITE;
        if depth > 1 && floor > -INFINITE {
            score = -self.search::<false, I>(isa, &next, root.null_window(depth - 1, floor, true));
        }
        if score > floor {
            score = -self.search::<true, I>(isa, &next, root.full(depth - 1));
        }
        self.repetitions.pop(&next);
        score
    }
}
