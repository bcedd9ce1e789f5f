//! Where the game is chosen. Nothing above this module names one.
//!
//! To add a game, give it a folder like `shogi/` and one in `nnue/`, and list it in `games.rs`.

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
