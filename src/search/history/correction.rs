//! Correction history: how far the evaluation has been out in positions that share some pieces.

use super::gravity::update_history;
use super::quiet::PreviousMoves;
use crate::base::{Colour, memory, zobrist_key};
use crate::game::{CorrectionClass, DirtyPieces, PieceSquare};
use crate::nnue::Nnue;

/// Sente's pieces and gote's, both without the pawns; the pawns and kings; the strongest pieces.
const GROUPS: usize = 4;
/// The entries for a group, or for the last two moves.
const ENTRIES: usize = 1 << 14;

/// A correction is kept in this many parts to a point.
pub const CORRECTION_GRAIN: i32 = 64;

/// A 16-bit hash of each group of pieces.
#[derive(Clone, Copy, Default)]
pub struct CorrectionKeys(u64);

pub struct CorrectionHistory {
    /// What each piece-square adds to the keys.
    keys: Box<[u64]>,
    /// For each side to move.
    entries: Box<[[i16; 2]]>,
}

/// The entries that apply to one node.
#[derive(Clone, Copy)]
pub struct CorrectionIndices([usize; GROUPS + 1], Colour);

impl CorrectionIndices {
    #[inline(always)]
    pub fn new(keys: CorrectionKeys, previous_moves: PreviousMoves, side: Colour) -> Self {
        let moves = previous_moves[0].hash() ^ previous_moves[1].hash() >> 16;
        let hash = |group| if group < GROUPS { keys.0 >> (16 * group) } else { moves };
        Self(std::array::from_fn(|group| group * ENTRIES + hash(group) as usize % ENTRIES), side)
    }
}

impl CorrectionHistory {
    pub fn new<G: Nnue>() -> Option<Self> {
        let key = |index| {
            let piece = usize::from(G::unpack(PieceSquare::new(index)).piece);
            let Some(kind) = (piece / 2).checked_sub(1) else { return 0 };
            let is = |class| G::correction_class(kind) == class;
            let is_pawn = is(CorrectionClass::Pawn);
            let owns = |colour| !is_pawn && piece % 2 == colour;
            let groups = [
                owns(0),
                owns(1),
                is_pawn || is(CorrectionClass::Royal),
                is(CorrectionClass::Major),
            ];
            let mask =
                groups.iter().rfold(0, |mask, &is_in| (mask << 16) | (0xffff * u64::from(is_in)));
            zobrist_key(index as u64) & mask
        };
        let entries = memory::table((GROUPS + 1) * ENTRIES)?;
        let mut keys = memory::table(G::PIECE_SQUARES)?;
        keys.iter_mut().enumerate().for_each(|(index, place)| *place = key(index));
        Some(Self { keys, entries })
    }

    pub fn clear(&mut self) {
        self.entries.fill([0; 2]);
    }

    pub fn keys<G: Nnue>(&self, position: &G) -> CorrectionKeys {
        CorrectionKeys(
            position
                .piece_squares()
                .fold(0, |hash, piece_square| hash ^ self.keys[piece_square.index()]),
        )
    }

    #[inline(always)]
    pub fn keys_after(&self, mut keys: CorrectionKeys, dirty: DirtyPieces) -> CorrectionKeys {
        for piece_square in dirty.removed {
            keys.0 ^= self.keys[piece_square.index()];
        }
        for piece_square in dirty.added {
            keys.0 ^= self.keys[piece_square.index()];
        }
        keys
    }

    #[inline(always)]
    pub fn prefetch(&self, CorrectionIndices(indices, _): CorrectionIndices) {
        for index in indices {
            memory::prefetch_at(&self.entries, index);
        }
    }

    #[inline(always)]
    pub fn total(&self, CorrectionIndices(indices, side): CorrectionIndices) -> i32 {
        let mut total = 0;
        for index in indices {
            total += i32::from(self.entries[index][side]);
        }
        total
    }

    #[inline(always)]
    pub fn update(&mut self, CorrectionIndices(indices, side): CorrectionIndices, bonus: i32) {
        for index in indices {
            update_history(&mut self.entries[index][side], bonus);
        }
    }
}
