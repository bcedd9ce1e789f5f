//! How another thread steers a running search.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::clock::Clock;
use crate::base::host::{self, Instant};

/// Tells the time since the search was asked for. Tests supply their own.
pub type Stopwatch = Box<dyn Fn() -> Duration + Send + Sync>;

/// Whether the engine's clock is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClockState {
    /// It is the opponent's time, so no time limit applies.
    Pondering,
    /// The clock has run `since` this reading of the stopwatch. `clock` replaces the request's.
    Ours { since: Duration, clock: Option<Clock> },
}

/// Ends a search or a solve from another thread. Clones share one signal, which stays set.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    /// Ends the work promptly, even if it has not begun. It still gives the best answer so far.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The handle of one search. Make it when the command arrives: its stopwatch starts then.
pub struct Control {
    stopwatch: Stopwatch,
    signal: StopSignal,
    /// The search has ended by itself, which a caller must not mistake for a `stop`.
    finished: AtomicBool,
    turn: Mutex<ClockState>,
    nodes: AtomicU64,
}

impl Control {
    pub fn new() -> Self {
        let start = Instant::now();
        Self::with_stopwatch(Box::new(move || start.elapsed()))
    }

    pub fn with_stopwatch(stopwatch: Stopwatch) -> Self {
        let turn = Mutex::new(ClockState::Ours { since: Duration::ZERO, clock: None });
        Self {
            stopwatch,
            signal: StopSignal::default(),
            finished: AtomicBool::new(false),
            turn,
            nodes: AtomicU64::new(0),
        }
    }

    pub fn stopped_by(self, signal: &StopSignal) -> Self {
        Self { signal: signal.clone(), ..self }
    }

    /// Suspends the time limits until [`ponder_hit`](Self::ponder_hit). The search may still end
    /// by itself before that, and the caller then holds its answer back.
    pub fn pondering(self) -> Self {
        Self { turn: Mutex::new(ClockState::Pondering), ..self }
    }

    /// Starts the engine's clock: the one given, or else the request's.
    pub fn ponder_hit(&self, clock: Option<Clock>) {
        let turn = ClockState::Ours { since: self.elapsed(), clock };
        *self.turn.lock().unwrap_or_else(PoisonError::into_inner) = turn;
    }

    /// Ends the search promptly, even if it has not begun. It still answers with a move.
    pub fn stop(&self) {
        self.signal.stop();
    }

    /// Whether to return at once: after a stop, or for the host to read its input.
    pub fn is_stopped(&self) -> bool {
        self.signal.is_stopped() || host::is_input_waiting()
    }

    /// Whether it is only the latter, so that the work is to be taken up again.
    pub fn is_paused(&self) -> bool {
        !self.signal.is_stopped() && host::is_input_waiting()
    }

    pub fn elapsed(&self) -> Duration {
        (self.stopwatch)()
    }

    /// How much of `time` has passed: 1 or more once all has, or after a stop.
    pub fn share_spent(&self, time: Option<Duration>) -> f64 {
        match time {
            _ if self.is_stopped() => 1.0,
            Some(Duration::ZERO) => 1.0,
            Some(time) => self.elapsed().div_duration_f64(time),
            None => 0.0,
        }
    }

    /// The nodes so far, a little behind the truth while the search runs.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Ordering::Relaxed)
    }

    pub(in crate::search) fn finish(&self) {
        self.finished.store(true, Ordering::Relaxed);
    }

    pub(in crate::search) fn is_over(&self) -> bool {
        self.is_stopped() || self.finished.load(Ordering::Relaxed)
    }

    /// Lets one handle serve several searches in a row.
    pub(in crate::search) fn begin(&self) {
        self.finished.store(false, Ordering::Relaxed);
        self.nodes.store(0, Ordering::Relaxed);
    }

    pub(in crate::search) fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Ordering::Relaxed);
    }

    pub(super) fn turn(&self) -> ClockState {
        *self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
