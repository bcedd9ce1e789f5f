//! What the mate solver needs of shogi.
