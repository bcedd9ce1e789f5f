//! Reads a position with the moves played from it, as clients and files write them.

use thiserror::Error;

use super::{Game, GameLine, MoveError, Notation, PositionError, Strictness};

/// Why a position with moves was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum SetupError {
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("{error} (move {number})")]
    Move { number: usize, error: MoveError },
}

/// Reads `[position] [startpos | [sfen | fen] POSITION] [moves] MOVE…`. The word `moves` is needed
/// only after a `POSITION`. Moves past the end of the game are accepted.
pub fn parse_position<G: Game>(
    text: &str,
    notation: Notation,
    rules: G::Rules,
) -> Result<GameLine<G>, SetupError> {
    let mut words = text.split_whitespace().peekable();
    words.next_if_eq(&"position");
    let announced = words.next_if(|word| matches!(*word, "sfen" | "fen")).is_some();
    let is_start = words.next_if_eq(&"startpos").is_some();
    let start = if !is_start && (announced || words.peek().is_some_and(|word| word.contains('/'))) {
        let fields: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
        G::from_text(&fields.join(" "), notation, rules)?
    } else {
        words.next_if_eq(&"moves");
        G::start(rules)
    };
    let mut line = GameLine::new(start);
    for (word, number) in words.zip(1..) {
        let mv = line.parse_move(word, notation, Strictness::Client);
        line.play(mv.map_err(|error| SetupError::Move { number, error })?);
    }
    Ok(line)
}
