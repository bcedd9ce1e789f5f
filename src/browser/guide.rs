//! How each piece moves, as the move generator has it on an empty board.

use serde_json::{Value, json};

use crate::base::Colour;
use crate::game::{Game, Move, Piece, PieceKind, PieceNames, Square};
use crate::record::Setup;
use crate::variant::{Variant, with_game};

/// A square's place from the piece: to the right, and down. The piece plays upward.
type Offset = (i32, i32);

pub fn describe(variant: Variant) -> Vec<Value> {
    variant.pieces().iter().map(|names| entry(variant, names)).collect()
}

fn entry(variant: Variant, names: &PieceNames) -> Value {
    let middle = variant.size() / 2;
    let centre = Square::from_cell((middle, middle), variant.size());
    let offset = |to: Square| -> Offset {
        (centre.file() as i32 - to.file() as i32, to.rank() as i32 - centre.rank() as i32)
    };
    let mut setup = Setup::empty(variant.into());
    *setup.cell(centre).expect("it is on the board") =
        Some(Piece { colour: Colour::Sente, kind: names.kind });
    let board = setup.build().expect("any piece may stand alone there");
    let moves = with_game!(board.line(), line => moves_of(line.position()));

    let mut reach: Vec<_> =
        moves.iter().filter(|mv| mv.via().is_none()).map(|mv| offset(mv.to())).collect();
    reach.sort_unstable();
    reach.dedup();
    let at_distance =
        |steps| reach.iter().copied().filter(move |(x, y)| x.abs().max(y.abs()) == steps);
    let (slides, steps): (Vec<_>, Vec<_>) =
        at_distance(1).partition(|(x, y)| reach.contains(&(3 * x, 3 * y)));
    let is_slid_to = |&to: &Offset| slides.iter().any(|(x, y)| (2 * x, 2 * y) == to);
    let jumps: Vec<_> = at_distance(2).filter(|to| !is_slid_to(to)).collect();
    let promoted = PieceKind::new(names.kind.letter(), true);
    let promoted =
        promoted.filter(|&kind| kind != names.kind && variant.piece_names(kind).is_some());
    json!({
        "id": names.kind.to_string(),
        "kanji": names.kanji,
        "steps": steps,
        "slides": slides,
        "jumps": jumps,
        "movesTwice": moves.iter().any(|mv| mv.via().is_some()),
        "promoted": promoted.map(|kind| kind.to_string()),
    })
}

/// The rules may count such a game as over, so this does not ask them.
fn moves_of<G: Game>(position: &G) -> Vec<Move> {
    position.moves().into_iter().map(G::unpack_move).collect()
}
