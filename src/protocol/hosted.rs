//! USI with no threads, for a host that passes on each line and then lets the engine work.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::clients::Recogniser;
use super::dialect::Dialect;
use super::input::{self, Input};
use super::session::{Event, Session};
use super::usi::Usi;
use crate::engine::{AsyncEngine, Message, run_queued};

thread_local! {
    static EVENTS: RefCell<VecDeque<Event>> = RefCell::default();
    static SESSION: RefCell<Usi> = {
        let needs = Recogniser::new(Dialect::Usi).needs();
        let engine = AsyncEngine::new(needs.play, Dialect::Usi.default_options(), post);
        RefCell::new(Usi::new(engine.expect("it starts no thread"), Dialect::Usi, needs))
    };
}

/// Takes one or more lines. Commands that need no search are answered at once.
pub fn hear(lines: &[u8]) {
    input::read(lines, |input| {
        if !matches!(input, Input::End) {
            EVENTS.with_borrow_mut(|events| events.push_back(Event::Input(input)));
        }
    });
    deliver();
}

/// Searches until nothing is left to do, or more input is waiting.
pub fn work() {
    while run_queued() {
        deliver();
    }
}

fn post(message: Message) {
    // An answer lets further commands run, so it waits until its job has given up the resources.
    let is_progress = !message.is_answer();
    EVENTS.with_borrow_mut(|events| events.push_back(Event::Engine(message)));
    if is_progress {
        deliver();
    }
}

fn deliver() {
    SESSION.with(|session| {
        // The session is busy if a command of its own has caused the event, and then takes it next.
        let Ok(mut session) = session.try_borrow_mut() else { return };
        while let Some(event) = EVENTS.with_borrow_mut(VecDeque::pop_front) {
            if !session.is_over() {
                session.handle(event);
            }
        }
    });
}
