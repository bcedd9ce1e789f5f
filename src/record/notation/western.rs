//! Western notation, after George Hodges.

use super::movers::{declines_promotion, origins};
use crate::base::Colour;
use crate::game::{Move, PieceNames};
use crate::variant::Board;

const LEGEND_WIDTH: usize = 79;

pub fn move_text(board: &Board, mv: Move, piece: &PieceNames) -> String {
    let (kind, to) = (piece.kind, mv.to());
    let Some(from) = mv.from() else { return format!("{kind}*{to}") };
    let is_ambiguous = origins(board, kind, mv.via(), to).len() > 1;
    let mover = if is_ambiguous { format!("{kind}{from}") } else { kind.to_string() };
    let step = |to| format!("{}{to}", if board.piece_at(to).is_some() { 'x' } else { '-' });
    match mv.via() {
        Some(via) if from == to && board.piece_at(via).is_some() => format!("{kind}x!{via}"),
        Some(_) if from == to => "pass".to_owned(),
        Some(via) => format!("{mover}{}{}", step(via), step(to)),
        None if mv.promotes() => format!("{mover}{}+", step(to)),
        None if declines_promotion(board, mv) => format!("{mover}{}=", step(to)),
        None => format!("{mover}{}", step(to)),
    }
}

/// Names the kinds that are on the board or in a hand.
pub fn legend(board: &Board) -> String {
    let on_board = board.squares().filter_map(|square| Some(board.piece_at(square)?.kind));
    let held = Colour::BOTH.into_iter().flat_map(|colour| board.hand(colour)).map(|(kind, _)| kind);
    let mut kinds: Vec<_> = on_board.chain(held).collect();
    kinds.sort();
    kinds.dedup();
    let mut lines = vec!["Sente's pieces are in upper case:".to_owned()];
    for (index, &kind) in kinds.iter().enumerate() {
        let name = board.variant().piece_name(kind).unwrap_or_default();
        let entry = format!("{kind} {name}{}", if index + 1 < kinds.len() { ',' } else { '.' });
        match lines.last_mut().filter(|line| line.len() + 1 + entry.len() <= LEGEND_WIDTH) {
            Some(line) => line.extend([" ", &entry]),
            None => lines.push(entry),
        }
    }
    lines.join("\n") + "\n"
}
