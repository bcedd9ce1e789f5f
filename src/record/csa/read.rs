//! Reads a game of CSA.

use super::{SIGNS, SUMMARY, ending, kind};
use crate::base::Colour;
use crate::game::{Move, Piece, PieceKind, Square};
use crate::record::builder::Builder;
use crate::record::ending::{Ending, GameResult, Termination};
use crate::record::error::{Cause, MoveFault, RecordError};
use crate::record::game_record::GameRecord;
use crate::record::headers::{Headers, Keys};
use crate::record::setup::Setup;
use crate::record::source::{Clues, Source, Syntax, line_offsets, parse_clock};
use crate::variant::{Board, Rules, Variant};

pub static SYNTAX: Syntax = Syntax { recognises, split, clues, read };

fn recognises(line: &str) -> bool {
    let is_version = matches!(line.as_bytes(), [b'V', b'1'..=b'9'] | [b'V', b'1'..=b'9', b'.', _]);
    let is_list = matches!(line.as_bytes(), [b'P', b'I' | b'+' | b'-', b'0'..=b'9', ..]);
    let starts = ["N+", "N-", "P1 ", "P1+", "P1-"];
    is_version || is_list || line == "PI" || starts.iter().any(|start| line.starts_with(start))
}

/// `/` parts games. So does a second head, in files that were joined end to end.
fn split(text: &str) -> Vec<usize> {
    let (mut starts, mut next, mut has_play) = (Vec::new(), Some(0), false);
    for (offset, line) in line_offsets(text) {
        if line == "/" || has_play && line.starts_with(['V', 'N', 'P']) {
            (next, has_play) = (Some(offset), false);
        }
        if !line.is_empty() && !line.starts_with(['/', '\'']) {
            starts.extend(next.take());
            has_play |= is_play(line);
        }
    }
    starts
}

/// The side to move, a move or an ending.
fn is_play(statement: &str) -> bool {
    statement.starts_with(['+', '-', '%'])
}

/// A comma parts statements, but a name, a header or a comment takes the rest of its line.
fn statements<'a>(source: Source<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    source.lines().flat_map(|(number, mut rest)| {
        std::iter::from_fn(move || {
            let parted = rest.split_once(',').filter(|_| !rest.starts_with(['\'', 'N', '$']));
            let (statement, after) = parted.unwrap_or((rest, ""));
            let statement = Some((number, statement.trim_end())).filter(|_| !rest.is_empty());
            rest = after.trim_start();
            statement
        })
    })
}

/// Floodgate gives the time of the end in a comment.
fn header(statement: &str) -> Option<(&str, &str)> {
    match statement.split_at_checked(2) {
        Some(name @ ("N+" | "N-", _)) => Some(name),
        _ => statement.trim_start_matches('\'').strip_prefix('$')?.split_once(':'),
    }
}

fn clues(source: Source) -> Clues {
    let mut headers = Headers::default();
    let head = statements(source).map(|(_, statement)| statement).take_while(|it| !is_play(it));
    head.filter_map(header).for_each(|(key, value)| headers.read(Keys::Csa, key, value));
    Clues::new(Some(Variant::Shogi), &headers)
}

fn read(source: Source, rules: Rules) -> Result<GameRecord, RecordError> {
    let mut builder = Builder::new(start(source, rules)?, source.line_number);
    for (line, statement) in statements(source) {
        builder.line_number = line;
        if let Some((key, value)) = header(statement) {
            builder.record.headers.read(Keys::Csa, key, value);
        } else if statement.starts_with('\'') {
            comment(&mut builder, statement);
        } else if let Some(word) = statement.strip_prefix('%') {
            builder.end(ending(word, builder.side()));
        } else if let Some(seconds) = statement.strip_prefix('T').and_then(parse_clock) {
            builder.time(Some(seconds));
        } else if is_play(statement) && statement.len() > 1 {
            builder.play(statement, |board| read_move(board, statement))?;
        } else if !(matches!(statement, "" | "/")
            || builder.ply() == 0 && statement.starts_with(['V', 'P', '+', '-']))
        {
            return Err(builder.error(Cause::unreadable("statement", statement)));
        }
    }
    builder.finish()
}

/// `'*` starts a comment for people. Before the first move, a bare `'` only labels the file's parts.
fn comment(builder: &mut Builder, statement: &str) {
    let text = &statement[1..];
    if let Some(text) = text.strip_prefix('*') {
        builder.comment(text);
    } else if let Some(ending) = statement.strip_prefix(SUMMARY).and_then(Ending::from_summary) {
        builder.end(ending);
    } else if let Some(ending) = text.strip_prefix("summary:").and_then(floodgate_ending) {
        builder.end(ending);
    } else if builder.ply() > 0 && builder.line().ending.is_none() && !repeats_board(text) {
        builder.comment(text.trim());
    }
}

