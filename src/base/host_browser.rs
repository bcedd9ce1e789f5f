//! What the engine needs of its host, where that is a browser. `web/src/engine/wasm.js` has the
//! other end. Only bytes and numbers cross, so no tool has to write glue for them.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::time::Duration;

pub const MAX_THREADS: i32 = 1;
/// A module can address 4 GB at most, and no allocation may take half of that.
pub const MAX_HASH_MEGABYTES: i32 = 1024;
/// Asking the host for input takes about a millisecond.
const POLL_INTERVAL: Duration = Duration::from_millis(30);

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn has_message() -> bool;
    safe fn argument_length() -> usize;
    /// Copies that many bytes, and goes on to the next argument.
    fn take_argument(into: *mut u8);
    fn print(text: *const u8, length: usize);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_micros((milliseconds() * 1000.0) as u64))
    }

    pub fn elapsed(self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}

impl std::ops::Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

thread_local! {
    /// When the host was last asked for input, and its answer.
    static LAST_POLL: Cell<(Instant, bool)> = const { Cell::new((Instant(Duration::ZERO), false)) };
}

pub fn print_line(text: &str) -> io::Result<()> {
    // SAFETY: the host only reads these bytes, and before it returns.
    unsafe { print(text.as_ptr(), text.len()) };
    Ok(())
}

/// The next of the byte strings that the host gave with its call.
pub fn next_argument() -> Vec<u8> {
    let mut bytes = vec![0; argument_length()];
    // SAFETY: the host writes as many bytes as it has just named.
    unsafe { take_argument(bytes.as_mut_ptr()) };
    bytes
}

/// Whether a search must pause for the client to be heard: a worker gets no message while it runs.
/// It stays true until [`note_input_heard`].
pub fn is_input_waiting() -> bool {
    let (asked, is_waiting) = LAST_POLL.get();
    if !is_waiting && asked.elapsed() >= POLL_INTERVAL {
        LAST_POLL.set((Instant::now(), has_message()));
    }
    LAST_POLL.get().1
}

pub fn note_input_heard() {
    LAST_POLL.set((Instant::now(), false));
}
