//! Writes PGN. Moves are in coordinates, which XBoard reads whatever it thinks is legal.

use std::fmt::Write;
use std::time::Duration;

use super::{BARE_REASONS, OTHER_HEADER, STRUCTURAL_TAGS, respell_date};
use crate::base::Colour;
use crate::game::{Move, Notation};
use crate::record::ending::{Ending, GameResult};
use crate::record::game_record::{GameRecord, comment_lines};
use crate::record::headers::{Headers, Keys};
use crate::record::overrides::headers_with_rules;
use crate::variant::Board;

const WIDTH: usize = 79;
/// The tags that every game has, in their order, before `Result`.
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

struct Writer {
    text: String,
    /// Of the last line of the text.
    width: usize,
    board: Board,
    /// Whether gote's move needs its number, because it does not follow sente's.
    is_interrupted: bool,
}

/// How far the writing of a line has got.
struct LineCursor {
    line: usize,
    /// The next of its variations.
    variation: usize,
    /// The move that is written, but not played until its alternatives are too.
    written: Option<usize>,
}

pub fn write(record: &GameRecord) -> String {
    let board = record.start().clone();
    let mut writer = Writer { text: tags(record) + "\n", width: 0, board, is_interrupted: true };
    writer.notes(None, &record.comment);
    writer.lines(record);
    let reason = record.ending().filter(|ending| ending.result != GameResult::Unfinished);
    let reason = reason.map(|ending| format!("{{{}}} ", reason_text(ending)));
    writer.word(&format!("{}{}", reason.unwrap_or_default(), record.result()));
    writer.text + "\n\n"
}

fn tags(record: &GameRecord) -> String {
    let mut headers = headers_with_rules(record, false);
    let start = record.headers.get(Headers::DATE).unwrap_or("????/??/??");
    let (day, time) = start.split_once(' ').unwrap_or((start, ""));
    if let Some(day) = respell_date(day, '/', ".") {
        headers.set(Headers::DATE, day);
        if !time.is_empty() {
            headers.set("Time", time);
        }
    }
    let mut text = String::new();
    let mut tag = |name: &str, value: &str| {
        // XBoard takes any quote after a backslash for an escaped one.
        let gap = if value.ends_with('\\') { " " } else { "" };
        let value = value.replace('\\', "\\\\").replace('"', "\\\"");
        let _ = writeln!(text, "[{name} \"{value}{gap}\"]");
    };
    for name in ROSTER {
        let found = headers.written(Keys::Pgn).find(|&(key, _)| key == name);
        tag(name, found.map_or("?", |(_, value)| value));
    }
    tag("Result", &record.result().to_string());
    tag("Variant", record.start().variant().game_name());
    if let Some(fen) = record.start().setup_text(Notation::XBoard) {
        tag("FEN", &fen);
        tag("SetUp", "1");
    }
    for (key, value) in headers.written(Keys::Pgn).filter(|(key, _)| !ROSTER.contains(key)) {
        let is_name = key.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        match is_name && key != OTHER_HEADER && !STRUCTURAL_TAGS.contains(&key) {
            true => tag(key, value),
            false => tag(OTHER_HEADER, &format!("{key}:{value}")),
        }
    }
    text
}

fn reason_text(ending: &Ending) -> String {
    match ending.result {
        _ if !ending.termination.is_unstated() => ending.termination.plain_text(),
        GameResult::Win(winner) => BARE_REASONS[winner.index()].to_owned(),
        GameResult::Draw | GameResult::Unfinished => BARE_REASONS[2].to_owned(),
    }
}

