//! Game records, and moves and boards as people write them.
//!
//! [`Records`] reads KIF, KI2, BOD, CSA, JKF, PGN, USI lines, SFEN and FEN, and tells the format and
//! the game from the content. A [`GameRecord`] is written in any [`Format`].
//!
//! ```
//! use shishi::Colour;
//! use shishi::record::{Format, GameResult, Headers, Overrides, Records, Style};
//!
//! let text = "position startpos moves 7g7f 3c3d 8h2b+ resign";
//! for record in Records::from_text(text, Overrides::default())? {
//!     let mut record = record?;
//!     assert_eq!(record.result(), GameResult::Win(Colour::Sente));
//!
//!     let (board, last) = (record.board_at(2), record.moves()[2].mv());
//!     assert_eq!(Style::Western.move_text(&board, last), "Bx2b+");
//!     assert_eq!(Style::Japanese.move_text(&board, last), "▲２二角成");
//!
//!     record.headers.set(Headers::EVENT, "Club night");
//!     record.moves_mut()[2].add_comment("An early exchange.");
//!     record.add_variation(2, &["2g2f".parse()?])?;
//!     let pgn = record.write(Format::Pgn)?;
//!     assert!(pgn.contains("2. b2h8+ {An early exchange.} (2. h3h4)"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod csa;
mod ending;
mod error;
mod format;
mod game_record;
mod headers;
mod jkf;
mod kif;
mod notation;
mod overrides;
mod pgn;
mod reader;
mod remedy;
mod setup;
mod source;
mod usi;

pub use ending::{Ending, GameResult, Termination};
pub use error::RecordError;
pub use format::Format;
pub use game_record::{GameRecord, Line, RecordedMove};
pub use headers::Headers;
pub use notation::Style;
pub use overrides::Overrides;
pub use reader::Records;
pub(crate) use reader::read_position;
#[cfg(feature = "web")]
pub(crate) use setup::Setup;
pub(crate) use setup::with_the_rest;
