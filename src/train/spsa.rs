//! Tunes the search's parameters by simultaneous perturbation stochastic approximation (SPSA).
//!
//! Each step moves every parameter up or down at random for one player, and the other way for its
//! opponent. The two play an opening from both sides, and the values shift toward the winner's.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::best_move::best_move;
use super::self_play::{SelfPlay, play_out};
use super::trainable::Trainable;
use crate::base::{Colour, file, text};
use crate::game::{GameLine, Parameters};
use crate::search::{Limits, Request, Searcher};

const VERSION: u32 = 1;
/// Spall's exponents, by which the steps and the perturbations shrink.
const STEP_DECAY: f64 = 0.602;
const PERTURBATION_DECAY: f64 = 0.101;
/// The last perturbation of a parameter, as a share of its range. It is wide, so that a few
/// thousand games can tell the two sides apart.
const LAST_PERTURBATION: f64 = 0.15;
/// What a game won moves a parameter by at the end, as a share of that.
const LAST_STEP: f64 = 0.002;

#[derive(Debug, thiserror::Error)]
pub enum TuneError {
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("{} is not a file from `tune`: {}", .0.display(), .1)]
    Malformed(PathBuf, serde_json::Error),
    #[error("{} has version {}, and this program reads {VERSION}", .0.display(), .1)]
    Version(PathBuf, u32),
    #[error("{} is from another run ({}); give the same flags, or another file", .0.display(), .1)]
    OtherRun(PathBuf, String),
}

/// All that a run has learnt. It is saved after each pair of games.
#[derive(Serialize, Deserialize)]
pub struct Tuning {
    version: u32,
    /// The flags that the run must be resumed with.
    settings: String,
    pairs_played: u32,
    pub values: BTreeMap<String, f64>,
}

impl Tuning {
    /// Reads the file, or starts from the game's own values. A parameter that the file lacks does
    /// that too.
    fn open<G: Trainable>(path: &Path, settings: String) -> Result<Self, TuneError> {
        let mut tuning = match fs::read(path) {
            Ok(bytes) => serde_json::from_str(&text::decode(&bytes))
                .map_err(|error| TuneError::Malformed(path.into(), error))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let (settings, values) = (settings.clone(), BTreeMap::new());
                Self { version: VERSION, settings, pairs_played: 0, values }
            }
            Err(error) => return Err(TuneError::Io(path.into(), error)),
        };
        if tuning.version != VERSION {
            return Err(TuneError::Version(path.into(), tuning.version));
        } else if tuning.settings != settings {
            return Err(TuneError::OtherRun(path.into(), tuning.settings));
        }
        for (name, _, value) in { *G::PARAMETERS }.fields() {
            tuning.values.entry(name.into()).or_insert(f64::from(*value));
        }
        Ok(tuning)
    }

    fn save(&self, path: &Path) -> Result<(), TuneError> {
        let bytes = serde_json::to_vec_pretty(self).map_err(io::Error::from);
        let saved = bytes.and_then(|bytes| file::replace(path, &bytes));
        saved.map_err(|error| TuneError::Io(path.into(), error))
    }

    /// The values, each moved by `size` of its last perturbation in its own direction.
    fn perturbed(&self, directions: &[f64], size: f64) -> Parameters {
        let mut parameters = Parameters::COMMON;
        for ((name, range, place), direction) in parameters.fields().into_iter().zip(directions) {
            *place = shifted(self.values[name], &range, size * direction).round() as i32;
        }
        parameters
    }

    /// Moves the values as [`perturbed`](Self::perturbed) does, for good.
    fn step(&mut self, directions: &[f64], size: f64) {
        for ((name, range, _), direction) in { Parameters::COMMON }.fields().iter().zip(directions)
        {
            self.values
                .insert((*name).into(), shifted(self.values[*name], range, size * direction));
        }
        self.pairs_played += 1;
    }
}

fn shifted(value: f64, range: &RangeInclusive<i32>, perturbations: f64) -> f64 {
    let (low, high) = (f64::from(*range.start()), f64::from(*range.end()));
    // Less than a half would be lost to rounding.
    let perturbation = ((high - low) * LAST_PERTURBATION).max(0.5);
    (value + perturbation * perturbations).clamp(low, high)
}

/// The sizes of the perturbation and of the step for pair `number` of `pairs`, both as multiples
/// of the last perturbation.
fn schedule(number: u32, pairs: u32) -> (f64, f64) {
    let (now, end) = (f64::from(number) + 1.0, f64::from(pairs));
    let perturbation = (end / now).powf(PERTURBATION_DECAY);
    // The offset keeps the first steps from being far the largest.
    let offset = end / 10.0;
    (perturbation, LAST_STEP * ((offset + end) / (offset + now)).powf(STEP_DECAY) / perturbation)
}

