//! Alpha-beta search, for any game.

mod alpha_beta;
mod control;
mod correction;
mod cues;
mod deepening;
mod history;
mod move_pruning;
mod node;
mod node_pruning;
mod parameters;
mod picker;
mod pv;
mod queue;
mod quiescence;
mod recall;
mod repetition;
mod request;
mod scan;
mod searcher;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod worker;

pub use control::Control;
pub use request::{Bound, Clock, Limits, Report, Request};
pub use searcher::{ResourceError, STACK_BYTES, Searcher};
