//! Japanese notation: the Japan Shogi Association's for moves, and KIF's for boards.

use super::kanji;
use super::movers::{declines_promotion, origins};
use crate::base::Colour;
use crate::game::{Move, PieceKind, PieceNames, Square};
use crate::variant::{Board, Variant};

pub const SIDES: [&str; 2] = ["先手", "後手"];
pub const HANDICAP_SIDES: [&str; 2] = ["下手", "上手"];

/// Other names of pieces, each with one that a game's table has.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 17] = [
    ("王", "玉"), ("王将", "玉"), ("玉将", "玉"), ("飛車", "飛"), ("角行", "角"), ("金将", "金"),
    ("銀将", "銀"), ("桂馬", "桂"), ("香車", "香"), ("歩兵", "歩"), ("龍王", "龍"), ("龍馬", "馬"),
    ("と金", "と"), ("个", "と"), ("と", "成歩"), ("と金", "成歩"), ("杏", "成歩"),
];

/// The kinds that go by a name or a symbol. In chu, a name may also be that of a promoted piece.
pub fn kinds_named(variant: Variant, name: &str) -> Vec<PieceKind> {
    let named = |name: &str| -> Vec<_> {
        let rows = variant.pieces().iter().filter(|it| it.kanji == name || it.symbol == name);
        rows.map(|names| names.kind).collect()
    };
    let usual_form = |letter| match letter {
        '竜' => '龍',
        '酔' => '醉',
        '堅' => '竪',
        '師' => '獅',
        _ => letter,
    };
    let name: String = name.chars().map(usual_form).collect();
    let synonyms = SYNONYMS.iter().filter(|(other, _)| *other == name).map(|&(_, usual)| usual);
    let mut readings = std::iter::once(name.as_str()).chain(synonyms).map(named);
    readings.find(|kinds| !kinds.is_empty()).unwrap_or_default()
}

pub(super) fn move_text(board: &Board, mv: Move, piece: &PieceNames) -> String {
    let (variant, to, name) = (board.variant(), mv.to(), piece.kanji);
    let mark = ["▲", "△"][board.side()];
    let place = |square| match board.last_move().is_some_and(|last| last.to() == square) {
        true if name.chars().count() == 1 => "同　".to_owned(),
        true => "同".to_owned(),
        false => kanji::square(square, variant),
    };
    let origins = origins(board, piece.kind, mv.via(), to);
    let which = match mv.from() {
        None if !origins.is_empty() => "打".to_owned(),
        Some(from) if origins.len() > 1 && variant == Variant::Shogi => {
            // A dragon or a horse that goes straight ahead is still the left one or the right.
            let is_long = piece.kind.is_promoted() && "RB".contains(piece.kind.letter());
            let is_just_this = |words: &&str| {
                !(is_long && *words == "直") && narrow(&origins, to, board.side(), words) == [from]
            };
            let words = [
                "上", "引", "寄", "直", "左", "右", "左上", "左引", "左寄", "右上", "右引", "右寄",
            ];
            words.into_iter().find(is_just_this).unwrap_or_default().to_owned()
        }
        Some(from) if origins.len() > 1 => format!("（←{}）", kanji::square(from, variant)),
        _ => String::new(),
    };
    match mv.via() {
        Some(via) if mv.from() == Some(to) => match board.piece_at(via) {
            Some(_) => format!("{mark}{}{name}（居食い）", place(via)),
            None => format!("{mark}{name}（じっと）"),
        },
        Some(via) => format!("{mark}{}・{}{name}{which}", place(via), kanji::square(to, variant)),
        None if mv.promotes() => format!("{mark}{}{name}{which}成", place(to)),
        None if declines_promotion(board, mv) => format!("{mark}{}{name}{which}不成", place(to)),
        None => format!("{mark}{}{name}{which}", place(to)),
    }
}

/// Those of `origins` that words such as `右上` describe, for a move by `side` to `to`.
pub fn narrow(origins: &[Square], to: Square, side: Colour, words: &str) -> Vec<Square> {
    // Both grow towards the mover's left hand and seat.
    let sign = [1, -1][side];
    let (left, back) = (|it: Square| sign * it.file() as i32, |it: Square| sign * it.rank() as i32);
    let fits = |from: Square, word| match word {
        '上' | '行' | '入' => back(from) > back(to),
        '引' | '下' => back(from) < back(to),
        '寄' => back(from) == back(to),
        '直' => back(from) > back(to) && left(from) == left(to),
        _ => true,
    };
    let mut origins = origins.to_vec();
    origins.retain(|&from| words.chars().all(|word| fits(from, word)));
    let files = origins.iter().map(|&from| left(from));
    let outermost = match (words.contains('左'), words.contains('右')) {
        (true, _) => files.max(),
        (_, true) => files.min(),
        _ => None,
    };
    origins.retain(|&from| outermost.is_none_or(|file| left(from) == file));
    origins
}

/// The board as KIF has it. `sides` are what the players are called.
pub fn diagram(board: &Board, sides: [&str; 2]) -> String {
    let (variant, size) = (board.variant(), board.variant().size());
    let cell = |square| match board.piece_at(square) {
        Some(piece) => {
            let symbol = variant.piece_names(piece.kind).map_or("", |names| names.symbol);
            format!("{}{symbol}", ["", "v"][piece.colour])
        }
        None => "・".to_owned(),
    };
    let cells: Vec<_> = board.squares().map(cell).collect();
    let columns = |text: &str| text.chars().map(|it| 2 - usize::from(it.is_ascii())).sum::<usize>();
    let least = if variant == Variant::Shogi { 3 } else { 4 };
    let width = cells.iter().map(|cell| columns(cell)).fold(least, usize::max);
    let pad = |text: &String| " ".repeat(width - columns(text)) + text;

    let files: String = (1..=size).rev().map(|file| pad(&kanji::file(file))).collect();
    let border = format!("+{}+\n", "-".repeat(width * size));
    let mut text = format!("{} {files}\n{border}", hand(board, Colour::Gote, sides));
    for (rank, number) in cells.chunks(size).zip(1..) {
        text +=
            &format!("|{}|{}\n", rank.iter().map(pad).collect::<String>(), kanji::number(number));
    }
    text.extend([border, hand(board, Colour::Sente, sides)]);
    if board.side() == Colour::Gote {
        text.extend([sides[Colour::Gote], "番\n"]);
    }
    text
}

fn hand(board: &Board, colour: Colour, sides: [&str; 2]) -> String {
    if board.variant() != Variant::Shogi {
        return String::new();
    }
    let entry = |(kind, count)| {
        let name = board.variant().piece_names(kind).map_or("", |names| names.kanji);
        if count > 1 { format!("{name}{}", kanji::number(count)) } else { name.to_owned() }
    };
    let held = board.hand(colour).into_iter().map(entry).collect::<Vec<_>>().join("　");
    format!("{}の持駒：{}\n", sides[colour], if held.is_empty() { "なし" } else { &held })
}
