//! Searching and solving any variant, with typed requests and reports.
//!
//! [`Engine`] works on the caller's thread. [`AsyncEngine`] works on a thread of its own, and plays a
//! game for a protocol.

mod async_engine;
mod bench;
mod book_move;
mod constraints;
mod finish;
mod job;
mod mop_up;
mod options;
mod perft;
mod points;
mod reply;
mod resources;
mod run;
#[cfg_attr(all(feature = "web", target_family = "wasm"), path = "search_queue.rs")]
mod search_thread;
mod solve;
mod strength;
mod sync_engine;
mod think;

pub use async_engine::{AsyncEngine, Message};
pub use bench::bench;
pub use constraints::{Constraints, Declaration};
pub use job::{Go, Mode, Task};
pub use options::{MAX_LEVEL, Options};
pub use reply::{Answer, Decision, Reply};
#[cfg(all(feature = "web", target_family = "wasm"))]
pub use search_thread::run_queued;
pub use sync_engine::Engine;
