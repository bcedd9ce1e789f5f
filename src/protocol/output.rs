//! Lines to the client.

use std::fmt::Display;

use crate::base::host;

/// The most characters of a message that are shown. A message may quote a megabyte of input.
const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Default)]
pub struct Output {
    closed: bool,
}

impl Output {
    pub fn line(&mut self, text: impl Display) {
        log::debug!("> {text}");
        self.closed |= host::print_line(&text.to_string()).is_err();
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }
}

/// A message that quotes the user, as one short line of ASCII: clients differ in their encodings.
pub fn printable(message: impl Display) -> String {
    let message = message.to_string();
    let mut letters =
        message.chars().map(|c| if c.is_ascii_graphic() || c == ' ' { c } else { '?' });
    let shown: String = letters.by_ref().take(MAX_MESSAGE_CHARS).collect();
    if letters.next().is_some() { shown + "..." } else { shown }
}
