//! Where the game is chosen. Nothing above this module names one.
//!
//! To add a game, give it a folder like `shogi/` and one in `nnue/`, and list it in `games.rs`, in
//! `Variant::GAMES` too. Its rule options go in `options.rs`, and its handicaps in `handicaps.rs`.
//! Networks and self-play files tell games apart by the size of the board, so a second game of one
//! size needs a new version of both formats.

mod board;
mod games;
mod handicaps;
mod options;

pub use board::Board;
pub(crate) use games::with_game;
pub use games::{AnyLine, Rules, Variant};
pub use handicaps::Handicap;
pub use options::{
    IMPASSE, PROMOTE_ON_ENTRY, RULE_OPTIONS, RULE_SET, RuleError, RuleOption, is_same_word,
};
