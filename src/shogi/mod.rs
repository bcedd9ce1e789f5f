//! The rules of shogi, on bitboards.

/// `table!(i in N => entry)` is `std::array::from_fn` for constants.
macro_rules! table {
    ($index:ident in $len:expr => $entry:expr) => {{
        let mut entries = [None; $len];
        let mut $index: usize = 0;
        while $index < $len {
            entries[$index] = Some($entry);
            $index += 1;
        }
        $crate::shogi::unwrap_all(&entries)
    }};
}

const fn unwrap_all<T: Copy, const N: usize>(entries: &[Option<T>; N]) -> [T; N] {
    let (mut values, mut i) = ([entries[0].unwrap(); N], 1);
    while i < N {
        values[i] = entries[i].unwrap();
        i += 1;
    }
    values
}

pub mod attacks;
mod bitboard;
mod cover;
mod ending;
mod exchange;
mod game;
mod hand;
mod legality;
mod mate_in_one;
mod mating;
mod movegen;
mod moves;
mod notation;
mod pair;
mod piece;
mod position;
mod scene;
mod setup;
mod square;
#[cfg(test)]
mod tests;
mod threats;
pub mod token;

pub use bitboard::{Bitboard, Window};
pub use cover::Cover;
pub use ending::{Impasse, Rules};
pub use hand::Hand;
pub use moves::{Move, Origin};
pub use pair::Pair;
pub use piece::{Gait, Kind, Piece};
pub use position::{Check, Shogi};
pub use square::Square;
