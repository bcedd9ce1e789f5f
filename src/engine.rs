//! The engine behind every protocol: it holds the options and the game, and runs one job at a time.
//!
//! Moves and positions cross this boundary as text, so a protocol never names a game's types.

mod board;
mod constraints;
mod count;
mod job;
mod options;
mod reply;
mod solve;
mod strength;
mod tables;
mod think;
mod worker;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use thiserror::Error;

pub(crate) use board::with_record;
pub use board::{AnyRecord, Board};
pub use constraints::{Constraints, Declaration};
pub use job::{Go, Mode, Task};
pub use options::{GameKind, MAX_LEVEL, Options};
pub use reply::{Answer, Decision, Progress, Reply, Variation};

use crate::chu::Chu;
use crate::game::SetupError;
use crate::nnue::{Network, NetworkError};
use crate::search::{Clock, Control, LagMeter, ResourceError};
use job::Job;
use worker::Worker;

/// Why the engine could not start.
#[derive(Debug, Error)]
#[error("cannot start the search thread: {0}")]
pub struct StartError(#[from] io::Error);

/// A reply on its way from the search thread. [`Engine::open`] reads it.
pub struct Letter {
    job: u64,
    reply: Reply,
}

/// The handle of the job that has yet to answer.
struct Running {
    control: Arc<Control>,
    /// The job keeps its answer back for as long as this lives.
    hold: Option<Sender<()>>,
    /// The ply that is searched, and the engine's clock there.
    ply: usize,
    clock: Option<Clock>,
    /// The stopwatch's reading when the engine's turn began, if it has.
    turn_began: Option<Duration>,
}

pub struct Engine {
    constraints: Constraints,
    options: Options,
    board: Board,
    stale: bool,
    game_refused: bool,
    lag_meter: LagMeter,
    worker: Worker,
    post: Arc<dyn Fn(Letter) + Send + Sync>,
    jobs_started: u64,
    running: Option<Running>,
}

impl Engine {
    /// `post` is called on the search thread.
    pub fn new(
        constraints: Constraints,
        options: Options,
        post: impl Fn(Letter) + Send + Sync + 'static,
    ) -> Result<Self, StartError> {
        let worker = Worker::spawn()?;
        // In the background, since clients give the greeting little time.
        worker.run(move |tables| {
            if let Err(error) = tables.fit(&options) {
                log::warn!("{error}");
            }
        });
        Ok(Self {
            constraints,
            options,
            board: Board::start(&options, constraints),
            stale: false,
            game_refused: false,
            lag_meter: LagMeter::default(),
            worker,
            post: Arc::new(post),
            jobs_started: 0,
            running: None,
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Takes all the options or none. Another game starts from its first position, and other rules
    /// replay the game so far. Any running job is abandoned.
    pub fn configure(&mut self, options: Options) -> Result<(), ResourceError> {
        self.abandon();
        self.worker.call(move |tables| tables.fit(&options))?;
        let old = std::mem::replace(&mut self.options, options);
        if options.game != old.game {
            self.set_start();
        } else if !options.has_rules_of(&old) {
            let replayed = self.board.replay(&options, self.constraints);
            self.stale |= replayed.is_none();
            self.board = replayed.unwrap_or_else(|| Board::start(&options, self.constraints));
        }
        // What the table learnt under other rules, or another price for a draw, would mislead.
        if options.game != old.game
            || !options.has_rules_of(&old)
            || (options.contempt, options.max_plies) != (old.contempt, old.max_plies)
        {
            self.forget();
        }
        Ok(())
    }

    /// Applies to the jobs that start from now on. No amendment is presumed that the game so far
    /// has broken.
    pub fn constrain(&mut self, constraints: Constraints) {
        let rules = |under| (self.options.shogi_rules(under), self.options.chu_rules(under));
        if rules(constraints) == rules(self.constraints) {
            self.constraints = constraints;
        } else if let Some(board) = self.board.replay(&self.options, constraints) {
            self.adopt(board, constraints);
        } else {
            self.constraints = Constraints { presumes_promote_on_entry: false, ..constraints };
            self.forget();
        }
    }

    /// Drops a presumed amendment if nothing else stands in the way of the opponent's move.
    pub fn make_way_for(&mut self, mv: &str) {
        let plain = Constraints { presumes_promote_on_entry: false, ..self.constraints };
        if plain != self.constraints
            && self.board.spell(mv).is_err()
            && let Some(board) = self.board.replay(&self.options, plain)
            && board.spell(mv).is_ok()
        {
            self.adopt(board, plain);
        }
    }

    fn adopt(&mut self, board: Board, constraints: Constraints) {
        (self.board, self.constraints) = (board, constraints);
        self.forget();
    }

    /// Loads a network in place of its game's embedded one, and says which game that is. With no
    /// path, or after a refusal, the embedded ones serve. Any running job is abandoned.
    pub fn set_network(&mut self, path: Option<&Path>) -> Result<Option<GameKind>, NetworkError> {
        self.abandon();
        let loaded = path.map(|path| Network::load(path).map(Arc::new)).transpose();
        let network = loaded.as_ref().ok().cloned().flatten();
        self.worker.run(|tables| tables.searcher().set_network(network));
        let game = |network: Arc<Network>| {
            if network.suits::<Chu>() { GameKind::Chu } else { GameKind::Shogi }
        };
        Ok(loaded?.map(game))
    }

    /// Drops what earlier searches learnt.
    pub fn forget(&self) {
        self.worker.run(|tables| tables.clear());
    }

    /// Returns once all slow preparation is done. No job may be running.
    pub fn wait_until_ready(&self) {
        self.worker.call(|_| ());
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn board_mut(&mut self) -> &mut Board {
        &mut self.board
    }

    pub fn set_start(&mut self) {
        self.board = Board::start(&self.options, self.constraints);
        self.stale = false;
    }

    /// Reads a position and the moves from it. After a refusal the board is stale.
    pub fn set_position(&mut self, text: &str) -> Result<(), SetupError> {
        self.stale = true;
        self.board = Board::parse(text, &self.options, self.constraints)?;
        self.stale = false;
        Ok(())
    }

    /// Records that the client meant to set a position, and failed.
    pub fn mark_stale(&mut self) {
        self.stale = true;
    }

    /// Records whether the game that the client last named is one that the engine does not play.
    /// While it is, every board is stale.
    pub fn set_game_refused(&mut self, refused: bool) {
        self.game_refused = refused;
    }

    pub fn is_game_refused(&self) -> bool {
        self.game_refused
    }

    /// Whether the board is not the one that the client has. Jobs then answer without searching.
    pub fn is_stale(&self) -> bool {
        self.stale || self.game_refused
    }

    /// Starts a job, in place of any other. Its clock has run since `asked`.
    pub fn start(&mut self, mut go: Go, asked: Instant) {
        self.abandon();
        self.jobs_started += 1;
        let control = Control::with_stopwatch(Box::new(move || asked.elapsed()));
        let control = Arc::new(if go.mode == Mode::Ponder { control.pondering() } else { control });
        let (hold, released) = mpsc::channel();
        let hold = (go.mode != Mode::Play).then_some(hold);
        let mut clock = None;
        if let Task::Search { limits, .. } = &mut go.task {
            limits.lag = self.lag_meter.lag(self.options.overhead(), self.constraints.surcharge);
            clock = limits.clock;
        }
        self.running = Some(Running {
            control: Arc::clone(&control),
            hold,
            ply: self.board.plies_played() + usize::from(go.after.is_some()),
            clock,
            turn_began: (go.mode == Mode::Play).then_some(Duration::ZERO),
        });

        let (number, post) = (self.jobs_started, Arc::clone(&self.post));
        let board = (!self.is_stale()).then(|| self.board.clone());
        let job = Job { go, options: self.options, constraints: self.constraints, control };
        self.worker.run(move |tables| {
            let send = |reply| post(Letter { job: number, reply });
            let answer = job.run(board, tables, &|progress| send(Reply::Progress(progress)));
            let _ = released.recv();
            send(Reply::Answer(answer));
            job.reclaim_memory(tables);
        });
    }

    /// Turns a ponder search into a real one, on the given clock or else on its own.
    pub fn ponder_hit(&mut self, clock: Option<Clock>) {
        if let Some(running) = &mut self.running {
            running.control.ponder_hit(clock);
            running.clock = clock.or(running.clock);
            running.turn_began = Some(running.control.elapsed());
            running.hold = None;
        }
    }

    /// Asks the running job to answer now.
    pub fn stop(&mut self) {
        if let Some(running) = &mut self.running {
            running.control.stop();
            running.hold = None;
        }
    }

    /// Ends the running job and discards its replies.
    pub fn abandon(&mut self) {
        self.stop();
        self.running = None;
    }

    /// The time and the nodes that the running job has spent.
    pub fn effort(&self) -> (Duration, u64) {
        let spent = |running: &Running| (running.control.elapsed(), running.control.nodes());
        self.running.as_ref().map(spent).unwrap_or_default()
    }

    /// The reply, unless its job was abandoned. An answer ends the job.
    pub fn open(&mut self, letter: Letter) -> Option<Reply> {
        if self.running.is_none() || letter.job != self.jobs_started {
            return None;
        }
        if matches!(letter.reply, Reply::Answer(_))
            && let Some(running) = self.running.take()
            && let Some((clock, began)) = running.clock.zip(running.turn_began)
        {
            self.lag_meter.record(running.ply, clock, running.control.elapsed() - began);
        }
        Some(letter.reply)
    }
}
