//! The commands of the XBoard protocol.

use std::time::Duration;

use super::time_control::TimeControl;
use crate::base::host::Instant;
use crate::protocol::clients::Needs;
use crate::protocol::input::{Input, TOO_LONG, duration_from_ms, number, split_word};
use crate::variant::Variant;

/// What a client may send that changes nothing here. XBoard takes an `Error` reply to most of
/// these for an illegal move.
const IGNORED: [&str; 19] = [
    "xboard", "accepted", "rejected", "random", "computer", "name", "rating", "ics", "otim",
    "draw", "hover", "white", "black", "egtpath", "pause", "resume", "include", "exclude",
    "setscore",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Greet,
    Adapt(Needs),
    New,
    /// The game, or its name if it is not one of ours.
    Variant(Result<Variant, String>),
    /// The FEN, or why there is none.
    SetBoard(Result<String, &'static str>),
    Force,
    Go(Instant),
    PlayOther,
    Move {
        text: String,
        announced: bool,
        arrived: Instant,
    },
    TakeBack {
        plies: usize,
    },
    MoveNow,
    Ping(String),
    Result,
    Analyse,
    ExitAnalysis,
    Status,
    Hint,
    Book,
    Post(bool),
    Ponder(bool),
    Memory(i32),
    Cores(i32),
    Option {
        name: String,
        value: String,
    },
    TimeControl(TimeControl),
    Time(Duration),
    Depth(u32),
    NodeRate(u64),
    Lift(String),
    Put(String),
    Quit,
    EndOfInput,
    Ignored,
    Refused {
        cause: &'static str,
        line: String,
    },
}

impl Command {
    pub fn parse(input: Input) -> Self {
        match input {
            Input::Line(line, arrived) => Self::from_line(&line, arrived)
                .unwrap_or_else(|cause| Self::Refused { cause, line }),
            Input::TooLong(word) if word == "setboard" => Self::SetBoard(Err(TOO_LONG)),
            Input::TooLong(word) => Self::Refused { cause: TOO_LONG, line: word },
            Input::End => Self::EndOfInput,
        }
    }

    fn from_line(line: &str, arrived: Instant) -> Result<Self, &'static str> {
        let (word, rest) = split_word(line);
        let amount = || number(rest).ok_or("expected a number");
        Ok(match word {
            "protover" => Self::Greet,
            "new" => Self::New,
            "variant" => Self::Variant(
                Variant::GAMES
                    .into_iter()
                    .find(|game| game.game_name() == rest)
                    .ok_or_else(|| rest.to_owned()),
            ),
            "setboard" => Self::SetBoard(Ok(rest.to_owned())),
            "force" => Self::Force,
            "go" => Self::Go(arrived),
            "playother" => Self::PlayOther,
            "usermove" => Self::Move { text: rest.to_owned(), announced: true, arrived },
            "undo" => Self::TakeBack { plies: 1 },
            "remove" => Self::TakeBack { plies: 2 },
            "?" => Self::MoveNow,
            "ping" => Self::Ping(rest.to_owned()),
            "result" => Self::Result,
            "analyze" => Self::Analyse,
            "exit" => Self::ExitAnalysis,
            "." => Self::Status,
            "hint" => Self::Hint,
            "bk" => Self::Book,
            "post" | "nopost" => Self::Post(word == "post"),
            "hard" | "easy" => Self::Ponder(word == "hard"),
            "memory" => Self::Memory(amount()? as i32),
            "cores" => Self::Cores(amount()? as i32),
            "option" => {
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                Self::Option { name: name.trim().to_owned(), value: value.trim().to_owned() }
            }
            "level" => Self::TimeControl(level(rest).ok_or("expected moves, time and increment")?),
            "st" => Self::TimeControl(TimeControl::PerMove(duration_from_ms(amount()? * 1000.0))),
            "time" => Self::Time(duration_from_ms(amount()? * 10.0)),
            "sd" => Self::Depth(amount()? as u32),
            "nps" => Self::NodeRate(amount()? as u64),
            "lift" => Self::Lift(rest.to_owned()),
            // A comma follows the square while Ctrl is held.
            "put" => Self::Put(rest.trim_end_matches(',').to_owned()),
            "quit" => Self::Quit,
            _ if IGNORED.contains(&word) => Self::Ignored,
            _ if rest.is_empty() && looks_like_move(word) => {
                Self::Move { text: word.to_owned(), announced: false, arrived }
            }
            _ => return Err("unknown command"),
        })
    }
}

fn looks_like_move(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..] | [_, b'@' | b'*', ..])
}

/// Reads `MOVES MINUTES[:SECONDS] INCREMENT`. The protocol lets a suffix on the time, as in
/// `25+5`, announce later periods. Each of those gets a `level` of its own.
fn level(text: &str) -> Option<TimeControl> {
    let [moves, base, increment] = *text.split(' ').collect::<Vec<_>>() else { return None };
    let base = base.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
    let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
    Some(TimeControl::Clock {
        moves_per_period: moves.parse().ok()?,
        base: duration_from_ms((number(minutes)? * 60.0 + number(seconds)?) * 1000.0),
        increment: duration_from_ms(number(increment)? * 1000.0),
    })
}
