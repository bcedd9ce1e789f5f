//! A move of any game. Each game also has a packed form of its own, which the search uses.

use std::fmt;
use std::str::FromStr;

use super::error::MoveError;
use super::piece::PieceKind;
use super::square::Square;

/// A move, which need not be legal. It reads and prints in USI notation.
///
/// ```
/// use shishi::Move;
///
/// let (from, to) = ("8h".parse()?, "2b".parse()?);
/// assert_eq!("8h2b+".parse(), Ok(Move::Normal { from, to, promotes: true }));
///
/// let igui: Move = "7g7f7g".parse()?;
/// assert_eq!(igui.from(), Some(igui.to()));
/// assert_eq!("P*5e".parse::<Move>()?.from(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A step, slide or jump.
    Normal {
        /// Where the piece stands.
        from: Square,
        /// Where it lands.
        to: Square,
        /// Whether it promotes there.
        promotes: bool,
    },
    /// Two steps by a lion, falcon or eagle. One that ends where it began is igui, or a pass.
    Double {
        /// Where the piece stands.
        from: Square,
        /// Where the first step lands.
        via: Square,
        /// Where the second does.
        to: Square,
    },
    /// A piece from the hand.
    Drop {
        /// What is dropped.
        kind: PieceKind,
        /// Where it lands.
        to: Square,
    },
}

impl Move {
    /// Where the piece stands. `None` for a drop.
    pub const fn from(self) -> Option<Square> {
        match self {
            Self::Normal { from, .. } | Self::Double { from, .. } => Some(from),
            Self::Drop { .. } => None,
        }
    }

    /// Where the first of two steps lands.
    pub const fn via(self) -> Option<Square> {
        if let Self::Double { via, .. } = self { Some(via) } else { None }
    }

    /// Where the piece ends.
    pub const fn to(self) -> Square {
        let (Self::Normal { to, .. } | Self::Double { to, .. } | Self::Drop { to, .. }) = self;
        to
    }

    /// Whether the piece promotes.
    pub const fn promotes(self) -> bool {
        matches!(self, Self::Normal { promotes: true, .. })
    }

    /// Reads a move whose squares `split` reads. A drop has `*` or `@`, a declined promotion may
    /// have `=`, and two steps may be written as two legs with a comma.
    pub(super) fn parse(
        text: &str,
        split: impl Fn(&str) -> Option<(Square, &str)>,
    ) -> Option<Self> {
        if let Some((letter, rest)) = text.split_once(['*', '@']) {
            let (kind, (to, rest)) = (PieceKind::new(letter.parse().ok()?, false)?, split(rest)?);
            return rest.is_empty().then_some(Self::Drop { kind, to });
        }
        let (from, rest) = split(text)?;
        let (next, mut rest) = split(rest)?;
        if matches!(rest, "" | "=" | "+") {
            return Some(Self::Normal { from, to: next, promotes: rest == "+" });
        }
        if let Some(second_leg) = rest.strip_prefix(',') {
            (_, rest) = split(second_leg).filter(|&(start, _)| start == next)?;
        }
        let (to, rest) = split(rest)?;
        matches!(rest, "" | "=").then_some(Self::Double { from, via: next, to })
    }
}

impl FromStr for Move {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        Self::parse(text, Square::split).ok_or_else(|| MoveError::Malformed(text.to_owned()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Normal { from, to, promotes: false } => write!(f, "{from}{to}"),
            Self::Normal { from, to, promotes: true } => write!(f, "{from}{to}+"),
            Self::Double { from, via, to } => write!(f, "{from}{via}{to}"),
            Self::Drop { kind, to } => write!(f, "{kind}*{to}"),
        }
    }
}
