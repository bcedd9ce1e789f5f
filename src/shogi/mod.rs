//! Shogi, on bitboards.

mod attack_map;
mod attackers;
pub mod attacks;
mod bitboard;
mod disputes;
mod ending;
#[cfg(feature = "cli")]
mod formations;
mod game;
mod hand;
mod legality;
mod mate_in_one;
mod mating;
mod movegen;
mod moves;
mod notation;
mod ordering;
mod pair;
mod parameters;
mod piece;
pub mod piece_square;
mod position;
mod rules;
mod see;
mod setup;
mod square;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod training;

pub use attack_map::AttackMap;
pub use bitboard::{Bitboard, Window};
pub use hand::Hand;
pub use moves::{Move, Origin};
pub use pair::Pair;
pub use piece::{Gait, Kind, Piece};
pub use position::{Check, Shogi};
pub use rules::{Impasse, Rules};
pub use square::Square;
