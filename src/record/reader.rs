//! Finds the games in a file, and the rules to read each under.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::error::{Cause, RecordError};
use super::game_record::GameRecord;
use super::headers::Headers;
use super::overrides::Overrides;
use super::source::{Clues, Source, Syntax};
use super::{csa, jkf, kif, pgn, remedy, usi};
use crate::base::text::decode;
use crate::variant::{Board, RULE_SET, Rules, Variant};

const MAX_MEGABYTES: usize = 256;
const MAX_BYTES: usize = MAX_MEGABYTES << 20;

/// A line that two formats would take belongs to the earlier.
static SYNTAXES: [&Syntax; 5] =
    [&usi::SYNTAX, &kif::SYNTAX, &csa::SYNTAX, &jkf::SYNTAX, &pgn::SYNTAX];

/// The games of a file, each read when it is asked for. A bad one does not spoil the rest.
pub struct Records {
    /// Of the file, unless it is standard input.
    name: Option<String>,
    text: String,
    syntax: &'static Syntax,
    /// Each game's offset in the text, and the number of its first line.
    starts: Vec<(u32, u32)>,
    overrides: Overrides,
    next: usize,
}

impl Records {
    /// Reads a file of up to 256 MB in any usual encoding, or standard input if the path is `-`.
    pub fn open(path: &Path, overrides: Overrides) -> Result<Self, RecordError> {
        let is_stdin = path == Path::new("-");
        let bytes = if is_stdin { read_bytes(io::stdin()) } else { read_file(path) };
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let records = Self::named(name, bytes, overrides)?;
        Ok(if is_stdin { Self { name: None, ..records } } else { records })
    }

    /// As [`open`](Self::open), for a file that has been read. Errors give its `name`.
    pub fn from_bytes(name: &str, bytes: &[u8], overrides: Overrides) -> Result<Self, RecordError> {
        Self::named(name.to_owned(), read_bytes(bytes), overrides)
    }

    fn named(
        name: String,
        bytes: Result<Vec<u8>, Cause>,
        overrides: Overrides,
    ) -> Result<Self, RecordError> {
        let bytes = bytes.map_err(RecordError::new);
        match bytes.and_then(|bytes| Self::split(&decode(&bytes), overrides)) {
            Ok(records) => Ok(Self { name: Some(name), ..records }),
            Err(error) => Err(RecordError { file: Some(name), ..error }),
        }
    }

    /// Reads text of up to 256 MB. It must hold a game.
    pub fn from_text(text: &str, overrides: Overrides) -> Result<Self, RecordError> {
        if text.len() > MAX_BYTES {
            return Err(RecordError::new(Cause::TooLarge(MAX_MEGABYTES)));
        }
        Self::split(text, overrides)
    }

    fn split(original: &str, overrides: Overrides) -> Result<Self, RecordError> {
        let mut text = String::with_capacity(original.len());
        for line in original.lines().flat_map(|line| line.split('\r')) {
            // Files that were joined end to end have byte-order marks within, and DOS ends one with ^Z.
            text.extend([line.trim_matches(['\u{feff}', '\u{1a}']), "\n"]);
        }
        let syntax_of = |line: &str| SYNTAXES.into_iter().find(|it| (it.recognises)(line.trim()));
        let syntax = text.lines().find_map(syntax_of).unwrap_or(&usi::SYNTAX);
        let (mut counted, mut line_number) = (0, 1);
        let locate = |start: usize| {
            line_number += text[counted..start].matches('\n').count();
            counted = start;
            (start as u32, line_number as u32)
        };
        let starts: Vec<_> = (syntax.split)(&text).into_iter().map(locate).collect();
        if starts.is_empty() {
            return Err(RecordError::new(Cause::Empty));
        }
        Ok(Self { name: None, text, syntax, starts, overrides, next: 0 })
    }

    /// The game at an index of the whole file, wherever the iterator has got to.
    pub fn get(&self, index: usize) -> Option<Result<GameRecord, RecordError>> {
        let &(start, line_number) = self.starts.get(index)?;
        let end = self.starts.get(index + 1).map_or(self.text.len(), |&(end, _)| end as usize);
        let source =
            Source { text: &self.text[start as usize..end], line_number: line_number as usize };
        Some(self.read(source).or_else(|error| {
            let mut error = RecordError { file: self.name.clone(), ..error };
            // With a remedy, the move is likelier to be misread than a foul.
            let Some(mut record) = error.legal_part.take().filter(|_| error.remedy.is_none())
            else {
                return Err(error);
            };
            record.warning = Some(format!("{error}; the moves before it are kept"));
            Ok(without_own_headers(*record))
        }))
    }

