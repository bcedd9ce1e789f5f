//! What may be done in a position, and how to give it to the engine.

use serde_json::{Value, json};

use crate::game::{Move, Piece};
use crate::review::page_data::square_index;
use crate::variant::Board;

pub fn describe(board: &Board) -> Value {
    let mut moves = board.moves();
    // Two steps with nothing to take on the way are a jump, or else a pass.
    let is_idle = |mv: &mut Move| mv.via().is_some_and(|via| board.piece_at(via).is_none());
    let idle: Vec<_> = moves.extract_if(.., is_idle).collect();
    let pass = idle.into_iter().find(|mv| mv.from() == Some(mv.to()));
    json!({
        "side": board.side().index(),
        "options": moves.into_iter().map(|mv| option(board, mv)).collect::<Vec<_>>(),
        "pass": pass.map(|mv| mv.to_string()),
        "isInCheck": board.is_in_check(),
        "mayDeclare": board.may_declare(),
        "outcome": board.outcome().map(|outcome| outcome.to_string()),
        "commands": commands(board),
    })
}

fn option(board: &Board, mv: Move) -> Value {
    let origin = match mv {
        Move::Drop { kind, .. } => json!(Piece { colour: board.side(), kind }.to_string()),
        Move::Normal { from, .. } | Move::Double { from, .. } => json!(square_index(board, from)),
    };
    let squares = mv.via().into_iter().chain([mv.to()]).map(|it| json!(square_index(board, it)));
    let route: Vec<_> = [origin].into_iter().chain(squares).collect();
    json!({ "usi": mv.to_string(), "route": route, "promotes": mv.promotes() })
}

/// The lines of USI that set up the game so far.
fn commands(board: &Board) -> Vec<String> {
    let rules = board.rules().options().map(|(option, value)| (option.name, value));
    let options = [("USI_Variant", board.variant().usi_name())].into_iter().chain(rules);
    let moves: String = board.history().iter().map(|mv| format!(" {mv}")).collect();
    options
        .map(|(name, value)| format!("setoption name {name} value {value}"))
        .chain([format!("position sfen {} moves{moves}", board.start().sfen())])
        .collect()
}
