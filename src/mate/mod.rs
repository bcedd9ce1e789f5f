//! The mate solver: finds a mate by checks alone, or proves that there is none.
//!
//! It is a depth-first proof-number search (df-pn). The attacker moves at OR nodes and the defender
//! at AND nodes.
//!
//! | File | Holds |
//! |---|---|
//! | `solver`, `problem`, `solution` | A problem's conventions, and its answer |
//! | `in_play` | The solver inside a game's search |
//! | `shortest`, `alternatives` | Ever shorter mates, and other ones |
//! | `pv`, `line` | The line, and which drops in it are futile |
//! | `dfpn`, `node`, `children`, `delta`, `tt`, `path` | Df-pn itself |

mod alternatives;
mod children;
mod delta;
mod dfpn;
#[cfg(test)]
mod exhaustive;
mod in_play;
mod line;
mod node;
mod path;
mod problem;
mod pv;
mod result;
mod shortest;
mod solution;
mod solver;
mod stop;
#[cfg(test)]
mod tests;
mod tt;

pub use alternatives::Alternatives;
pub use in_play::{Burst, MateFinder};
pub use problem::{Interpositions, Problem};
pub use solution::{Solution, Verdict};
pub use solver::{Goal, Solver, Watch};
