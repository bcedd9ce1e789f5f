use super::factors::untrained;
use super::games::{ScoredMove, SelfPlayGame};
use super::model::{Activations, Lanes, Model};
use super::samples::{Sample, expected_result, labels, weights};
use super::trainable::Trainable;
use crate::base::Colour;
use crate::base::isa::Plain;
use crate::chu::Chu;
use crate::game::properties::random_positions;
use crate::nnue::{AccumulatorStack, LANES};
use crate::shogi::Shogi;

fn positions<G: Trainable>() -> Vec<G> {
    random_positions(&[G::start(G::Rules::default()); 3])
}

fn check_gradient<G: Trainable>() {
    const STEP: f32 = 1.0 / 256.0;
    let mut model = Model::<G>::new(&untrained::<G>(2 * LANES), 2 * LANES);
    let (sample, mut activations) =
        (Sample::new(&positions::<G>()[25], 0.95, 1.0), Activations::new());
    let mut gradient = vec![Lanes::ZERO; model.weights.len()];
    model.backward(&sample, &mut activations, &mut gradient);

    let mut rng = fastrand::Rng::with_seed(3);
    let touched = (0..gradient.len()).filter(|&block| gradient[block].0 != [0.0; LANES]);
    let touched: Vec<_> = touched.collect();
    assert!(touched.len() > 100);
    for block in touched {
        // The biases and output weights have nothing in their linear lanes, but for the tempo bias.
        let lanes = [0, 1, rng.usize(2..LANES)].into_iter();
        for lane in lanes.filter(|&lane| lane >= 2 || gradient[block].0[lane] != 0.0) {
            let weight = model.weights[block].0[lane];
            let [above, below] = [STEP, -STEP].map(|step| {
                model.weights[block].0[lane] = weight + step;
                (expected_result::<G>(model.forward(&sample, &mut activations)) - sample.label)
                    .powi(2)
            });
            model.weights[block].0[lane] = weight;
            let (measured, computed) = ((above - below) / (2.0 * STEP), gradient[block].0[lane]);
            assert!(
                (measured - computed).abs() <= 0.02 * computed.abs() + 5e-5,
                "block {block}, lane {lane}: {measured} against {computed}"
            );
        }
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    check_gradient::<Shogi>();
    check_gradient::<Chu>();
}

fn check_quantisation<G: Trainable>() {
    let mut model = Model::<G>::new(G::embedded(), G::embedded().width());
    // Take the weights off the grid of stored values, as training does.
    let mut rng = fastrand::Rng::with_seed(4);
    let rows = model.weights.len() - 3 * model.blocks;
    for lanes in &mut model.weights[..rows] {
        lanes.0.iter_mut().for_each(|weight| *weight += (rng.f32() - 0.5) / 256.0);
    }
    let network = model.quantised();
    for position in positions::<G>() {
        let float = model.forward(&Sample::new(&position, 0.0, 1.0), &mut Activations::new());
        let integer = AccumulatorStack::new(Some(&network)).evaluate(Plain, &position, 0);
        assert!((float - integer as f32).abs() < 25.0, "{float} against {integer}");
    }
}

#[test]
fn the_quantised_network_agrees_with_the_float_one() {
    check_quantisation::<Shogi>();
    check_quantisation::<Chu>();
}

fn won_by_gote(scores: &[i16]) -> SelfPlayGame {
    SelfPlayGame {
        number: 0,
        rule_set: 0,
        sfen: String::new(),
        random_plies: 0,
        plies: scores.iter().map(|&score| ScoredMove { move_word: 0, score }).collect(),
        winner: Some(Colour::Gote),
    }
}

#[test]
fn a_label_counts_for_less_after_a_swing_and_never_before_it() {
    let weights = weights::<Shogi>(&won_by_gote(&[90, -90, 90, -90, -900, 900, -900, 900]));
    assert_eq!(weights[..4], [1.0; 4]);
    assert!(weights[5] < weights[4] && weights[5] < weights[7] && weights[7] < 0.6, "{weights:?}");
}

#[test]
fn a_label_leans_on_later_scores_and_then_on_the_result() {
    let game = won_by_gote(&[0; 3]);
    assert_eq!(labels::<Shogi>(&game, 0, 1.0), [0.5; 3]);
    assert_eq!(labels::<Shogi>(&game, 0, 2.0), [0.4375, 0.625, 0.25]);
    assert_eq!(labels::<Shogi>(&game, 1, 2.0), [0.5625, 0.375, 0.75]);
}
