//! The XBoard protocol, with the Alien Edition's double moves and highlights.
//!
//! Commands run in order. They wait while the engine is thinking about its move, except for those
//! that cut it short. Pondering and analysis hold nothing up: they start again after any change.

mod command;
mod mouse;
mod play;
mod ranks;
mod text;
mod timer;

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Instant;

use super::clients::Needs;
use super::options::{self, FIRST_RANK, MAX_HASH_MEGABYTES, MAX_THREADS};
use super::output::Output;
use super::{Event, Session};
use crate::base::Colour;
use crate::engine::{Engine, GameKind, Options, Variation};
use crate::game::MoveError;
use command::Command;
use mouse::Mouse;
use ranks::Ranks;
use timer::Timer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// Force mode.
    Watching,
    Playing(Colour),
    Analysing,
}

/// What the running search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Activity {
    Thinking,
    Hinting,
    Pondering,
    Analysing,
}

pub struct XBoard {
    engine: Engine,
    needs: Needs,
    output: Output,
    timer: Timer,
    mouse: Mouse,
    role: Role,
    activity: Option<Activity>,
    post: bool,
    /// The opponent's move that the last search foresaw.
    expected: Option<String>,
    /// The best line of the running analysis.
    analysis: Option<Variation>,
    /// Whether the result on this board has been announced.
    claimed: bool,
    waiting: VecDeque<Command>,
    /// How many of the waiting commands the running search has been shown.
    shown: usize,
    last_answer: Instant,
    finished: bool,
}

impl Session for XBoard {
    fn handle(&mut self, event: Event) {
        match event {
            Event::Input(input) => self.waiting.push_back(Command::parse(input)),
            Event::Recognised(needs) => self.waiting.push_back(Command::Adapt(needs)),
            Event::Engine(letter) => {
                if let Some(reply) = self.engine.open(letter) {
                    self.relay(reply);
                }
            }
        }
        while !self.is_over() {
            let Some(command) = self.next_command() else { return self.use_idle_time() };
            self.execute(command);
        }
    }

    fn is_over(&self) -> bool {
        self.finished || self.output.is_closed()
    }
}

impl XBoard {
    pub fn new(engine: Engine, needs: Needs) -> Self {
        Self {
            engine,
            needs,
            output: Output::default(),
            timer: Timer::new(),
            mouse: Mouse::default(),
            role: Role::Playing(Colour::Gote),
            activity: None,
            post: false,
            expected: None,
            analysis: None,
            claimed: false,
            waiting: VecDeque::new(),
            shown: 0,
            last_answer: Instant::now(),
            finished: false,
        }
    }

    /// Takes a command that may run now. One that cuts the search short stays in line, so that it
    /// also ends any search that a command before it starts.
    fn next_command(&mut self) -> Option<Command> {
        while matches!(self.activity, Some(Activity::Thinking | Activity::Hinting)) {
            match self.waiting.get(self.shown)? {
                Command::MoveNow | Command::Quit => self.engine.stop(),
                Command::Force | Command::New | Command::Result => self.abandon(),
                Command::Lift(_) | Command::Put(_) if self.shown == 0 => break,
                _ => {}
            }
            self.shown += 1;
        }
        self.shown = 0;
        self.waiting.pop_front()
    }

    fn execute(&mut self, command: Command) {
        let options = *self.engine.options();
        match command {
            Command::Greet => self.output.line(text::features()),
            Command::Adapt(needs) => {
                self.abandon();
                (self.needs, self.expected) = (needs, None);
                self.engine.constrain(needs.play);
            }
            Command::New => {
                if self.role != Role::Analysing {
                    self.set_role(Role::Playing(Colour::Gote));
                }
                self.timer.new_game();
                self.set_variant(Ok(GameKind::Chu));
                self.engine.forget();
            }
            Command::Variant(game) => self.set_variant(game),
            Command::SetBoard(fen) => self.set_board(fen),
            Command::Force | Command::Result | Command::ExitAnalysis => {
                self.set_role(Role::Watching);
            }
            Command::Go(arrived) => {
                self.set_role(Role::Playing(self.engine.board().side()));
                self.think(arrived);
            }
            Command::PlayOther => self.set_role(Role::Playing(!self.engine.board().side())),
            Command::Analyse => self.set_role(Role::Analysing),
            Command::Move { text, announced, arrived } => self.hear_move(&text, announced, arrived),
            Command::TakeBack { plies } => self.take_back(plies),
            Command::Ping(tag) => {
                if self.activity.is_none() {
                    self.engine.wait_until_ready();
                }
                self.say(format_args!("pong {tag}"));
            }
            Command::Status => self.status(),
            Command::Hint => self.hint(),
            Command::Book => self.output.line(" There is no opening book.\n"),
            Command::Post(post) => self.post = post,
            Command::Ponder(ponder) => self.configure(Options { ponder, ..options }),
            Command::Memory(megabytes) => {
                let hash_megabytes = megabytes.clamp(1, MAX_HASH_MEGABYTES);
                self.configure(Options { hash_megabytes, ..options });
            }
            Command::Cores(cores) => {
                self.configure(Options { threads: cores.clamp(1, MAX_THREADS), ..options });
            }
            Command::Option { name, value } => self.set_option(&name, &value),
            Command::TimeControl(control) => self.retime(|timer| timer.set_control(control)),
            Command::Depth(depth) => self.retime(|timer| timer.set_depth(depth)),
            Command::NodeRate(rate) => self.retime(|timer| timer.set_node_rate(rate)),
            Command::Time(remaining) => self.timer.set_remaining(remaining),
            Command::Lift(square) => self.lift(&square),
            Command::Put(square) => {
                let square = self.ranks().read(&square);
                if let Some(choice) = self.mouse.put(self.engine.board(), &square) {
                    self.output.line(choice);
                }
            }
            Command::Refused { cause, line } => self.say(format_args!("Error ({cause}): {line}")),
            Command::Quit | Command::EndOfInput => self.finished = true,
            Command::MoveNow | Command::Ignored => {}
        }
    }

