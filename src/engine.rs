//! The engine behind every protocol: it holds the options and the game, and runs one job at a time.
//!
//! Moves and positions cross this boundary as text, so a protocol never names a game's types.

mod board;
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
pub use job::{Go, Mode, Task};
pub use options::{Client, GameKind, MAX_LEVEL, Options};
pub use reply::{Answer, Decision, Progress, Reply, Variation};

use crate::chu::Chu;
use crate::game::SetupError;
use crate::nnue::{Network, NetworkError};
use crate::search::{Clock, Control, ResourceError};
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
}

pub struct Engine {
    client: Client,
    options: Options,
    board: Board,
    stale: bool,
    worker: Worker,
    post: Arc<dyn Fn(Letter) + Send + Sync>,
    jobs_started: u64,
    running: Option<Running>,
}

impl Engine {
    /// `post` is called on the search thread.
    pub fn new(
        client: Client,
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
            client,
            options,
            board: Board::start(&options, client),
            stale: false,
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
            let replayed = self.board.replay(&options, self.client);
            self.stale |= replayed.is_none();
            self.board = replayed.unwrap_or_else(|| Board::start(&options, self.client));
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
        self.board = Board::start(&self.options, self.client);
        self.stale = false;
    }

    /// Reads a position and the moves from it. After a refusal the board is stale.
    pub fn set_position(&mut self, text: &str) -> Result<(), SetupError> {
        self.stale = true;
        self.board = Board::parse(text, &self.options, self.client)?;
        self.stale = false;
        Ok(())
    }

    /// Records that the client meant to set a position, and failed.
    pub fn mark_stale(&mut self) {
        self.stale = true;
    }

    /// Whether the board is not the one that the client has. Jobs then answer without searching.
    pub fn is_stale(&self) -> bool {
        self.stale
    }

    /// Starts a job, in place of any other. Its clock has run since `asked`.
    pub fn start(&mut self, go: Go, asked: Instant) {
        self.abandon();
        self.jobs_started += 1;
        let control = Control::with_stopwatch(Box::new(move || asked.elapsed()));
        let control = Arc::new(if go.mode == Mode::Ponder { control.pondering() } else { control });
        let (hold, released) = mpsc::channel();
        let hold = (go.mode != Mode::Play).then_some(hold);
        self.running = Some(Running { control: Arc::clone(&control), hold });

        let (number, post) = (self.jobs_started, Arc::clone(&self.post));
        let board = (!self.stale).then(|| self.board.clone());
        let job = Job { go, options: self.options, client: self.client, control };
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
        if matches!(letter.reply, Reply::Answer(_)) {
            self.running = None;
        }
        Some(letter.reply)
    }
}
