//! The match log: one line of JSON for each finished game, from which a match resumes.

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::append::{TextFile, last_line_start, lines};
use super::error::MatchError;
use super::match_game::MatchGame;
use crate::base::text::decode;

const VERSION: u32 = 2;

#[derive(Serialize)]
struct LogLine<'a> {
    version: u32,
    #[serde(flatten)]
    game: &'a MatchGame,
    settings: &'a Map<String, Value>,
}

pub struct MatchLog {
    file: TextFile,
    settings: Map<String, Value>,
}

impl MatchLog {
    /// Opens a log and returns its games. Each must have the same `settings` and pass `check`.
    pub fn open(
        path: &Path,
        settings: Map<String, Value>,
        mut check: impl FnMut(&MatchGame) -> Result<(), String>,
    ) -> Result<(Self, Vec<MatchGame>), MatchError> {
        let (mut file, bytes) = TextFile::open(path)?;
        // A game that the runner did not finish writing is played again.
        let (ended, last) = bytes.split_at(last_line_start(&bytes));
        let kept = if is_torn(&decode(last)) { ended } else { &bytes };
        let mut games = Vec::new();
        for (index, line) in lines(kept).enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let game = parse(serde_json::from_str(&line).unwrap_or_default(), &settings);
            let game = game.and_then(|game| check(&game).map(|()| game));
            games.push(game.map_err(|cause| MatchError::Line {
                path: path.to_owned(),
                number: index + 1,
                cause: format!("{cause}; move the file away to start a new match"),
            })?);
        }
        file.keep(kept)?;
        Ok((Self { file, settings }, games))
    }

    pub fn write(&mut self, game: &MatchGame) -> Result<(), MatchError> {
        let line = LogLine { version: VERSION, game, settings: &self.settings };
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

fn parse(mut line: Value, settings: &Map<String, Value>) -> Result<MatchGame, String> {
    match line["version"].as_u64() {
        Some(1) => migrate_from_version_1(&mut line),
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

/// Version 1 had two engines that did not ponder, and kept no dates and no searches. Its lines stay
/// in the file as they are, and new ones follow them.
fn migrate_from_version_1(line: &mut Value) {
    let mut add = |parent: &str, key: &str, value: Value| {
        if let Some(Value::Object(fields)) = line.pointer_mut(parent) {
            fields.insert(key.to_owned(), value);
        }
    };
    add("", "started", Value::Null);
    add("", "searches", json!([]));
    add("/settings", "engine_count", json!(2));
    add("/settings/engine1", "ponder", json!(false));
    add("/settings/engine2", "ponder", json!(false));
}

/// Describes the first setting that differs between the log and this run.
fn first_change(name: &str, then: &Value, now: &Value) -> Option<String> {
    let inner = |(key, now): (&String, _)| first_change(&format!("{name}.{key}"), &then[key], now);
    (then != now).then(|| {
        let deeper = now.as_object().and_then(|fields| fields.iter().find_map(inner));
        deeper.unwrap_or_else(|| format!("{name} was {then} and is now {now}"))
    })
}
