//! What every other module builds on: colours, scores, move lists and CPU dispatch.

mod colour;
mod error;
#[cfg(feature = "cli")]
pub mod file;
#[cfg_attr(all(feature = "web", target_family = "wasm"), path = "host_browser.rs")]
pub mod host;
pub mod isa;
pub mod memory;
mod move_list;
pub mod score;
pub mod table;
pub mod text;
mod zobrist;

pub use colour::Colour;
pub use error::ResourceError;
pub use isa::Isa;
pub use move_list::{Counter, MoveList, MoveWord, Sink};
pub use score::Score;
pub use zobrist::{table_index, zobrist_key};
