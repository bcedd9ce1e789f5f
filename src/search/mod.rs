//! Alpha-beta search, for any game.
//!
//! | File | Holds |
//! |---|---|
//! | `searcher`, `threads`, `vote` | Lazy SMP |
//! | `deepening` | The root: iterative deepening, aspiration windows, MultiPV |
//! | `shortlist` | Fewer root moves, for self-play at a few hundred nodes |
//! | `mates` | The mate solver's share of a search |
//! | `alpha_beta` | Principal variation search (PVS) |
//! | `node_pruning` | TT cutoffs, reverse futility, razoring, null move, ProbCut |
//! | `extensions` | Singular extensions, hindsight, internal iterative reduction |
//! | `reductions` | Late move reductions (LMR) |
//! | `move_pruning` | Late move pruning, and pruning by the order, futility, history and SEE |
//! | `quiescence` | Quiescence search |
//! | `finishing` | What a won position adds to the evaluation |
//! | `move_picker`, `quiet_order`, `history/`, `history_updates` | Move ordering, and correction history |
//! | `sampling` | Nodes to train the policy on, in a build for tuning |
//! | `tt`, `eval_cache` | The transposition table, and each thread's cache of evaluations |
//! | `time/` | Time management |
//!
//! The margins are a game's [`Parameters`](crate::game::Parameters).

mod alpha_beta;
mod deepening;
mod eval_cache;
mod extensions;
mod finishing;
mod history;
mod history_updates;
mod mates;
mod move_picker;
mod move_pruning;
mod move_queue;
mod node;
mod node_pruning;
mod playable;
mod pv;
mod quiescence;
mod quiet_order;
mod reductions;
mod repetition;
mod report;
mod request;
#[cfg(any(test, feature = "tune"))]
mod sampling;
mod scan;
mod searcher;
mod shortlist;
#[cfg(test)]
mod tests;
mod threads;
mod time;
mod tt;
mod vote;
mod worker;

pub use playable::Playable;
pub use report::{Bound, PvLine, Report};
pub use request::Request;
#[cfg(any(test, feature = "tune"))]
pub use sampling::SampledNode;
pub use searcher::Searcher;
pub use threads::STACK_BYTES;
pub use time::{Clock, Control, LagMeter, Limits, StopSignal};
