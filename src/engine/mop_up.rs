//! Mop-up: driving a bare king to where the search can see a mate.
//!
//! To the network such positions are all won alike, so a search that does not reach the mate may
//! wander for ever. This looks at one move and its reply, with an evaluation that measures progress.

use crate::base::Score;
use crate::base::isa::Plain;
use crate::base::score::{MATE, WON};
use crate::game::{GameLine, Move, Searchable, Square};
use crate::search::PvLine;

/// A piece that moves so far can fence a king in. Without one, the search knows better.
const LONG_MOVE: usize = 3;

// What the evaluation gives for each square or step.
const KING_NEARNESS: Score = 30;
const OFF_CENTRE: Score = 6;
const ROOM: Score = 3;
const PIECE_NEARNESS: Score = 2;
/// A piece that is lost counts so many times its value, so that no progress makes up for it.
const BLUNDER: Score = 16;

/// A set of squares: a word for each rank, and in it a bit for each file. Both count from 1.
type Squares = [u32; Square::MAX_SIZE + 2];

/// The move of `root_moves` to play in place of the search's `line`, if that does not win by force.
pub(super) fn better_move<G: Searchable>(
    game: &GameLine<G>,
    root_moves: &[G::Move],
    line: &PvLine<G::Move>,
    stalemate_draws: bool,
) -> Option<G::Move> {
    let position = game.position();
    // The search takes a stalemate for a win, whatever the referee does.
    let end = line.moves.iter().fold(*position, |now, &mv| now.after(mv));
    if line.score >= WON && (!stalemate_draws || end.in_check(Plain)) {
        return None;
    }
    let mut moves = position.safe_moves();
    let is_long = |mv: Move| mv.from().is_some_and(|from| from.distance(mv.to()) >= LONG_MOVE);
    if !moves.iter().any(|&mv| is_long(G::unpack_move(mv))) {
        return None;
    }
    moves.retain(|&mv| root_moves.contains(&mv) && game.occurrences(&position.after(mv)) == 0);
    moves.into_iter().max_by_key(|&mv| worst_case(position, mv))
}

/// The progress that is left after the king's best reply.
fn worst_case<G: Searchable>(position: &G, mv: G::Move) -> Score {
    let next = position.after(mv);
    let outcome =
        |reply| progress(&next.after(reply)) + position.gain(mv) - BLUNDER * next.gain(reply);
    let with_no_reply = if next.in_check(Plain) { MATE } else { -MATE };
    next.safe_moves().into_iter().map(outcome).min().unwrap_or(with_no_reply)
}

/// How near the side to move is to mating: its pieces are close, and the other king is shut in at the edge.
fn progress<G: Searchable>(position: &G) -> Score {
    let Some(target) = position.royal(!position.side()) else { return 0 };
    let nearness = |square: Square| (G::SIZE - square.distance(target)) as Score;
    let (mut pieces, mut walls, mut score) = (Squares::default(), Squares::default(), 0);
    for mv in position.moves().into_iter().map(G::unpack_move) {
        let Some(from) = mv.from() else { continue };
        if pieces[from.rank()] & 1 << from.file() == 0 {
            pieces[from.rank()] |= 1 << from.file();
            score += PIECE_NEARNESS * nearness(from);
        }
        walls[from.rank()] |= 1 << from.file();
        walls[mv.to().rank()] |= 1 << mv.to().file();
    }
    let off_centre = |line: usize| (2 * line).abs_diff(G::SIZE + 1) as Score;
    score += OFF_CENTRE * (off_centre(target.file()) + off_centre(target.rank()));
    score += KING_NEARNESS * position.royal(position.side()).map_or(0, nearness);
    score - ROOM * room(target, &walls, G::SIZE)
}

/// How many squares a king could walk to.
fn room(king: Square, walls: &Squares, size: usize) -> Score {
    let (mut room, files) = (Squares::default(), (1 << (size + 1)) - 2);
    room[king.rank()] = 1 << king.file();
    loop {
        let before = room;
        for rank in (1..=size).chain((1..size).rev()) {
            let near = room[rank - 1] | room[rank] | room[rank + 1];
            room[rank] |= (near | near << 1 | near >> 1) & files & !walls[rank];
        }
        if room == before {
            return room.iter().map(|rank| rank.count_ones() as Score).sum();
        }
    }
}
