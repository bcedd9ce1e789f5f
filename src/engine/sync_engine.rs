//! The library's engine.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::points::publish;
use super::resources::Resources;
use crate::base::{ResourceError, Score};
use crate::game::{GameLine, Mating};
use crate::mate::{Goal, Interpositions, Problem, Solution, Solver, Watch};
use crate::nnue::{NetworkError, ScoreScale};
use crate::search::{Control, Limits, Playable, Report, Request, Searcher, StopSignal};
use crate::variant::{Board, Variant, with_game};

/// Searches, evaluates and solves positions of any variant, on the caller's thread. What it learns
/// in one search helps the next, until it is [cleared](Self::clear).
///
/// A deep search wants a few megabytes of stack, which is more than a new thread has by default.
pub struct Engine {
    resources: Resources,
    megabytes: usize,
    threads: usize,
    multi_pv: usize,
    interpositions: Interpositions,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// One thread, 64 MB of hash, and the embedded networks.
    pub fn new() -> Self {
        let (resources, interpositions) = (Resources::new(), Interpositions::Auto);
        Self { resources, megabytes: 64, threads: 1, multi_pv: 1, interpositions }
    }

    /// The memory for the transposition table or the solver's table, from the next call on.
    pub fn set_hash(&mut self, megabytes: usize) {
        self.megabytes = megabytes.max(1);
    }

    /// The threads that search, the caller's among them, from the next search on.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.max(1);
    }

    /// How many of the best moves get an exact score and a line.
    pub fn set_multi_pv(&mut self, lines: usize) {
        self.multi_pv = lines.max(1);
    }

    /// Which interposed drops count in the answers of [`solve`](Self::solve).
    pub fn set_interpositions(&mut self, interpositions: Interpositions) {
        self.interpositions = interpositions;
    }

    /// Loads a network in place of the embedded one for its game. On an error, nothing changes.
    pub fn load_network(&mut self, path: &Path) -> Result<(), NetworkError> {
        let (_, network) = Variant::load_network(path)?;
        self.resources.searcher().set_network(Some(Arc::new(network)));
        Ok(())
    }

    /// Forgets earlier searches, as before a new game.
    pub fn clear(&mut self) {
        self.resources.clear();
    }

    /// The network's score for the side to move, with no search. It overlooks any pending capture.
    ///
    /// ```
    /// use shishi::{Board, Engine, Variant};
    ///
    /// let no_rook = "lnsgkgsnl/7b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    /// assert!(Engine::new().evaluate(&Board::from_sfen(Variant::Shogi, no_rook)?) < -300);
    /// # Ok::<(), shishi::PositionError>(())
    /// ```
    pub fn evaluate(&mut self, board: &Board) -> Score {
        with_game!(board.line(), line => evaluate(self.resources.searcher(), line.position()))
    }

    /// Searches for the best move. The report has no line if the game is over.
    ///
    /// ```
    /// use shishi::{Board, Engine, Limits, Variant};
    ///
    /// let board = Board::from_sfen(Variant::Shogi, "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")?;
    /// let report = Engine::new().search(&board, Limits::nodes(1000))?;
    /// assert_eq!(report.best_move(), Some("G*5b".parse()?));
    /// assert_eq!(report.lines[0].mate_in(), Some(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&mut self, board: &Board, limits: Limits) -> Result<Report, ResourceError> {
        self.search_with(board, limits, &StopSignal::default(), &mut |_| {})
    }

    /// As [`search`](Self::search), but `stop` can end it, and `on_progress` hears of each iteration
    /// before the last.
    ///
    /// ```
    /// use std::{sync::mpsc, thread};
    /// use shishi::{Board, Engine, Limits, StopSignal, Variant};
    ///
    /// let (stop, (sender, depths)) = (StopSignal::default(), mpsc::channel());
    /// let signal = stop.clone();
    /// thread::spawn(move || {
    ///     depths.iter().find(|&depth| depth >= 3);
    ///     signal.stop();
    /// });
    /// let mut on_progress = |report: &shishi::Report| _ = sender.send(report.lines[0].depth);
    /// let (board, unlimited) = (Board::new(Variant::Shogi), Limits::default());
    /// let report = Engine::new().search_with(&board, unlimited, &stop, &mut on_progress)?;
    /// assert!(report.lines[0].depth >= 3);
    /// # Ok::<(), shishi::ResourceError>(())
    /// ```
    pub fn search_with(
        &mut self,
        board: &Board,
        limits: Limits,
        stop: &StopSignal,
        on_progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, ResourceError> {
        self.resources.fit(board.rules(), self.megabytes, self.threads)?;
        self.resources.reclaim();
        let (searcher, control) = (self.resources.searcher(), Control::new().stopped_by(stop));
        Ok(
            with_game!(board.line(), line => search(searcher, line, limits, self.multi_pv, control, on_progress)),
        )
    }

    /// Looks for a mate by checks alone, and then for the shortest, until `time` has passed or `stop`
    /// is set. The side to move attacks, unless it is in check and the other has no king.
    ///
    /// ```
    /// use std::time::Duration;
    /// use shishi::{Board, Engine, StopSignal, Variant, Verdict};
    ///
    /// let problem = Board::from_sfen(Variant::Shogi, "4k4/9/4P4/9/9/9/9/9/9 b G 1")?;
    /// let solution = Engine::new().solve(&problem, Duration::from_secs(60), &StopSignal::default())?;
    /// assert_eq!(solution.verdict, Verdict::Mate(vec!["G*5b".parse()?]));
    /// assert!(solution.is_shortest);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(
        &mut self,
        board: &Board,
        time: Duration,
        stop: &StopSignal,
    ) -> Result<Solution, ResourceError> {
        self.resources.fit(board.rules(), self.megabytes, self.threads)?;
        let (solver, control) = (self.resources.solver()?, Control::new().stopped_by(stop));
        let spent = |_| control.share_spent(Some(time));
        Ok(with_game!(board.line(), line => {
            solve(solver, Problem::new(*line.position(), self.interpositions), &spent)
        }))
    }
}

fn evaluate<G: Playable>(searcher: &Searcher, position: &G) -> Score {
    ScoreScale::new(position, G::POINTS_UNIT).to_points(searcher.evaluate(position))
}

fn search<G: Playable>(
    searcher: &mut Searcher,
    line: &GameLine<G>,
    limits: Limits,
    multi_pv: usize,
    control: Control,
    on_progress: &mut dyn FnMut(&Report),
) -> Report {
    let request = Request {
        root_moves: line.legal_moves(),
        multi_pv,
        uses_solver: true,
        ..Request::new(line.clone(), limits)
    };
    let scale = ScoreScale::new(line.position(), G::POINTS_UNIT);
    let mut relay = |report: &Report<G::Move>| on_progress(&publish::<G>(report, scale));
    publish::<G>(&searcher.search(request, &Arc::new(control), &mut relay), scale)
}

fn solve<G: Mating>(
    solver: &mut Solver,
    problem: Problem<G>,
    spent: &dyn Fn(u64) -> f64,
) -> Solution {
    solver
        .solve(&problem, Goal::SHORTEST, &Watch { spent, on_mate: &|_, _| () })
        .map(G::unpack_move)
}
