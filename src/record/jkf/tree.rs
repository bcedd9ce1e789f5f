//! Parses JKF into a flat list of lines.
//!
//! serde reads every value but the nested variations. It would take three stack frames for each
//! level of those, so a loop walks their brackets.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::record::builder::MAX_DEPTH;
use crate::record::error::{Cause, RecordError};
use crate::record::source::Source;

#[derive(Default)]
pub struct Tree {
    pub header: Vec<(String, String)>,
    /// With the line of the file that it is on.
    pub initial: Option<(usize, Initial)>,
    /// The main line comes first.
    pub lines: Vec<Vec<Node>>,
}

#[derive(Deserialize)]
pub struct Initial {
    pub preset: Option<String>,
    pub data: Option<Position>,
}

/// A colour is 0 for sente.
#[derive(Deserialize)]
pub struct Position {
    pub color: usize,
    /// By file, and then by rank.
    pub board: Vec<Vec<Cell>>,
    pub hands: [BTreeMap<String, u8>; 2],
}

#[derive(Deserialize)]
pub struct Cell {
    pub color: Option<usize>,
    pub kind: Option<String>,
}

#[derive(Default)]
pub struct Node {
    /// The line of the file.
    pub line_number: usize,
    pub action: Option<Action>,
    pub special: Option<String>,
    pub time: Option<Times>,
    pub comments: Option<Vec<String>>,
    /// The indices of the lines that replace this node.
    pub forks: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Action {
    pub from: Option<Point>,
    pub to: Option<Point>,
    pub piece: String,
    pub promote: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

#[derive(Deserialize)]
pub struct Times {
    pub now: Time,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Time {
    pub h: f64,
    pub m: f64,
    pub s: f64,
}

/// The bracket that is open.
#[derive(Clone, Copy)]
enum Within {
    Line(usize),
    /// The last node of a line.
    Node(usize),
    /// That node's list of forks.
    Forks(usize),
}

struct JsonCursor<'a> {
    rest: &'a str,
    line_number: usize,
}

impl Tree {
    pub fn parse(source: Source) -> Result<Self, RecordError> {
        let mut cursor = JsonCursor { rest: source.text, line_number: source.line_number };
        let mut tree = Self::default();
        cursor.expect('{')?;
        while cursor.has_more('}') {
            match cursor.key()?.as_str() {
                "header" => {
                    cursor.expect('{')?;
                    while cursor.has_more('}') {
                        let (key, value) = (cursor.key()?, cursor.value::<serde_json::Value>()?);
                        let number = value.as_number().map(ToString::to_string);
                        tree.header.extend(
                            value.as_str().map(String::from).or(number).map(|it| (key, it)),
                        );
                    }
                }
                "initial" => tree.initial = Some(cursor.line_number).zip(cursor.value()?),
                "moves" if tree.lines.is_empty() => tree.parse_lines(&mut cursor)?,
                _ => _ = cursor.value::<IgnoredAny>()?,
            }
        }
        if tree.lines.is_empty() {
            let cause = Cause::Syntax("this JSON has no \"moves\", so it is not JKF".to_owned());
            return Err(RecordError::at(source.line_number, cause));
        }
        // A fault that this loop forgives still keeps the games that follow from being found.
        match cursor.rest.contains('{') {
            true => Err(RecordError::at(
                cursor.line_number,
                Cause::Syntax("bad JKF: the game that ends here is not JSON".to_owned()),
            )),
            false => Ok(tree),
        }
    }

    fn parse_lines(&mut self, cursor: &mut JsonCursor) -> Result<(), RecordError> {
        cursor.expect('[')?;
        self.lines.push(Vec::new());
        let mut open = vec![Within::Line(0)];
        while let Some(&within) = open.last() {
            if !cursor.has_more(if matches!(within, Within::Node(_)) { '}' } else { ']' }) {
                open.pop();
                continue;
            }
            let next_line = self.lines.len();
            let (Within::Line(line) | Within::Node(line) | Within::Forks(line)) = within;
            match (within, self.lines[line].last_mut()) {
                (Within::Node(_), Some(node)) => match cursor.key()?.as_str() {
                    "move" => node.action = cursor.value()?,
                    "special" => node.special = cursor.value()?,
                    "time" => node.time = cursor.value()?,
                    "comments" => node.comments = cursor.value()?,
                    "forks" if cursor.take('[') => open.push(Within::Forks(line)),
                    _ => _ = cursor.value::<IgnoredAny>()?,
                },
                (Within::Forks(_), Some(node)) => {
                    if open.len() > 3 * MAX_DEPTH {
                        return Err(RecordError::at(cursor.line_number, Cause::TooDeep(MAX_DEPTH)));
                    }
                    cursor.expect('[')?;
                    node.forks.push(next_line);
                    self.lines.push(Vec::new());
                    open.push(Within::Line(next_line));
                }
                _ => {
                    cursor.expect('{')?;
                    self.lines[line]
                        .push(Node { line_number: cursor.line_number, ..Node::default() });
                    open.push(Within::Node(line));
                }
            }
        }
        Ok(())
    }
}

impl<'a> JsonCursor<'a> {
    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        (self.rest, self.line_number) = (rest, self.line_number + passed.matches('\n').count());
    }

    fn take(&mut self, mark: char) -> bool {
        self.advance(self.rest.len() - self.rest.trim_start().len());
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), RecordError> {
        let error =
            |line| RecordError::at(line, Cause::Syntax(format!("bad JKF: expected '{mark}'")));
        if self.take(mark) { Ok(()) } else { Err(error(self.line_number)) }
    }

    /// Steps to the next item of a list or an object, or else past its `end`.
    fn has_more(&mut self, end: char) -> bool {
        self.take(',');
        !self.take(end)
    }

    fn key(&mut self) -> Result<String, RecordError> {
        let key = self.value()?;
        self.expect(':').map(|()| key)
    }

    fn value<T: Deserialize<'a>>(&mut self) -> Result<T, RecordError> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let (lines, cause) = match values.next() {
            Some(Ok(value)) => {
                self.advance(values.byte_offset());
                return Ok(value);
            }
            Some(Err(error)) => (error.line().saturating_sub(1), error.to_string()),
            None => (0, "it is cut short".to_owned()),
        };
        // serde counts its lines from the start of the value.
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Err(RecordError::at(self.line_number + lines, Cause::Syntax(format!("bad JKF: {cause}"))))
    }
}
