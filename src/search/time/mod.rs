//! When a search ends: its limits, time management, and stopping from another thread.

mod clock;
mod control;
mod lag;
mod limits;
mod manager;
#[cfg(test)]
mod tests;

pub use clock::Clock;
pub use control::{Control, StopSignal};
pub use lag::LagMeter;
pub use limits::Limits;
pub use manager::TimeManager;
