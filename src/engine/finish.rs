//! Telling when a game is won, and wants ending.

use super::options::MAX_LEVEL;
use crate::base::{Colour, Score};
use crate::game::{Game, GameLine, Square};
use crate::search::{Playable, Searcher};

/// A lead with odds of about nine to one, on the search's scale.
const DECISIVE: Score = 2000;
/// A lead that leaves the opponent no game to play.
const OVERWHELMING: Score = 10_000;
/// A side with no more pieces than this, its king and its hand included, has lost its army.
const REMNANT: usize = 4;
/// How long a full-strength search may hunt a bare king in its own way.
const PATIENCE_PLIES: usize = 20;

/// Whether the side to move faces a bare king or has an overwhelming lead. A decisive one will do over
/// a remnant, or in a game that has outlasted the usual length.
pub(super) fn is_won<G: Playable>(game: &GameLine<G>, searcher: &Searcher) -> bool {
    let position = game.position();
    let theirs = army(position, !position.side());
    let is_late = theirs <= REMNANT || game.moves().len() >= G::TYPICAL_PLIES as usize;
    theirs == 1 || searcher.evaluate(position) >= if is_late { DECISIVE } else { OVERWHELMING }
}

/// Whether the side to move faces a bare king, and has done so for long enough to mop up.
pub(super) fn wants_mop_up<G: Game>(game: &GameLine<G>, level: i32) -> bool {
    let is_bare = |position: &G| army(position, !game.position().side()) == 1;
    let wait = if level == MAX_LEVEL { PATIENCE_PLIES } else { 0 };
    is_bare(game.position()) && game.positions().iter().nth_back(wait).is_some_and(is_bare)
}

fn army<G: Game>(position: &G, colour: Colour) -> usize {
    let square = |index| Square::from_cell((index / G::SIZE, index % G::SIZE), G::SIZE);
    let pieces = (0..G::SIZE * G::SIZE).filter_map(|index| position.piece_at(square(index)));
    let held: usize = position.pieces_in_hand(colour).iter().map(|&(_, count)| count).sum();
    held + pieces.filter(|piece| piece.colour == colour).count()
}
