//! What the system can refuse.

use std::io;

use thiserror::Error;

/// Why the memory or the threads for a search could not be had.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// The megabytes asked for.
    #[error("cannot reserve {0} MB for the hash table")]
    Memory(usize),
    /// The megabytes asked for.
    #[error("cannot allocate {0} MB for the mate solver")]
    SolverMemory(usize),
    /// The threads asked for.
    #[error("cannot reserve the memory for {0} threads")]
    ThreadMemory(usize),
    /// The system's refusal.
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}
