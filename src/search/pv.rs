//! Completes a principal variation from the transposition table.

use super::report::{Bound, PvLine};
use super::tt::TranspositionTable;
use crate::base::MoveWord;
use crate::base::isa::Plain;
use crate::base::score::{MATE, plies_to_mate};
use crate::game::{GameLine, Searchable};

/// A line stops short where the root failed high, and where a mate came from the table.
pub fn complete<G: Searchable>(
    line: &mut PvLine<G::Move>,
    root: &GameLine<G>,
    tt: &TranspositionTable,
) {
    let mate = plies_to_mate(line.score);
    let length = match mate {
        Some(plies) => plies.unsigned_abs(),
        None if line.bound == Bound::Lower => line.depth,
        None => 0,
    } as usize;
    if line.moves.len() >= length {
        return;
    }
    let mut game = root.clone();
    line.moves.iter().for_each(|&mv| game.play(mv));
    while line.moves.len() < length {
        let (position, mut moves) = (game.position(), game.legal_moves());
        let in_check = position.in_check(Plain);
        moves.retain(|&mv| position.is_safe(Plain, mv, in_check));
        let root_moves_next = line.moves.len().is_multiple_of(2);
        let next = match mate {
            Some(plies) if (plies > 0) == root_moves_next => win(position, tt).map(|(_, mv)| mv),
            Some(_) => longest_defence(position, &moves, tt),
            None => Some(G::Move::from_word(tt.probe(position.key()).move_word())),
        };
        let Some(mv) = next.filter(|mv| moves.contains(mv)) else { return };
        line.moves.push(mv);
        game.play(mv);
    }
}

/// The length and the first move of a known win for the side to move.
fn win<G: Searchable>(position: &G, tt: &TranspositionTable) -> Option<(i32, G::Move)> {
    if !position.in_check(Plain)
        && let Some(mv) = position.mate_in_one(Plain)
    {
        return Some((1, mv));
    }
    let entry = tt.probe(position.key());
    entry.is_win().then(|| (MATE - entry.score(0), G::Move::from_word(entry.move_word())))
}

/// A lost node stores no move, so its replies are compared by the wins that follow them.
fn longest_defence<G: Searchable>(
    position: &G,
    moves: &[G::Move],
    tt: &TranspositionTable,
) -> Option<G::Move> {
    let plies_after = |&mv: &G::Move| win(&position.after(mv), tt).map(|(plies, _)| plies);
    moves.iter().copied().max_by_key(plies_after)
}
