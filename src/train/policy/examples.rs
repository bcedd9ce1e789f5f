//! Nodes whose quiet moves have all been searched.

use std::cmp::Reverse;
use std::sync::mpsc;

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::base::Score;
use crate::base::isa::Plain;
use crate::game::{Game, Policy};
use crate::search::{SampledNode, Searcher};
use crate::train::best_move::best_move;
use crate::train::self_play::{SelfPlay, play_out};
use crate::train::trainable::Trainable;

/// Nodes from neighbouring plies are much alike, so only one ply in this many is sampled. It is
/// odd, so that the sides take turns.
const SAMPLED_PLY: usize = 23;
/// The nodes for each move that only carries the game on.
pub const QUICK_NODES: u32 = 400;
/// A node's moves are scored at its own depth, up to this.
const MAX_DEPTH: i32 = 4;

pub struct Example<G: Game> {
    pub node: SampledNode<G>,
    /// Of each move, unless it is [far below](crate::game::Training::POLICY_MARGIN) the best.
    pub scores: Vec<Option<Score>>,
}

impl<G: Trainable> Example<G> {
    pub fn context(&self) -> G::OrderingContext {
        self.node.position.ordering_context(Plain).expect("a sampled node had one")
    }

    /// How many moves a search with this policy would try before a best one.
    pub fn place_of_best(&self, policy: Policy) -> usize {
        let context = self.context();
        let mut moves: Vec<_> = self.node.moves.iter().zip(&self.scores).collect();
        moves.sort_by_cached_key(|&(&(mv, history), _)| {
            let features = self.node.position.move_features(&context, mv);
            Reverse(history + policy.rate(&self.node.position, mv, features))
        });
        let best = self.scores.iter().max();
        moves.iter().take_while(|&&(_, score)| Some(score) != best).count()
    }
}

/// Plays the games on the current rayon pool, and returns each one's examples.
pub fn collect<G: Trainable>(run: &SelfPlay, bar: &ProgressBar) -> Vec<Vec<Example<G>>> {
    bar.set_length(run.games.into());
    let play = |[player, judge]: &mut [Searcher; 2], number| {
        let nodes = sample_game::<G>(run, player, number);
        judge.clear();
        let example = |node: SampledNode<G>| {
            let scores = judge.score_moves(&node, node.depth.min(MAX_DEPTH), G::POLICY_MARGIN);
            Example { node, scores }
        };
        let examples = nodes.into_iter().map(example).collect();
        bar.inc(1);
        examples
    };
    (0..run.games).into_par_iter().map_init(|| [run.searcher(), run.searcher()], play).collect()
}

fn sample_game<G: Trainable>(
    run: &SelfPlay,
    searcher: &mut Searcher,
    number: u32,
) -> Vec<SampledNode<G>> {
    let quick = SelfPlay { nodes: QUICK_NODES, network: run.network.clone(), ..*run };
    let (mut line, _) = quick.opening::<G>(searcher, number);
    let (sender, nodes) = mpsc::channel();
    play_out(&mut line, true, |line| {
        let turn = (line.moves().len() + number as usize) % SAMPLED_PLY;
        // The search before the sampled one warms the histories.
        let mut request = if turn <= 1 { run } else { &quick }.request(line);
        request.samples = (turn == 1).then(|| sender.clone());
        best_move(searcher, request)
    });
    nodes.try_iter().collect()
}
