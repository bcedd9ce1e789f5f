//! The commands of USI and UCI.

use std::time::{Duration, Instant};

use crate::base::Colour;
use crate::game::perft;
use crate::protocol::Dialect;
use crate::protocol::input::{Input, TOO_LONG, duration_from_ms, number, split_word};
use crate::search::{Clock, Limits};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Greet,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The text after the word, or why there is none.
    Position(Result<String, &'static str>),
    Go(Box<GoArgs>, Instant),
    Stop,
    PonderHit(Times),
    GameOver,
    Display,
    Quit,
    EndOfInput,
    Ignored,
    Refused(String),
}

/// Both players' clocks, as the client gave them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    given: bool,
    /// Milliseconds, which may be negative.
    main: [f64; 2],
    increment: [f64; 2],
    byoyomi: f64,
    moves_to_go: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoArgs {
    pub times: Times,
    /// All but the clock.
    pub limits: Limits,
    pub ponder: bool,
    pub infinite: bool,
    pub search_moves: Vec<String>,
    pub perft: Option<u32>,
    /// Solve a mating problem, within `limits.move_time`.
    pub mate: bool,
}

impl Command {
    pub fn parse(input: Input, dialect: Dialect) -> Self {
        let (line, arrived) = match input {
            Input::Line(line, arrived) => (line, arrived),
            Input::TooLong(word) if word == "position" => return Self::Position(Err(TOO_LONG)),
            Input::TooLong(_) => return Self::Refused(TOO_LONG.to_owned()),
            Input::End => return Self::EndOfInput,
        };
        let (word, rest) = split_word(&line);
        let go_args = || GoArgs::parse(rest, dialect);
        match word {
            "usi" if dialect == Dialect::Usi => Self::Greet,
            "uci" if dialect == Dialect::Uci => Self::Greet,
            "usi" | "uci" | "xboard" => Self::Refused(format!("'{word}' must be the first line")),
            "isready" => Self::IsReady,
            "setoption" => Self::set_option(rest),
            "usinewgame" | "ucinewgame" => Self::NewGame,
            "position" if rest.is_empty() => Self::Position(Err("the position is missing")),
            "position" => Self::Position(Ok(rest.to_owned())),
            "go" => go_args().map_or_else(Self::Refused, |go| Self::Go(Box::new(go), arrived)),
            "ponderhit" => go_args().map_or_else(Self::Refused, |go| Self::PonderHit(go.times)),
            "stop" => Self::Stop,
            "gameover" => Self::GameOver,
            "d" => Self::Display,
            "quit" => Self::Quit,
            "debug" | "register" => Self::Ignored,
            _ => Self::Refused(format!("unknown command '{word}'")),
        }
    }

    fn set_option(text: &str) -> Self {
        let Some(text) = text.strip_prefix("name ") else {
            return Self::Refused("expected 'setoption name NAME value VALUE'".to_owned());
        };
        let no_value = (text.strip_suffix(" value").unwrap_or(text), "");
        let (name, value) = text.split_once(" value ").unwrap_or(no_value);
        Self::SetOption { name: name.to_owned(), value: value.to_owned() }
    }
}

impl GoArgs {
    fn parse(text: &str, dialect: Dialect) -> Result<Self, String> {
        let mut go = Self::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match word {
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "searchmoves" => {
                    // Every move has a digit or is a pass, and no keyword does or is.
                    let is_move = |word: &&str| !word.chars().all(char::is_alphabetic);
                    while let Some(text) = words.next_if(is_move) {
                        go.search_moves.push(text.to_owned());
                    }
                }
                "mate" if dialect == Dialect::Usi => {
                    go.mate = true;
                    if let Some(time) = words.next().filter(|&time| time != "infinite") {
                        go.limits.move_time = Some(duration_from_ms(amount(word, Some(time))?));
                    }
                }
                _ => go.set(word, words.next(), dialect)?,
            }
        }
        Ok(go)
    }

    fn set(&mut self, word: &str, value: Option<&str>, dialect: Dialect) -> Result<(), String> {
        // The first player is Black in USI but White in UCI.
        let black = if dialect == Dialect::Usi { Colour::Sente } else { Colour::Gote };
        let side = if word.starts_with('b') { black } else { !black };
        let (amount, times, limits) = (amount(word, value), &mut self.times, &mut self.limits);
        match word {
            "btime" | "wtime" => (times.main[side], times.given) = (amount?, true),
            "binc" | "winc" => (times.increment[side], times.given) = (amount?, true),
            "byoyomi" => (times.byoyomi, times.given) = (amount?, true),
            "movestogo" => times.moves_to_go = Some(amount? as u32).filter(|&moves| moves > 0),
            "movetime" => limits.move_time = Some(duration_from_ms(amount?)),
            "depth" => limits.depth = Some((amount? as u32).max(1)),
            "nodes" => limits.nodes = Some((amount? as u64).max(1)),
            // UCI counts the moves of a mate, and expects an ordinary search.
            "mate" => limits.depth = Some((amount? as u32).max(1).saturating_mul(2)),
            "perft" => {
                let depth = value.and_then(|depth| depth.parse().ok());
                let too_deep = || format!("perft takes a depth from 0 to {}", perft::MAX_DEPTH);
                self.perft = Some(depth.filter(|&n| n <= perft::MAX_DEPTH).ok_or_else(too_deep)?);
            }
            _ => return Err(format!("unknown limit '{word}'")),
        }
        Ok(())
    }
}

