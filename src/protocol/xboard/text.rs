//! The replies of the XBoard protocol.

use std::fmt::Display;

use super::ranks::Ranks;
use crate::base::Colour;
use crate::book::BookMove;
use crate::game::{Move, Notation, Outcome, Reason};
use crate::protocol::dialect::{Dialect, ENGINE_NAME};
use crate::protocol::options;
use crate::protocol::output::printable;
use crate::search::{PvLine, Report};
use crate::variant::{Board, Variant};

/// A mate in `n` moves is shown as this plus `n`.
const MATE_SCORE: i32 = 100_000;

pub fn features() -> String {
    let options: Vec<_> = options::declarations(Dialect::XBoard).collect();
    let mut games = Variant::GAMES.map(Variant::game_name);
    games.sort_unstable();
    let games = games.join(",");
    format!(
        "feature myname=\"{ENGINE_NAME}\" variants=\"{games}\"\n\
         feature ping=1 setboard=1 usermove=1 playother=1 analyze=1 memory=1 smp=1 nps=1\n\
         feature highlight=1 debug=1 name=1 colors=0 draw=0 sigint=0 sigterm=0\n\
         {}\n\
         feature done=1",
        options.join("\n"),
    )
}

/// A line that quotes the user, with none of the phrases that the client cannot bear.
pub fn quoting(line: impl Display, fatal_phrases: &[&str]) -> String {
    let defuse = |line: String, phrase: &&str| line.replace(phrase, &phrase.replace(' ', "_"));
    fatal_phrases.iter().fold(printable(line), defuse)
}

/// One line for each leg, the form that every client with double moves reads.
pub fn engine_move(board: &Board, mv: Move, ranks: Ranks) -> String {
    format!("move {}", ranks.write(&board.move_text(mv, Notation::XBoard)).replace(',', ",\nmove "))
}

pub fn hint(board: &Board, mv: Move, ranks: Ranks) -> String {
    format!("Hint: {}", ranks.write(&board.move_text(mv, Notation::XBoard)))
}

/// The answer to `bk`: lines that begin with a space, and then an empty one.
pub fn book(board: &Board, moves: &[BookMove], ranks: Ranks) -> String {
    let line = |&BookMove { mv, score, count, .. }: &BookMove| {
        let mv = ranks.write(&board.move_text(mv, Notation::XBoard));
        format!(" {mv} score {score} count {count}\n")
    };
    match moves {
        [] => " No book moves.\n".to_owned(),
        _ => moves.iter().map(line).collect(),
    }
}

/// `supposed` is the opponent's move, while the engine ponders on it.
pub fn thinking(
    board: &Board,
    progress: &Report,
    line: &PvLine,
    supposed: Option<&str>,
    ranks: Ranks,
) -> String {
    let score = line
        .mate_in()
        .map_or(line.score, |plies| plies.signum() * (MATE_SCORE + (plies.abs() + 1) / 2));
    let centiseconds = progress.elapsed.as_millis() / 10;
    let supposed = supposed.map(|mv| format!("({mv}) ")).unwrap_or_default();
    let moves =
        ranks.write(&(supposed + &board.line_text(&line.moves, Notation::XBoard).join(" ")));
    format!("{} {score} {centiseconds} {} {moves}", line.depth, progress.nodes)
}

pub fn declaration(side: Colour) -> String {
    format!("{} {{Impasse: {side} declares}}", score(Some(side)))
}

/// The result line, unless it is a win of the engine's that the referee would call a false claim.
pub fn claim(outcome: Outcome, engine_side: Colour, disputed_wins: &[Reason]) -> Option<String> {
    let disputed = disputed_wins.contains(&outcome.reason);
    let accepted = !disputed || outcome.winner != Some(engine_side);
    accepted.then(|| format!("{} {{{}}}", score(outcome.winner), outcome.reason))
}

fn score(winner: Option<Colour>) -> &'static str {
    winner.map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner])
}
