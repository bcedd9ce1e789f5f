//! Reads a game of KIF, KI2 or BOD.

use std::time::Duration;

use super::entry::{Entry, MARKS, Step, mark, side, starts_like_move};
use super::split::split;
use super::{moves, position};
use crate::base::Colour;
use crate::record::builder::Builder;
use crate::record::ending::{Ending, GameResult, Termination};
use crate::record::error::{Cause, MoveFault, RecordError};
use crate::record::game_record::GameRecord;
use crate::record::headers::{Headers, Keys};
use crate::record::notation::kanji;
use crate::record::source::{Clues, Source, Syntax, game_of_size, parse_clock};
use crate::variant::{Handicap, Rules, Variant};

pub static SYNTAX: Syntax = Syntax { recognises, split, clues, read };

fn recognises(line: &str) -> bool {
    match Entry::of(line) {
        Entry::Handicap(_) | Entry::Hand(..) | Entry::Heading | Entry::Unnumbered(_) => true,
        Entry::Header(key, _) => side(key).is_some(),
        Entry::Remark => line.starts_with("#KIF version"),
        Entry::Row(text) => !text.is_ascii(),
        Entry::Numbered { body, .. } => starts_like_move(body) && !body.is_ascii(),
        _ => false,
    }
}

fn entries<'a>(source: Source<'a>) -> impl Iterator<Item = (usize, Entry<'a>)> + Clone {
    source.lines().map(|(number, line)| (number, Entry::of(line)))
}

/// Nothing need name chu, so it shows in a board, a handicap, or the way that a move is written.
fn clues(source: Source) -> Clues {
    let (mut headers, mut variant, mut ranks) = (Headers::default(), None, 0);
    let (mut is_from_lishogi, mut is_lishogi_dialect) = (false, true);
    for (_, line) in source.lines() {
        match Entry::of(line) {
            entry if entry.names_lishogi() => is_from_lishogi = true,
            Entry::Header(key, value) => headers.read(Keys::Kif, key, value),
            Entry::Handicap(name) if position::EVEN_CHU.contains(&name) => {
                variant = Some(Variant::ChuClassic);
            }
            Entry::Handicap(name) => {
                variant = Variant::GAMES.into_iter().find(|&it| Handicap::find(it, name).is_some());
            }
            Entry::Row(_) => ranks += 1,
            entry if entry.is_play() => {
                variant = variant.or(line.contains('←').then_some(Variant::ChuClassic));
                is_lishogi_dialect =
                    !line.contains(MARKS.as_flattened()) && !line.contains(" 手目");
                break;
            }
            _ => {}
        }
    }
    let variant = game_of_size(ranks).or(variant).map(|game| match game {
        Variant::ChuClassic if is_lishogi_dialect => Variant::ChuLishogi,
        game => game,
    });
    if is_from_lishogi && headers.get(Headers::RULES).is_none() {
        headers.set(Headers::RULES, "lishogi");
    }
    Clues::new(variant, &headers)
}

fn read(source: Source, rules: Rules) -> Result<GameRecord, RecordError> {
    let head: Vec<_> = entries(source).take_while(|(_, entry)| !entry.is_play()).collect();
    let first = entries(source).nth(head.len()).map(|(_, entry)| entry);
    let first_mover = match first {
        Some(Entry::Numbered { body, .. } | Entry::Unnumbered(body)) => mark(body),
        _ => None,
    };
    let builder = Builder::new(position::read(&head, first_mover, rules)?, source.line_number);
    let has_board = head.iter().any(|(_, entry)| matches!(entry, Entry::Row(_)));
    let first_number = match first {
        Some(Entry::Numbered { number, .. }) if has_board => number,
        _ => 1,
    };
    let mut reader = Reader { builder, first_number, awaits_second_step: false };
    let (mut entries, is_chu) =
        (entries(source), rules.variant().is_same_game(Variant::ChuClassic));
    while let Some((line, entry)) = entries.next() {
        let builder = &mut reader.builder;
        builder.line_number = line;
        match entry {
            Entry::Header(key, value) => builder.record.headers.read(Keys::Kif, key, value),
            // lishogi puts a space after the star.
            Entry::Comment(text) if is_chu => {
                builder.comment(text.strip_prefix(' ').unwrap_or(text))
            }
            Entry::Comment(text) | Entry::Text(text) => builder.comment(text),
            Entry::Numbered { step: Step::Second, .. } if reader.awaits_second_step => {
                reader.awaits_second_step = false;
            }
            Entry::Numbered { number, step, body } => {
                let mut rest = entries.clone().filter(|it| !matches!(it.1, Entry::Comment(_)));
                let second = match is_chu.then(|| rest.next()).flatten() {
                    Some((_, Entry::Numbered { step: Step::Second, body, .. })) => Some(body),
                    _ => None,
                };
                if step == Step::Second || step == Step::First && second.is_none() {
                    return Err(builder.move_error(MoveFault::LoneStep(body.to_owned())));
                }
                reader.numbered(number, body, second)?;
            }
            Entry::Unnumbered(text) => reader.unnumbered(text)?,
            Entry::Branch(text) => {
                let number = kanji::split_digits(text).map(|(number, _)| number);
                match number.and_then(|number| number.checked_sub(first_number)) {
                    Some(ply) => builder.branch(ply)?,
                    None => return Err(builder.error(Cause::unreadable("variation", text))),
                }
            }
            Entry::Summary(text) => reader.summary(text),
            _ => {}
        }
    }
    reader.builder.finish()
}

