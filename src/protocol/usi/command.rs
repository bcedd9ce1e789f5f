//! The commands of USI and UCI.

use std::time::Duration;

use crate::base::Colour;
use crate::base::host::Instant;
use crate::game::perft;
use crate::protocol::clients::Needs;
use crate::protocol::dialect::Dialect;
use crate::protocol::input::{Input, TOO_LONG, duration_from_ms, number, split_word};
use crate::search::{Clock, Limits};

/// The time for a `go` whose only limits could not be read. Its sender still awaits an answer.
const FALLBACK_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Greet,
    Adapt(Needs),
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
    PonderHit(Box<GoArgs>),
    GameOver,
    Display,
    Quit,
    EndOfInput,
    Ignored,
    Refused(String),
}

/// Both players' clocks, as the client gave them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Times {
    given: bool,
    /// Milliseconds, which may be negative.
    main: [f64; 2],
    increment: [f64; 2],
    byoyomi: f64,
    moves_to_go: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoArgs {
    times: Times,
    /// All but the clock.
    pub limits: Limits,
    pub ponder: bool,
    pub infinite: bool,
    pub search_moves: Vec<String>,
    pub perft: Option<u32>,
    /// Solve a mating problem, within `limits.move_time`.
    pub mate: bool,
    /// The limit of an ordinary search is the length of a mate.
    pub seeks_mate: bool,
    /// Why some words were skipped.
    pub complaints: Vec<String>,
}

