//! Reads a game of JKF.

use std::time::Duration;

use serde_json::value::RawValue;

use super::tree::{Action, Initial, Node, Point, Position, Tree};
use crate::base::Colour;
use crate::game::{Move, Piece, Square};
use crate::record::builder::Builder;
use crate::record::csa;
use crate::record::error::{Cause, MoveFault, RecordError};
use crate::record::game_record::GameRecord;
use crate::record::headers::Keys;
use crate::record::setup::Setup;
use crate::record::source::{Clues, Source, Syntax};
use crate::variant::{Board, Handicap, Rules, Variant};

pub static SYNTAX: Syntax = Syntax { recognises, split, clues, read };

/// The presets that are not just a number of pieces, each with its handicap.
const PRESETS: [(&str, &str); 8] = [
    ("KY", "lance"),
    ("KY_R", "right-lance"),
    ("KA", "bishop"),
    ("HI", "rook"),
    ("HIKY", "rook-lance"),
    ("5_L", "left-5-piece"),
    ("7_L", "left-7-piece"),
    ("7_R", "7-piece"),
];

fn recognises(line: &str) -> bool {
    let key = line.trim_start_matches(['[', '{', ' ', '\t']);
    let is_ours = ["\"header\"", "\"initial\"", "\"moves\""].iter().any(|it| key.starts_with(it));
    is_ours || line.starts_with("{\"")
}

/// Games may follow one another, or stand in a list. From a fault on, the rest counts as one.
fn split(text: &str) -> Vec<usize> {
    let (mut starts, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || "[,]".contains(it));
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>();
        let Some(value) = values.next() else { return starts };
        starts.push(text.len() - rest.len());
        let Ok(value) = value else { return starts };
        rest = &rest[value.get().len()..];
    }
}

fn clues(_: Source) -> Clues {
    Clues { variant: Some(Variant::Shogi), ..Clues::default() }
}

/// What is still to be read.
enum ReadingStep {
    /// A line, from one of its nodes on.
    Line {
        line: usize,
        node: usize,
    },
    Open,
    Close,
}

fn read(source: Source, rules: Rules) -> Result<GameRecord, RecordError> {
    let tree = Tree::parse(source)?;
    let start = match &tree.initial {
        Some((line, initial)) => start(initial, rules).map_err(|it| RecordError::at(*line, it))?,
        None => Board::new(rules),
    };
    let mut builder = Builder::new(start, source.line_number);
    for (key, value) in tree.header.iter().filter(|(key, _)| key != "手合割") {
        builder.record.headers.read(Keys::Kif, key, value);
    }
    let mut tasks = vec![ReadingStep::Line { line: 0, node: 0 }];
    while let Some(task) = tasks.pop() {
        match task {
            ReadingStep::Open => builder.open_variation()?,
            ReadingStep::Close => builder.close_variation()?,
            ReadingStep::Line { line, node: index } => {
                let Some(node) = tree.lines[line].get(index) else { continue };
                add(&mut builder, node)?;
                tasks.push(ReadingStep::Line { line, node: index + 1 });
                for &line in node.forks.iter().rev() {
                    tasks.extend([
                        ReadingStep::Close,
                        ReadingStep::Line { line, node: 0 },
                        ReadingStep::Open,
                    ]);
                }
            }
        }
    }
    builder.finish()
}

fn add(builder: &mut Builder, node: &Node) -> Result<(), RecordError> {
    builder.line_number = node.line_number;
    if let Some(action) = &node.action {
        // An error quotes the move much as CSA would write it.
        let digits = |point: Option<Point>| point.map(|it| format!("{}{}", it.x, it.y));
        let [from, to] = [action.from, action.to].map(|it| digits(it).unwrap_or("00".to_owned()));
        let text = format!("{from}{to}{}", action.piece);
        builder.play(&text, |board| read_move(board, action, &text))?;
    } else if let Some(word) = &node.special {
        builder.end(csa::ending(word, builder.side()));
    }
    if let Some(time) = node.time.as_ref().map(|times| &times.now) {
        builder.time(Duration::try_from_secs_f64(3600.0 * time.h + 60.0 * time.m + time.s).ok());
    }
    node.comments.iter().flatten().for_each(|comment| builder.comment(comment));
    Ok(())
}

fn read_move(board: &Board, action: &Action, text: &str) -> Result<Move, MoveFault> {
    let malformed = || MoveFault::malformed(text);
    let square = |Point { x, y }| Square::new(x, y);
    let to = action.to.map_or(board.last_move().map(Move::to), square).ok_or_else(malformed)?;
    let kind = csa::kind(&action.piece).ok_or_else(malformed)?;
    // Some writers give a drop the origin 0, 0.
    let Some(from) = action.from.filter(|from| from.x != 0) else {
        return Ok(Move::Drop { kind, to });
    };
    let from = square(from).ok_or_else(malformed)?;
    match board.piece_at(from).is_some_and(|piece| piece.kind.letter() == kind.letter()) {
        true => Ok(Move::Normal { from, to, promotes: action.promote == Some(true) }),
        false => Err(MoveFault::illegal(text)),
    }
}

fn start(initial: &Initial, rules: Rules) -> Result<Board, Cause> {
    match (&initial.data, initial.preset.as_deref().unwrap_or("HIRATE")) {
        (Some(position), _) => {
            let malformed = || Cause::Syntax("bad JKF: cannot read the position".to_owned());
            Ok(setup(position, rules).ok_or_else(malformed)?.build()?)
        }
        (None, "HIRATE") => Ok(Board::new(rules)),
        (None, preset) => {
            let named = PRESETS.iter().find(|(code, _)| *code == preset);
            let name = named.map_or(format!("{preset}-piece"), |(_, name)| (*name).to_owned());
            let board = Handicap::find(rules.variant(), &name).and_then(|it| it.board(rules));
            board.ok_or_else(|| Cause::Syntax(format!("unknown handicap '{preset}'")))
        }
    }
}

fn setup(position: &Position, rules: Rules) -> Option<Setup> {
    let (mut setup, size) = (Setup::empty(rules), rules.variant().size());
    let colour = |index: usize| Colour::BOTH.get(index).copied();
    setup.side = colour(position.color)?;
    if position.board.len() != size || position.board.iter().any(|file| file.len() != size) {
        return None;
    }
    for (cells, file) in position.board.iter().zip(1..) {
        for (cell, rank) in cells.iter().zip(1..) {
            let Some(code) = &cell.kind else { continue };
            let piece = Piece { colour: colour(cell.color?)?, kind: csa::kind(code)? };
            *setup.cell(Square::new(file, rank)?)? = Some(piece);
        }
    }
    for (hand, colour) in position.hands.iter().zip(Colour::BOTH) {
        for (code, &count) in hand {
            setup.hold(Piece { colour, kind: csa::kind(code)? }, count);
        }
    }
    Some(setup)
}
