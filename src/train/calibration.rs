//! Fits the expected result to the results of self-play, and checks it on other games.

use std::collections::HashSet;
use std::path::PathBuf;

use super::error::TrainError;
use super::games::{self, SelfPlayGame};
use super::trainable::Trainable;
use crate::base::score::sigmoid;
use crate::nnue::{Calibration, calibration_phase};

/// A searched position, from the view of the side to move.
#[derive(Clone, Copy)]
struct Observation {
    score: f64,
    phase: f64,
    /// 1 for a win, a half for a draw.
    result: f64,
}

impl Observation {
    fn log_odds(self, model: Calibration) -> f64 {
        self.score / model.at(self.phase)
    }
}

/// How the positions fared whose forecasts fell in one tenth of the range.
#[derive(Clone, Copy, Debug)]
pub struct Tenth {
    pub forecast: f64,
    pub result: f64,
    /// The games with such a position.
    pub games: usize,
    /// Of the result less the forecast. A game's positions share its result, so a game counts as
    /// one trial. Not a number if there is only one.
    pub standard_error: f64,
}

/// The positions of some games, game by game, without the random openings and the forced results.
pub struct Observations(Vec<Vec<Observation>>);

impl Observations {
    /// Reads the games to fit on and those to check on, which must have none in common.
    pub fn read<G: Trainable>(fit: &[PathBuf], check: &[PathBuf]) -> Result<[Self; 2], TrainError> {
        let mut seen = HashSet::new();
        let mut read = |paths: &[PathBuf]| {
            let mut games = Vec::new();
            for path in paths {
                for game in games::read::<G>(path)? {
                    games.push(observe::<G>(&game));
                    if !seen.insert(game.key()) {
                        return Err(TrainError::RepeatedGame(path.clone()));
                    }
                }
            }
            games.retain(|game| !game.is_empty());
            if games.is_empty() { Err(TrainError::NothingToCalibrate) } else { Ok(Self(games)) }
        };
        Ok([read(fit)?, read(check)?])
    }

    pub fn games(&self) -> usize {
        self.0.len()
    }

