//! What to tell someone whose position or move was refused.

use super::error::{Cause, MoveFault, RecordError};
use crate::game::{MoveError, Notation, PositionError};
use crate::variant::{Board, Rules, Variant};

/// The remedy for an error under `rules`. `does_better` says if other rules get further.
pub fn find(
    error: &RecordError,
    rules: Rules,
    does_better: impl Fn(Rules) -> bool,
) -> Option<String> {
    let mut games = Variant::GAMES.into_iter().filter(|game| !game.is_same_game(rules.variant()));
    match &*error.cause {
        Cause::Position(PositionError::Ranks { found, .. }) => {
            games.find(|game| game.size() == *found).map(other_game)
        }
        Cause::Move { error, .. } => other_option(rules, &does_better)
            .or_else(|| games.find(|&game| does_better(rules.with_game(game))).map(other_game))
            .or_else(|| other_coordinates(rules, error)),
        _ => None,
    }
}

pub fn other_game(game: Variant) -> String {
    format!("for {0}, use --game {0}", game.game_name())
}

fn other_option(rules: Rules, does_better: impl Fn(Rules) -> bool) -> Option<String> {
    let mut changes = rules.options().flat_map(|(option, current)| {
        let others = option.values.iter().filter(move |&&value| value != current);
        others.map(move |&value| (option, value))
    });
    let (option, value) = changes.find(|(option, value)| does_better(option.with(rules, value)))?;
    Some(match option.is_switch() {
        true if value == option.values[0] => format!("it is legal without --{}", option.flag),
        true => format!("it is legal with --{}", option.flag),
        false => format!("it is legal with --{} {value}", option.flag),
    })
}

/// Translates a move that is in XBoard's coordinates, where USI's were expected.
fn other_coordinates(rules: Rules, fault: &MoveFault) -> Option<String> {
    let MoveFault::Refused(MoveError::Malformed(written)) = fault else { return None };
    let mv = Board::new(rules).read_move(written, Notation::XBoard).ok()?;
    let game = rules.variant().game_name();
    Some(format!("those are XBoard's coordinates, and in {game} USI's for that move are {mv}"))
}
