//! Reads a game of PGN.

use super::tokens::{Token, tokens, unescape};
use super::{BARE_REASONS, OTHER_HEADER, STRUCTURAL_TAGS, moves, respell_date};
use crate::game::{Move, Notation};
use crate::record::builder::Builder;
use crate::record::ending::{Ending, GameResult, Termination};
use crate::record::error::{Cause, RecordError};
use crate::record::game_record::GameRecord;
use crate::record::headers::{Headers, Keys};
use crate::record::source::{Clues, Source, Syntax, game_of_size, parse_clock};
use crate::variant::{Board, Rules, Variant};

pub static SYNTAX: Syntax = Syntax { recognises, split, clues, read };

const STEPS: &str = "[%steps ";
/// What `$1` to `$6` stand for.
const GLYPHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// A reason for the result that is longer than this says more than its [`Termination`] does.
const MAX_REASON_WORDS: usize = 4;

fn recognises(line: &str) -> bool {
    matches!(tokens(line).next(), Some((_, Token::Tag(..)))) || line.starts_with("1.")
}

/// A game starts with a tag that follows moves, or with a word that follows a result.
fn split(text: &str) -> Vec<usize> {
    let (mut starts, mut depth) = (vec![0], 0_usize);
    let (mut has_event, mut has_moves, mut has_result) = (false, false, false);
    for (offset, token) in tokens(text) {
        let starts_game = match token {
            Token::Tag(name, _) => has_moves || has_event && name == "Event",
            Token::Unclosed("tag", _) | Token::Word(_) => has_result,
            _ => false,
        };
        if starts_game {
            starts.push(offset);
            (depth, has_event, has_moves, has_result) = (0, false, false, false);
        }
        match token {
            Token::Tag(name, _) => has_event |= name == "Event",
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            Token::Word(word) => {
                (has_moves, has_result) = (true, depth == 0 && GameResult::parse(word).is_some());
            }
            _ => {}
        }
    }
    starts
}

/// The tags before the first move, each after its offset.
fn tags<'a>(source: Source<'a>) -> impl Iterator<Item = (usize, &'a str, &'a str)> {
    let head = tokens(source.text).take_while(|(_, token)| !matches!(token, Token::Word(_)));
    head.filter_map(|(offset, token)| match token {
        Token::Tag(name, value) => Some((offset, name, value)),
        _ => None,
    })
}

/// The value of a tag, after the number of its line.
fn tag<'a>(source: Source<'a>, wanted: &str) -> Option<(usize, &'a str)> {
    let (offset, _, value) = tags(source).find(|(_, name, _)| name.eq_ignore_ascii_case(wanted))?;
    Some((source.line_number + source.text[..offset].matches('\n').count(), value.trim()))
}

fn headers(source: Source) -> Headers {
    let mut headers = Headers::default();
    for (_, name, value) in tags(source) {
        let is_unknown =
            value.chars().all(|it| "?.".contains(it)) || (name, value) == ("Round", "-");
        if is_unknown || STRUCTURAL_TAGS.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            continue;
        }
        let value = unescape(value);
        let other = value.split_once(':').filter(|_| name == OTHER_HEADER);
        let (key, value) = other.unwrap_or((name, &value));
        headers.read(Keys::Pgn, key, value);
    }
    if let Some(day) = headers.get(Headers::DATE).and_then(|date| respell_date(date, '.', "/")) {
        headers.set(Headers::DATE, format!("{day} {}", headers.get("Time").unwrap_or_default()));
        headers.set("Time", "");
    }
    headers
}

fn game_named(name: &str) -> Option<Variant> {
    Variant::of_game(&name.to_lowercase().replace([' ', '-'], ""))
}

fn clues(source: Source) -> Clues {
    let named = tag(source, "Variant").and_then(|(_, name)| game_named(name));
    let shown = || game_of_size(tag(source, "FEN")?.1.split('/').count());
    Clues::new(named.or_else(shown), &headers(source))
}

fn start(source: Source, rules: Rules) -> Result<Board, RecordError> {
    if let Some((line, name)) = tag(source, "Variant").filter(|it| game_named(it.1).is_none()) {
        let cause = format!("the variant '{name}' is neither shogi nor chu");
        return Err(RecordError::at(line, Cause::Syntax(cause)));
    }
    let Some((line, fen)) = tag(source, "FEN") else { return Ok(Board::new(rules)) };
    let board = Board::from_text(rules, fen, Notation::XBoard);
    // FEN takes gote's move 1 for the second ply, where SFEN starts a handicap game at 1.
    let renumbered = |board: Board| match board.sfen().strip_suffix(" 2") {
        Some(sfen) => Board::from_sfen(rules, sfen),
        None => Ok(board),
    };
    board.and_then(renumbered).map_err(|error| RecordError::at(line, error))
}

