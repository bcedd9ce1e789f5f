//! Reading and writing game records, through the library and the real binary.

mod commands;
mod faults;
mod formats;
mod properties;
mod samples;

use shishi::record::{GameRecord, Line, Overrides, RecordError, Records};

fn try_read(text: &str) -> Result<Vec<GameRecord>, RecordError> {
    Records::from_text(text, Overrides::default())?.collect()
}

#[track_caller]
fn read(text: &str) -> GameRecord {
    let mut records = try_read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(records.len(), 1, "{text}");
    records.remove(0)
}

fn usi(line: &Line) -> String {
    line.moves().iter().map(|it| it.mv().to_string()).collect::<Vec<_>>().join(" ")
}

fn main_line(record: &GameRecord) -> String {
    usi(&record.lines()[0])
}

/// Each line as the moves from the start, with a bar where it leaves its parent. They are sorted.
fn tree(record: &GameRecord) -> Vec<String> {
    let mut paths: Vec<Vec<String>> = Vec::new();
    let mut texts = Vec::new();
    for line in record.lines() {
        let mut path =
            line.parent().map_or(Vec::new(), |it| paths[it][..line.first_ply()].to_vec());
        texts.push(format!("{}|{}", path.join(" "), usi(line)));
        path.extend(line.moves().iter().map(|it| it.mv().to_string()));
        paths.push(path);
    }
    texts.sort();
    texts
}

/// The result and its reason.
fn ending(record: &GameRecord) -> String {
    let text = record.ending().map(|ending| format!("{} {}", ending.result, ending.termination));
    text.unwrap_or_default().trim().to_owned()
}
