//! The log: one line of JSON for each finished game, from which a match resumes.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::MatchError;
use crate::base::Colour;

const VERSION: u32 = 1;

/// A finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// From 1. Games 1 and 2 share an opening, and the first engine is sente in the odd ones.
    pub number: usize,
    pub sente: String,
    pub gote: String,
    #[serde(with = "winner")]
    pub winner: Option<Colour>,
    pub reason: String,
    /// What the loser did wrong, if the game was forfeited.
    pub forfeit: Option<String>,
    pub sfen: String,
    /// In USI notation, the opening's first.
    pub moves: Vec<String>,
    pub opening_plies: usize,
    /// How many moves each colour's engine made, and the time that they took.
    pub engine_moves: [usize; 2],
    pub engine_ms: [u64; 2],
}

impl Played {
    /// Which engine had this colour: 0 for the first.
    pub fn engine(&self, side: Colour) -> usize {
        engine_of(self.number, side)
    }
}

pub fn engine_of(number: usize, side: Colour) -> usize {
    (number - 1 + side.index()) % 2
}

mod winner {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use crate::base::Colour;

    pub fn serialize<S: Serializer>(winner: &Option<Colour>, out: S) -> Result<S::Ok, S::Error> {
        winner.map(|side| side.to_string()).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Colour>, D::Error> {
        let Some(text) = Option::<String>::deserialize(input)? else { return Ok(None) };
        let side = Colour::BOTH.into_iter().find(|side| side.to_string() == text);
        side.map(Some).ok_or_else(|| de::Error::custom(format!("bad winner '{text}'")))
    }
}

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    #[serde(flatten)]
    played: &'a Played,
    settings: &'a Map<String, Value>,
}

/// A file that grows by whole entries, and that no other match may write meanwhile.
pub struct Appender {
    file: File,
    path: PathBuf,
    /// Goes before the next entry, to end a last line that was left open.
    separator: &'static str,
}

impl Appender {
    /// Also returns what the file holds already.
    pub fn open(path: &Path) -> Result<(Self, Vec<u8>), MatchError> {
        let open = || -> io::Result<_> {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let mut bytes = Vec::new();
            if file.metadata()?.is_file() {
                if let Err(TryLockError::WouldBlock) = file.try_lock() {
                    return Err(io::Error::other("a match is already writing this file"));
                }
                file.read_to_end(&mut bytes)?;
            }
            let separator = if bytes.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
            Ok((Self { file, path: path.to_owned(), separator }, bytes))
        };
        open().map_err(MatchError::file(path))
    }

    pub fn append(&mut self, entry: &str) -> Result<(), MatchError> {
        let text = std::mem::take(&mut self.separator).to_owned() + entry;
        self.file.write_all(text.as_bytes()).map_err(MatchError::file(&self.path))
    }

    /// Cuts the file at the end of a line.
    fn truncate(self, length: usize) -> Result<Self, MatchError> {
        // Windows lets no handle that appends shorten a file, nor a second handle touch a locked one.
        let Self { file, path, .. } = self;
        drop(file);
        let file = File::options().write(true).open(&path);
        file.and_then(|file| file.set_len(length as u64)).map_err(MatchError::file(&path))?;
        Ok(Self::open(&path)?.0)
    }
}

pub struct Journal {
    file: Appender,
    settings: Map<String, Value>,
}

impl Journal {
    /// Opens a log and returns its games. Each must have the same `settings` and pass `check`.
    pub fn open(
        path: &Path,
        settings: Map<String, Value>,
        mut check: impl FnMut(&Played) -> Result<(), String>,
    ) -> Result<(Self, Vec<Played>), MatchError> {
        let (mut file, bytes) = Appender::open(path)?;
        let mut games = Vec::new();
        for (index, raw) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
            let text = String::from_utf8_lossy(raw);
            let line = text.trim_start_matches('\u{feff}').trim();
            let value = serde_json::from_str::<Value>(line);
            let opening = r#"{"version":"#;
            let is_ours = line.starts_with(opening) || opening.starts_with(line);
            if line.is_empty() {
                continue;
            } else if value.is_err() && is_ours && !raw.ends_with(b"\n") {
                // The runner died while writing this game, which is played again.
                file = file.truncate(bytes.len() - raw.len())?;
                break;
            }
            let played = parse(value.unwrap_or_default(), &settings);
            let played = played.and_then(|played| check(&played).map(|()| played));
            games.push(played.map_err(|cause| MatchError::Line {
                path: path.to_owned(),
                number: index + 1,
                cause: format!("{cause}; move the file away to start a new match"),
            })?);
        }
        Ok((Self { file, settings }, games))
    }

    pub fn write(&mut self, played: &Played) -> Result<(), MatchError> {
        let line = Line { version: VERSION, played, settings: &self.settings };
        let text = serde_json::to_string(&line).expect("every key is a string");
        self.file.append(&(text + "\n"))
    }
}

fn parse(line: Value, settings: &Map<String, Value>) -> Result<Played, String> {
    match line["version"].as_u64() {
        Some(version) if version == u64::from(VERSION) => {}
        Some(version) => return Err(format!("the log has version {version}, not {VERSION}")),
        None => return Err("this is not a line of a match log".to_owned()),
    }
    for (key, now) in settings {
        if let Some(change) = first_change(key, &line["settings"][key], now) {
            return Err(format!("the log is of another match: {change}"));
        }
    }
    serde_json::from_value(line).map_err(|error| error.to_string())
}

fn first_change(name: &str, then: &Value, now: &Value) -> Option<String> {
    let inner = |(key, now): (&String, _)| first_change(&format!("{name}.{key}"), &then[key], now);
    (then != now).then(|| {
        let deeper = now.as_object().and_then(|fields| fields.iter().find_map(inner));
        deeper.unwrap_or_else(|| format!("{name} was {then} and is now {now}"))
    })
}
