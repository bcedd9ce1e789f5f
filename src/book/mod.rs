//! Opening books in YaneuraOu's `.db` format, for either game.

mod builder;
mod choice;
mod error;
mod flip;
mod format;
mod in_memory;
mod on_disk;
mod reader;

pub use builder::BookBuilder;
pub use choice::{choose, good_moves};
pub use error::{BookError, BookFault};
pub use format::BookMove;
pub use reader::Book;
