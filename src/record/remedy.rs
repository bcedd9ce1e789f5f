//! What to tell someone whose position or move was refused.

use crate::game::Notation;
use crate::variant::{Board, Rules, Variant};

/// Names the flag under which the text is read, or read further. `does_better` tries some rules.
pub fn other_rules(rules: Rules, does_better: impl Fn(Rules) -> bool) -> Option<String> {
    let changes = rules.options().flat_map(|(option, current)| {
        let others = option.values.iter().filter(move |&&value| value != current);
        others.map(move |&value| (option, value))
    });
    for (option, value) in changes {
        if does_better(option.with(rules, value)) {
            let value = if option.is_switch() { String::new() } else { format!(" {value}") };
            return Some(format!("it is legal with --{}{value}", option.flag));
        }
    }
    let mut others = Variant::GAMES.into_iter().filter(|game| !game.is_same_game(rules.variant()));
    others.find(|&game| does_better(rules.with_game(game))).map(other_game)
}

pub fn other_game(game: Variant) -> String {
    format!("for {0}, use --game {0}", game.game_name())
}

/// Translates a move that is in XBoard's coordinates, where USI's were expected.
pub fn other_coordinates(rules: Rules, written: &str) -> Option<String> {
    let mv = Board::new(rules).read_move(written, Notation::XBoard).ok()?;
    Some(format!("those are XBoard's coordinates, and USI's for that move are {mv}"))
}