/// Plays, on the current rayon pool, the pairs of games that the file at `path` lacks.
pub fn tune<G: Trainable>(
    run: &SelfPlay,
    path: &Path,
    bar: &ProgressBar,
) -> Result<Tuning, TuneError> {
    let SelfPlay { games, nodes, seed, .. } = *run;
    let settings = format!("--game {} --games {games} --nodes {nodes} --seed {seed}", G::NAME);
    let tuning = Tuning::open::<G>(path, settings)?;
    tuning.save(path)?;
    let (pairs, next) = (games.div_ceil(2), AtomicU32::new(tuning.pairs_played));
    bar.set_length(pairs.into());
    bar.set_position(tuning.pairs_played.into());
    bar.reset_eta();
    let tuning = Mutex::new(tuning);
    let lock = || tuning.lock().unwrap_or_else(PoisonError::into_inner);
    (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| {
        let mut searchers = [run.searcher(), run.searcher()];
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| number < pairs) {
            let (opening, mut rng) = run.opening::<G>(&mut searchers[0], number);
            let count = lock().values.len();
            let directions: Vec<_> = (0..count).map(|_| [-1.0, 1.0][rng.usize(..2)]).collect();
            let (perturbation, step) = schedule(number, pairs);
            let players =
                [1.0, -1.0].map(|sign| lock().perturbed(&directions, sign * perturbation));
            let lead = play_pair(run, &opening, &players, &mut searchers);
            let mut tuning = lock();
            tuning.step(&directions, step * lead);
            tuning.save(path)?;
            bar.inc(1);
        }
        Ok(())
    })?;
    Ok(tuning.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// The first player's wins less its losses.
fn play_pair<G: Trainable>(
    run: &SelfPlay,
    opening: &GameLine<G>,
    players: &[Parameters; 2],
    searchers: &mut [Searcher; 2],
) -> f64 {
    let play = |first: Colour| {
        searchers.iter_mut().for_each(Searcher::clear);
        let winner = play_out(&mut opening.clone(), true, |line| {
            let player = usize::from(line.position().side() != first);
            // A soft limit would give free nodes to values that make an iteration longer.
            let limits = Limits::nodes(run.nodes.into());
            let request =
                Request { parameters: players[player], ..Request::new(line.clone(), limits) };
            best_move(&mut searchers[player], request)
        });
        winner.map_or(0.0, |winner| if winner == first { 1.0 } else { -1.0 })
    };
    Colour::BOTH.map(play).iter().sum()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::chu::Chu;
    use crate::game::Searchable;
    use crate::shogi::Shogi;

    #[test]
    fn each_games_values_are_in_range() {
        for mut parameters in [*Shogi::PARAMETERS, *Chu::PARAMETERS] {
            for (name, range, value) in parameters.fields() {
                assert!(range.contains(value), "{name}");
            }
        }
    }

    #[test]
    fn the_values_climb_toward_what_wins() {
        const PAIRS: u32 = 3000;
        let folder = tempfile::tempdir().unwrap();
        let mut tuning = Tuning::open::<Shogi>(&folder.path().join("new"), String::new()).unwrap();
        let mut rng = Rng::with_seed(1);
        let flaw = |it: Parameters| (it.futility - 200).abs() + (it.probcut_margin - 330).abs();
        for number in 0..PAIRS {
            let directions: Vec<_> =
                tuning.values.iter().map(|_| [-1.0, 1.0][rng.usize(..2)]).collect();
            let (perturbation, step) = schedule(number, PAIRS);
            let [up, down] = [1.0, -1.0].map(|it| tuning.perturbed(&directions, it * perturbation));
            tuning.step(&directions, step * f64::from(2 * (flaw(down) - flaw(up)).signum()));
        }
        assert!(flaw(tuning.perturbed(&vec![0.0; tuning.values.len()], 0.0)) < 20);
    }

    #[test]
    fn a_run_resumes_only_with_its_own_settings() {
        let folder = tempfile::tempdir().unwrap();
        let (path, bar) = (folder.path().join("tune.json"), ProgressBar::hidden());
        let run = SelfPlay { seed: 3, games: 8, nodes: 30, rule_set: None, network: None };
        let mut tuning = tune::<Shogi>(&run, &path, &bar).unwrap();
        assert_eq!(tuning.pairs_played, 4);

        (tuning.pairs_played, *tuning.values.get_mut("futility").unwrap()) = (3, 390.0);
        tuning.save(&path).unwrap();
        let resumed = tune::<Shogi>(&run, &path, &bar).unwrap();
        assert_eq!(resumed.pairs_played, 4);
        assert!((resumed.values["futility"] - 390.0).abs() < 1.0);
        let error = tune::<Chu>(&run, &path, &bar).err().unwrap();
        assert!(error.to_string().contains("--game shogi --games 8"), "{error}");
    }
}