struct Reader {
    builder: Builder,
    /// A record that starts from a board may go on counting from there.
    first_number: usize,
    /// The next numbered line has been played already.
    awaits_second_step: bool,
}

impl Reader {
    fn numbered(
        &mut self,
        number: usize,
        body: &str,
        second: Option<&str>,
    ) -> Result<(), RecordError> {
        let (builder, (text, time), second) =
            (&mut self.builder, split_time(body), second.map(split_time));
        let is_word = !text.is_empty()
            && !starts_like_move(text)
            && !text.contains(['(', '（', char::REPLACEMENT_CHARACTER]);
        let is_due = number.checked_sub(self.first_number) == Some(builder.ply());
        // Some writers give an ending the number of the last move.
        let repeats_number = number.checked_sub(self.first_number) == builder.ply().checked_sub(1);
        if !(is_due || is_word && (repeats_number || builder.line().ending.is_some())) {
            return Err(builder.move_error(MoveFault::Misnumbered(text.to_owned())));
        }
        if is_word {
            let ending = Ending::from_word(text, |words| words.kif, builder.side());
            builder.end(ending.unwrap_or_else(|| Ending::unknown(text)));
        } else {
            builder.play(text, |board| moves::read(board, text, second.map(|(text, _)| text)))?;
            self.awaits_second_step = second.is_some();
        }
        builder.time(second.and_then(|(_, time)| time).or(time));
        Ok(())
    }

    /// `同　玉` holds a space, so only the marks part the moves.
    fn unnumbered(&mut self, line: &str) -> Result<(), RecordError> {
        let summary = line.split_once("まで").filter(|it| kanji::split_digits(it.1).is_some());
        let mut rest = summary.map_or(line, |(moves, _)| moves);
        while !rest.is_empty() {
            let next = rest.match_indices(MARKS.as_flattened()).find(|&(index, _)| index > 0);
            let (written, after) = rest.split_at(next.map_or(rest.len(), |(index, _)| index));
            let (text, time) = split_time(written);
            self.builder.play(text, |board| moves::read(board, text, None))?;
            self.builder.time(time);
            rest = after;
        }
        summary.into_iter().for_each(|(_, text)| self.summary(text));
        Ok(())
    }

    fn summary(&mut self, text: &str) {
        let text = text.trim_start_matches(|it: char| it.is_numeric() || " 　、".contains(it));
        let text = text.trim_start_matches(['手', 'で', 'に', 'て', '、', ' ', '　']);
        let ending = summarised(text, self.builder.side());
        match &mut self.builder.line().ending {
            // The numbered word may not have said who won.
            Some(Ending { result: result @ GameResult::Unfinished, .. }) => *result = ending.result,
            _ if text.is_empty() => {}
            _ => self.builder.end(ending),
        }
    }
}

/// Reads words such as `先手の勝ち`, `時間切れにより後手の勝ち` or `千日手`.
fn summarised(text: &str, mover: Colour) -> Ending {
    let word = |text| Ending::from_word(text, |words| words.kif, mover);
    let (reason, verdict) = text.rsplit_once("により").unwrap_or(("", text));
    let named = verdict.split_once('の').and_then(|(name, deed)| Some((side(name)?, deed)));
    let (result, how) = match named {
        Some((colour, deed)) if deed.ends_with("負け") || deed.ends_with('敗') => {
            (GameResult::Win(!colour), deed)
        }
        Some((colour, deed)) if deed.contains('勝') => (GameResult::Win(colour), deed),
        _ if verdict == "引き分け" => (GameResult::Draw, verdict),
        _ => return word(text).unwrap_or_else(|| Ending::unknown(text)),
    };
    let termination = match word(how) {
        _ if !reason.is_empty() => Termination::from_japanese(reason),
        Some(ending) => ending.termination,
        None if result == GameResult::Win(!mover) => Termination::Resignation,
        None => Termination::Other(String::new()),
    };
    Ending::new(result, termination)
}

/// Parts a move from `( 0:02/00:00:05)`, and from the `+` that says that it has an alternative.
fn split_time(body: &str) -> (&str, Option<Duration>) {
    let body = body.trim_end().trim_end_matches('+').trim_end();
    let clock = body.strip_suffix([')', '）']).and_then(|body| body.rsplit_once(['(', '（']));
    match clock.filter(|(_, clock)| clock.contains([':', '：'])) {
        Some((text, clock)) => {
            let spent: String =
                clock.chars().map(kanji::half_width).take_while(|&it| it != '/').collect();
            (text.trim_end(), parse_clock(&spent))
        }
        None => (body, None),
    }
}
