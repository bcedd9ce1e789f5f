//! The log: one line of JSON for each finished game, from which a match resumes.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::append::{TextFile, last_line_start, lines};
use super::error::MatchError;
use crate::base::Colour;
use crate::base::text::decode;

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

pub struct Journal {
    file: TextFile,
    settings: Map<String, Value>,
}

impl Journal {
    /// Opens a log and returns its games. Each must have the same `settings` and pass `check`.
    pub fn open(
        path: &Path,
        settings: Map<String, Value>,
        mut check: impl FnMut(&Played) -> Result<(), String>,
    ) -> Result<(Self, Vec<Played>), MatchError> {
        let (mut file, bytes) = TextFile::open(path)?;
        // A game that the runner did not finish writing is played again.
        let (ended, last) = bytes.split_at(last_line_start(&bytes));
        let kept = if is_torn(&decode(last)) { ended } else { &bytes };
        let mut games = Vec::new();
        for (index, line) in lines(kept).enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let played = parse(serde_json::from_str(&line).unwrap_or_default(), &settings);
            let played = played.and_then(|played| check(&played).map(|()| played));
            games.push(played.map_err(|cause| MatchError::Line {
                path: path.to_owned(),
                number: index + 1,
                cause: format!("{cause}; move the file away to start a new match"),
            })?);
        }
        file.keep(kept)?;
        Ok((Self { file, settings }, games))
    }

    pub fn write(&mut self, played: &Played) -> Result<(), MatchError> {
        let line = Line { version: VERSION, played, settings: &self.settings };
        let text = serde_json::to_string(&line).expect("every key is a string");
        self.file.append(&(text + "\n"))?;
        // An export that got ahead of the log in a power cut would be given the game twice.
        self.file.sync();
        Ok(())
    }
}

/// Whether this is the start of one line of a log, and no more.
fn is_torn(line: &str) -> bool {
    const START: &str = r#"{"version":"#;
    (line.starts_with(START) || START.starts_with(line))
        && serde_json::from_str::<Value>(line).is_err_and(|error| error.is_eof())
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
