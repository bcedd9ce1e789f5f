//! The public face of the rules.

use std::fmt;

use crate::base::Colour;
use crate::chu::{self, Chu, RuleSet};
use crate::engine::{AnyRecord, with_record};
use crate::game::perft::{self, LastPly};
use crate::game::{Game, GameLine, MoveError, Notation, Outcome, PositionError};
use crate::shogi::Shogi;

/// A game, with its rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Shogi.
    Shogi,
    /// Chu shogi by the historic rules.
    ChuClassic,
    /// Chu shogi as lishogi.org plays it.
    ChuLishogi,
}

impl Variant {
    fn chu_rules(self) -> Option<chu::Rules> {
        let set = match self {
            Self::Shogi => return None,
            Self::ChuClassic => RuleSet::Classic,
            Self::ChuLishogi => RuleSet::Lishogi,
        };
        Some(chu::Rules { set, ..chu::Rules::default() })
    }
}

/// A position and the moves that led to it. Moves are in USI notation.
///
/// ```
/// use shishi::{Board, Colour, Variant};
///
/// let mut board = Board::new(Variant::ChuClassic);
/// assert_eq!(board.perft(3), 48_315);
/// board.play("7j7h")?;
/// assert_eq!(board.side(), Colour::Gote);
/// assert_eq!(board.play("7h7f").unwrap_err().to_string(), "illegal move '7h7f'");
/// assert_eq!(board.undo().as_deref(), Some("7j7h"));
/// assert_eq!(board.legal_moves().len(), 36);
///
/// let mut board = Board::from_sfen(Variant::Shogi, "4k4/9/4P4/9/9/9/9/9/4K4 b G 1")?;
/// board.play("G*5b")?;
/// assert_eq!(board.sfen(), "4k4/4G4/4P4/9/9/9/9/9/4K4 w - 2");
/// assert_eq!(board.outcome().unwrap().to_string(), "sente checkmate");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Board(AnyRecord);

impl Board {
    /// The start of a game.
    pub fn new(variant: Variant) -> Self {
        Self(match variant.chu_rules() {
            Some(rules) => AnyRecord::Chu(GameLine::new(Chu::start(rules))),
            None => AnyRecord::Shogi(GameLine::new(Shogi::start(Default::default()))),
        })
    }

    /// A set-up position. Chu's SFEN is lishogi's.
    pub fn from_sfen(variant: Variant, sfen: &str) -> Result<Self, PositionError> {
        let (sfen, usi) = (sfen.trim_start_matches('\u{feff}'), Notation::Usi);
        Ok(Self(match variant.chu_rules() {
            Some(rules) => AnyRecord::Chu(GameLine::new(Chu::from_text(sfen, usi, rules)?)),
            None => {
                AnyRecord::Shogi(GameLine::new(Shogi::from_text(sfen, usi, Default::default())?))
            }
        }))
    }

    /// The current position. SFEN holds neither the history nor a deferred promotion.
    pub fn sfen(&self) -> String {
        with_record!(&self.0, record => record.position().to_text(Notation::Usi))
    }

    /// The side to move.
    pub fn side(&self) -> Colour {
        with_record!(&self.0, record => record.position().side())
    }

    /// The moves that may be played now, in no particular order: none once the game is over.
    pub fn legal_moves(&self) -> Vec<String> {
        with_record!(&self.0, record => {
            let text = |mv| record.position().move_text(mv, Notation::Usi);
            record.legal_moves().into_iter().map(text).collect()
        })
    }

    /// Plays any spelling of a legal move. On an error, nothing changes.
    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        with_record!(&mut self.0, record => record.play_text(text.trim(), Notation::Usi).map(drop))
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<String> {
        with_record!(&mut self.0, record => {
            record.undo().map(|mv| record.position().move_text(mv, Notation::Usi))
        })
    }

    /// The result, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        with_record!(&self.0, record => record.outcome())
    }

    /// Counts the lines of exactly `depth` moves, on this thread. Repetition is not tested.
    pub fn perft(&self, depth: u32) -> u64 {
        with_record!(&self.0, record => perft::count(record.position(), depth, LastPly::Count))
    }
}

/// A diagram in ASCII, on several lines.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&with_record!(&self.0, record => record.position().diagram()))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Board").field(&self.sfen()).finish()
    }
}
