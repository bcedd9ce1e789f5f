//! The engine on standard input and output.
//!
//! One thread reads lines and another searches. Both post to this one, which does all the writing.

mod clients;
mod dialect;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub mod hosted;
mod input;
mod options;
mod output;
mod session;
mod usi;
mod xboard;

use std::error::Error;
use std::io;
use std::sync::mpsc;
use std::thread;

use crate::engine::AsyncEngine;
use clients::Recogniser;
use dialect::Dialect;
use input::Input;
use session::{Event, Session};

/// Serves a client until it quits or its input ends.
pub fn serve() -> Result<(), Box<dyn Error>> {
    let (sender, events) = mpsc::channel();
    let lines = sender.clone();
    thread::Builder::new().name("input".into()).spawn(move || {
        input::read(io::stdin().lock(), |input| drop(lines.send(Event::Input(input))));
    })?;
    let Ok(Event::Input(first)) = events.recv() else { return Ok(()) };

    let dialect = Dialect::opened_by(&first);
    let post = move |message| drop(sender.send(Event::Engine(message)));
    let recogniser = Recogniser::new(dialect);
    let needs = recogniser.needs();
    let engine = AsyncEngine::new(needs.play, dialect.default_options(), post)?;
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
