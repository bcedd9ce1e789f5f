//! Sparse Adam. It trains factors, which start at zero and are added to the starting network. A
//! step costs nothing for the rows that its batch does not use.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::factors::Factors;
use super::model::{Activations, Lanes, Model, NeuronBlock, loss, scores};
use super::samples::Samples;
use super::trainable::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::{LANES, LINEAR_LANES, Network};

/// The decay rates of Adam's first and second moments.
const BETA1: f32 = 0.9;
const BETA2: f32 = 0.995;
/// A variance decays for no more missed steps than this. The mean waits undecayed, and over a
/// vanished variance it would make a wild step.
const LONGEST_DECAY: u32 = 200;
/// Keeps a dead neuron's moments from decaying into slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-12;

/// A factor's weights in one block, with Adam's moments.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FactorState {
    value: Lanes,
    mean: Lanes,
    variance: Lanes,
}

/// All that the steps so far have changed.
pub struct OptimiserState {
    pub steps: u32,
    /// For each factor, the step that last updated it.
    pub last_steps: Vec<u32>,
    /// By block, and then by factor.
    pub factors: Vec<FactorState>,
}

/// What one block works in. Between steps its gradients are zero.
struct Workspace {
    /// Only the rows that the last batch used are up to date.
    block: NeuronBlock,
    row_gradient: Vec<Lanes>,
    factor_gradient: Vec<Lanes>,
}

/// What a step does to one factor.
struct FactorStep {
    factor: usize,
    /// These two make up for the steps that left the factor out.
    penalty: f32,
    variance_decay: f32,
}

pub struct Optimiser<G> {
    pub start: Model,
    pub state: OptimiserState,
    factors: Factors,
    workspaces: Vec<Workspace>,
    activations: Vec<Activations>,
    /// The weight of the L2 penalty against the mean loss.
    regularisation: f32,
    game: PhantomData<G>,
}

impl<G: Trainable> Optimiser<G> {
    pub fn new(start: Model, regularisation: f32) -> Self {
        let factors = Factors::new::<G>();
        let workspace = |block: &NeuronBlock| Workspace {
            block: block.clone(),
            row_gradient: vec![Lanes::ZERO; block.weights.len()],
            factor_gradient: vec![Lanes::ZERO; factors.all.len()],
        };
        Self {
            state: OptimiserState {
                steps: 0,
                last_steps: vec![0; factors.all.len()],
                factors: vec![FactorState::zeroed(); start.blocks.len() * factors.all.len()],
            },
            workspaces: start.blocks.iter().map(workspace).collect(),
            activations: vec![Activations::default(); start.blocks.len()],
            start,
            factors,
            regularisation,
            game: PhantomData,
        }
    }

    /// The network as it stands.
    pub fn model(&mut self) -> Model {
        self.sum_factors(&Vec::from_iter(0..self.factors.of_row.len()));
        Model { blocks: self.workspaces.iter().map(|it| it.block.clone()).collect() }
    }

    /// Returns the batch's total loss.
    pub fn step(&mut self, batch: &Samples, scale: f32, rate: f32) -> f64 {
        let rows = self.rows_in(batch);
        self.sum_factors(&rows);
        let blocks = self.workspaces.par_iter().zip(&mut self.activations);
        blocks.for_each(|(workspace, activations)| workspace.block.forward(batch, activations));
        let (error, mut slopes) = loss(batch, &scores(&self.activations), scale);
        let positions = slopes.len() as f32;
        slopes.iter_mut().for_each(|slope| *slope /= positions);

        let steps = self.factor_steps(&rows);
        let bias_correction = |beta: f32| 1.0 - beta.powf(self.state.steps as f32);
        let rate = rate * bias_correction(BETA2).sqrt() / bias_correction(BETA1);
        let states = self.state.factors.par_chunks_mut(self.factors.all.len());
        let blocks = self.workspaces.par_iter_mut().zip(&self.activations).zip(states);
        blocks.for_each(|((workspace, activations), states)| {
            workspace.block.backward(batch, activations, &slopes, &mut workspace.row_gradient);
            workspace.share_gradient(&self.factors, &rows);
            workspace.update::<G>(&self.factors, states, &steps, rate);
        });
        error
    }

