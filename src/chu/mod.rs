//! Chu shogi.
