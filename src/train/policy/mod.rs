//! Trains the [`Policy`] on nodes from the searches of self-play games.

mod examples;
mod model;
#[cfg(test)]
mod tests;

use fastrand::Rng;

#[cfg(feature = "tune")]
pub use self::examples::QUICK_NODES;
pub use self::examples::{Example, collect};
use self::model::Model;
use super::trainable::Trainable;
use crate::game::Policy;

const EPOCHS: usize = 2;
/// Adagrad's first learning rate. It decays linearly to zero.
const LEARNING_RATE: f32 = 0.3;

/// The policy file that suits these examples.
pub fn fit<G: Trainable>(mut examples: Vec<&Example<G>>) -> Vec<u8> {
    let mut rng = Rng::with_seed(0);
    let mut model = Model::new::<G>();
    let steps = (EPOCHS * examples.len()) as f32;
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut examples);
        for (index, example) in examples.iter().enumerate() {
            let done = (epoch * examples.len() + index) as f32 / steps;
            model.step(example, LEARNING_RATE * (1.0 - done));
        }
    }
    Policy::file::<G>(&model.quantised())
}

/// For each `tries`, the share of the examples in which so many moves include a best one, when a
/// search orders them with this policy.
pub fn hit_rates<G: Trainable, const N: usize>(
    policy: Policy,
    examples: &[&Example<G>],
    tries: [usize; N],
) -> [f64; N] {
    let places: Vec<_> = examples.iter().map(|example| example.place_of_best(policy)).collect();
    tries.map(|tries| {
        places.iter().filter(|&&place| place < tries).count() as f64 / places.len() as f64
    })
}