    pub fn positions(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The likeliest model that has one scale for all phases.
    pub fn fit_without_phase(&self, start: f64) -> Calibration {
        self.fit(Calibration { lowest_phase: start, highest_phase: start }, false)
    }

    /// The likeliest model.
    pub fn fit_with_phase(&self, start: Calibration) -> Calibration {
        self.fit(start, true)
    }

    /// Fisher scoring on the logarithms of the two scales.
    fn fit(&self, mut model: Calibration, by_phase: bool) -> Calibration {
        const ITERATIONS: usize = 40;
        const LONGEST_STEP: f64 = 0.25;
        /// Keeps a scale in place when no position bears on it.
        const DAMPING: f64 = 1.0;
        for _ in 0..ITERATIONS {
            let (mut gradient, mut information, mut cross) = ([0.0; 2], [DAMPING; 2], 0.0);
            for observation in self.0.iter().flatten() {
                let log_odds = observation.log_odds(model);
                let forecast = sigmoid(log_odds);
                let variance = forecast * (1.0 - forecast);
                let phase = if by_phase { observation.phase } else { 0.5 };
                let slopes = [1.0 - phase, phase].map(|share| -log_odds * share);
                for end in 0..2 {
                    gradient[end] += (observation.result - forecast) * slopes[end];
                    information[end] += variance * slopes[end] * slopes[end];
                }
                cross += variance * slopes[0] * slopes[1];
            }
            let determinant = information[0] * information[1] - cross * cross;
            let steps = [(0, 1), (1, 0)].map(|(end, other)| {
                (gradient[end] * information[other] - gradient[other] * cross) / determinant
            });
            let shortening = (LONGEST_STEP / steps[0].abs().max(steps[1].abs())).min(1.0);
            model.lowest_phase *= (steps[0] * shortening).exp();
            model.highest_phase *= (steps[1] * shortening).exp();
        }
        model
    }

    /// The mean cross-entropy of the forecasts. Lower is better, and a coin scores 0.693.
    pub fn log_loss(&self, model: Calibration) -> f64 {
        let loss = |observation: &Observation| {
            let log_odds = observation.log_odds(model);
            log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p() - observation.result * log_odds
        };
        self.0.iter().flatten().map(loss).sum::<f64>() / self.positions() as f64
    }

    /// From the lowest forecasts up. `None` where there was no such forecast.
    pub fn tenths(&self, model: Calibration) -> [Option<Tenth>; 10] {
        let mut by_tenth: [Vec<Totals>; 10] = Default::default();
        for game in &self.0 {
            let mut totals = [Totals::default(); 10];
            for observation in game {
                let forecast = sigmoid(observation.log_odds(model));
                let totals = &mut totals[((forecast * 10.0) as usize).min(9)];
                totals.positions += 1.0;
                totals.forecast += forecast;
                totals.result += observation.result;
            }
            for (games, totals) in by_tenth.iter_mut().zip(totals) {
                games.extend(Some(totals).filter(|totals| totals.positions > 0.0));
            }
        }
        by_tenth.map(|games| (!games.is_empty()).then(|| tenth(&games)))
    }
}

/// Over one game's positions in one tenth.
#[derive(Clone, Copy, Default)]
struct Totals {
    positions: f64,
    forecast: f64,
    result: f64,
}

fn tenth(games: &[Totals]) -> Tenth {
    let positions: f64 = games.iter().map(|game| game.positions).sum();
    let mean = |field: fn(&Totals) -> f64| games.iter().map(field).sum::<f64>() / positions;
    let (forecast, result) = (mean(|game| game.forecast), mean(|game| game.result));
    let residual =
        |game: &Totals| game.result - game.forecast - game.positions * (result - forecast);
    let squares: f64 = games.iter().map(|game| residual(game).powi(2)).sum();
    let count = games.len() as f64;
    let variance = if games.len() > 1 { squares * count / (count - 1.0) } else { f64::NAN };
    Tenth { forecast, result, games: games.len(), standard_error: variance.sqrt() / positions }
}

fn observe<G: Trainable>(game: &SelfPlayGame) -> Vec<Observation> {
    let mut observations = Vec::new();
    game.replay::<G>(|index, position, _| {
        if game.is_estimated(index) {
            let result = game.winner.map_or(0.5, |winner| f64::from(winner == position.side()));
            observations.push(Observation {
                score: game.plies[index].score.into(),
                phase: calibration_phase(position),
                result,
            });
        }
    });
    observations
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    const TRUTH: Calibration = Calibration { lowest_phase: 400.0, highest_phase: 1200.0 };

    /// Games of one position each, whose results follow `TRUTH`.
    fn simulated(games: usize, seed: u64) -> Observations {
        let mut rng = Rng::with_seed(seed);
        let game = |_| {
            let (score, phase) = (4000.0 * rng.f64() - 2000.0, rng.f64());
            let result = f64::from(rng.f64() < sigmoid(score / TRUTH.at(phase)));
            vec![Observation { score, phase, result }]
        };
        Observations((0..games).map(game).collect())
    }

    #[test]
    fn the_fit_finds_the_model_that_made_the_results() {
        let (fit, check) = (simulated(20_000, 1), simulated(20_000, 2));
        let flat = fit.fit_without_phase(3000.0);
        let model = fit.fit_with_phase(flat);
        assert_eq!(flat.lowest_phase, flat.highest_phase);
        assert!([0.0, 1.0].iter().all(|&end| (model.at(end) / TRUTH.at(end) - 1.0).abs() < 0.1));
        assert!(check.log_loss(model) < check.log_loss(flat));
        for tenth in check.tenths(model).map(Option::unwrap) {
            assert!(
                (tenth.result - tenth.forecast).abs() < 4.0 * tenth.standard_error,
                "{tenth:?}"
            );
        }
    }

    #[test]
    fn more_positions_from_the_same_games_do_not_shrink_the_error() {
        let game =
            |result, positions| vec![Observation { score: 0.0, phase: 0.0, result }; positions];
        for positions in [1, 100] {
            let games = [0.0, 0.0, 1.0, 1.0].map(|result| game(result, positions));
            let tenth = Observations(games.into()).tenths(TRUTH)[5].unwrap();
            assert_eq!((tenth.games, tenth.forecast, tenth.result), (4, 0.5, 0.5));
            assert!((tenth.standard_error - (1.0_f64 / 12.0).sqrt()).abs() < 1e-9);
        }
    }
}
