//! The engine on standard input and output.
//!
//! One thread reads lines and another searches. Both post to this one, which does all the writing.

mod clients;
mod input;
mod options;
mod output;
mod usi;
mod xboard;

use std::error::Error;
use std::io;
use std::sync::mpsc;
use std::thread;

use crate::chu::RuleSet;
use crate::engine::{Engine, GameKind, Letter, Options};
use crate::game::Notation;
use crate::shogi::Impasse;
use clients::{Needs, Recogniser};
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

    fn notation(self) -> Notation {
        if self == Self::Usi { Notation::Usi } else { Notation::XBoard }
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
    /// The next line shows who is at the other end.
    Recognised(Needs),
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
    let recogniser = Recogniser::new(dialect);
    let needs = recogniser.needs();
    let engine = Engine::new(needs.play, dialect.default_options(), post)?;
    let events = std::iter::once(Event::Input(first)).chain(events);
    match dialect {
        Dialect::XBoard => converse(xboard::XBoard::new(engine, needs), recogniser, events),
        _ => converse(usi::Usi::new(engine, dialect, needs), recogniser, events),
    }
    Ok(())
}

fn converse(
    mut session: impl Session,
    mut recogniser: Recogniser,
    events: impl Iterator<Item = Event>,
) {
    for event in events {
        if let Event::Input(Input::Line(line, _)) = &event
            && let Some(needs) = recogniser.hear(line)
        {
            session.handle(Event::Recognised(needs));
        }
        session.handle(event);
        if session.is_over() {
            break;
        }
    }
}
