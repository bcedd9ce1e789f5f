//! Reads a move of PGN, in algebraic notation or in coordinates.

use crate::game::{Move, Notation, PieceKind, Square, Strictness};
use crate::record::error::MoveFault;
use crate::record::notation::{pass, squares_of};
use crate::variant::Board;

const PASSES: [&str; 4] = ["--", "@@@@", "Z0", "pass"];
/// What may stand before a square.
const JOINTS: [char; 4] = ['x', '-', ',', ':'];

/// Reads `f5`, `Rig3`, `+Hxi2`, `Gxk4+`, `P@e5`, `e3d2`, `Nxf5-f4`, `+Dxj10,i11` or `e7xd6-d7`.
/// A `+` at the end is a promotion, never a check.
pub fn read(board: &Board, text: &str) -> Result<Move, MoveFault> {
    if PASSES.contains(&text) {
        return pass(board, text);
    }
    let (size, malformed) = (board.variant().size(), || MoveFault::malformed(text));
    let body = text.trim_end_matches(['+', '=', '#']);
    let promotes = text[body.len()..].contains('+');
    if body.contains(['@', '*']) {
        return Notation::XBoard.parse_move(body, size).ok_or_else(malformed);
    }
    let letters = body.find(|it: char| it != '+' && !it.is_ascii_uppercase()).unwrap_or(body.len());
    let (name, rest) = body.split_at(letters);
    let kind: Option<PieceKind> = match name {
        "" => None,
        _ => Some(name.parse().map_err(|_| malformed())?),
    };
    let (hint, squares) = split_squares(rest, size);
    let (from, via, to) = match squares[..] {
        [(_, to)] => (None, None, to),
        [("x", via), (_, to)] | [(_, via), (",", to)] => (None, Some(via), to),
        [(_, from), (_, to)] => (Some(from), None, to),
        [(_, from), (_, via), (_, to)] => (Some(from), Some(via), to),
        [(_, from), (_, via), (",", again), (_, to)] if via == again => (Some(from), Some(via), to),
        _ => return Err(malformed()),
    };
    let starting = |from| match via {
        Some(via) => Move::Double { from, via, to },
        None => Move::Normal { from, to, promotes },
    };
    let is_file = hint.len() == 1 && hint.starts_with(|it: char| it.is_ascii_lowercase());
    match from {
        _ if !(hint.is_empty() || from.is_none() && (is_file || hint.parse::<u8>().is_ok())) => {
            Err(malformed())
        }
        Some(from) if kind.is_some() && kind != board.piece_at(from).map(|piece| piece.kind) => {
            Err(MoveFault::illegal(text))
        }
        Some(from) if from == to && via.is_none() => pass(board, text),
        Some(from) => Ok(starting(from)),
        None => {
            let fits = |&from: &Square| {
                let name = || Notation::XBoard.square_text(from, size);
                hint.is_empty()
                    || if is_file { name().starts_with(hint) } else { name()[1..] == *hint }
            };
            let kind = kind.or(PieceKind::new('P', false)).ok_or_else(malformed)?;
            let moves = squares_of(board, kind).filter(fits).map(starting);
            let mut moves: Vec<_> =
                moves.filter(|&mv| board.allows(mv, Strictness::Client)).collect();
            // XBoard does not count a piece that is pinned, though chu lets it move.
            if moves.len() > 1 && moves.iter().any(|&mv| board.is_safe(mv)) {
                moves.retain(|&mv| board.is_safe(mv));
            }
            MoveFault::unless_one(moves, text)
        }
    }
}

/// Takes up to four squares off the end of `text`, each with the joint before it.
fn split_squares(mut text: &str, size: usize) -> (&str, Vec<(&str, Square)>) {
    let mut squares = Vec::new();
    while squares.len() < 4
        && let Some(start) = text.rfind(|it: char| !it.is_ascii_digit())
        && let Some(square) = Notation::XBoard.parse_square(&text[start..], size)
    {
        let before = text[..start].trim_end_matches(JOINTS);
        squares.insert(0, (&text[before.len()..start], square));
        text = before;
    }
    (text, squares)
}
