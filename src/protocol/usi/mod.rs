//! USI and UCI, as one conversation.
//!
//! Commands run in order. While a job runs they wait, except for those that concern the job, and
//! those that an open-ended search would otherwise hold up for ever.

mod command;
mod text;

use std::collections::VecDeque;
use std::fmt::Display;

use super::clients::Needs;
use super::dialect::Dialect;
use super::options::{self, FileOption};
use super::output::{Output, printable};
use super::session::{Event, Session};
use crate::base::Colour;
use crate::base::host::Instant;
use crate::engine::{Answer, AsyncEngine, Go, Mode, Reply, Task};
use crate::game::Strictness;
use crate::mate::Verdict;
use crate::search::Limits;
use command::{Command, GoArgs};

/// The job that owes an answer.
#[derive(Clone, Copy)]
struct PendingGo {
    side: Colour,
    counting: bool,
    pondering: bool,
    /// It ends by itself, once it is no longer pondering.
    limited: bool,
    stopping: bool,
}

pub struct Usi {
    engine: AsyncEngine,
    dialect: Dialect,
    needs: Needs,
    output: Output,
    running: Option<PendingGo>,
    waiting: VecDeque<Command>,
    /// How many of the waiting commands the running job has been shown.
    shown: usize,
    last_answer: Instant,
    finished: bool,
}

impl Session for Usi {
    fn handle(&mut self, event: Event) {
        match event {
            Event::Input(input) => self.waiting.push_back(Command::parse(input, self.dialect)),
            Event::Recognised(needs) => self.waiting.push_back(Command::Adapt(needs)),
            Event::Engine(message) => {
                if let Some(reply) = self.engine.receive(message) {
                    self.relay(reply);
                }
            }
        }
        while !self.is_over() {
            let Some(command) = self.next_command() else { break };
            self.execute(command);
            self.report_book_error();
        }
    }

    fn is_over(&self) -> bool {
        self.finished || self.output.is_closed()
    }
}

impl Usi {
    pub fn new(engine: AsyncEngine, dialect: Dialect, needs: Needs) -> Self {
        Self {
            engine,
            dialect,
            needs,
            output: Output::default(),
            running: None,
            waiting: VecDeque::new(),
            shown: 0,
            last_answer: Instant::now(),
            finished: false,
        }
    }

    /// Takes a command that may run now. One that ends the running job stops it and stays in line,
    /// so that it also ends any job that a command before it starts.
    fn next_command(&mut self) -> Option<Command> {
        let Some(job) = &mut self.running else {
            self.shown = 0;
            return self.waiting.pop_front();
        };
        while !job.stopping {
            let open_ended = job.pondering || !job.limited;
            let is_next = self.shown == 0;
            let runs_now = match self.waiting.get(self.shown)? {
                Command::PonderHit(_) => job.pondering,
                Command::IsReady => open_ended || is_next && !job.counting,
                Command::Position(_) | Command::Display | Command::Refused(_) => {
                    open_ended && is_next
                }
                command => {
                    job.stopping = match command {
                        Command::Stop | Command::GameOver => true,
                        Command::Quit => !job.counting,
                        Command::Go(..) | Command::EndOfInput => open_ended,
                        _ => false,
                    };
                    false
                }
            };
            if runs_now {
                return self.waiting.remove(self.shown);
            }
            self.shown += 1;
        }
        self.engine.stop();
        None
    }