fn repeats_board(comment: &str) -> bool {
    matches!(comment.as_bytes(), [b'P', b'1'..=b'9' | b'+' | b'-', ..] | [b'+' | b'-'])
}

/// Reads `time up:SENTE lose:GOTE win`.
fn floodgate_ending(summary: &str) -> Option<Ending> {
    let result = match summary.rsplit_once(' ')?.1 {
        "win" => GameResult::Win(Colour::Gote),
        "lose" => GameResult::Win(Colour::Sente),
        "draw" => GameResult::Draw,
        _ => return None,
    };
    Some(Ending::new(result, Termination::from_english(summary.split(':').next()?)))
}

fn start(source: Source, rules: Rules) -> Result<Board, RecordError> {
    let (mut setup, mut first_line, mut ranks) = (Setup::empty(rules), None, Vec::new());
    let mut turn = None;
    for (line, statement) in statements(source) {
        if is_play(statement) {
            turn = side(statement);
            break;
        }
        let Some(text) = statement.strip_prefix('P') else { continue };
        first_line.get_or_insert(line);
        let placed = place(&mut setup, text, rules, &mut ranks);
        placed.ok_or_else(|| RecordError::at(line, Cause::unreadable("position", statement)))?;
    }
    let line = first_line.unwrap_or(source.line_number);
    let missing = (1..=rules.variant().size()).find(|rank| !ranks.contains(rank));
    match missing.filter(|_| !ranks.is_empty()) {
        Some(rank) => {
            return Err(RecordError::at(line, Cause::Syntax(format!("the board lacks P{rank}"))));
        }
        None if first_line.is_none() => setup.copy(&Board::new(rules)),
        None => {}
    }
    setup.side = turn.unwrap_or(Colour::Sente);
    setup.build().map_err(|error| RecordError::at(line, error))
}

/// Reads what follows a `P`: the usual start less some pieces, a list of pieces, or a rank.
fn place(setup: &mut Setup, text: &str, rules: Rules, ranks: &mut Vec<usize>) -> Option<()> {
    let (head, mut rest) = text.split_at_checked(1)?;
    if let Ok(rank) = head.parse() {
        let mut pieces = Vec::new();
        while let Some((cell, after)) = split_cell(rest.trim_start()) {
            pieces.push(cell);
            rest = after;
        }
        ranks.push(rank);
        return setup.set_rank(rank, &pieces).filter(|()| rest.trim().is_empty());
    }
    if head == "I" {
        setup.copy(&Board::new(rules));
    }
    while !rest.is_empty() {
        let (entry, after) = rest.split_at_checked(4)?;
        match (side(head), entry.split_at_checked(2)?) {
            (None, (at, _)) if head == "I" => *setup.cell(square(at)?)? = None,
            (colour, ("00", "AL")) => setup.holds_the_rest = Some(colour?),
            (colour, ("00", code)) => setup.hold(Piece { colour: colour?, kind: kind(code)? }, 1),
            (colour, (at, code)) => {
                *setup.cell(square(at)?)? = Some(Piece { colour: colour?, kind: kind(code)? });
            }
        }
        rest = after.trim_start();
    }
    Some(())
}

fn split_cell(text: &str) -> Option<(Option<Piece>, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((None, rest));
    }
    let piece = Piece { colour: side(text)?, kind: kind(text.get(1..3)?)? };
    Some((Some(piece), &text[3..]))
}

/// The side whose sign starts `text`.
fn side(text: &str) -> Option<Colour> {
    Colour::BOTH.into_iter().find(|&colour| text.starts_with(SIGNS[colour]))
}

fn square(digits: &str) -> Option<Square> {
    let number: usize = digits.parse().ok()?;
    Square::new(number / 10, number % 10)
}

/// The code is that of the piece after the move, so only a change of code shows a promotion.
fn read_move(board: &Board, text: &str) -> Result<Move, MoveFault> {
    let parts = || {
        let from = text.get(1..3)?;
        let from = if from == "00" { None } else { Some(square(from)?) };
        Some((from, square(text.get(3..5)?)?, kind(text.get(5..)?)?))
    };
    let (from, to, after) = parts().ok_or_else(|| MoveFault::malformed(text))?;
    let before = from.map_or(Some(after), |from| board.piece_at(from).map(|piece| piece.kind));
    let promotes = before != Some(after);
    if side(text) != Some(board.side())
        || promotes && before != PieceKind::new(after.letter(), false)
    {
        return Err(MoveFault::illegal(text));
    }
    Ok(from.map_or(Move::Drop { kind: after, to }, |from| Move::Normal { from, to, promotes }))
}
