//! One generation of the training loop: play, train, and match the result against the network that
//! played.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use indicatif::ProgressBar;

use super::error::TrainError;
use super::factors::untrained;
use super::self_play::SelfPlay;
use super::trainable::Trainable;
use super::trainer::{TrainConfig, TrainingRun};
use crate::arena::{Adjudication, EngineLimits, EngineSpec, MatchConfig, MatchEvent, Openings};
use crate::arena::{RANDOM_PLIES, ResignRule, Sprt, Standings};
use crate::base::file::replace;
use crate::base::zobrist_key;
use crate::nnue::Network;
use crate::variant::Variant;

/// The network that plays: the last to have won its match.
const BEST_NETWORK: &str = "best.nnue";

/// Generation N keeps its files in `folder/N/`, and is finished once that holds a `result`. Each
/// stage resumes from its file, so a run that was stopped loses little.
pub struct Generation {
    pub game: Variant,
    pub folder: PathBuf,
    pub games: u32,
    pub nodes: u32,
    pub seed: u64,
    pub training: TrainConfig,
    /// How many generations' games are trained on, this one included.
    pub window: u32,
    /// Training starts from the material values, and not from the network that played.
    pub afresh: bool,
    /// The engine that plays the match.
    pub program: PathBuf,
    /// The match ends sooner if its SPRT is decided.
    pub match_games: usize,
    pub match_nodes: u64,
    /// The gain that the SPRT tells from none.
    pub match_elo: f64,
}

impl Generation {
    /// Runs the generation after the last finished one, on the current rayon pool.
    pub fn run<G: Trainable>(
        &self,
        bar: &ProgressBar,
        report: &dyn Fn(&str),
    ) -> Result<(), TrainError> {
        let failed = |error| TrainError::Folder(self.folder.clone(), error);
        let number = self.last_finished().map_err(failed)?.saturating_add(1);
        let [games, candidate, result] =
            ["games", "candidate.nnue", "result"].map(|name| self.file(number, name));
        fs::create_dir_all(self.folder.join(number.to_string())).map_err(failed)?;
        let best = self.folder.join(BEST_NETWORK);
        // A winner would overwrite the network that a link points to, which may be its only copy.
        if best.symlink_metadata().is_ok_and(|file| !file.is_file()) {
            return Err(failed(io::Error::other(format!("{BEST_NETWORK} is not a regular file"))));
        }
        if !best.exists() {
            G::embedded().save(&best)?;
        }
        let network = Arc::new(Network::load_for::<G>(&best)?);

        if !candidate.exists() {
            let width = self.training.width.unwrap_or(network.width());
            let start = if self.afresh { &untrained::<G>(width) } else { &*network };
            self.training.width_from(start)?;
            report(&format!("generation {number}: playing"));
            let self_play = SelfPlay {
                seed: zobrist_key(self.seed) ^ u64::from(number),
                games: self.games,
                nodes: self.nodes,
                rule_set: None,
                network: Some(Arc::clone(&network)),
            };
            self_play.run::<G>(&games, bar)?;
            bar.set_message("");

            report(&format!("generation {number}: training"));
            let recent = (1..=number).rev().take(self.window as usize);
            let files = recent.map(|number| self.file(number, "games"));
            let files: Vec<_> = files.filter(|file| file.exists()).collect();
            let interim = self.file(number, "interim.nnue");
            TrainingRun::<G>::open(self.training, start, &files, &interim)?.run(bar, report)?;
            fs::rename(interim, &candidate).map_err(failed)?;
        }

        report(&format!("generation {number}: matching"));
        let standings = self.play_match::<G>(number, [&candidate, &best], bar)?;
        let score = &standings.pairings[0];
        // A test that ran out of games goes to the likelier hypothesis.
        let has_won = self.sprt().llr(score.pairs) > 0.0;
        if has_won {
            Network::load_for::<G>(&candidate)?.save(&best)?;
        }
        let elo = score.pairs.elo().map(|elo| format!(", Elo {elo}")).unwrap_or_default();
        let line = format!(
            "generation {number}: {} - {} - {}{elo}; {BEST_NETWORK} {}",
            score.wins,
            score.losses,
            score.draws,
            if has_won { "is replaced" } else { "stays" }
        );
        replace(&result, format!("{line}\n").as_bytes()).map_err(failed)?;
        report(&line);
        Ok(())
    }

    /// 0 if there is none. The folders of earlier ones may have been deleted.
    fn last_finished(&self) -> io::Result<u32> {
        fs::create_dir_all(&self.folder)?;
        let entries = fs::read_dir(&self.folder)?.flatten();
        let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        Ok(numbers.filter(|&number| self.file(number, "result").exists()).max().unwrap_or(0))
    }

    fn file(&self, number: u32, name: &str) -> PathBuf {
        self.folder.join(number.to_string()).join(name)
    }

    fn sprt(&self) -> Sprt {
        Sprt { elo0: 0.0, elo1: self.match_elo, alpha: 0.05, beta: 0.05 }
    }

    fn play_match<G: Trainable>(
        &self,
        number: u32,
        networks: [&Path; 2],
        bar: &ProgressBar,
    ) -> Result<Standings, TrainError> {
        let limit = EngineLimits { nodes: Some(self.match_nodes), ..EngineLimits::default() };
        let engine = |network: &Path| {
            // The engines start in the folder, so that its name need not pass through the protocol.
            let name = network.strip_prefix(&self.folder).unwrap_or(network).display().to_string();
            EngineSpec {
                name: Some(name.clone()),
                dir: Some(self.folder.clone()),
                options: vec![("EvalFile".into(), name), ("USI_Hash".into(), "4".into())],
                ..EngineSpec::new(&self.program, limit)
            }
        };
        let config = MatchConfig {
            concurrency: rayon::current_num_threads(),
            openings: Openings::Random { plies: RANDOM_PLIES, seed: number.into() },
            adjudication: Adjudication {
                resign: Some(ResignRule {
                    moves: 3,
                    // The engines report points, in which this is an expected result of 97% or
                    // more. A converted score would change with the calibration, and a log is
                    // resumed only under the same settings.
                    score: G::ADJUDICATION_SCORE,
                    two_sided: true,
                }),
                draw: None,
                max_moves: Some(G::MAX_PLIES / 2),
            },
            sprt: Some(self.sprt()),
            log: Some(self.file(number, "match.jsonl")),
            ..MatchConfig::new(networks.map(engine).into(), self.game.into(), self.match_games)
        };
        bar.reset();
        bar.set_length(self.match_games as u64);
        Ok(config.run(&|| false, &mut |event| {
            if let MatchEvent::Started(standings) | MatchEvent::Finished(_, standings) = event {
                bar.set_position(standings.games() as u64);
            }
        })?)
    }
}