impl Command {
    pub fn parse(input: Input, dialect: Dialect) -> Self {
        let (line, arrived) = match input {
            Input::Line(line, arrived) => (line, arrived),
            Input::TooLong(word) if word == "position" => return Self::Position(Err(TOO_LONG)),
            Input::TooLong(word) if word == "go" => {
                let go = GoArgs { complaints: vec![TOO_LONG.to_owned()], ..GoArgs::default() };
                return Self::Go(Box::new(go.bounded()), Instant::now());
            }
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
            "ponderhit" => go_args().map_or_else(Self::Refused, |go| Self::PonderHit(Box::new(go))),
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
    /// Skips what it cannot read, except in `perft`, which no client waits for.
    fn parse(text: &str, dialect: Dialect) -> Result<Self, String> {
        let mut go = Self::default();
        let mut words = text.split_whitespace().peekable();
        // Every number and move has a digit or is a pass, and no keyword does or is.
        let is_value = |word: &&str| !word.chars().all(|c| c.is_alphabetic() || c == '_');
        while let Some(word) = words.next() {
            match word {
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "searchmoves" => {
                    while let Some(text) = words.next_if(is_value) {
                        go.search_moves.push(text.to_owned());
                    }
                }
                "perft" => {
                    let depth = words.next().and_then(|depth| depth.parse().ok());
                    let too_deep = || format!("perft takes a depth from 0 to {}", perft::MAX_DEPTH);
                    go.perft = Some(depth.filter(|&n| n <= perft::MAX_DEPTH).ok_or_else(too_deep)?);
                }
                "mate" if dialect == Dialect::Usi => {
                    go.mate = true;
                    match words
                        .next()
                        .filter(|&time| time != "infinite")
                        .map(|time| amount(word, time))
                    {
                        Some(Ok(time)) => go.limits.move_time = Some(duration_from_ms(time)),
                        Some(Err(complaint)) => go.complaints.push(complaint),
                        None => {}
                    }
                }
                _ => {
                    let value = words.next_if(is_value).unwrap_or_default();
                    let complaint = go.set(word, value, dialect).err();
                    go.complaints.extend(complaint);
                }
            }
        }
        Ok(go.bounded())
    }

    fn bounded(mut self) -> Self {
        let is_unlimited = self.limits == Limits::default() && !self.times.given;
        if is_unlimited && !self.complaints.is_empty() {
            self.limits.move_time = Some(FALLBACK_TIME);
        }
        self
    }

    fn set(&mut self, word: &str, value: &str, dialect: Dialect) -> Result<(), String> {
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
            "mate" => {
                limits.depth = Some((amount? as u32).max(1).saturating_mul(2));
                self.seeks_mate = true;
            }
            _ => return Err(format!("unknown limit '{word}'")),
        }
        Ok(())
    }

    /// The clock of `side`, if the client gave any.
    pub fn clock(&self, side: Colour, dialect: Dialect, needs: &Needs) -> Option<Clock> {
        let Times { given, main, increment, byoyomi, moves_to_go } = self.times;
        let (mut remaining, increment, byoyomi) =
            (main[side], increment[side].max(0.0), byoyomi.max(0.0));
        // Only UCI has already added this move's increment. A player in byoyomi gets none, and the
        // times do not tell who is.
        if dialect == Dialect::Usi && byoyomi == 0.0 {
            remaining += increment;
        }
        if self.ponder && needs.ponder_time_includes_byoyomi {
            remaining -= byoyomi;
        }
        given.then(|| Clock {
            remaining: duration_from_ms(remaining),
            increment: duration_from_ms(increment),
            byoyomi: duration_from_ms(byoyomi),
            moves_to_go,
        })
    }
}

fn amount(word: &str, value: &str) -> Result<f64, String> {
    number(value).ok_or_else(|| format!("{word} takes a number, not '{value}'"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::clients::Recogniser;
    use Colour::{Gote, Sente};
    use Dialect::{Uci, Usi};

    /// Main time, increment and byoyomi.
    fn milliseconds(text: &str, side: Colour, dialect: Dialect) -> Option<[u128; 3]> {
        let needs = Recogniser::new(dialect).needs();
        let clock = GoArgs::parse(text, dialect).unwrap().clock(side, dialect, &needs)?;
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
    fn no_increment_is_credited_to_a_byoyomi() {
        let text = "btime 0 wtime 0 binc 1000 winc 1000 byoyomi 1000";
        assert_eq!(milliseconds(text, Sente, Usi), Some([0, 1000, 1000]));
    }

    #[test]
    fn a_byoyomi_within_the_time_to_ponder_on_is_counted_once() {
        let needs = Needs { ponder_time_includes_byoyomi: true, ..Recogniser::new(Usi).needs() };
        let main =
            |text| GoArgs::parse(text, Usi).unwrap().clock(Sente, Usi, &needs).unwrap().remaining;
        assert_eq!(main("ponder btime 7300 byoyomi 10000"), Duration::ZERO);
        assert_eq!(main("btime 7000 byoyomi 10000"), Duration::from_secs(7));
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
        let clock = go.clock(Sente, Usi, &Recogniser::new(Usi).needs()).unwrap();
        assert_eq!(clock.moves_to_go, Some(40));
    }

    #[test]
    fn search_moves_end_at_the_next_keyword() {
        let go = GoArgs::parse("searchmoves 7g7f P*5e depth 2", Usi).unwrap();
        assert_eq!(go.search_moves, ["7g7f", "P*5e"]);
        assert_eq!(go.limits.depth, Some(2));
    }

    #[test]
    fn bad_limits_are_named_and_the_rest_hold() {
        let go = GoArgs::parse("rtime 100 depth nodes 9 fast btime 1e999", Usi).unwrap();
        let expected = [
            "unknown limit 'rtime'",
            "depth takes a number, not ''",
            "unknown limit 'fast'",
            "btime takes a number, not '1e999'",
        ];
        assert_eq!(go.complaints, expected);
        assert_eq!(go.limits, Limits { nodes: Some(9), ..Limits::default() });
        assert_eq!(GoArgs::parse("dept 3", Usi).unwrap().limits.move_time, Some(FALLBACK_TIME));
        assert_eq!(GoArgs::parse("perft 33", Usi).unwrap_err(), "perft takes a depth from 0 to 32");
    }
}
