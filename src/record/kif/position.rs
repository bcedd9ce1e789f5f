//! Reads the start of a game: a handicap's name, or a board with the hands.

use super::entry::Entry;
use crate::base::Colour;
use crate::game::{Piece, PositionError};
use crate::record::error::{Cause, RecordError};
use crate::record::notation::japanese::kinds_named;
use crate::record::notation::kanji;
use crate::record::setup::Setup;
use crate::variant::{Board, Handicap, Rules, Variant};

/// The names of the usual start in either game, and in chu alone.
const EVEN: [&str; 3] = ["", "平手", "本将棋"];
pub const EVEN_CHU: [&str; 3] = ["中将棋", "chushogi", "chuushogi"];

/// Ends the name of a handicap in which sente holds what gote gives up.
const GAINED: char = '得';

/// `head` is the lines before the play, and `first_mover` the side that the first move is marked for.
pub fn read(
    head: &[(usize, Entry)],
    first_mover: Option<Colour>,
    rules: Rules,
) -> Result<Board, RecordError> {
    let (mut setup, variant) = (Setup::empty(rules), rules.variant());
    let first_row = head.iter().find(|(_, entry)| matches!(entry, Entry::Row(_))).map(|it| it.0);
    let (mut ranks, mut has_hand, mut turn) = (0, [false; 2], None);
    let mut named = Board::new(rules);
    let is_from_lishogi = head.iter().any(|&(_, entry)| entry.names_lishogi());
    for &(line, entry) in head {
        let unreadable = |what, text| RecordError::at(line, Cause::unreadable(what, text));
        match entry {
            Entry::Handicap(name) => match handicap(variant, name, is_from_lishogi) {
                Some(handicap) => {
                    named = handicap.board(rules).expect("it is of this game");
                    if name.ends_with(GAINED) && first_row.is_none() {
                        setup.holds_the_rest = Some(Colour::Sente);
                    }
                }
                None if EVEN.contains(&name) || EVEN_CHU.contains(&name) => {}
                // A board explains any name but that of another game.
                None if first_row.is_some() && (name == "詰将棋" || !name.ends_with("将棋")) =>
                    {}
                None => {
                    let cause = format!("unknown handicap or game '{name}'");
                    return Err(RecordError::at(line, Cause::Syntax(cause)));
                }
            },
            Entry::Row(text) => {
                ranks += 1;
                let pieces = row(text, ranks, variant);
                let is_set = pieces.and_then(|pieces| setup.set_rank(ranks, &pieces)).is_some();
                if !is_set && ranks <= variant.size() {
                    return Err(unreadable("rank", text));
                }
            }
            Entry::Hand(colour, text) => {
                let is_repeated = std::mem::replace(&mut has_hand[colour], true);
                let read = hand(text, colour, variant, &mut setup).filter(|()| !is_repeated);
                read.ok_or_else(|| unreadable("hand", text))?;
            }
            Entry::Turn(colour) => turn = Some(colour),
            _ => {}
        }
    }
    let line = first_row.or(head.first().map(|it| it.0));
    let refused = |error: PositionError| RecordError { line, ..RecordError::new(error) };
    match ranks {
        0 => setup.copy(&named),
        _ if ranks == variant.size() => {}
        found => return Err(refused(PositionError::Ranks { found, expected: variant.size() })),
    }
    setup.side = turn.or(first_mover.filter(|_| ranks > 0)).unwrap_or(named.side());
    setup.build().map_err(refused)
}

fn handicap(variant: Variant, name: &str, is_from_lishogi: bool) -> Option<&'static Handicap> {
    let name = name.replace(GAINED, "落ち");
    // lishogi's three pieces take off the other lance.
    let is_mirrored = is_from_lishogi && name == "三枚落ち";
    Handicap::find(variant, if is_mirrored { "右三枚落ち" } else { &name })
}

/// Writers pad cells in many ways, so this reads tokens rather than columns.
fn row(text: &str, rank: usize, variant: Variant) -> Option<Vec<Option<Piece>>> {
    let (cells, label) = text.split_once(['|', '｜']).unwrap_or((text, ""));
    if kanji::split_number(label.trim()).is_some_and(|(number, _)| number != rank) {
        return None;
    }
    let (mut pieces, mut colour, mut name) = (Vec::new(), Colour::Sente, String::new());
    for letter in cells.chars().filter(|&it| !it.is_whitespace() && it != '^') {
        match letter {
            '・' | '･' | '.' => pieces.push(None),
            'v' | 'V' | 'ｖ' => colour = Colour::Gote,
            '成' => name.push(letter),
            _ => {
                name.push(letter);
                pieces.push(Some(Piece { colour, kind: *kinds_named(variant, &name).first()? }));
                (colour, name) = (Colour::Sente, String::new());
            }
        }
    }
    Some(pieces)
}

/// Reads a list such as `飛二　金　歩十八`.
fn hand(text: &str, colour: Colour, variant: Variant, setup: &mut Setup) -> Option<()> {
    if text.starts_with("残り") {
        setup.holds_the_rest = Some(colour);
        return Some(());
    }
    let mut rest = if matches!(text, "なし" | "無し" | "ナシ") { "" } else { text };
    while let Some(letter) = rest.chars().next() {
        let (name, after) = rest.split_at(letter.len_utf8());
        let counted = kanji::split_number(after).or_else(|| kanji::split_digits(after));
        let (count, after) = counted.unwrap_or((1, after));
        let kind = *kinds_named(variant, name).first()?;
        setup.hold(Piece { colour, kind }, count.try_into().ok()?);
        rest = after.trim_start_matches(|it: char| it.is_whitespace() || "、,".contains(it));
    }
    Some(())
}
