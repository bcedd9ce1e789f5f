//! How a position becomes rows of a network.
//!
//! Each side has its own view: the board turned so that it plays upward, and mirrored so that its
//! king is on the left. In a view every piece brings two rows, one for its place and one for its
//! offset from that king. The second lets what is learnt of a king's safety hold wherever it stands.
//! Each [sign](super::signs) that the side sees brings one more.

use super::network::Network;
use super::signs::{Sign, Topic};
use crate::base::{Colour, Isa, Score};
use crate::game::{Tactics, Token};

/// The highest [`Evaluate::phase`].
pub const PHASES: i32 = 16;

/// A game as a network sees it.
pub trait Evaluate: Tactics {
    const GEOMETRY: Geometry;
    /// In the order of their signs.
    const TOPICS: &[Topic];

    /// The network in the program.
    fn embedded() -> &'static Network;

    fn figure(token: Token) -> Figure;

    /// The square of the side's only royal, in reading order.
    fn king_place(&self, colour: Colour) -> Option<usize>;

    /// From 0 to [`PHASES`]. The side's linear weights vary with it.
    fn phase(&self, colour: Colour) -> i32;

    /// Shows `see` each sign, with the side that sees it.
    fn read_signs<I: Isa>(&self, isa: I, see: impl FnMut(Colour, Sign));

    /// What a kind is worth before any training.
    fn material(kind: usize) -> Score;

    /// Kinds that move alike have one number, and share weights in training. The pawn's is 0.
    fn family(kind: usize) -> usize;

    fn is_royal(kind: usize) -> bool;

    /// Whether a kind is among the few that dominate the board.
    fn is_strong(kind: usize) -> bool;
}

/// A piece in a place.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// `2 * (kind + 1) + colour`. Below 2 it is no piece, and its rows are zero.
    pub piece: u8,
    /// A square in reading order, or after those, a rank among the pieces of its kind in hand.
    pub place: u8,
}

/// The two rows of a place in a view, counted from the first row of its piece.
#[derive(Clone, Copy, Debug)]
pub struct Sight([u16; 2]);

/// The sizes that decide a game's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Files, and ranks.
    pub size: usize,
    pub kinds: usize,
    /// The most pieces of one kind in a hand.
    pub hand: usize,
    /// Offsets from the king stop growing here.
    pub radius: usize,
    /// How many different ones there are.
    pub signs: usize,
}

impl Geometry {
    pub const fn squares(self) -> usize {
        self.size * self.size
    }

    pub const fn places(self) -> usize {
        self.squares() + self.hand
    }

    /// The side of the square of offsets.
    pub const fn span(self) -> usize {
        2 * self.radius + 1
    }

    /// A piece's rows: its places, its offsets, and one for having no offset.
    pub const fn rows_per_piece(self) -> usize {
        self.places() + self.span() * self.span() + 1
    }

    /// The rows before this one belong to no piece.
    pub const fn first_row(self) -> usize {
        2 * self.rows_per_piece()
    }

    /// The rows of the signs follow those of the pieces.
    #[inline(always)]
    pub const fn row_of_sign(self, sign: usize) -> usize {
        (self.kinds + 1) * self.first_row() + sign
    }

    pub const fn rows(self) -> usize {
        self.row_of_sign(self.signs)
    }

    pub const fn views(self) -> usize {
        2 * (self.squares() + 1)
    }

    /// Numbers a side together with where its king is, if it has just one.
    #[inline(always)]
    pub fn view(self, colour: Colour, king: Option<usize>) -> usize {
        2 * king.unwrap_or(self.squares()) + colour.index()
    }

    /// The sight of each place in each [view](Self::view).
    pub fn sights(self) -> Vec<Sight> {
        (0..self.views())
            .flat_map(|view| (0..self.places()).map(move |place| self.sight(view, place)))
            .collect()
    }

    fn sight(self, view: usize, place: usize) -> Sight {
        let no_offset = self.rows_per_piece() - 1;
        let turned = |square| [square, self.squares() - 1 - square][view % 2];
        let (place, offset) = if place >= self.squares() {
            (place, no_offset)
        } else if view / 2 == self.squares() {
            (turned(place), no_offset)
        } else {
            let (place, king) = (turned(place), turned(view / 2));
            let mirrors = 2 * (king % self.size) >= self.size;
            let [(row, column), (king_row, king_column)] = [place, king].map(|square| {
                let column = square % self.size;
                (square / self.size, if mirrors { self.size - 1 - column } else { column })
            });
            let offset =
                |to: usize, from| (to + self.radius).saturating_sub(from).min(2 * self.radius);
            let cell = offset(row, king_row) * self.span() + offset(column, king_column);
            (row * self.size + column, self.places() + cell)
        };
        Sight([place as u16, offset as u16])
    }

    /// The rows that a figure brings to a view.
    #[inline(always)]
    pub fn rows_of(self, sights: &[Sight], view: usize, figure: Figure) -> [usize; 2] {
        let Sight([place, offset]) = sights[view * self.places() + usize::from(figure.place)];
        let first = (usize::from(figure.piece) ^ (view % 2)) * self.rows_per_piece();
        [first + usize::from(place), first + usize::from(offset)]
    }
}