    fn set_role(&mut self, role: Role) {
        self.abandon();
        (self.role, self.expected) = (role, None);
    }

    fn board_changed(&mut self) {
        (self.expected, self.claimed, self.mouse) = (None, false, Mouse::default());
    }

    fn retime(&mut self, change: impl FnOnce(&mut Timer)) {
        change(&mut self.timer);
        if self.activity == Some(Activity::Pondering) {
            self.abandon();
        }
    }

    fn configure(&mut self, options: Options) {
        if options == *self.engine.options() {
            return;
        }
        self.abandon();
        self.expected = None;
        let was_stale = self.engine.is_stale();
        if let Err(error) = self.engine.configure(options) {
            self.say(format_args!("tellusererror {error}"));
        } else if self.engine.is_stale() && !was_stale {
            self.say("tellusererror The game so far breaks the new rules: start a new one");
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        if options::is_eval_file(name) {
            // XBoard names the game only after the options, so a network for either will do.
            self.abandon();
            if let Err(error) = self.engine.set_network(options::eval_file(value)) {
                self.say(format_args!("tellusererror {error}"));
            }
            return;
        }
        match options::with_value(*self.engine.options(), name, value) {
            Ok(options) => self.configure(options),
            Err(error) => self.say(format_args!("tellusererror {error}")),
        }
    }

    fn set_variant(&mut self, game: Result<GameKind, String>) {
        self.abandon();
        self.board_changed();
        self.engine.set_game_refused(game.is_err());
        match game {
            Ok(game) => {
                self.configure(Options { game, ..*self.engine.options() });
                self.engine.set_start();
            }
            Err(name) => self.say(format_args!("Error (unsupported variant): {name}")),
        }
    }

    fn set_board(&mut self, fen: Result<String, &str>) {
        self.abandon();
        self.board_changed();
        self.engine.mark_stale();
        let set = |fen| self.engine.set_position(&format!("fen {fen}")).map_err(|e| e.to_string());
        if let Err(cause) = fen.map_err(str::to_owned).and_then(set) {
            self.say(format_args!("tellusererror Illegal position: {cause}"));
        }
    }

    fn hear_move(&mut self, text: &str, announced: bool, arrived: Instant) {
        let renumbered = self.ranks().read(text);
        self.engine.make_way_for(&renumbered);
        let board = self.engine.board();
        let is_dummy =
            self.needs.dummy_move == Some(text) && !announced && board.plies_played() == 0;
        let mv = match board.spell(&renumbered) {
            Err(_) if is_dummy => return,
            _ if self.engine.is_stale() => {
                return self.say(format_args!("Illegal move (no position): {text}"));
            }
            Err(MoveError::Repeats(_)) => {
                return self.say(format_args!("Illegal move (repeats a position): {text}"));
            }
            Err(_) => return self.refuse_move(text),
            Ok(mv) => mv,
        };
        if self.expected != Some(mv) || self.activity != Some(Activity::Pondering) {
            self.abandon();
        }
        self.engine.board_mut().play(&renumbered).expect("the move was just read");
        self.board_changed();
        if self.role == Role::Playing(self.engine.board().side()) {
            self.think(arrived);
        }
    }

    fn refuse_move(&mut self, text: &str) {
        let is_legal = |ranks: &Ranks| self.engine.board().spell(&ranks.read(text)).is_ok();
        match Ranks::other_than(self.engine.options()).filter(is_legal) {
            Some(other) => {
                self.say(format_args!("Illegal move (see the option {FIRST_RANK}): {text}"));
                self.say(other.advice(text));
            }
            None => self.say(format_args!("Illegal move: {text}")),
        }
    }

    fn lift(&mut self, text: &str) {
        let (board, square) = (self.engine.board(), self.ranks().read(text));
        let is_meant = |ranks: &Ranks| self.mouse.is_mistaken(board, &square, &ranks.read(text));
        let meant = Ranks::other_than(self.engine.options()).filter(is_meant);
        if let Some(highlight) = self.mouse.lift(board, &square) {
            self.output.line(highlight);
        } else if let Some(other) = meant {
            self.say(other.advice(text));
        }
    }

    fn ranks(&self) -> Ranks {
        Ranks::of(self.engine.options())
    }

    fn take_back(&mut self, plies: usize) {
        self.abandon();
        self.board_changed();
        (0..plies).for_each(|_| self.engine.board_mut().undo());
    }

    fn status(&mut self) {
        if self.role == Role::Analysing {
            let (elapsed, nodes) = self.engine.effort();
            let depth = self.analysis.as_ref().map_or(0, |line| line.depth);
            let centiseconds = elapsed.as_millis() / 10;
            self.output.line(format_args!("stat01: {centiseconds} {nodes} {depth} 0 0"));
        }
    }

    fn say(&mut self, line: impl Display) {
        self.output.line(text::quoting(line, self.needs.fatal_phrases));
    }
}