    fn rows_in(&self, batch: &Samples) -> Vec<usize> {
        let mut is_used = vec![false; self.factors.of_row.len()];
        is_used.iter_mut().rev().take(Network::EXTRA_ROWS).for_each(|it| *it = true);
        for track in &batch.tracks {
            track.rows.iter().for_each(|&row| is_used[usize::from(row)] = true);
        }
        (0..is_used.len()).filter(|&row| is_used[row]).collect()
    }

    /// Counts a step, and plans it for each factor of these rows.
    fn factor_steps(&mut self, rows: &[usize]) -> Vec<FactorStep> {
        self.state.steps += 1;
        let mut steps = Vec::new();
        for &factor in rows.iter().flat_map(|&row| &self.factors.of_row[row]) {
            let last = std::mem::replace(&mut self.state.last_steps[factor], self.state.steps);
            let since = self.state.steps - last;
            if since > 0 {
                let penalty = self.regularisation * self.factors.all[factor].regularisation;
                steps.push(FactorStep {
                    factor,
                    penalty: penalty * since as f32,
                    variance_decay: BETA2.powi(since.min(LONGEST_DECAY) as i32),
                });
            }
        }
        steps
    }

    /// Rebuilds some rows from the starting network and the factors.
    fn sum_factors(&mut self, rows: &[usize]) {
        let states = self.state.factors.par_chunks(self.factors.all.len());
        let blocks = self.workspaces.par_iter_mut().zip(&self.start.blocks).zip(states);
        blocks.for_each(|((workspace, start), states)| {
            dispatch!(_isa => for &row in rows {
                let mut sum = start.weights[row];
                for &factor in &self.factors.of_row[row] {
                    sum.add(&states[factor].value);
                }
                workspace.block.weights[row] = sum;
            })
        });
    }
}

impl Workspace {
    /// Moves each row's gradient to its factors.
    fn share_gradient(&mut self, factors: &Factors, rows: &[usize]) {
        dispatch!(_isa => for &row in rows {
            let gradient = std::mem::replace(&mut self.row_gradient[row], Lanes::ZERO);
            for &factor in &factors.of_row[row] {
                self.factor_gradient[factor].add(&gradient);
            }
        });
    }

    fn update<G: Trainable>(
        &mut self,
        factors: &Factors,
        states: &mut [FactorState],
        steps: &[FactorStep],
        rate: f32,
    ) {
        let (feature_rates, extra_rates) = (self.scale_hidden(G::HIDDEN_RATE_SCALE), [1.0; LANES]);
        let penalties = self.scale_hidden(G::HIDDEN_PENALTY_SCALE);
        dispatch!(_isa => for &FactorStep { factor, penalty, variance_decay } in steps {
            let gradient = std::mem::replace(&mut self.factor_gradient[factor], Lanes::ZERO);
            let rates = if factors.all[factor].is_extra { &extra_rates } else { &feature_rates };
            let FactorState { mut value, mut mean, mut variance } = states[factor];
            for lane in 0..LANES {
                let slope = gradient.0[lane] + penalty * penalties[lane] * value.0[lane];
                let moved = BETA1 * mean.0[lane] + (1.0 - BETA1) * slope;
                mean.0[lane] = if moved.abs() < NEGLIGIBLE { 0.0 } else { moved };
                variance.0[lane] = variance_decay * variance.0[lane]
                    + (1.0 - BETA2) * (slope * slope + NEGLIGIBLE);
                value.0[lane] -= rate * rates[lane] * mean.0[lane] / variance.0[lane].sqrt();
            }
            states[factor] = FactorState { value, mean, variance };
        });
    }

    /// `scale` in the hidden neurons, and 1 in the linear lanes.
    fn scale_hidden(&self, scale: f32) -> [f32; LANES] {
        let is_linear = |lane| self.block.has_linear_lanes && lane < LINEAR_LANES;
        std::array::from_fn(|lane| if is_linear(lane) { 1.0 } else { scale })
    }
}
