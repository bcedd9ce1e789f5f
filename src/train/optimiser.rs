//! Adam, on factors that are added to the network that training starts from.

use rayon::prelude::*;

use super::factors::Factors;
use super::model::{Lanes, Model, Scratch};
use super::samples::Sample;
use super::starts::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::{LANES, LINEAR_LANES};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
/// Keeps a factor that no sample touches from decaying into slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-12;
/// Rows or factors in one task of the pool.
const TASK: usize = 512;

/// Running averages of the gradient of a block of a factor.
#[derive(Clone, Copy)]
struct Moments {
    mean: Lanes,
    variance: Lanes,
}

pub struct Optimiser<G> {
    pub model: Model<G>,
    start: Vec<Lanes>,
    factors: Factors,
    values: Vec<Lanes>,
    moments: Vec<Moments>,
    /// One for each thread.
    gradients: Vec<Vec<Lanes>>,
    /// What a factor's restraint weighs against the mean loss.
    restraint: f32,
    steps: i32,
}

impl<G: Trainable> Optimiser<G> {
    const RATES: &[Lanes; 2] = &scale_units(G::UNIT_RATE);
    const RESTRAINTS: &[Lanes; 2] = &scale_units(G::UNIT_RESTRAINT);

    pub fn new(model: Model<G>, restraint: f32) -> Self {
        let factors = Factors::new::<G>();
        let parameters = factors.all.len() * model.blocks;
        Self {
            start: model.weights.clone(),
            values: vec![Lanes::ZERO; parameters],
            moments: vec![Moments { mean: Lanes::ZERO, variance: Lanes::ZERO }; parameters],
            gradients: vec![vec![Lanes::ZERO; model.weights.len()]; rayon::current_num_threads()],
            model,
            factors,
            restraint,
            steps: 0,
        }
    }

    /// Returns the batch's total squared error.
    pub fn step(&mut self, batch: &[Sample], rate: f32) -> f64 {
        let error = self.find_gradient(batch);
        self.move_factors(batch.len(), rate);
        self.sum_factors();
        error
    }

    /// Leaves the gradient of the rows in the first buffer.
    fn find_gradient(&mut self, batch: &[Sample]) -> f64 {
        let (model, part) = (&self.model, batch.len().div_ceil(self.gradients.len()));
        let errors = self.gradients.par_iter_mut().enumerate().map(|(index, gradient)| {
            let (mut scratch, mut total) = (Scratch::new(), 0.0);
            gradient.fill(Lanes::ZERO);
            dispatch!(_isa => for sample in batch.iter().skip(index * part).take(part) {
                total += f64::from(model.learn(sample, &mut scratch, gradient));
            });
            total
        });
        let error = errors.collect::<Vec<_>>().iter().sum();
        let (total, others) = self.gradients.split_at_mut(1);
        total[0].par_chunks_mut(TASK).enumerate().for_each(|(task, totals)| {
            for other in &*others {
                totals
                    .iter_mut()
                    .zip(&other[task * TASK..])
                    .for_each(|(total, part)| total.add(part));
            }
        });
        error
    }

    fn move_factors(&mut self, samples: usize, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let warmed = |memory: f32| 1.0 - memory.powi(self.steps);
        let rate = rate * warmed(VARIANCE_MEMORY).sqrt() / warmed(MOMENTUM);
        let (blocks, gradient, restraint) = (self.model.blocks, &self.gradients[0], self.restraint);
        let per_sample = 1.0 / samples as f32;
        let state = self
            .values
            .par_chunks_mut(TASK * blocks)
            .zip(self.moments.par_chunks_mut(TASK * blocks));
        state.zip(self.factors.all.par_chunks(TASK)).for_each(|((values, moments), factors)| {
            dispatch!(_isa => for (index, (value, moments)) in values.iter_mut().zip(moments).enumerate() {
                let (factor, block) = (&factors[index / blocks], index % blocks);
                let mut total = Lanes::ZERO;
                for &row in &factor.rows {
                    total.add(&gradient[row * blocks + block]);
                }
                let rates = if factor.is_extra { &Lanes([1.0; LANES]) } else { &Self::RATES[block.min(1)] };
                let (pulls, pull) = (&Self::RESTRAINTS[block.min(1)], restraint * factor.restraint);
                for lane in 0..LANES {
                    let slope = total.0[lane] * per_sample + pull * pulls.0[lane] * value.0[lane];
                    let mean = MOMENTUM * moments.mean.0[lane] + (1.0 - MOMENTUM) * slope;
                    let mean = if mean.abs() < NEGLIGIBLE { 0.0 } else { mean };
                    let variance = VARIANCE_MEMORY * moments.variance.0[lane]
                        + (1.0 - VARIANCE_MEMORY) * (slope * slope + NEGLIGIBLE);
                    (moments.mean.0[lane], moments.variance.0[lane]) = (mean, variance);
                    value.0[lane] -= rate * rates.0[lane] * mean / variance.sqrt();
                }
            })
        });
    }

    fn sum_factors(&mut self) {
        let (blocks, values) = (self.model.blocks, &self.values);
        let rows = self
            .model
            .weights
            .par_chunks_mut(TASK * blocks)
            .zip(self.start.par_chunks(TASK * blocks));
        rows.zip(self.factors.of_row.par_chunks(TASK)).for_each(|((weights, start), factors)| {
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

/// For a row's first block and for any later one: `scale` in the units, and 1 in the linear lanes.
const fn scale_units(scale: f32) -> [Lanes; 2] {
    let (mut blocks, mut lane) = ([Lanes([scale; LANES]); 2], 0);
    while lane < LINEAR_LANES {
        blocks[0].0[lane] = 1.0;
        lane += 1;
    }
    blocks
}