    fn execute(&mut self, command: Command) {
        match command {
            Command::Greet => self.output.line(text::greeting(self.dialect)),
            Command::Adapt(needs) => {
                self.needs = needs;
                self.engine.constrain(needs.play);
            }
            Command::IsReady => {
                if self.running.is_none() {
                    self.engine.wait_until_ready();
                }
                self.output.line("readyok");
            }
            Command::SetOption { name, value } => self.set_option(&name, &value),
            // Forgetting at the end of a game keeps the cost off the next one's clock.
            Command::NewGame | Command::GameOver => self.engine.forget(),
            Command::Position(Ok(text)) => {
                if let Err(error) = self.engine.set_position(&text, self.dialect.notation()) {
                    self.refuse(error);
                }
            }
            Command::Position(Err(cause)) => {
                self.engine.mark_stale();
                self.refuse(cause);
            }
            Command::Go(args, arrived) => self.go(*args, arrived),
            Command::PonderHit(args) => self.ponder_hit(&args),
            Command::Display => {
                self.warn_if_stale();
                self.output.line(text::display(self.engine.board()));
            }
            Command::Refused(cause) => self.refuse(cause),
            Command::Quit | Command::EndOfInput => self.finished = true,
            Command::Stop | Command::Ignored => {}
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        match options::file_option(name) {
            Some(FileOption::Eval) => return self.set_network(value),
            Some(FileOption::Book) => return self.engine.set_book(options::path(value)),
            None => {}
        }
        let changed = options::with_value(*self.engine.options(), name, value);
        if options::is_variant(name) {
            self.engine.set_game_refused(changed.is_err());
        }
        match changed {
            Ok(options) => self.engine.configure(options).unwrap_or_else(|why| self.refuse(why)),
            Err(why) => self.refuse(why),
        }
    }

    fn set_network(&mut self, value: &str) {
        match self.engine.set_network(options::path(value)) {
            Ok(Some(game)) if !game.is_same_game(self.engine.options().rules.variant()) => self
                .refuse(format_args!(
                    "{value}: the network is for the other game, and waits until that is chosen"
                )),
            Ok(_) => {}
            Err(why) => self.refuse(why),
        }
    }

    fn go(&mut self, args: GoArgs, arrived: Instant) {
        self.complain(&args);
        self.warn_if_stale();
        let board = self.engine.board();
        let side = board.side();
        let parse =
            |text: &String| board.parse_move(text, self.dialect.notation(), Strictness::Client);
        let search_moves = args.search_moves.iter().flat_map(parse).collect();
        if let Some(error) = args.search_moves.iter().find_map(|text| parse(text).err()) {
            self.refuse(format_args!("searchmoves: {error}"));
        }
        let (mode, limits) = if args.infinite {
            (Mode::Analyse, Limits { move_time: None, ..args.limits })
        } else {
            let mode = if args.ponder { Mode::Ponder } else { Mode::Play };
            (mode, Limits { clock: args.clock(side, self.dialect, &self.needs), ..args.limits })
        };
        let (task, mode) = match args.perft {
            Some(depth) => (Task::Perft { depth }, Mode::Play),
            None if args.mate => (Task::Mate { time: limits.move_time }, Mode::Play),
            None => (Task::Search { limits, search_moves, seeks_mate: args.seeks_mate }, mode),
        };
        let limited = match task {
            Task::Search { .. } => mode != Mode::Analyse && limits != Limits::default(),
            Task::Mate { time } => time.is_some(),
            Task::Perft { .. } => true,
        };
        self.running = Some(PendingGo {
            side,
            counting: args.perft.is_some(),
            pondering: mode == Mode::Ponder,
            limited,
            stopping: false,
        });
        // A command that waited for another job did not have its clock running meanwhile.
        self.engine.start(Go { task, mode, after: None }, arrived.max(self.last_answer));
    }

    fn ponder_hit(&mut self, args: &GoArgs) {
        self.complain(args);
        if let Some(job) = self.running {
            let clock = args.clock(job.side, self.dialect, &self.needs);
            let limited = job.limited || clock.is_some();
            self.running = Some(PendingGo { pondering: false, limited, ..job });
            self.engine.ponder_hit(clock);
        }
    }

    fn complain(&mut self, args: &GoArgs) {
        if !args.complaints.is_empty() {
            self.refuse(args.complaints.join("; "));
        }
    }

    fn relay(&mut self, reply: Reply) {
        let answer = match reply {
            Reply::Progress(progress) => {
                if progress.lines.is_empty() {
                    self.output.line(format_args!("info {}", text::effort(&progress)));
                }
                let ranked = self.engine.options().multi_pv > 1;
                for (line, rank) in progress.lines.iter().zip(1..) {
                    let rank = ranked.then_some(rank);
                    self.output.line(text::info(
                        self.engine.searched(),
                        &progress,
                        line,
                        rank,
                        self.dialect,
                    ));
                }
                return;
            }
            Reply::Answer(answer) => answer,
        };
        (self.running, self.last_answer) = (None, Instant::now());
        match answer {
            Answer::Decision(decision) => {
                self.output.line(text::best_move(self.engine.searched(), &decision, self.dialect))
            }
            Answer::Perft { by_move, total } => {
                self.output.line(text::perft(self.engine.searched(), &by_move, total, self.dialect))
            }
            Answer::Mate(Ok(solution)) => {
                for note in solution.notes() {
                    self.output.line(format_args!("info string {note}"));
                }
                self.output.line(text::checkmate(&solution.verdict));
            }
            Answer::Mate(Err(error)) => {
                self.refuse(error);
                self.output.line(text::checkmate(&Verdict::Timeout));
            }
            Answer::PerftStopped => self.refuse("perft was stopped"),
        }
    }

    fn warn_if_stale(&mut self) {
        if self.engine.is_stale() {
            let refused = if self.engine.is_game_refused() { "variant" } else { "position" };
            self.output.line(format_args!("info string the last {refused} was not accepted"));
        }
    }

    /// Not as an `error`, at which a match runner may give up on the engine.
    fn report_book_error(&mut self) {
        if let Some(cause) = self.engine.take_book_error() {
            self.output
                .line(format_args!("info string the book is not used: {}", printable(cause)));
        }
    }

    fn refuse(&mut self, cause: impl Display) {
        self.output.line(format_args!("info string error: {}", printable(cause)));
    }
}