fn amount(word: &str, value: Option<&str>) -> Result<f64, String> {
    let value = value.unwrap_or_default();
    number(value).ok_or_else(|| format!("{word} takes a number, not '{value}'"))
}

impl Times {
    /// The clock of `side`, if the client gave any.
    pub fn clock(&self, side: Colour, dialect: Dialect, overhead: Duration) -> Option<Clock> {
        let increment = self.increment[side].max(0.0);
        // Only UCI has already added this move's increment.
        let uncredited = if dialect == Dialect::Usi { increment } else { 0.0 };
        self.given.then(|| Clock {
            remaining: duration_from_ms(self.main[side] + uncredited),
            increment: duration_from_ms(increment),
            byoyomi: duration_from_ms(self.byoyomi),
            moves_to_go: self.moves_to_go,
            overhead,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Colour::{Gote, Sente};
    use Dialect::{Uci, Usi};

    /// Main time, increment and byoyomi.
    fn milliseconds(text: &str, side: Colour, dialect: Dialect) -> Option<[u128; 3]> {
        let times = GoArgs::parse(text, dialect).unwrap().times;
        let clock = times.clock(side, dialect, Duration::ZERO)?;
        Some([clock.remaining, clock.increment, clock.byoyomi].map(|time| time.as_millis()))
    }

    #[test]
    fn the_first_player_is_black_in_usi_and_white_in_uci() {
        let text = "btime 300 wtime 600000 byoyomi 0";
        assert_eq!(milliseconds(text, Sente, Usi), Some([300, 0, 0]));
        assert_eq!(milliseconds(text, Gote, Usi), Some([600_000, 0, 0]));
        assert_eq!(milliseconds(text, Sente, Uci), Some([600_000, 0, 0]));
        assert_eq!(milliseconds(text, Gote, Uci), Some([300, 0, 0]));
    }

    #[test]
    fn the_increment_is_credited_once() {
        let text = "btime 2000 wtime 2000 binc 50 winc 70";
        assert_eq!(milliseconds(text, Sente, Usi), Some([2050, 50, 0]));
        assert_eq!(milliseconds(text, Sente, Uci), Some([2000, 70, 0]));
    }

    #[test]
    fn a_negative_time_comes_off_the_increment() {
        assert_eq!(milliseconds("btime -2000 binc 5000", Sente, Usi), Some([3000, 5000, 0]));
        assert_eq!(milliseconds("btime -9 byoyomi 100", Sente, Usi), Some([0, 0, 100]));
    }

    #[test]
    fn there_is_a_clock_only_if_a_time_is_given() {
        assert_eq!(milliseconds("byoyomi 100", Gote, Usi), Some([0, 0, 100]));
        assert_eq!(milliseconds("ponder depth 3", Gote, Usi), None);
    }

    #[test]
    fn a_fractional_move_time_is_read_among_other_limits() {
        let go = GoArgs::parse("movetime 250.5 btime 9000 wtime 9000 movestogo 40", Usi).unwrap();
        assert_eq!(go.limits.move_time, Some(Duration::from_micros(250_500)));
        let clock = go.times.clock(Sente, Usi, Duration::from_millis(7)).unwrap();
        assert_eq!((clock.moves_to_go, clock.overhead.as_millis()), (Some(40), 7));
    }

    #[test]
    fn search_moves_end_at_the_next_keyword() {
        let go = GoArgs::parse("searchmoves 7g7f P*5e depth 2", Usi).unwrap();
        assert_eq!(go.search_moves, ["7g7f", "P*5e"]);
        assert_eq!(go.limits.depth, Some(2));
    }

    #[test]
    fn bad_limits_are_named() {
        let refusal = |text| GoArgs::parse(text, Usi).unwrap_err();
        assert_eq!(refusal("depth"), "depth takes a number, not ''");
        assert_eq!(refusal("btime NaN"), "btime takes a number, not 'NaN'");
        assert_eq!(refusal("dept 3"), "unknown limit 'dept'");
        assert_eq!(refusal("perft 33"), "perft takes a depth from 0 to 32");
    }
}
