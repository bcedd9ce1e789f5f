//! Adam. It trains factors, which start at zero and are added to the starting network.

use rayon::prelude::*;

use super::factors::Factors;
use super::model::{Activations, Lanes, Model};
use super::samples::Sample;
use super::trainable::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::{LANES, LINEAR_LANES};

/// The decay rates of Adam's first and second moments.
const BETA1: f32 = 0.9;
const BETA2: f32 = 0.995;
/// Keeps a factor that no sample touches from decaying into slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-12;
/// Rows or factors in one rayon task.
const CHUNK: usize = 512;

/// Adam's moments for one block of a factor.
#[derive(Clone, Copy)]
struct Moments {
    mean: Lanes,
    variance: Lanes,
}

pub struct Optimiser<G> {
    pub model: Model<G>,
    start: Vec<Lanes>,
    factors: Factors,
    /// The weights of the factors.
    values: Vec<Lanes>,
    moments: Vec<Moments>,
    /// One for each thread.
    gradients: Vec<Vec<Lanes>>,
    /// The weight of the L2 penalty against the mean loss.
    regularisation: f32,
    steps: i32,
}

impl<G: Trainable> Optimiser<G> {
    const RATES: &[Lanes; 2] = &scale_hidden(G::HIDDEN_RATE_SCALE);
    const PENALTIES: &[Lanes; 2] = &scale_hidden(G::HIDDEN_PENALTY_SCALE);

    pub fn new(model: Model<G>, regularisation: f32) -> Self {
        let factors = Factors::new::<G>();
        let parameters = factors.all.len() * model.blocks;
        Self {
            start: model.weights.clone(),
            values: vec![Lanes::ZERO; parameters],
            moments: vec![Moments { mean: Lanes::ZERO, variance: Lanes::ZERO }; parameters],
            gradients: vec![vec![Lanes::ZERO; model.weights.len()]; rayon::current_num_threads()],
            model,
            factors,
            regularisation,
            steps: 0,
        }
    }

    /// Returns the batch's total squared error.
    pub fn step(&mut self, batch: &[Sample], rate: f32) -> f64 {
        let error = self.compute_gradient(batch);
        self.update_factors(batch.len(), rate);
        self.sum_factors();
        error
    }

    /// Leaves the gradient of the rows in the first buffer.
    fn compute_gradient(&mut self, batch: &[Sample]) -> f64 {
        let (model, part) = (&self.model, batch.len().div_ceil(self.gradients.len()));
        let errors = self.gradients.par_iter_mut().enumerate().map(|(index, gradient)| {
            let (mut activations, mut total) = (Activations::new(), 0.0);
            gradient.fill(Lanes::ZERO);
            dispatch!(_isa => for sample in batch.iter().skip(index * part).take(part) {
                total += f64::from(model.backward(sample, &mut activations, gradient));
            });
            total
        });
        let error = errors.collect::<Vec<_>>().iter().sum();
        let (total, others) = self.gradients.split_at_mut(1);
        total[0].par_chunks_mut(CHUNK).enumerate().for_each(|(task, totals)| {
            for other in &*others {
                totals
                    .iter_mut()
                    .zip(&other[task * CHUNK..])
                    .for_each(|(total, part)| total.add(part));
            }
        });
        error
    }

    fn update_factors(&mut self, samples: usize, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let bias_correction = |beta: f32| 1.0 - beta.powi(self.steps);
        let rate = rate * bias_correction(BETA2).sqrt() / bias_correction(BETA1);
        let (blocks, gradient, regularisation) =
            (self.model.blocks, &self.gradients[0], self.regularisation);
        let per_sample = 1.0 / samples as f32;
        let state = self
            .values
            .par_chunks_mut(CHUNK * blocks)
            .zip(self.moments.par_chunks_mut(CHUNK * blocks));
        state.zip(self.factors.all.par_chunks(CHUNK)).for_each(|((values, moments), factors)| {
            dispatch!(_isa => for (index, (value, moments)) in values.iter_mut().zip(moments).enumerate() {
                let (factor, block) = (&factors[index / blocks], index % blocks);
                let mut total = Lanes::ZERO;
                for &row in &factor.rows {
                    total.add(&gradient[row * blocks + block]);
                }
                let rates = if factor.is_extra { &Lanes([1.0; LANES]) } else { &Self::RATES[block.min(1)] };
                let (lane_penalties, penalty) = (&Self::PENALTIES[block.min(1)], regularisation * factor.regularisation);
                for lane in 0..LANES {
                    let slope = total.0[lane] * per_sample + penalty * lane_penalties.0[lane] * value.0[lane];
                    let mean = BETA1 * moments.mean.0[lane] + (1.0 - BETA1) * slope;
                    let mean = if mean.abs() < NEGLIGIBLE { 0.0 } else { mean };
                    let variance = BETA2 * moments.variance.0[lane]
                        + (1.0 - BETA2) * (slope * slope + NEGLIGIBLE);
                    (moments.mean.0[lane], moments.variance.0[lane]) = (mean, variance);
                    value.0[lane] -= rate * rates.0[lane] * mean / variance.sqrt();
                }
            })
        });
    }

    /// Rebuilds the model's weights from the starting network and the factors.
    fn sum_factors(&mut self) {
        let (blocks, values) = (self.model.blocks, &self.values);
        let rows = self
            .model
            .weights
            .par_chunks_mut(CHUNK * blocks)
            .zip(self.start.par_chunks(CHUNK * blocks));
        rows.zip(self.factors.of_row.par_chunks(CHUNK)).for_each(|((weights, start), factors)| {
            dispatch!(_isa => for (index, weight) in weights.iter_mut().enumerate() {
                let mut sum = start[index];
                for &factor in &factors[index / blocks] {
                    sum.add(&values[factor * blocks + index % blocks]);
                }
                *weight = sum;
            })
        });
    }
}

/// For a row's first block and for any later one: `scale` in the hidden neurons, and 1 in the
/// linear lanes.
const fn scale_hidden(scale: f32) -> [Lanes; 2] {
    let (mut blocks, mut lane) = ([Lanes([scale; LANES]); 2], 0);
    while lane < LINEAR_LANES {
        blocks[0].0[lane] = 1.0;
        lane += 1;
    }
    blocks
}
