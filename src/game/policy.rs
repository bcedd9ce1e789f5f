//! The policy: a weight for each feature of a quiet move, learnt from self-play. It rates moves that
//! no search has yet tried.

use super::MoveOrdering;

/// A weight for each [move feature](MoveOrdering::move_features), and then for each
/// [place](MoveOrdering::move_places), on the scale of the histories.
#[derive(Clone, Copy)]
pub struct Policy<'a>(&'a [[u8; 2]]);

impl<'a> Policy<'a> {
    pub const HEADER_BYTES: usize = 14;

    /// Any weights that the file lacks count as zero, so that a game with new features can play
    /// before they are trained.
    pub const fn new(file: &'a [u8]) -> Self {
        match file.split_at_checked(Self::HEADER_BYTES) {
            Some((_, weights)) => Self(weights.as_chunks().0),
            None => Self(&[]),
        }
    }

    /// Where the weights are of a move with these features.
    #[inline(always)]
    pub fn indices<G: MoveOrdering>(position: &G, mv: G::Move, features: [usize; 4]) -> [usize; 6] {
        let ([a, b, c, d], [to, from]) = (features, position.move_places(mv));
        [a, b, c, d, G::MOVE_FEATURES + to, G::MOVE_FEATURES + from]
    }

    /// The higher, the likelier the move is to be best. Only differences within a position count.
    #[inline(always)]
    pub fn rate<G: MoveOrdering>(self, position: &G, mv: G::Move, features: [usize; 4]) -> i32 {
        let mut total = 0;
        for index in Self::indices(position, mv, features) {
            total += self.0.get(index).map_or(0, |&bytes| i32::from(i16::from_le_bytes(bytes)));
        }
        total
    }

    /// A game's policy file, as `docs/training.md` lays it out.
    #[cfg(any(test, feature = "tune"))]
    pub fn file<G: MoveOrdering>(weights: &[i16]) -> Vec<u8> {
        const VERSION: i16 = 1;
        let header = [VERSION, G::SIZE as i16, weights.len() as i16];
        let numbers = header.iter().chain(weights).flat_map(|number| number.to_le_bytes());
        b"ShishiPo".iter().copied().chain(numbers).collect()
    }
}
