//! Correction history: how far the evaluation has been out in positions that share some pieces,
//! or their last moves.

use super::gravity::update_history;
use super::quiet::PreviousMoves;
use crate::base::{Colour, memory, zobrist_key};
use crate::game::{CorrectionClass, DirtyPieces, PieceSquare};
use crate::nnue::Nnue;

/// Sente's pieces and gote's, both without the pawns; the pawns and kings; the strongest pieces.
const GROUPS: usize = 4;
/// One for each group, and one for the last two moves together.
const SLOW_TABLES: usize = GROUPS + 1;
/// After those: the last move, that move in its surroundings, and the move before.
const TABLES: usize = SLOW_TABLES + 3;
/// In each table.
const ENTRIES: usize = 1 << 14;

/// A correction is kept in this many parts to a point.
pub const CORRECTION_GRAIN: i32 = 64;

#[derive(Clone, Copy, Default)]
pub struct CorrectionKeys {
    /// A 16-bit hash of each group of pieces.
    groups: u64,
    /// A hash of the pieces around the last move. What a move is worth depends most on those.
    surroundings: u64,
}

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
        let (last, earlier) = (previous_moves[0].hash(), previous_moves[1].hash());
        let hash = |table| match table {
            ..GROUPS => keys.groups >> (16 * table),
            GROUPS => last ^ earlier >> 16,
            _ => [last, last ^ keys.surroundings, earlier][table - SLOW_TABLES],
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
        let groups = position
            .piece_squares()
            .fold(0, |hash, piece_square| hash ^ self.keys[piece_square.index()]);
        CorrectionKeys { groups, surroundings: 0 }
    }

    #[inline(always)]
    pub fn keys_after(
        &self,
        mut keys: CorrectionKeys,
        dirty: DirtyPieces,
        [sente, gote]: [u64; 2],
    ) -> CorrectionKeys {
        keys.surroundings = zobrist_key(sente ^ zobrist_key(gote));
        for piece_square in dirty.removed {
            keys.groups ^= self.keys[piece_square.index()];
        }
        for piece_square in dirty.added {
            keys.groups ^= self.keys[piece_square.index()];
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
    pub fn update(&mut self, indices: CorrectionIndices, bonus: i32, move_bonuses: [i32; 3]) {
        let CorrectionIndices(indices, side) = indices;
        for (table, index) in indices.into_iter().enumerate() {
            let bonus = table.checked_sub(SLOW_TABLES).map_or(bonus, |table| move_bonuses[table]);
            update_history(&mut self.entries[index][side], bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Continuation;
    use super::*;
    use crate::game::{Game, Notation};
    use crate::shogi::Shogi;

    #[test]
    fn a_correction_carries_to_what_shares_its_pieces_or_moves() {
        let start = Shogi::start(Default::default());
        let [pawn, rook, king] = ["7g7f", "2h6h", "5i4h"]
            .map(|text| Continuation::of(&start, start.parse_move(text, Notation::Usi).unwrap()));
        let indices = |groups, surroundings, moves| {
            CorrectionIndices::new(CorrectionKeys { groups, surroundings }, moves, Colour::Gote)
        };
        let mut history = CorrectionHistory::new::<Shogi>().unwrap();
        history.update(indices(0, 1, [pawn, rook]), 1, [10, 100, 1000]);

        let total =
            |groups, surroundings, moves| history.total(indices(groups, surroundings, moves));
        assert_eq!(total(0, 1, [pawn, rook]), 1115);
        assert_eq!(total(0, 2, [king, pawn]), 4);
        assert_eq!(total(u64::MAX, 2, [pawn, king]), 10);
        assert_eq!(total(u64::MAX, 1, [pawn, king]), 110);
        assert_eq!(total(u64::MAX, 1, [king, rook]), 1000);
        assert_eq!(total(u64::MAX, 1, [king, pawn]), 0);
    }
}
