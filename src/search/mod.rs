//! Alpha-beta search, for any game.

mod control;
mod request;

pub use control::Control;
pub use request::{Bound, Clock, Limits, Line, Report, Request};
