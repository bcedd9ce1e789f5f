//! The text of one game, and what the reader of each format provides.

use std::time::Duration;

use super::error::RecordError;
use super::game_record::GameRecord;
use super::headers::Headers;
use super::overrides::Overrides;
use crate::variant::{Rules, Variant};

/// Part of a file, whose lines end in `\n` alone.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    /// The number in the file of the first line.
    pub line_number: usize,
}

impl<'a> Source<'a> {
    /// The lines that are not blank, trimmed and numbered.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        let lines = (self.line_number..).zip(self.text.lines().map(str::trim));
        lines.filter(|(_, line)| !line.is_empty())
    }
}

/// Each line of `text`, trimmed, after the offset at which it starts.
pub fn line_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim()))
    })
}

/// What a game's text says about its rules.
#[derive(Default)]
pub struct Clues {
    /// The game, under its likeliest rule set.
    pub variant: Option<Variant>,
    pub stated: Overrides,
}

impl Clues {
    pub fn new(variant: Option<Variant>, headers: &Headers) -> Self {
        let stated = headers.get(Headers::RULES).and_then(Overrides::from_header);
        Self { variant, stated: stated.unwrap_or_default() }
    }
}

/// The reader of a format.
pub struct Syntax {
    /// Whether a trimmed line, the first that any format knows, shows a file to be in this one.
    pub recognises: fn(&str) -> bool,
    /// The offset at which each game starts.
    pub split: fn(&str) -> Vec<usize>,
    pub clues: fn(Source) -> Clues,
    pub read: fn(Source, Rules) -> Result<GameRecord, RecordError>,
}

/// The game whose board has this many ranks.
pub fn game_of_size(ranks: usize) -> Option<Variant> {
    Variant::GAMES.into_iter().find(|game| game.size() == ranks)
}

/// Reads seconds, after any minutes and hours: `12`, `0:02` or `1:00:02.5`.
pub fn parse_clock(text: &str) -> Option<Duration> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    Duration::try_from_secs_f64(text.split(':').try_fold(0.0, add)?).ok()
}
