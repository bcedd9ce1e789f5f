//! A conversation with a client, in any protocol.

use super::clients::Needs;
use super::input::Input;
use crate::engine::Message;

pub enum Event {
    Input(Input),
    /// The next line shows who is at the other end.
    Recognised(Needs),
    Engine(Message),
}

/// One client's conversation.
pub trait Session {
    fn handle(&mut self, event: Event);

    /// Whether the client has quit, or has stopped listening.
    fn is_over(&self) -> bool;
}
