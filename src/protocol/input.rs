//! Lines from the client, cleaned up.

use std::io::{BufRead, Read};
use std::time::Duration;

use crate::base::host::Instant;
use crate::base::text::decode;

/// A game of 4,000 plies takes about 30 kB.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The cause to give for [`Input::TooLong`].
pub const TOO_LONG: &str = "the line is longer than 1 MB";

#[derive(Debug)]
pub enum Input {
    /// One or more words with single spaces between them, and when they came. An option's value
    /// keeps its own spaces.
    Line(String, Instant),
    /// The first word of a line that was skipped.
    TooLong(String),
    End,
}

/// Delivers each line that is not blank, and then [`Input::End`].
pub fn read(mut source: impl BufRead, mut deliver: impl FnMut(Input)) {
    let mut bytes = Vec::new();
    while let Ok(1..) = (&mut source).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)
    {
        let arrived = Instant::now();
        let text = decode(&bytes);
        let text = text.trim();
        if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            deliver(Input::TooLong(text.split_whitespace().next().unwrap_or_default().to_owned()));
            let _ = source.skip_until(b'\n');
        } else if !text.is_empty() {
            log::debug!("< {text}");
            deliver(Input::Line(tidy(text), arrived));
        }
        bytes.clear();
    }
    deliver(Input::End);
}

/// Leaves one space between words, except within an option's value, which may be a path.
fn tidy(line: &str) -> String {
    let opens_value = |start: &usize| line[..*start].ends_with(char::is_whitespace);
    let value = match line.split_whitespace().next() {
        Some("setoption") => {
            line.match_indices("value").map(|(at, _)| at).find(opens_value).map(|at| at + 5)
        }
        Some("option") => line.find('=').map(|at| at + 1),
        _ => None,
    };
    let (words, value) = line.split_at(value.unwrap_or(line.len()));
    let words: Vec<_> = words.split_whitespace().chain([value.trim_start()]).collect();
    words.join(" ").trim_end().to_owned()
}

/// Splits a line into its first word and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

/// Reads a number that may be negative or have a fraction, as clients' clocks do.
pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A time as a client gave it: never negative, and short enough that sums of times cannot overflow.
pub fn duration_from_ms(milliseconds: f64) -> Duration {
    const YEAR_MS: f64 = 365.0 * 24.0 * 3600.0 * 1000.0;
    Duration::from_micros((milliseconds.clamp(0.0, YEAR_MS) * 1000.0).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        read(bytes, |input| {
            lines.push(match input {
                Input::Line(line, _) => line,
                Input::TooLong(word) => format!("too long: {word}"),
                Input::End => "end".to_owned(),
            });
        });
        lines
    }

    #[test]
    fn untidy_lines_read_like_clean_ones() {
        let read = lines(b"\xef\xbb\xbfusi\r\n\r\n \t\n  go\tdepth  1 \r\n\x8f\xab\x8a\xfb\nquit");
        assert_eq!(read, ["usi", "go depth 1", "将棋", "quit", "end"]);
    }

    #[test]
    fn only_a_line_over_the_limit_is_skipped() {
        let line = |length: usize| format!("a{}b\n", " ".repeat(length - 2));
        let text = line(MAX_LINE_BYTES) + &line(MAX_LINE_BYTES + 1) + "c\n";
        assert_eq!(lines(text.as_bytes()), ["a b", "too long: a", "c", "end"]);
    }
}