impl Writer {
    fn lines(&mut self, record: &GameRecord) {
        let variations = record.variations();
        let mut stack = vec![LineCursor { line: 0, variation: 0, written: None }];
        while let Some(cursor) = stack.last_mut() {
            let line = &record.lines[cursor.line];
            let next = variations[cursor.line].get(cursor.variation).copied();
            // The next variation follows the move that it replaces, or else the last move.
            let is_last = cursor.written.map_or(0, |index| index + 1) == line.moves.len();
            let ply = cursor.written.map(|index| line.first_ply + index);
            let is_due = |&next: &usize| is_last || Some(record.lines[next].first_ply) == ply;
            if let Some(next) = next.filter(is_due) {
                cursor.variation += 1;
                self.word("(");
                // PGN has no alternative to an ending, so such a line repeats the last move.
                if let Some(last) = line.moves.last()
                    && record.lines[next].first_ply == line.end_ply()
                {
                    self.write_move(last.mv(), true);
                    last.play_on(&mut self.board);
                }
                stack.push(LineCursor { line: next, variation: 0, written: None });
            } else if !is_last {
                if let Some(index) = cursor.written {
                    line.moves[index].play_on(&mut self.board);
                }
                let index = cursor.written.map_or(0, |index| index + 1);
                cursor.written = Some(index);
                self.write_move(line.moves[index].mv(), line.parent.is_some());
                self.notes(line.moves[index].time, &line.moves[index].comment);
            } else {
                stack.pop();
                if let Some(ending) = &line.ending {
                    self.ending(ending, stack.is_empty());
                }
                if let Some(parent) = stack.last() {
                    let first_ply = record.lines[parent.line].first_ply;
                    self.board.rewind(first_ply + parent.written.unwrap_or(0));
                    self.text.push(')');
                    (self.width, self.is_interrupted) = (self.width + 1, true);
                }
            }
        }
    }

    fn write_move(&mut self, mv: Move, is_variation: bool) {
        let square = |square| Notation::XBoard.square_text(square, self.board.variant().size());
        let text = match mv {
            Move::Double { from, via, to } if self.board.piece_at(via).is_some() => {
                let [from, via, to] = [from, via, to].map(square);
                // As XBoard skips a variation, it would add such a capture to the game's next move.
                match is_variation {
                    true => format!("{from}{via},{via}{to}"),
                    false => format!("{from}x{via}-{to}"),
                }
            }
            Move::Double { from, to, .. } if from == to => "--".to_owned(),
            _ => self.board.move_text(mv, Notation::XBoard),
        };
        let (plies, side) = (self.board.plies_played(), self.board.side());
        // Gote's move shares its number with the one before, even if the game began with gote's.
        let number = (plies + usize::from(side == Colour::Sente)) / 2 + 1;
        match side {
            Colour::Sente => self.word(&format!("{number}. {text}")),
            Colour::Gote if self.is_interrupted || self.text.ends_with('(') => {
                self.word(&format!("{number}... {text}"));
            }
            Colour::Gote => self.word(&text),
        }
        self.is_interrupted = false;
        if mv.via().is_some_and(|via| self.board.piece_at(via).is_none()) {
            self.word(&format!("{{[%steps {mv}]}}"));
        }
    }

    /// The result and the comment before it hold a plain ending. Any other takes a command.
    fn ending(&mut self, ending: &Ending, is_main_line: bool) {
        let is_plain = ending.time.is_none() && ending.comment.is_empty();
        if !(is_main_line && is_plain && ending.result != GameResult::Unfinished) {
            self.word(&format!("{{[%end {}]}}", ending.summary()));
            self.notes(ending.time, &ending.comment);
        }
    }

    fn notes(&mut self, time: Option<Duration>, comment: &str) {
        if let Some(time) = time {
            let (minutes, millis) = (time.as_secs() / 60, time.as_millis() % 60_000);
            let seconds = format!("{:02}.{:03}", millis / 1000, millis % 1000);
            let seconds = seconds.strip_suffix(".000").unwrap_or(&seconds);
            self.word(&format!("{{[%emt {}:{:02}:{seconds}]}}", minutes / 60, minutes % 60));
        }
        // Braces cannot hold a closing brace, nor what would pass for a command or a tag.
        if ["}", "[%e", "[%s", "[Event"].iter().any(|part| comment.contains(part)) {
            for line in comment_lines(comment) {
                // XBoard sees a semicolon only at the start of a line.
                if self.width > 0 {
                    self.text.push('\n');
                    self.width = 0;
                }
                self.word(&format!(";{line}\n"));
            }
        } else if !comment.is_empty() {
            self.word(&format!("{{{}}}", comment_lines(comment).collect::<Vec<_>>().join("\n")));
        }
    }

    fn word(&mut self, word: &str) {
        if self.width > 0 && !self.text.ends_with('(') {
            let fits = self.width + 1 + word.find('\n').unwrap_or(word.len()) <= WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.width = if fits { self.width + 1 } else { 0 };
        }
        self.text += word;
        self.width = word.rfind('\n').map_or(self.width + word.len(), |end| word.len() - end - 1);
    }
}
