//! The XBoard protocol, with the Alien Edition's double moves and highlights.
//!
//! Commands run in order. They wait while the engine is thinking about its move, except for those
//! that cut it short. Pondering and analysis hold nothing up: they start again after any change.

mod command;
mod mouse;
mod play;
mod ranks;
mod text;
mod time_control;

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::Path;

use super::clients::Needs;
use super::options::{self, FIRST_RANK, FileOption};
use super::output::Output;
use super::session::{Event, Session};
use crate::base::Colour;
use crate::base::host::{Instant, MAX_HASH_MEGABYTES, MAX_THREADS};
use crate::engine::{AsyncEngine, Options};
use crate::game::{Move, MoveError, Notation, Strictness};
use crate::search::PvLine;
use crate::variant::Variant;
use command::Command;
use mouse::Mouse;
use ranks::Ranks;
use time_control::TimeSettings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum XBoardMode {
    Force,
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
    engine: AsyncEngine,
    needs: Needs,
    output: Output,
    time_settings: TimeSettings,
    mouse: Mouse,
    mode: XBoardMode,
    activity: Option<Activity>,
    post: bool,
    /// The opponent's move that the last search foresaw.
    expected: Option<Move>,
    /// The best line of the running analysis.
    analysis: Option<PvLine>,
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
            Event::Engine(message) => {
                if let Some(reply) = self.engine.receive(message) {
                    self.relay(reply);
                }
            }
        }
        while !self.is_over() {
            let Some(command) = self.next_command() else {
                self.use_idle_time();
                return self.report_book_error();
            };
            self.execute(command);
            self.report_book_error();
        }
    }

    fn is_over(&self) -> bool {
        self.finished || self.output.is_closed()
    }
}

impl XBoard {
    pub fn new(engine: AsyncEngine, needs: Needs) -> Self {
        Self {
            engine,
            needs,
            output: Output::default(),
            time_settings: TimeSettings::new(),
            mouse: Mouse::default(),
            mode: XBoardMode::Playing(Colour::Gote),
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
                if self.mode != XBoardMode::Analysing {
                    self.set_mode(XBoardMode::Playing(Colour::Gote));
                }
                self.time_settings.new_game();
                self.set_variant(Ok(Variant::XBOARD_DEFAULT));
                self.engine.forget();
            }
            Command::Variant(game) => self.set_variant(game),
            Command::SetBoard(fen) => self.set_board(fen),
            Command::Force | Command::Result | Command::ExitAnalysis => {
                self.set_mode(XBoardMode::Force);
            }
            Command::Go(arrived) => {
                self.set_mode(XBoardMode::Playing(self.engine.board().side()));
                self.think(arrived);
            }
            Command::PlayOther => self.set_mode(XBoardMode::Playing(!self.engine.board().side())),
            Command::Analyse => self.set_mode(XBoardMode::Analysing),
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
            Command::Book => {
                let moves = self.engine.book_moves();
                self.output.line(text::book(self.engine.board(), &moves, self.ranks()));
            }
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
            Command::TimeControl(control) => {
                self.retime(|time_settings| time_settings.set_control(control))
            }
            Command::Depth(depth) => self.retime(|time_settings| time_settings.set_depth(depth)),
            Command::NodeRate(rate) => {
                self.retime(|time_settings| time_settings.set_node_rate(rate))
            }
            Command::Time(remaining) => self.time_settings.set_remaining(remaining),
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

    fn set_mode(&mut self, mode: XBoardMode) {
        self.abandon();
        (self.mode, self.expected) = (mode, None);
    }

    fn board_changed(&mut self) {
        (self.expected, self.claimed, self.mouse) = (None, false, Mouse::default());
    }

    fn retime(&mut self, change: impl FnOnce(&mut TimeSettings)) {
        change(&mut self.time_settings);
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
        if let Some(option) = options::file_option(name) {
            return self.set_file(option, options::path(value));
        }
        match options::with_value(*self.engine.options(), name, value) {
            Ok(options) => self.configure(options),
            Err(error) => self.say(format_args!("tellusererror {error}")),
        }
    }

    /// XBoard names the game only after the options, so a file for either will do.
    fn set_file(&mut self, option: FileOption, path: Option<&Path>) {
        self.abandon();
        match option {
            FileOption::Book => self.engine.set_book(path),
            FileOption::Eval => {
                if let Err(error) = self.engine.set_network(path) {
                    self.say(format_args!("tellusererror {error}"));
                }
            }
        }
    }

    /// Not by `tellusererror`, at which a match runner may give up on the engine.
    fn report_book_error(&mut self) {
        if let Some(cause) = self.engine.take_book_error() {
            self.say(format_args!("telluser The book is not used: {cause}"));
        }
    }

    fn set_variant(&mut self, game: Result<Variant, String>) {
        self.abandon();
        self.board_changed();
        self.engine.set_game_refused(game.is_err());
        match game {
            Ok(game) => {
                let options = *self.engine.options();
                self.configure(Options { rules: options.rules.with_game(game), ..options });
                self.engine.set_start();
            }
            Err(name) => self.say(format_args!("Error (unsupported variant): {name}")),
        }
    }

    fn set_board(&mut self, fen: Result<String, &str>) {
        self.abandon();
        self.board_changed();
        self.engine.mark_stale();
        let set = |fen| {
            self.engine
                .set_position(&format!("fen {fen}"), Notation::XBoard)
                .map_err(|e| e.to_string())
        };
        if let Err(cause) = fen.map_err(str::to_owned).and_then(set) {
            self.say(format_args!("tellusererror Illegal position: {cause}"));
        }
    }

    fn hear_move(&mut self, text: &str, announced: bool, arrived: Instant) {
        let renumbered = self.ranks().read(text);
        if let Some(mv) =
            Notation::XBoard.parse_move(&renumbered, self.engine.board().variant().size())
        {
            self.engine.make_way_for(mv);
        }
        let board = self.engine.board();
        let is_dummy =
            self.needs.dummy_move == Some(text) && !announced && board.plies_played() == 0;
        let mv = match board.parse_move(&renumbered, Notation::XBoard, Strictness::Client) {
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
        // Moves that XBoard spells alike lead to the same position.
        let spelling = |mv| board.move_text(mv, Notation::XBoard);
        if self.expected.map(spelling) != Some(spelling(mv))
            || self.activity != Some(Activity::Pondering)
        {
            self.abandon();
        }
        self.engine.board_mut().play_as(mv, Strictness::Client).expect("the move was just read");
        self.board_changed();
        if self.mode == XBoardMode::Playing(self.engine.board().side()) {
            self.think(arrived);
        }
    }

    fn refuse_move(&mut self, text: &str) {
        let is_legal = |ranks: &Ranks| {
            self.engine
                .board()
                .parse_move(&ranks.read(text), Notation::XBoard, Strictness::Client)
                .is_ok()
        };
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
        (0..plies).for_each(|_| _ = self.engine.board_mut().undo_move());
    }

    fn status(&mut self) {
        if self.mode == XBoardMode::Analysing {
            let (elapsed, nodes) = self.engine.spent();
            let depth = self.analysis.as_ref().map_or(0, |line| line.depth);
            let centiseconds = elapsed.as_millis() / 10;
            self.output.line(format_args!("stat01: {centiseconds} {nodes} {depth} 0 0"));
        }
    }

    fn say(&mut self, line: impl Display) {
        self.output.line(text::quoting(line, self.needs.fatal_phrases));
    }
}
