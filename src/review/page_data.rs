//! All that the page draws, in the shapes that `web/src/types.js` describes.

use serde_json::{Map, Value, json};

use super::game_review::Review;
use super::judgement::{Judgement, Mark};
use crate::base::Colour;
use crate::game::{Move, Piece, PieceNames, Square, Strictness};
use crate::record::{RecordedMove, Style};
use crate::variant::{Board, Variant};

pub fn game(review: &Review, style: Style) -> Value {
    let (record, start) = (&review.record, review.record.start());
    let mut board = start.clone();
    let game_move = |(index, recorded): (usize, &RecordedMove)| {
        let judgement = review.judgements[index].as_ref().map(|it| judgement(it, &board, style));
        let side = board.side().index();
        json!({
            "step": step(&mut board, recorded.mv(), style),
            "number": index + 1,
            "side": side,
            "comment": recorded.comment,
            "judgement": judgement,
        })
    };
    let moves: Vec<_> = record.moves().iter().enumerate().map(game_move).collect();
    let squares: Vec<_> = start.squares().map(|square| piece_id(start, square)).collect();
    json!({
        "facts": review.facts(),
        "players": Colour::BOTH.map(|side| player(review, side)),
        "board": board_style(start.variant(), style),
        "start": { "squares": squares, "hands": hands(start) },
        "comment": record.comment,
        "moves": moves,
        "turningPoints": review.turning_points().iter().map(|(index, _)| index + 1).collect::<Vec<_>>(),
    })
}

fn player(review: &Review, side: Colour) -> Value {
    let count = |mark: Mark| (mark.name().to_owned(), review.count(side, mark).into());
    let marks: Map<_, _> = Mark::ALL.into_iter().map(count).collect();
    json!({ "name": review.player(side), "accuracy": review.accuracy(side), "marks": marks })
}

fn board_style(variant: Variant, style: Style) -> Value {
    let piece = |names: &PieceNames, colour: Colour| {
        let drawing = json!({
            "side": colour.index(),
            "promoted": names.kind.is_promoted(),
            "kanji": face(names),
            "letters": names.kind.to_string(),
            "name": names.english,
        });
        (Piece { colour, kind: names.kind }.to_string(), drawing)
    };
    let pieces: Map<_, _> = variant
        .pieces()
        .iter()
        .flat_map(|names| Colour::BOTH.map(|colour| piece(names, colour)))
        .collect();
    let ranks: Vec<_> = (1..=variant.size()).map(|rank| style.rank_text(rank)).collect();
    json!({ "size": variant.size(), "ranks": ranks, "hasHands": variant.has_hands(), "pieces": pieces })
}

/// One character. Red ink stands for the `成` of a symbol, and names what the piece has become.
fn face(names: &PieceNames) -> char {
    let promoted = names.symbol.strip_prefix('成');
    let text = promoted
        .map_or(names.symbol, |rest| if names.kanji.contains(rest) { rest } else { names.kanji });
    text.chars().next().expect("every piece has a name")
}

fn judgement(judgement: &Judgement, board: &Board, style: Style) -> Value {
    let line = |moves| steps(board, moves, style);
    let (best, played) = (&judgement.best, &judgement.played);
    let refutation = if judgement.is_fault() { &played.line[..] } else { &[] };
    json!({
        "win": judgement.win(played),
        "bestWin": judgement.win(best),
        "score": judgement.score_text(played),
        "mark": judgement.mark().map(Mark::name),
        "mate": judgement.mate_fault().map(|fault| fault.to_string()),
        "better": line(judgement.better_line()),
        "reply": line(refutation).get(1..).unwrap_or_default(),
    })
}

/// A line of play, as far as it is legal.
pub fn steps(board: &Board, moves: &[Move], style: Style) -> Vec<Value> {
    let mut board = board.clone();
    moves.iter().map_while(|&mv| step(&mut board, mv, style)).collect()
}

/// The square's number in reading order.
pub fn square_index(board: &Board, square: Square) -> Option<usize> {
    let size = board.variant().size();
    square.cell(size).map(|(row, column)| row * size + column)
}

/// Plays a move, and describes what it did. `None` if it is illegal.
fn step(board: &mut Board, mv: Move, style: Style) -> Option<Value> {
    let (text, mover, hands_before) = (style.move_text(board, mv), board.side(), hands(board));
    let piece = match mv {
        Move::Drop { kind, .. } => Piece { colour: mover, kind },
        Move::Normal { from, .. } | Move::Double { from, .. } => board.piece_at(from)?,
    };
    board.play_as(mv, Strictness::Client).ok()?;
    let index = |square| square_index(board, square);
    let path = [mv.from(), mv.via(), Some(mv.to())].into_iter().flatten();
    let changes: Vec<_> =
        path.clone().map(|square| (index(square), piece_id(board, square))).collect();
    let mut step = json!({
        "text": text,
        "usi": mv.to_string(),
        "piece": piece.to_string(),
        "path": path.map(index).collect::<Vec<_>>(),
        "changes": changes,
    });
    if hands(board) != hands_before {
        step["hands"] = json!(hands(board));
    }
    Some(step)
}

fn piece_id(board: &Board, square: Square) -> Option<String> {
    board.piece_at(square).map(|piece| piece.to_string())
}

fn hands(board: &Board) -> [Vec<(String, usize)>; 2] {
    Colour::BOTH.map(|colour| {
        let held = board.hand(colour).into_iter();
        held.map(|(kind, count)| (Piece { colour, kind }.to_string(), count)).collect()
    })
}
