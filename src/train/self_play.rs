//! Plays the engine against itself.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::best_move::{best_move, soft_limit};
use super::development::develop;
use super::games::{GamesError, GamesWriter, ScoredMove, SelfPlayGame};
use super::trainable::Trainable;
use crate::arena::random_opening;
use crate::base::{Colour, MoveWord, Score, zobrist_key};
use crate::game::{GameLine, Notation};
use crate::nnue::Network;
use crate::search::{Request, Searcher};

/// An opening that leaves either side further ahead than this is replaced by another.
const MAX_OPENING_SCORE: Score = 1000;
/// One opening in this many is random, even where the others are [developed](develop).
const RANDOM_OPENINGS: u32 = 6;
/// A win is adjudicated once a side has kept [`Trainable::ADJUDICATION_SCORE`] for this many plies.
const ADJUDICATION_PLIES: i32 = 6;
/// One game in this many is played to its end, so that the network learns to finish.
const PLAYED_OUT: u32 = 6;
/// From this many nodes a move, every root move is searched.
const FULL_ROOT_NODES: u32 = 1000;
/// Below that, the shortlist has this many quiet moves, and one more for each [`NODES_PER_MOVE`].
const SHORTEST_LIST: u32 = 25;
const NODES_PER_MOVE: u32 = 25;

/// A run of games. Each depends on these settings and its number alone, whatever the threads.
pub struct SelfPlay {
    pub seed: u64,
    pub games: u32,
    /// The soft node limit of a move: no iteration starts after this many.
    pub nodes: u32,
    /// An index into [`Trainable::rule_sets`]. With none, the games alternate between them.
    pub rule_set: Option<u8>,
    /// The network that plays, if not the embedded one.
    pub network: Option<Arc<Network>>,
}

/// What a run added to its file.
#[derive(Default)]
pub struct SelfPlaySummary {
    pub games: u64,
    pub positions: u64,
}

impl SelfPlay {
    /// Plays, on the current rayon pool, the games that the file lacks.
    pub fn run<G: Trainable>(
        &self,
        path: &Path,
        bar: &ProgressBar,
    ) -> Result<SelfPlaySummary, GamesError> {
        let mut writer = GamesWriter::open::<G>(path, self.seed, self.nodes)?;
        let finished = std::mem::take(&mut writer.finished);
        bar.set_length(self.games.into());
        bar.set_position(finished.len() as u64);
        bar.reset_eta();
        let (output, next) = (Mutex::new((writer, SelfPlaySummary::default())), AtomicU64::new(0));
        (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| {
            let mut searcher = self.searcher();
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let numbers = numbers.take_while(|&n| n < self.games.into()).map(|n| n as u32);
            for number in numbers.filter(|number| !finished.contains(number)) {
                let game = self.play::<G>(&mut searcher, number);
                let (writer, summary) = &mut *output.lock().unwrap_or_else(PoisonError::into_inner);
                writer.append(&game)?;
                summary.games += 1;
                summary.positions += (game.plies.len() - game.random_plies) as u64;
                bar.set_message(format!("{} positions", summary.positions));
                bar.inc(1);
            }
            Ok(())
        })?;
        Ok(output.into_inner().unwrap_or_else(PoisonError::into_inner).1)
    }

    pub fn searcher(&self) -> Searcher {
        let mut searcher = Searcher::new();
        searcher.set_network(self.network.clone());
        // A transposition table that fits in the CPU's cache is faster. If this fails, the
        // default one serves.
        let _ = searcher.set_hash(1 + self.nodes as usize / 4000);
        searcher
    }

    pub fn play<G: Trainable>(&self, searcher: &mut Searcher, number: u32) -> SelfPlayGame {
        let (mut line, mut rng) = self.opening::<G>(searcher, number);
        let random = |mv: &G::Move| ScoredMove { move_word: mv.word(), score: 0 };
        let mut plies: Vec<_> = line.moves().iter().map(random).collect();
        let random_plies = plies.len();
        let winner = play_out(&mut line, rng.u32(..PLAYED_OUT) != 0, |line| {
            let request = Request { shortlist: self.shortlist::<G>(), ..self.request(line) };
            let (mv, score) = best_move(searcher, request);
            plies.push(ScoredMove { move_word: mv.word(), score: score as i16 });
            (mv, score)
        });
        let (start, rule_set) = (&line.positions()[0], self.rule_set_of::<G>(number));
        let is_usual = start.key() == G::start(G::rule_sets()[usize::from(rule_set)]).key();
        let sfen = if is_usual { String::new() } else { start.to_text(Notation::Usi) };
        SelfPlayGame { number, rule_set, sfen, random_plies, plies, winner }
    }

    fn shortlist<G: Trainable>(&self) -> Option<usize> {
        (G::SHORTLISTS && self.nodes < FULL_ROOT_NODES)
            .then_some((SHORTEST_LIST + self.nodes / NODES_PER_MOVE) as usize)
    }

    fn rule_set_of<G: Trainable>(&self, number: u32) -> u8 {
        self.rule_set.unwrap_or((number % G::rule_sets().len() as u32) as u8)
    }

    /// A game's balanced random opening, and the source of its further random choices.
    pub fn opening<G: Trainable>(
        &self,
        searcher: &mut Searcher,
        number: u32,
    ) -> (GameLine<G>, Rng) {
        // Hashing twice keeps the games of neighbouring seeds apart.
        let mut rng = Rng::with_seed(zobrist_key(zobrist_key(self.seed) ^ u64::from(number)));
        let rules = G::rule_sets()[usize::from(self.rule_set_of::<G>(number))];
        searcher.clear();
        // The limit grows, so that the loop ends even if the network finds no opening balanced.
        let mut lead = MAX_OPENING_SCORE;
        loop {
            let start = G::set_up(rules, &mut rng);
            let line = match G::DEVELOPING_PLIES.filter(|_| rng.u32(..RANDOM_OPENINGS) != 0) {
                Some(plies) => develop(start, rng.usize(plies), searcher, &mut rng),
                None => random_opening(start, rng.usize(G::RANDOM_PLIES), &mut rng),
            };
            if line.outcome().is_none() && best_move(searcher, self.request(&line)).1.abs() <= lead
            {
                return (line, rng);
            }
            lead += lead / 16;
        }
    }

    pub fn request<G: Trainable>(&self, line: &GameLine<G>) -> Request<G> {
        Request::new(line.clone(), soft_limit(self.nodes.into()))
    }
}

/// Plays the moves that `choose` gives, with their scores, and returns the winner.
pub fn play_out<G: Trainable>(
    line: &mut GameLine<G>,
    adjudicates: bool,
    mut choose: impl FnMut(&GameLine<G>) -> (G::Move, Score),
) -> Option<Colour> {
    // For how many plies sente has had a winning score, or if negative, gote.
    let mut streak: i32 = 0;
    loop {
        let side = line.position().side();
        if let Some(outcome) = line.outcome() {
            return outcome.winner;
        } else if line.position().may_declare() {
            return Some(side);
        } else if streak.abs() >= ADJUDICATION_PLIES && adjudicates {
            return Some(if streak > 0 { Colour::Sente } else { Colour::Gote });
        } else if line.moves().len() >= G::MAX_PLIES {
            return None;
        }
        let (mv, score) = choose(line);
        let leader = ([score, -score][side] / G::ADJUDICATION_SCORE).signum();
        streak = if leader == streak.signum() { streak + leader } else { leader };
        line.play(mv);
    }
}
