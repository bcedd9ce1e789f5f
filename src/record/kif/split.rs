//! Finds where each game starts, in a format that has no separator.

use super::entry::{Entry, Step};
use crate::base::Colour;
use crate::record::source::line_offsets;

/// How far the current game has got.
#[derive(Default)]
struct Progress {
    has_board: bool,
    is_past_head: bool,
    has_moves: bool,
    /// Where the lines start that are the next game's if one turns out to follow.
    undecided: Option<usize>,
    has_undecided_header: bool,
}

/// A game starts with the headers that lead up to a second position or a second first move.
pub fn split(text: &str) -> Vec<usize> {
    let (mut starts, mut game, mut last) = (vec![0], Progress::default(), Entry::Remark);
    for (offset, line) in line_offsets(text).filter(|(_, line)| !line.is_empty()) {
        let entry = Entry::of(line);
        let follows_play = game.has_moves && !matches!(last, Entry::Branch(_));
        let starts_game = match entry {
            Entry::Row(_) if game.has_board => game.is_past_head || !matches!(last, Entry::Row(_)),
            Entry::Row(_) | Entry::Hand(..) | Entry::Handicap(_) => game.is_past_head,
            Entry::Heading => follows_play || game.is_past_head && game.has_undecided_header,
            Entry::Numbered { number: 1, step, .. } => follows_play && step != Step::Second,
            Entry::Unnumbered(_) => {
                follows_play && (game.has_undecided_header || matches!(last, Entry::Summary(_)))
            }
            _ => false,
        };
        if starts_game {
            starts.push(game.undecided.unwrap_or(offset));
            game = Progress::default();
        }
        match entry {
            Entry::Comment(_) => continue,
            Entry::Frame if matches!(last, Entry::Row(_)) => {}
            Entry::Remark | Entry::Text(_) => {
                game.undecided.get_or_insert(offset);
                continue;
            }
            Entry::Header(..)
            | Entry::Handicap(_)
            | Entry::Hand(Colour::Gote, _)
            | Entry::Frame => {
                game.undecided.get_or_insert(offset);
                game.has_undecided_header = true;
            }
            _ => (game.undecided, game.has_undecided_header) = (None, false),
        }
        game.has_board |= matches!(entry, Entry::Row(_));
        game.has_moves |= entry.is_play();
        game.is_past_head |= entry.is_play() || entry == Entry::Heading;
        last = entry;
    }
    starts
}