    /// The line of the file, from 1, on which the game at an index starts.
    pub fn line_number(&self, index: usize) -> Option<usize> {
        self.starts.get(index).map(|&(_, line_number)| line_number as usize)
    }

    /// Whether each game is a line of USI, SFEN or FEN, which stands for the position at its end.
    pub fn are_position_lines(&self) -> bool {
        std::ptr::eq(self.syntax, &usi::SYNTAX)
    }

    fn read(&self, source: Source) -> Result<GameRecord, RecordError> {
        let clues = (self.syntax.clues)(source);
        if let (Some(asked), Some(found)) = (self.overrides.game, clues.variant)
            && !asked.is_same_game(found)
        {
            let error = RecordError::at(source.line_number, Cause::OtherGame(found.game_name()));
            return Err(RecordError { remedy: Some(remedy::other_game(found)), ..error });
        }
        let mut furthest: Option<(Rules, RecordError)> = None;
        for rules in self.candidates(&clues) {
            match (self.syntax.read)(source, rules) {
                Ok(record) => return Ok(without_own_headers(record)),
                Err(error) => {
                    if furthest.as_ref().is_none_or(|(_, it)| error.progress > it.progress) {
                        furthest = Some((rules, error));
                    }
                }
            }
        }
        let (rules, error) = furthest.expect("there is a candidate");
        let remedy = remedy::find(&error, rules, |other| {
            clues.variant.is_none_or(|game| game.is_same_game(other.variant()))
                && gets_further((self.syntax.read)(source, other), &error)
        });
        Err(RecordError { remedy, ..error })
    }

    /// The rules that the record may be under, likeliest first.
    fn candidates(&self, clues: &Clues) -> Vec<Rules> {
        let known = clues.variant.or(self.overrides.game);
        let is_open = !clues.stated.fixes_rule_set() && !self.overrides.fixes_rule_set();
        let mut candidates = Vec::new();
        for game in known.map_or(Variant::GAMES.to_vec(), |game| vec![game]) {
            let likeliest = self.overrides.apply(clues.stated.apply(game.into()));
            candidates.push(likeliest);
            let others = RULE_SET.values.iter().map(|set| RULE_SET.with(likeliest, set));
            candidates.extend(others.filter(|other| is_open && !other.plays_like(likeliest)));
        }
        candidates
    }
}

/// Reads a USI line, an SFEN or a FEN under just these rules, for a command's flags.
pub(crate) fn read_position(text: &str, rules: Rules) -> Result<Board, RecordError> {
    let text = text.replace(['\u{feff}', '\r', '\n'], " ");
    let read = |rules| (usi::SYNTAX.read)(Source { text: &text, line_number: 1 }, rules);
    read(rules).map(|record| record.board()).map_err(|error| {
        let remedy = remedy::find(&error, rules, |other| gets_further(read(other), &error));
        RecordError { line: None, remedy, ..error }
    })
}

fn gets_further(reading: Result<GameRecord, RecordError>, than: &RecordError) -> bool {
    reading.err().is_none_or(|error| error.progress > than.progress)
}

/// What these headers said is in the record's rules and its start now.
fn without_own_headers(mut record: GameRecord) -> GameRecord {
    record.apply_lion_capture();
    if record.headers.get(Headers::RULES).and_then(Overrides::from_header).is_some() {
        record.headers.set(Headers::RULES, "");
    }
    record
}

fn read_file(path: &Path) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES as u64 {
        return Err(Cause::TooLarge(MAX_MEGABYTES));
    }
    read_bytes(file)
}

fn read_bytes(source: impl Read) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
        return Err(Cause::TooLarge(MAX_MEGABYTES));
    }
    Ok(bytes)
}

impl Iterator for Records {
    type Item = Result<GameRecord, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get(self.next).inspect(|_| self.next += 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.starts.len() - self.next;
        (left, Some(left))
    }
}

impl ExactSizeIterator for Records {}
