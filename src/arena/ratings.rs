//! The ratings that best explain all the results of a tournament: a Bradley-Terry fit.

use std::f64::consts::LN_10;

use super::standings::HeadToHead;
use super::stats::{Elo, QUANTILE};

/// The fit works in natural logarithms of the odds.
const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// A longer step of Newton's method could overshoot.
const MAX_STEP: f64 = 1.0;
const MAX_ITERATIONS: usize = 1000;
const TOLERANCE: f64 = 1e-8;

type Matrix = Vec<Vec<f64>>;

/// Each engine's Elo above the mean of all. The pairings must connect the engines, but need not
/// have played. Each engine is also given one draw, shared among its opponents, as the prior that
/// keeps a sweep finite.
pub fn ratings(engines: usize, pairings: &[HeadToHead]) -> Vec<Elo> {
    let mut opponents = vec![0.0_f64; engines];
    pairings.iter().flat_map(|it| it.engines).for_each(|engine| opponents[engine] += 1.0);
    // A shift of all the ratings changes no result. Adding this to every entry of the information
    // matrix makes it invertible, holds their mean at 0, and adds the same to its inverse.
    let anchor = (engines as f64).recip();
    let (mut strengths, mut inverse) = (vec![0.0_f64; engines], Matrix::new());
    for _ in 0..MAX_ITERATIONS {
        let mut gradient = vec![0.0; engines];
        let mut information = vec![vec![anchor; engines]; engines];
        for pairing in pairings {
            let [first, second] = pairing.engines;
            let prior = f64::midpoint(opponents[first].recip(), opponents[second].recip());
            let (games, points) = (pairing.games() as f64 + prior, pairing.points() + prior / 2.0);
            let expected = 1.0 / (1.0 + (strengths[second] - strengths[first]).exp());
            let variance = games * expected * (1.0 - expected);
            for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                gradient[own] += sign * (points - games * expected);
                information[own][own] += variance;
                information[own][other] -= variance;
            }
        }
        inverse = invert(information);
        let times_gradient = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(a, b)| a * b).sum();
        let steps: Vec<f64> = inverse.iter().map(times_gradient).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        if longest < TOLERANCE {
            break;
        }
        let scale = (MAX_STEP / longest).min(1.0);
        strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += scale * step);
    }
    let rating = |(engine, strength): (usize, f64)| {
        let estimate = ELO_PER_UNIT * strength;
        let margin = ELO_PER_UNIT * QUANTILE * (inverse[engine][engine] - anchor).sqrt();
        Elo { estimate, low: estimate - margin, high: estimate + margin }
    };
    strengths.into_iter().enumerate().map(rating).collect()
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, own)| *entry -= factor * own);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::schedule::{Schedule, Tournament};

    /// `result` gives the wins and losses of a pairing's first engine.
    fn rate(
        tournament: Tournament,
        engines: usize,
        mut result: impl FnMut([usize; 2]) -> (usize, usize),
    ) -> Vec<Elo> {
        let played = |engines| {
            let mut pairing = HeadToHead::new(engines);
            (pairing.wins, pairing.losses) = result(engines);
            pairing
        };
        let pairings = Schedule::new(tournament, engines).pairings.into_iter().map(played);
        ratings(engines, &pairings.collect::<Vec<_>>())
    }

    #[test]
    fn two_engines_get_the_closed_form() {
        // With the prior, the score is 7.5 of 10: odds of 3, with a variance of 1 / (10 · 3/16).
        let elo = rate(Tournament::RoundRobin, 2, |_| (7, 2))[0];
        assert!((2.0 * elo.estimate - 190.85).abs() < 0.01, "{elo}");
        assert!((elo.high - elo.low - 248.65).abs() < 0.01, "{elo}");
    }

    #[test]
    fn a_sweep_is_finite_and_more_games_make_it_surer() {
        for tournament in [Tournament::RoundRobin, Tournament::Gauntlet] {
            for engines in [3, 20] {
                let mut last = f64::MIN;
                for games in [0, 2, 10, 1000, 1_000_000] {
                    let all = rate(tournament, engines, |_| (games, 0));
                    assert!(all.iter().all(|it| it.low < it.high && it.high.is_finite()));
                    assert!(all.is_sorted_by(|a, b| a.estimate > b.estimate - 0.01), "{all:?}");
                    assert!(all.iter().map(|it| it.estimate).sum::<f64>().abs() < 0.01);
                    assert!(all[0].low > last && (games < 10 || all[0].low > 0.0), "{all:?}");
                    last = all[0].low;
                }
            }
        }
    }

    #[test]
    fn the_interval_holds_the_true_rating_95_times_in_100() {
        let (truth, mut rng) = ([150.0, -200.0, 50.0, 0.0], fastrand::Rng::with_seed(1));
        for tournament in [Tournament::RoundRobin, Tournament::Gauntlet] {
            let mut misses = 0;
            for _ in 0..500 {
                let all = rate(tournament, truth.len(), |[first, second]| {
                    let chance = 1.0 / (1.0 + 10_f64.powf((truth[second] - truth[first]) / 400.0));
                    let wins = (0..60).filter(|_| rng.f64() < chance).count();
                    (wins, 60 - wins)
                });
                let is_miss = |(it, elo): &(&Elo, f64)| !(it.low..it.high).contains(elo);
                misses += all.iter().zip(truth).filter(is_miss).count();
            }
            assert!((60..=140).contains(&misses), "{misses} of 2,000");
        }
    }
}
