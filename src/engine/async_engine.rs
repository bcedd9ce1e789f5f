//! The engine behind every protocol: it holds the options and the game, and runs one job at a time
//! on a thread of its own.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::constraints::Constraints;
use super::job::{Go, Job, Mode, Task};
use super::options::Options;
use super::reply::Reply;
use super::resources::Resources;
use super::run::Run;
use super::search_thread::SearchThread;
use crate::base::ResourceError;
use crate::base::host::Instant;
use crate::book::{Book, BookError, BookMove};
use crate::game::{Move, Notation, SetupError, Strictness};
use crate::nnue::NetworkError;
use crate::search::{Clock, Control, LagMeter};
use crate::variant::{Board, Variant};

/// A reply on its way from the search thread. [`AsyncEngine::receive`] reads it.
pub struct Message {
    job: u64,
    reply: Reply,
}

impl Message {
    pub fn is_answer(&self) -> bool {
        matches!(self.reply, Reply::Answer(_))
    }
}

/// The handle of the job that has yet to answer.
struct Running {
    control: Arc<Control>,
    /// The job may not answer before a stop or a ponder hit.
    must_wait: bool,
    /// Its answer, if that came early.
    held: Option<Message>,
    /// The ply that is searched, and the engine's clock there.
    ply: usize,
    clock: Option<Clock>,
    /// The stopwatch's reading when the engine's turn began, if it has.
    turn_began: Option<Duration>,
}

pub struct AsyncEngine {
    constraints: Constraints,
    options: Options,
    board: Board,
    /// Where the latest job started, which the moves in its replies are played from.
    searched: Arc<Board>,
    stale: bool,
    game_refused: bool,
    book: Option<Book>,
    /// Why the book was put aside, until the client is told.
    book_error: Option<BookError>,
    lag_meter: LagMeter,
    thread: SearchThread,
    post: Arc<dyn Fn(Message) + Send + Sync>,
    jobs_started: u64,
    running: Option<Running>,
}

