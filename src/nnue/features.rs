//! The network's input features.
//!
//! Each side has its own perspective: the board turned so that it plays upward, and mirrored so that
//! its king is on the left. In a perspective every piece activates two features, one for its place
//! and one for its offset from that king. The second lets what is learnt of a king's safety hold
//! wherever it stands. The [threat features](super::threats) are numbered after those.

use crate::base::Colour;

/// The highest [`Nnue::phase`](super::Nnue::phase).
pub const PHASES: i32 = 16;

/// The two halves of a [`PieceSquare`](crate::game::PieceSquare).
#[derive(Clone, Copy, Debug)]
pub struct UnpackedPieceSquare {
    /// `2 * (kind + 1) + colour`. Below 2 it is no piece, and its features have no weight.
    pub piece: u8,
    /// A square in reading order, or after those, its slot among the pieces of its kind in hand.
    pub place: u8,
}

/// The two features of a place in a perspective, counted from the first feature of its piece.
#[derive(Clone, Copy, Debug)]
pub struct FeatureIndex([u16; 2]);

/// The sizes that decide a game's features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Files, and ranks.
    pub size: usize,
    pub kinds: usize,
    /// The most pieces of one kind in a hand.
    pub hand: usize,
    /// Offsets from the king stop growing here.
    pub radius: usize,
    /// How many threat features there are.
    pub threats: usize,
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

    /// A piece's features: its places, its offsets, and one for having no offset.
    pub const fn features_per_piece(self) -> usize {
        self.places() + self.span() * self.span() + 1
    }

    /// The features before this one belong to no piece.
    pub const fn first_feature(self) -> usize {
        2 * self.features_per_piece()
    }

    /// The threat features follow those of the pieces.
    #[inline(always)]
    pub const fn threat_feature(self, threat: usize) -> usize {
        (self.kinds + 1) * self.first_feature() + threat
    }

    pub const fn features(self) -> usize {
        self.threat_feature(self.threats)
    }

    pub const fn perspectives(self) -> usize {
        2 * (self.squares() + 1)
    }

    /// Numbers a side together with where its king is, if it has just one.
    #[inline(always)]
    pub fn perspective(self, colour: Colour, king: Option<usize>) -> usize {
        2 * king.unwrap_or(self.squares()) + colour.index()
    }

    /// The index of each place in each [perspective](Self::perspective).
    pub fn feature_indices(self) -> Vec<FeatureIndex> {
        (0..self.perspectives())
            .flat_map(|perspective| {
                (0..self.places()).map(move |place| self.feature_index(perspective, place))
            })
            .collect()
    }

    fn feature_index(self, perspective: usize, place: usize) -> FeatureIndex {
        let no_offset = self.features_per_piece() - 1;
        let turned = |square| [square, self.squares() - 1 - square][perspective % 2];
        let (place, offset) = if place >= self.squares() {
            (place, no_offset)
        } else if perspective / 2 == self.squares() {
            (turned(place), no_offset)
        } else {
            let (place, king) = (turned(place), turned(perspective / 2));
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
        FeatureIndex([place as u16, offset as u16])
    }

    /// The features that a piece activates in a perspective.
    #[inline(always)]
    pub fn features_of(
        self,
        indices: &[FeatureIndex],
        perspective: usize,
        piece_square: UnpackedPieceSquare,
    ) -> [usize; 2] {
        let FeatureIndex([place, offset]) =
            indices[perspective * self.places() + usize::from(piece_square.place)];
        let first =
            (usize::from(piece_square.piece) ^ (perspective % 2)) * self.features_per_piece();
        [first + usize::from(place), first + usize::from(offset)]
    }
}
