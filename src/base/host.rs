//! What the engine needs of its host, where that is an operating system. `host_browser.rs` has the
//! same for a browser.

use std::io::{self, Write};
pub use std::time::Instant;

pub const MAX_THREADS: i32 = 512;
pub const MAX_HASH_MEGABYTES: i32 = 1 << 20;

/// Writes the text and a newline at once, so that the client never sees a part of it.
pub fn print_line(text: &str) -> io::Result<()> {
    io::stdout().write_all(format!("{text}\n").as_bytes())
}

/// Whether a search must pause for the client to be heard. Here another thread listens.
#[inline(always)]
pub fn is_input_waiting() -> bool {
    false
}
