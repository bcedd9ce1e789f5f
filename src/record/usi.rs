//! A game on each line, as USI's `position` command gives it, or a bare SFEN or FEN.

use super::builder::Builder;
use super::ending::Ending;
use super::error::RecordError;
use super::game_record::GameRecord;
use super::source::{Clues, Source, Syntax, game_of_size, line_offsets};
use crate::game::{Move, Notation};
use crate::variant::{Board, Rules, Variant};

pub static SYNTAX: Syntax = Syntax { recognises, split, clues, read };

fn recognises(line: &str) -> bool {
    words(line).next().is_some_and(|word| {
        matches!(word, "position" | "startpos" | "sfen" | "fen" | "moves")
            || word.chars().all(|it| it.is_ascii_alphanumeric() || "/+[]-".contains(it))
                && game_of_size(word.split('/').count()).is_some()
            || word.parse::<Move>().is_ok()
    })
}

fn split(text: &str) -> Vec<usize> {
    let games = line_offsets(text).filter(|(_, line)| words(line).next().is_some());
    games.map(|(start, _)| start).collect()
}

/// The words of the first line, up to any comment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '#']).next().unwrap_or_default().split_whitespace()
}

fn clues(source: Source) -> Clues {
    let board = words(source.text).find(|word| word.contains('/'));
    Clues { variant: board.and_then(|it| game_of_size(it.split('/').count())), ..Clues::default() }
}

/// FEN has its hands in brackets, or a counter before its move number.
fn notation_of(fields: &[&str]) -> Notation {
    let numbers = fields.iter().filter(|field| field.parse::<u32>().is_ok()).count();
    let has_brackets = fields.first().is_some_and(|board| board.ends_with(']'));
    if has_brackets || numbers > 1 { Notation::XBoard } else { Notation::Usi }
}

fn read(source: Source, rules: Rules) -> Result<GameRecord, RecordError> {
    let mut words = words(source.text).peekable();
    words.next_if_eq(&"position");
    let keyword = words.next_if(|word| matches!(*word, "sfen" | "fen"));
    let is_start = words.next_if_eq(&"startpos").is_some();
    let has_board = keyword.is_some() || words.peek().is_some_and(|word| word.contains('/'));
    let (start, notation) = if has_board && !is_start {
        let fields: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
        let notation = notation_of(&fields);
        let start = Board::from_text(rules, &fields.join(" "), notation);
        (start.map_err(|error| RecordError::at(source.line_number, error))?, notation)
    } else {
        words.next_if_eq(&"moves");
        (Board::new(rules), Notation::Usi)
    };
    let mut builder = Builder::new(start, source.line_number);
    for word in words {
        match Ending::from_word(word, |words| words.usi, builder.side()) {
            Some(ending) => builder.end(ending),
            None => builder.play(word, |board| {
                let mv = board.read_move(word, notation);
                Ok(mv.or_else(|error| board.read_move(word, Notation::Usi).map_err(|_| error))?)
            })?,
        }
    }
    // A line is often typed, and stands for its last position, so it is taken whole or not at all.
    builder.finish().map_err(|error| RecordError { legal_part: None, ..error })
}

pub fn write(record: &GameRecord) -> String {
    let start = record.start();
    let mut moves: String = record.moves().iter().map(|it| format!(" {}", it.mv())).collect();
    // `startpos` names no game, so it is used only where the moves do.
    let is_misread = !start.variant().is_same_game(Variant::USI_DEFAULT)
        && Board::parse(Variant::USI_DEFAULT.into(), &moves, Notation::Usi).is_ok();
    if !moves.is_empty() {
        moves.insert_str(0, " moves");
    }
    match is_misread || start.setup_text(Notation::Usi).is_some() {
        true => format!("position sfen {}{moves}\n", start.sfen()),
        false => format!("position startpos{moves}\n"),
    }
}