impl AsyncEngine {
    /// `post` is called on the search thread, and on this one for an answer that had to wait.
    pub fn new(
        constraints: Constraints,
        options: Options,
        post: impl Fn(Message) + Send + Sync + 'static,
    ) -> Result<Self, ResourceError> {
        let thread = SearchThread::spawn()?;
        // In the background, since clients give the greeting little time.
        thread.run(move |resources| {
            if let Err(error) = fit(resources, &options) {
                log::warn!("{error}");
            }
        });
        let board = Board::new(options.rules_under(constraints));
        Ok(Self {
            constraints,
            options,
            searched: Arc::new(board.clone()),
            board,
            stale: false,
            game_refused: false,
            book: None,
            book_error: None,
            lag_meter: LagMeter::default(),
            thread,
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
        self.thread.call(move |resources| fit(resources, &options))?;
        let old = std::mem::replace(&mut self.options, options);
        if !options.rules.variant().is_same_game(old.rules.variant()) {
            self.set_start();
        } else if !options.rules.plays_like(old.rules) {
            let rules = options.rules_under(self.constraints);
            let replayed = self.board.replayed_under(rules);
            self.stale |= replayed.is_none();
            self.board = replayed.unwrap_or_else(|| Board::new(rules));
        }
        // What was learnt with another price for a draw would mislead.
        if (options.contempt, options.max_plies) != (old.contempt, old.max_plies) {
            self.forget();
        }
        Ok(())
    }

    /// Applies to the jobs that start from now on. No amendment is presumed that the game so far
    /// has broken.
    pub fn constrain(&mut self, constraints: Constraints) {
        let rules = self.options.rules_under(constraints);
        if rules == self.options.rules_under(self.constraints) {
            self.constraints = constraints;
        } else if let Some(board) = self.board.replayed_under(rules) {
            self.adopt(board, constraints);
        } else {
            self.constraints = Constraints { presumes_promote_on_entry: false, ..constraints };
            self.forget();
        }
    }

    /// Drops a presumed amendment if nothing else stands in the way of the opponent's move.
    pub fn make_way_for(&mut self, mv: Move) {
        let plain = Constraints { presumes_promote_on_entry: false, ..self.constraints };
        if plain != self.constraints
            && !self.board.allows(mv, Strictness::Client)
            && let Some(board) = self.board.replayed_under(self.options.rules_under(plain))
            && board.allows(mv, Strictness::Client)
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
    pub fn set_network(&mut self, path: Option<&Path>) -> Result<Option<Variant>, NetworkError> {
        self.abandon();
        let loaded = path.map(Variant::load_network).transpose();
        let (game, network) = match loaded {
            Ok(Some((game, network))) => (Ok(Some(game)), Some(Arc::new(network))),
            other => (other.map(|_| None), None),
        };
        self.thread.run(|resources| resources.searcher().set_network(network));
        game
    }

    /// Opens a book for the jobs that start from now on. With no path, or after an
    /// [error](Self::take_book_error), there is none.
    pub fn set_book(&mut self, path: Option<&Path>) {
        self.book = None;
        match path.map(Book::open).transpose() {
            Ok(book) => self.book = book,
            Err(error) => self.book_error = Some(error),
        }
    }

    /// What the book has for the board.
    pub fn book_moves(&mut self) -> Vec<BookMove> {
        if self.is_stale() { Vec::new() } else { self.look_up(&self.board.clone()) }
    }

    fn look_up(&mut self, board: &Board) -> Vec<BookMove> {
        let found = self.book.as_mut().map_or(Ok(Vec::new()), |book| book.moves(board));
        found.unwrap_or_else(|error| {
            (self.book, self.book_error) = (None, Some(error));
            Vec::new()
        })
    }

    /// Tells, once, why a book was put aside. That may happen whenever it is opened or consulted.
    pub fn take_book_error(&mut self) -> Option<BookError> {
        self.book_error.take()
    }

    /// Drops what earlier searches learnt.
    pub fn forget(&self) {
        self.thread.run(|resources| resources.clear());
    }

    /// Returns once all slow preparation is done. No job may be running.
    pub fn wait_until_ready(&self) {
        self.thread.call(|_| ());
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The board that the moves in a reply are played from.
    pub fn searched(&self) -> &Board {
        &self.searched
    }

    pub fn board_mut(&mut self) -> &mut Board {
        &mut self.board
    }

    pub fn set_start(&mut self) {
        self.board = Board::new(self.options.rules_under(self.constraints));
        self.stale = false;
    }

    /// Reads a position and the moves from it. After a refusal the board is stale.
    pub fn set_position(&mut self, text: &str, notation: Notation) -> Result<(), SetupError> {
        self.stale = true;
        self.board = Board::parse(self.options.rules_under(self.constraints), text, notation)?;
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
        let mut clock = None;
        if let Task::Search { limits, .. } = &mut go.task {
            limits.lag = self.lag_meter.lag(self.options.overhead(), self.constraints.surcharge);
            clock = limits.clock;
            if self.constraints.enforces_move_time {
                *limits = limits.with_deadline();
            }
        }
        self.running = Some(Running {
            control: Arc::clone(&control),
            must_wait: go.mode != Mode::Play,
            held: None,
            ply: self.board.plies_played() + usize::from(go.after.is_some()),
            clock,
            turn_began: (go.mode == Mode::Play).then_some(Duration::ZERO),
        });

        let (number, post) = (self.jobs_started, Arc::clone(&self.post));
        let mut board = self.board.clone();
        let is_known = !self.is_stale()
            && go.after.is_none_or(|mv| board.play_as(mv, Strictness::Client).is_ok());
        self.searched = Arc::new(board);
        let board = is_known.then(|| Arc::clone(&self.searched));
        let (options, constraints) = (self.options, self.constraints);
        let mut job = Job { go, options, constraints, control, book_moves: Vec::new() };
        if let Some(board) = board.as_deref().filter(|_| job.may_use_book()) {
            job.book_moves = self.look_up(board);
        }
        let mut run = Run::new(job, board);
        self.thread.run_steps(move |resources| {
            let send = |reply| post(Message { job: number, reply });
            let Some(answer) = run.resume(resources, &|progress| send(Reply::Progress(progress)))
            else {
                return false;
            };
            send(Reply::Answer(answer));
            run.job.reclaim_memory(resources);
            true
        });
    }

    /// Turns a ponder search into a real one, on the given clock or else on its own.
    pub fn ponder_hit(&mut self, clock: Option<Clock>) {
        if let Some(running) = &mut self.running {
            running.control.ponder_hit(clock);
            running.clock = clock.or(running.clock);
            running.turn_began = Some(running.control.elapsed());
        }
        self.release_answer();
    }

    /// Asks the running job to answer now.
    pub fn stop(&mut self) {
        if let Some(running) = &mut self.running {
            running.control.stop();
        }
        self.release_answer();
    }

    fn release_answer(&mut self) {
        if let Some(running) = &mut self.running {
            running.must_wait = false;
            running.held.take().into_iter().for_each(&*self.post);
        }
    }

    /// Ends the running job and discards its replies.
    pub fn abandon(&mut self) {
        self.stop();
        self.running = None;
    }

    /// The time and the nodes that the running job has spent.
    pub fn spent(&self) -> (Duration, u64) {
        let spent = |running: &Running| (running.control.elapsed(), running.control.nodes());
        self.running.as_ref().map(spent).unwrap_or_default()
    }

    /// The reply, unless its job was abandoned or must wait to answer. An answer ends the job.
    pub fn receive(&mut self, message: Message) -> Option<Reply> {
        let running = self.running.as_mut().filter(|_| message.job == self.jobs_started)?;
        if message.is_answer() && running.must_wait {
            running.held = Some(message);
            return None;
        }
        if message.is_answer()
            && let Some(running) = self.running.take()
            && let Some((clock, began)) = running.clock.zip(running.turn_began)
        {
            self.lag_meter.record(running.ply, clock, running.control.elapsed() - began);
        }
        Some(message.reply)
    }
}

fn fit(resources: &mut Resources, options: &Options) -> Result<(), ResourceError> {
    resources.fit(options.rules, options.hash_megabytes as usize, options.threads as usize)
}
