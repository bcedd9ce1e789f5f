//! The engine on standard input and output.
//!
//! One thread reads lines and another searches. Both post to this one, which does all the writing.

mod input;
mod options;
mod output;
mod usi;
mod xboard;

use std::error::Error;
use std::io;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::chu::RuleSet;
use crate::engine::{Client, Engine, GameKind, Letter, Options};
use crate::game::Notation;
use crate::shogi::Impasse;
use input::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    Usi,
    Uci,
    XBoard,
}

impl Dialect {
    fn opened_by(first: &Input) -> Self {
        match first {
            Input::Line(line, _) if line == "xboard" => Self::XBoard,
            Input::Line(line, _) if line == "uci" => Self::Uci,
            _ => Self::Usi,
        }
    }

    fn client(self) -> Client {
        Client {
            notation: if self == Self::Usi { Notation::Usi } else { Notation::XBoard },
            hears_verdicts: self != Self::Uci,
            strict_chu_referee: self == Self::XBoard,
        }
    }

    fn default_options(self) -> Options {
        let mut options = Options::default();
        options.chu.set = if self == Self::XBoard { RuleSet::Classic } else { RuleSet::Lishogi };
        match self {
            Self::Usi => {}
            Self::Uci => options.impasse = Impasse::None,
            Self::XBoard => options.game = GameKind::Chu,
        }
        options
    }
}

const ENGINE_NAME: &str = concat!("Shishi ", env!("CARGO_PKG_VERSION"));

enum Event {
    Input(Input),
    Engine(Letter),
}

/// One client's conversation.
trait Session {
    fn handle(&mut self, event: Event);

    /// Whether the client has quit, or has stopped listening.
    fn is_over(&self) -> bool;
}

/// Serves a client until it quits or its input ends.
pub fn serve() -> Result<(), Box<dyn Error>> {
    let (sender, events) = mpsc::channel();
    let lines = sender.clone();
    thread::Builder::new().name("input".into()).spawn(move || {
        input::read(io::stdin().lock(), |input| drop(lines.send(Event::Input(input))));
    })?;
    let Ok(Event::Input(first)) = events.recv() else { return Ok(()) };

    let dialect = Dialect::opened_by(&first);
    let post = move |letter| drop(sender.send(Event::Engine(letter)));
    let engine = Engine::new(dialect.client(), dialect.default_options(), post)?;
    match dialect {
        Dialect::XBoard => converse(xboard::XBoard::new(engine), first, &events),
        _ => converse(usi::Usi::new(engine, dialect), first, &events),
    }
    Ok(())
}

fn converse(mut session: impl Session, first: Input, events: &Receiver<Event>) {
    for event in std::iter::once(Event::Input(first)).chain(events) {
        session.handle(event);
        if session.is_over() {
            break;
        }
    }
}
