//! The policy in full precision, and a step of Adagrad.

use std::collections::BTreeMap;

use super::examples::Example;
use crate::game::Policy;
use crate::train::trainable::Trainable;

/// The history that makes a move e times likelier to be best.
const HISTORY_SCALE: f32 = 5600.0;
/// A move that scores lower by this share of the margin is e times less wanted.
const TEMPERATURE: f32 = 0.15;
/// Stands in for a weight's past gradients, which keeps its first steps small.
const FIRST_VARIANCE: f32 = 1.0;

pub struct Model {
    /// Each adds to the logarithm of a move's odds.
    weights: Vec<f32>,
    /// Each weight's total of squared gradients.
    variances: Vec<f32>,
}

impl Model {
    pub fn new<G: Trainable>() -> Self {
        let count = G::MOVE_FEATURES + G::MOVE_PLACES;
        Self { weights: vec![0.0; count], variances: vec![FIRST_VARIANCE; count] }
    }

    pub fn quantised(&self) -> Vec<i16> {
        self.weights.iter().map(|weight| (weight * HISTORY_SCALE).round() as i16).collect()
    }

    /// Lowers the cross-entropy of the moves' odds, which come from the policy and their history.
    pub fn step<G: Trainable>(&mut self, example: &Example<G>, rate: f32) {
        let (node, context) = (&example.node, example.context());
        let read = |&(mv, history): &(G::Move, i32)| {
            let features = node.position.move_features(&context, mv);
            let indices = Policy::indices(&node.position, mv, features);
            let rating: f32 = indices.iter().map(|&index| self.weights[index]).sum();
            (indices, rating + history as f32 / HISTORY_SCALE)
        };
        let (moves, logits): (Vec<_>, Vec<_>) = node.moves.iter().map(read).unzip();
        let mut gradients = BTreeMap::<usize, f32>::new();
        for ((indices, odds), target) in
            moves.iter().zip(softmax(&logits)).zip(targets(example, &logits))
        {
            indices.iter().for_each(|&index| *gradients.entry(index).or_default() += odds - target);
        }
        for (index, gradient) in gradients {
            self.variances[index] += gradient * gradient;
            self.weights[index] -= rate * gradient / self.variances[index].sqrt();
        }
    }
}

/// The odds that the moves should have. Where some pass alpha, any of those would serve the search,
/// so half of the odds go to them in the proportions that they have now.
fn targets<G: Trainable>(example: &Example<G>, logits: &[f32]) -> Vec<f32> {
    let (scores, alpha) = (&example.scores, example.node.alpha);
    let temperature = TEMPERATURE * G::POLICY_MARGIN as f32;
    let merits = scores.iter().map(|it| it.map_or(f32::MIN, |score| score as f32 / temperature));
    let by_merit = softmax(&merits.collect::<Vec<_>>());
    if scores.iter().all(|&score| score <= Some(alpha)) {
        return by_merit;
    }
    let passing = |(&score, &logit)| if score > Some(alpha) { logit } else { f32::MIN };
    let by_passing = softmax(&scores.iter().zip(logits).map(passing).collect::<Vec<_>>());
    by_merit.into_iter().zip(by_passing).map(|(a, b)| a.midpoint(b)).collect()
}

fn softmax(logits: &[f32]) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<_> = logits.iter().map(|logit| (logit - highest).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