fn read(source: Source, rules: Rules) -> Result<GameRecord, RecordError> {
    let mut builder = Builder::new(start(source, rules)?, source.line_number);
    builder.record.headers = headers(source);
    let (mut tokens, mut counted) = (tokens(source.text).peekable(), 0);
    let stated = tag(source, "Result").and_then(|(_, result)| GameResult::parse(result));
    while let Some((offset, token)) = tokens.next() {
        builder.line_number += source.text[counted..offset].matches('\n').count();
        counted = offset;
        match token {
            Token::Tag(..) => {}
            Token::Open => builder.open_variation()?,
            Token::Close => builder.close_variation()?,
            Token::Unclosed(what, text) => {
                let cause = format!("the {what} '{text}' is not closed");
                return Err(builder.error(Cause::Syntax(cause)));
            }
            Token::LineComment(text) => builder.comment(text),
            Token::Comment(text) => {
                let result = match tokens.peek() {
                    Some((_, Token::Word(word))) => GameResult::parse(word),
                    _ => None,
                };
                match result.filter(|&it| it != GameResult::Unfinished && is_reason(text)) {
                    Some(result) => end(&mut builder, result, text.trim()),
                    None => comment(&mut builder, text),
                }
            }
            Token::Word(word) => match GameResult::parse(word) {
                Some(result) => end(&mut builder, result, ""),
                None => {
                    let spelling = tokens.peek().and_then(|&(_, token)| spelling(token));
                    play(&mut builder, word, spelling)?;
                }
            },
        }
    }
    end(&mut builder, stated.unwrap_or(GameResult::Unfinished), "");
    builder.finish()
}

/// The steps of a move that PGN can only write as a jump or as a pass.
fn spelling(token: Token) -> Option<Move> {
    let Token::Comment(text) = token else { return None };
    take_command(&mut text.to_owned(), STEPS, |it| it.parse().ok())
}

/// A word may be a move's number, the move, its glyph, or all of them.
fn play(builder: &mut Builder, word: &str, spelling: Option<Move>) -> Result<(), RecordError> {
    if let Some(number) = word.strip_prefix('$').and_then(|it| it.parse::<usize>().ok()) {
        GLYPHS.get(number.wrapping_sub(1)).into_iter().for_each(|glyph| builder.comment(glyph));
        return Ok(());
    }
    let after_digits = word.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_numbered = after_digits.is_empty() || after_digits.starts_with(['.', '…']);
    let word = if is_numbered { after_digits.trim_start_matches(['.', '…']) } else { word };
    let text = word.trim_end_matches(['!', '?']);
    if !text.is_empty() {
        // Of a pass, not even the piece is known.
        let path = |mv: Move| (mv.from() != Some(mv.to())).then_some((mv.from(), mv.to()));
        let respell = |mv| spelling.filter(|&it| path(it) == path(mv)).unwrap_or(mv);
        builder.play(text, |board| moves::read(board, text).map(respell))?;
    }
    if text.len() < word.len() {
        builder.comment(&word[text.len()..]);
    }
    Ok(())
}

/// Whether a comment before the result could say why the game ended. A score could not.
fn is_reason(text: &str) -> bool {
    text.trim_start().starts_with(char::is_alphabetic) && !text.contains("[%")
}

fn end(builder: &mut Builder, result: GameResult, reason: &str) {
    if result == GameResult::Unfinished || builder.line().ending.is_some() {
        return;
    }
    let words: Vec<_> = reason.split_whitespace().collect();
    let reason = if BARE_REASONS.contains(&reason) { String::new() } else { words.join(" ") };
    let mut ending = Ending::new(result, Termination::from_english(&reason));
    if words.len() > MAX_REASON_WORDS && !matches!(ending.termination, Termination::Other(_)) {
        ending.comment = reason;
    }
    builder.end(ending);
}

/// XBoard joins the comments on a move into one, so that may hold several commands.
fn comment(builder: &mut Builder, text: &str) {
    let mut text = text.to_owned();
    take_command::<Move>(&mut text, STEPS, |it| it.parse().ok());
    take_command(&mut text, "[%end ", Ending::from_summary)
        .into_iter()
        .for_each(|it| builder.end(it));
    builder.time(take_command(&mut text, "[%emt ", parse_clock));
    // XBoard draws a set-up position between two rows of dashes.
    let is_diagram = builder.ply() == 0 && text.starts_with("-----") && text.ends_with("-----");
    if !is_diagram && !text.trim().is_empty() {
        builder.comment(text.trim());
    }
}

/// Removes a command such as `[%emt 0:00:03]` from a comment, if `parse` can read its argument.
fn take_command<T>(text: &mut String, start: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
    let (before, rest) = text.split_once(start)?;
    let (argument, after) = rest.split_once(']')?;
    let value = parse(argument)?;
    *text = format!("{before}{after}");
    Some(value)
}
