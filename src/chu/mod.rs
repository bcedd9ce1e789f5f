//! Chu shogi: a 12 by 12 board, 46 pieces a side, no drops, and the lion.

mod attack_map;
mod attack_sweep;
mod attackers;
mod attacks;
mod bitboard;
mod byteboard;
mod disputes;
mod ending;
mod game;
mod king_hunt;
mod legality;
mod lion_rules;
mod mate_in_one;
mod mating;
mod movegen;
mod moves;
mod notation;
mod ordering;
mod parameters;
mod piece;
mod piece_moves;
mod piece_table;
mod position;
mod pseudo_attackers;
mod rank_pair;
mod rules;
mod see;
mod square;
mod star;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod training;

pub use attack_map::{AttackMap, STATES};
pub use bitboard::{Bitboard, PaddedBitboard};
pub use moves::Move;
pub use piece::Piece;
pub use piece_table::Class;
pub use position::Chu;
pub use rules::{RuleSet, Rules};
pub use square::Square;
