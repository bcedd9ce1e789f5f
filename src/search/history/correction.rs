//! Correction history: how far the evaluation has been out in positions that share some pieces,
//! or their last moves.

use super::gravity::update_history;
use super::quiet::PreviousMoves;
use crate::base::{Colour, memory, zobrist_key};
use crate::game::{CorrectionClass, DirtyPieces, PieceSquare};
use crate::nnue::Nnue;

/// Sente's pieces and gote's, both without the pawns; the pawns and kings; the strongest pieces.
const GROUPS: usize = 4;
/// One for each group, one for the last two moves, and one for the last alone.
const TABLES: usize = GROUPS + 2;
/// In each table.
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
pub struct CorrectionIndices([usize; TABLES], Colour);

impl CorrectionIndices {
    #[inline(always)]
    pub fn new(keys: CorrectionKeys, previous_moves: PreviousMoves, side: Colour) -> Self {
        let last = previous_moves[0].hash();
        let hash = |table| match table {
            ..GROUPS => keys.0 >> (16 * table),
            GROUPS => last ^ previous_moves[1].hash() >> 16,
            _ => last,
        };
        Self(std::array::from_fn(|table| table * ENTRIES + hash(table) as usize % ENTRIES), side)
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
        let entries = memory::table(TABLES * ENTRIES)?;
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
    pub fn update(&mut self, indices: CorrectionIndices, bonus: i32, last_move_bonus: i32) {
        let CorrectionIndices([others @ .., last_move], side) = indices;
        for index in others {
            update_history(&mut self.entries[index][side], bonus);
        }
        update_history(&mut self.entries[last_move][side], last_move_bonus);
    }
}

#[cfg(test)]
mod tests {
    use super::super::Continuation;
    use super::*;
    use crate::game::{Game, Notation};
    use crate::shogi::Shogi;

    #[test]
    fn only_the_last_moves_correction_carries_to_another_position_and_line() {
        let start = Shogi::start(Default::default());
        let [pawn, rook, king] = ["7g7f", "2h6h", "5i4h"]
            .map(|text| Continuation::of(&start, start.parse_move(text, Notation::Usi).unwrap()));
        let indices =
            |keys, moves| CorrectionIndices::new(CorrectionKeys(keys), moves, Colour::Gote);
        let mut history = CorrectionHistory::new::<Shogi>().unwrap();
        history.update(indices(0, [pawn, rook]), 10, 700);

        assert_eq!(history.total(indices(0, [pawn, rook])), 750);
        assert_eq!(history.total(indices(u64::MAX, [pawn, king])), 700);
        assert_eq!(history.total(indices(u64::MAX, [king, pawn])), 0);
    }
}
