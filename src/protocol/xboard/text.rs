//! The replies of the XBoard protocol.

use std::fmt::Display;

use crate::base::Colour;
use crate::base::score::plies_to_mate;
use crate::engine::{Progress, Variation};
use crate::game::{Outcome, Reason};
use crate::protocol::output::printable;
use crate::protocol::{Dialect, ENGINE_NAME, options};

/// XBoard takes a line with any of these for a shell's complaint, and drops the engine.
const FATAL_PHRASES: [&str; 6] = [
    "not found",
    "No such file",
    "Permission denied",
    "can't alloc",
    "unknown host",
    "No remote directory",
];

/// A mate in `n` moves is shown as this plus `n`.
const MATE_SCORE: i32 = 100_000;

pub fn features() -> String {
    let options: Vec<_> = options::declarations(Dialect::XBoard).collect();
    format!(
        "feature myname=\"{ENGINE_NAME}\" variants=\"chu,shogi\"\n\
         feature ping=1 setboard=1 usermove=1 playother=1 analyze=1 memory=1 smp=1 nps=1\n\
         feature highlight=1 debug=1 colors=0 draw=0 sigint=0 sigterm=0\n\
         {}\n\
         feature done=1",
        options.join("\n"),
    )
}

/// A line that quotes the user, made safe for XBoard to read.
pub fn quoting(line: impl Display) -> String {
    let defuse = |line: String, phrase: &&str| line.replace(phrase, &phrase.replace(' ', "_"));
    FATAL_PHRASES.iter().fold(printable(line), defuse)
}

/// One line for each leg, the form that every client with double moves reads.
pub fn engine_move(text: &str) -> String {
    format!("move {}", text.replace(',', ",\nmove "))
}

/// `supposed` is the opponent's move, while the engine ponders on it.
pub fn thinking(progress: &Progress, line: &Variation, supposed: Option<&str>) -> String {
    let score = plies_to_mate(line.score)
        .map_or(line.score, |plies| plies.signum() * (MATE_SCORE + (plies.abs() + 1) / 2));
    let centiseconds = progress.elapsed.as_millis() / 10;
    let supposed = supposed.map(|mv| format!("({mv}) ")).unwrap_or_default();
    let (depth, nodes, moves) = (line.depth, progress.nodes, line.moves.join(" "));
    format!("{depth} {score} {centiseconds} {nodes} {supposed}{moves}")
}

pub fn declaration(side: Colour) -> String {
    format!("{} {{Impasse: {side} declares}}", score(Some(side)))
}

/// The result line, unless XBoard's referee, which knows neither bare kings nor banned repetitions,
/// would call it a false claim and forfeit the engine.
pub fn claim(outcome: Outcome, engine_side: Colour) -> Option<String> {
    let disputed = matches!(outcome.reason, Reason::BareKing | Reason::Perpetual | Reason::NoMove);
    let accepted = !disputed || outcome.winner != Some(engine_side);
    accepted.then(|| format!("{} {{{}}}", score(outcome.winner), outcome.reason))
}

fn score(winner: Option<Colour>) -> &'static str {
    winner.map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner])
}
