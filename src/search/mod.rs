//! Alpha-beta search, for any game.
//!
//! | File | Holds |
//! |---|---|
//! | `searcher`, `threads` | Lazy SMP |
//! | `deepening` | The root: iterative deepening, aspiration windows, MultiPV |
//! | `alpha_beta` | Principal variation search (PVS) |
//! | `node_pruning` | Reverse futility, razoring, null move, ProbCut, singular extensions |
//! | `move_pruning` | Late move reductions (LMR), futility and SEE pruning |
//! | `quiescence` | Quiescence search |
//! | `move_picker`, `history/` | Move ordering, and correction history |
//! | `tt`, `eval_cache` | The transposition table, and each thread's cache of evaluations |
//! | `time/`, `parameters` | Time management, and every margin |

mod alpha_beta;
mod deepening;
mod eval_cache;
mod history;
mod move_picker;
mod move_pruning;
mod move_queue;
mod node;
mod node_pruning;
mod parameters;
mod playable;
mod pv;
mod quiescence;
mod repetition;
mod report;
mod request;
mod scan;
mod searcher;
#[cfg(test)]
mod tests;
mod threads;
mod time;
mod tt;
mod worker;

pub use playable::Playable;
pub use report::{Bound, PvLine, Report};
pub use request::Request;
pub use searcher::Searcher;
pub use threads::STACK_BYTES;
pub use time::{Clock, Control, LagMeter, Limits, StopSignal};
