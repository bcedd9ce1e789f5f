//! A move in 16 bits.

use bytemuck::{Pod, Zeroable};

use super::{Kind, Square};
use crate::base::MoveWord;

/// From the lowest bit: seven for the destination, seven for the origin, one for promotion.
/// A drop's origin is 81 plus its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Move(u16);

impl MoveWord for Move {}

/// Where the piece that moves comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Board(Square),
    Hand(Kind),
}

impl Move {
    /// What moving both ends of a move on by one square adds to its word.
    pub(super) const PARALLEL: u16 = 1 << 7 | 1;
    const PROMOTES: u16 = 1 << 14;

    #[inline(always)]
    pub const fn new(from: Square, to: Square, promotes: bool) -> Self {
        let promotion = if promotes { Self::PROMOTES } else { 0 };
        Self((from.index() << 7 | to.index()) as u16 | promotion)
    }

    #[inline(always)]
    pub const fn drop(kind: Kind, to: Square) -> Self {
        Self(((Square::COUNT + kind.index()) << 7 | to.index()) as u16)
    }

    #[inline(always)]
    pub(super) const fn origin_index(self) -> usize {
        (self.0 >> 7 & 127) as usize
    }

    #[inline(always)]
    pub(super) const fn is_drop(self) -> bool {
        self.origin_index() >= Square::COUNT
    }

    #[inline(always)]
    pub const fn origin(self) -> Origin {
        let index = self.origin_index();
        match Square::try_new(index) {
            Some(from) => Origin::Board(from),
            None => Origin::Hand(Kind::new((index - Square::COUNT) & 7)),
        }
    }

    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::new((self.0 & 127) as usize)
    }

    #[inline(always)]
    pub const fn promotes(self) -> bool {
        self.0 & Self::PROMOTES != 0
    }

    /// Whether the word is a move in some position's terms. The other methods assume so.
    #[inline(always)]
    pub(super) const fn is_well_formed(self) -> bool {
        let origins = Square::COUNT + if self.promotes() { 0 } else { Kind::IN_HAND.len() };
        let (to, origin) = (self.0 & 127, (self.0 & !Self::PROMOTES) >> 7);
        (to as usize) < Square::COUNT && (origin as usize) < origins
    }
}
