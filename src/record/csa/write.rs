//! Writes the main line in CSA.

use std::fmt::Write;
use std::time::Duration;

use super::{SIGNS, SUMMARY, code};
use crate::base::Colour;
use crate::game::{Move, Notation, PieceKind, Square};
use crate::record::ending::{Ending, GameResult, Termination};
use crate::record::error::{Cause, RecordError};
use crate::record::game_record::{GameRecord, comment_lines};
use crate::record::headers::Keys;
use crate::record::notation::moving_piece;
use crate::record::overrides::headers_with_rules;
use crate::variant::{Board, Variant};

pub fn write(record: &GameRecord) -> Result<String, RecordError> {
    let mut board = record.start().clone();
    if board.variant() != Variant::Shogi {
        let cause = format!("CSA cannot hold {}: use KIF or PGN", board.variant().game_name());
        return Err(RecordError::new(Cause::Syntax(cause)));
    }
    // Version 3 is the first with an encoding, and with fractions of a second.
    let mut text = "'CSA encoding=UTF-8\nV3.0\n".to_owned();
    let headers = headers_with_rules(record, false);
    for colour in Colour::BOTH {
        if let Some(name) = headers.player(colour) {
            let _ = writeln!(text, "N{}{name}", SIGNS[colour]);
        }
    }
    for (key, value) in headers.written(Keys::Csa).filter(|(key, _)| !["N+", "N-"].contains(key)) {
        let _ = writeln!(text, "${key}:{value}");
    }
    text += &position(&board);
    text += &notes(None, &record.comment);
    for recorded in record.moves() {
        text += &move_line(&board, recorded.mv());
        text += &notes(recorded.time, &recorded.comment);
        recorded.play_on(&mut board);
    }
    if let Some(ending) = record.ending() {
        text += &ending_line(ending, board.side());
        text += &notes(ending.time, &ending.comment);
    }
    Ok(text)
}

fn position(board: &Board) -> String {
    if board.setup_text(Notation::Usi).is_none() {
        return "PI\n+\n".to_owned();
    }
    let cell = |square| match board.piece_at(square) {
        Some(piece) => format!("{}{}", SIGNS[piece.colour], code(piece.kind)),
        None => " * ".to_owned(),
    };
    let cells: Vec<_> = board.squares().map(cell).collect();
    let ranks = cells.chunks(board.variant().size()).zip(1..);
    let mut text: String = ranks.map(|(rank, it)| format!("P{it}{}\n", rank.concat())).collect();
    for colour in Colour::BOTH {
        let held = board.hand(colour).into_iter();
        let held: String = held.map(|(kind, it)| format!("00{}", code(kind)).repeat(it)).collect();
        if !held.is_empty() {
            let _ = writeln!(text, "P{}{held}", SIGNS[colour]);
        }
    }
    format!("{text}{}\n", SIGNS[board.side()])
}

fn move_line(board: &Board, mv: Move) -> String {
    let digits = |square: Square| format!("{}{}", square.file(), square.rank());
    let after = moving_piece(board, mv).and_then(|piece| {
        PieceKind::new(piece.kind.letter(), piece.kind.is_promoted() || mv.promotes())
    });
    let (from, to) = (mv.from().map_or("00".to_owned(), digits), digits(mv.to()));
    format!("{}{from}{to}{}\n", SIGNS[board.side()], after.map_or("", code))
}

fn ending_line(ending: &Ending, mover: Colour) -> String {
    match (ending.word(|words| words.csa, mover), &ending.termination, ending.result) {
        (Some(word), ..) => format!("%{word}\n"),
        (None, Termination::IllegalMove, GameResult::Win(winner)) => {
            format!("%{}ILLEGAL_ACTION\n", SIGNS[!winner])
        }
        (None, ..) => format!("{SUMMARY}{}\n", ending.summary()),
    }
}

fn notes(time: Option<Duration>, comment: &str) -> String {
    let time = time.map(|time| format!("T{}\n", time.as_millis() as f64 / 1000.0));
    time.into_iter().chain(comment_lines(comment).map(|line| format!("'*{line}\n"))).collect()
}
