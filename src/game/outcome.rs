//! How a game ended.

use std::fmt;

use crate::base::Colour;

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Colour>,
    /// The rule that ended the game.
    pub reason: Reason,
}

impl Outcome {
    pub(crate) const fn win(winner: Colour, reason: Reason) -> Self {
        Self { winner: Some(winner), reason }
    }

    pub(crate) const fn draw(reason: Reason) -> Self {
        Self { winner: None, reason }
    }
}

/// A rule that ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Shogi: in check with no move.
    Checkmate,
    /// Shogi: no move, though not in check.
    NoLegalMove,
    /// Shogi: a fourfold repetition in which one side gave all the checks.
    PerpetualCheck,
    /// Shogi, under the try rule: a king reached the other king's starting square.
    Try,
    /// A fourfold repetition.
    Repetition,
    /// Chu: the last royal was taken.
    RoyalsLost,
    /// Chu: no move.
    NoMove,
    /// Chu, `lishogi` rules: a side has only a royal left.
    BareKing,
    /// Chu, `lishogi` rules: a fourfold repetition in which one side kept attacking.
    Perpetual,
    /// Chu, `lishogi` rules: each side has only a royal left.
    KingsOnly,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate => "checkmate",
            Self::NoLegalMove => "no legal move",
            Self::PerpetualCheck => "perpetual check",
            Self::Try => "try",
            Self::Repetition => "repetition",
            Self::RoyalsLost => "royals-lost",
            Self::NoMove => "no-move",
            Self::BareKing => "bare-king",
            Self::Perpetual => "perpetual",
            Self::KingsOnly => "kings-only",
        })
    }
}

/// `sente`, `gote` or `draw`, then the reason.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} {}", self.reason),
            None => write!(f, "draw {}", self.reason),
        }
    }
}
