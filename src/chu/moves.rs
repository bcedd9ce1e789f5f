//! Moves.

use bytemuck::{Pod, Zeroable};

use super::square::{Direction, SQUARES, Square};
use super::star;
use crate::base::MoveWord;

/// The origin in the low byte, then six bits for the path, and two flags. The path of a direct
/// move is a slot of the origin's [star]; that of two steps is `8 * first + second`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Move(u16);

impl MoveWord for Move {}

impl Move {
    /// What the next path adds to the word.
    pub(super) const PATH_STRIDE: u16 = 1 << 8;
    pub(super) const PROMOTES: u16 = 1 << 14;
    const TWO_STEPS: u16 = 1 << 15;

    #[inline(always)]
    pub(super) const fn direct(from: Square, slot: usize, promotes: bool) -> Self {
        Self(
            from.index() as u16
                + slot as u16 * Self::PATH_STRIDE
                + promotes as u16 * Self::PROMOTES,
        )
    }

    #[inline(always)]
    pub(super) const fn two_steps(from: Square, first: Direction, second: Direction) -> Self {
        Self(Self::direct(from, 8 * first.index() + second.index(), false).0 | Self::TWO_STEPS)
    }

    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize & 0xff)
    }

    #[inline(always)]
    pub(super) const fn path(self) -> usize {
        (self.0 / Self::PATH_STRIDE) as usize % 64
    }

    #[inline(always)]
    pub const fn promotes(self) -> bool {
        self.0 & Self::PROMOTES != 0
    }

    #[inline(always)]
    pub(super) const fn steps(self) -> Option<(Direction, Direction)> {
        if self.0 & Self::TWO_STEPS == 0 {
            return None;
        }
        Some((Direction::from_index(self.path() / 8), Direction::from_index(self.path())))
    }

    /// Where the first of two steps lands.
    #[inline(always)]
    pub fn via(self) -> Option<Square> {
        self.steps().map(|(first, _)| self.from().step(first))
    }

    /// One load and no branch, so that the compiler shares it among a move's many readers.
    #[inline(always)]
    pub fn to(self) -> Square {
        /// With the origin in the high byte, the moves of a piece lie together.
        static DESTINATIONS: [Square; 1 << 16] = {
            let (mut squares, mut index) = ([Square::NONE; 1 << 16], 0);
            while index < SQUARES << 8 {
                let mv = Move((index as u16).swap_bytes());
                squares[index] = match mv.steps() {
                    None => star::slot_map(mv.from()).square[mv.path()],
                    Some((first, second)) => mv.from().step(first).step(second),
                };
                index += 1;
            }
            squares
        };
        DESTINATIONS[usize::from(self.0.swap_bytes())]
    }
}
