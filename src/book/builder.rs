//! Makes a book from games.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use super::format::{BookMove, HEADER, Sfen};
use crate::game::{Move, Strictness};
use crate::variant::Board;

/// No search backs these moves, but YaneuraOu by default passes over those of a low depth.
const NOMINAL_DEPTH: i32 = 32;

/// Counts the moves of games. It prints as a sorted `.db` file.
#[derive(Default)]
pub struct BookBuilder {
    /// By SFEN, without its move number.
    entries: HashMap<String, Entry>,
}

struct Entry {
    /// The lowest at which the position arose.
    move_number: u32,
    /// How often each move met each reply, in the order of their first games.
    counts: Vec<(Move, Option<Move>, u64)>,
}

impl BookBuilder {
    /// Adds the first `plies` moves of the game that led to `game`.
    pub fn add(&mut self, game: &Board, plies: usize) {
        let (mut board, moves) = (game.start(), game.history());
        for (ply, &mv) in moves.iter().enumerate().take(plies) {
            let (sfen, reply) = (board.sfen(), moves.get(ply + 1).copied());
            let number = sfen.rsplit(' ').next().and_then(|number| number.parse().ok());
            let move_number = number.expect("an SFEN ends in its move number");
            let entry = self.entries.entry(Sfen::of(&sfen).to_string());
            let entry = entry.or_insert(Entry { move_number, counts: Vec::new() });
            entry.move_number = entry.move_number.min(move_number);
            match entry.counts.iter_mut().find(|known| (known.0, known.1) == (mv, reply)) {
                Some((.., count)) => *count += 1,
                None => entry.counts.push((mv, reply, 1)),
            }
            board.play_as(mv, Strictness::Client).expect("the move was played in this game");
        }
    }

    pub fn positions(&self) -> usize {
        self.entries.len()
    }
}

impl Entry {
    /// The most played first, each with its most played reply.
    fn moves(&self) -> Vec<BookMove> {
        let mut counts = self.counts.clone();
        counts.sort_by_key(|&(.., count)| Reverse(count));
        let mut moves = Vec::<BookMove>::new();
        for (mv, reply, count) in counts {
            match moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) => {
                    (known.reply, known.count) = (known.reply.or(reply), known.count + count)
                }
                None => moves.push(BookMove { mv, reply, score: 0, depth: NOMINAL_DEPTH, count }),
            }
        }
        moves.sort_by_key(|entry| Reverse(entry.count));
        moves
    }
}

impl fmt::Display for BookBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A space sorts before all else in an SFEN, so the move numbers would not change this order.
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_unstable_by_key(|&(sfen, _)| sfen);
        writeln!(f, "{HEADER}")?;
        for (sfen, entry) in entries {
            writeln!(f, "sfen {sfen} {}", entry.move_number)?;
            entry.moves().iter().try_for_each(|entry| writeln!(f, "{entry}"))?;
        }
        Ok(())
    }
}
