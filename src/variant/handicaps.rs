//! The handicaps. Gote gives each of them, and moves first.

use super::board::Board;
use super::games::{Rules, Variant};
use super::options::is_same_word;

/// A start that favours sente.
///
/// ```
/// use shishi::{Colour, Handicap, Variant};
///
/// let handicap = Handicap::find(Variant::Shogi, "角落ち").unwrap();
/// assert_eq!(handicap.english, "bishop");
/// let board = handicap.board(Variant::Shogi).unwrap();
/// assert_eq!((board.side(), board.piece_at("2b".parse()?)), (Colour::Gote, None));
/// # Ok::<(), shishi::PositionError>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Handicap {
    /// In lower case, with hyphens.
    pub english: &'static str,
    /// As in KIF.
    pub japanese: &'static str,
    /// The ranks that differ from the usual start, each after its index from the top.
    ranks: &'static [(usize, &'static str)],
    /// As in SFEN.
    hands: &'static str,
}

const fn row(
    english: &'static str,
    japanese: &'static str,
    ranks: &'static [(usize, &'static str)],
) -> Handicap {
    Handicap { english, japanese, ranks, hands: "-" }
}

#[rustfmt::skip]
static SHOGI: [Handicap; 24] = [
    row("lance",         "香落ち",     &[(0, "lnsgkgsn1")]),
    row("right-lance",   "右香落ち",   &[(0, "1nsgkgsnl")]),
    row("both-lances",   "両香落ち",   &[(0, "1nsgkgsn1")]),
    row("bishop",        "角落ち",     &[(1, "1r7")]),
    row("rook",          "飛車落ち",   &[(1, "7b1")]),
    row("rook-lance",    "飛香落ち",   &[(0, "lnsgkgsn1"), (1, "7b1")]),
    row("2-piece",       "二枚落ち",   &[(1, "9")]),
    row("3-piece",       "三枚落ち",   &[(0, "lnsgkgsn1"), (1, "9")]),
    row("right-3-piece", "右三枚落ち", &[(0, "1nsgkgsnl"), (1, "9")]),
    row("4-piece",       "四枚落ち",   &[(0, "1nsgkgsn1"), (1, "9")]),
    row("5-piece",       "五枚落ち",   &[(0, "2sgkgsn1"), (1, "9")]),
    row("left-5-piece",  "左五枚落ち", &[(0, "1nsgkgs2"), (1, "9")]),
    row("6-piece",       "六枚落ち",   &[(0, "2sgkgs2"), (1, "9")]),
    row("7-piece",       "七枚落ち",   &[(0, "3gkgs2"), (1, "9")]),
    row("left-7-piece",  "左七枚落ち", &[(0, "2sgkg3"), (1, "9")]),
    row("8-piece",       "八枚落ち",   &[(0, "3gkg3"), (1, "9")]),
    row("9-piece",       "九枚落ち",   &[(0, "4kg3"), (1, "9")]),
    row("10-piece",      "十枚落ち",   &[(0, "4k4"), (1, "9")]),
    row("naked-king",    "裸玉",       &[(0, "4k4"), (1, "9"), (2, "9")]),
    Handicap { hands: "3p", ..row("3-pawns", "歩三兵", &[(0, "4k4"), (1, "9"), (2, "9")]) },
    row("dragonfly",     "トンボ",       &[(0, "4k4")]),
    row("dragonfly+l",   "トンボ＋香",   &[(0, "l3k3l")]),
    row("dragonfly+nl",  "トンボ＋桂香", &[(0, "ln2k2nl")]),
    row("taiko",         "太閤落ち",     &[(2, "p1ppppppp")]),
];

/// These are lishogi's.
#[rustfmt::skip]
static CHU: [Handicap; 3] = [
    row("3-piece-lion", "三枚獅子", &[(1, "a1b1txxt1b1a"), (10, "A1B1T+O+OT1B1A")]),
    row("2-lions",      "二枚獅子", &[(10, "A1B1T+OXT1B1A")]),
    row("2-kings",      "二枚王",   &[(11, "LFCSGK+EGSCFL")]),
];

/// Other names in use, each with the one in the tables.
const SYNONYMS: [(&str, &str); 7] = [
    ("左香落ち", "香落ち"),
    ("兩香落ち", "両香落ち"),
    ("飛落ち", "飛車落ち"),
    ("右五枚落ち", "五枚落ち"),
    ("右七枚落ち", "七枚落ち"),
    ("left-lance", "lance"),
    ("3-lions", "3-piece-lion"),
];

const NUMBERS: [&str; 9] = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

impl Handicap {
    /// The handicaps of a game.
    pub fn all(variant: Variant) -> &'static [Self] {
        match variant {
            Variant::Shogi => &SHOGI,
            Variant::ChuClassic | Variant::ChuLishogi => &CHU,
        }
    }

    /// By its English or Japanese name. Case and hyphens do not matter, and a number may be spelt.
    pub fn find(variant: Variant, name: &str) -> Option<&'static Self> {
        let spelt = NUMBERS.into_iter().zip(2..);
        let name = spelt.fold(name.trim().to_lowercase(), |name, (word, number)| {
            name.replace(word, &number.to_string())
        });
        let is_named = |own: &str| {
            let short = |name| str::trim_end_matches(name, ['s', 'ち']);
            is_same_word(short(own), short(&name))
        };
        let usual = SYNONYMS.into_iter().find(|(other, _)| is_named(other)).map(|(_, usual)| usual);
        Self::all(variant).iter().find(|handicap| {
            let names = [handicap.english, handicap.japanese];
            names.into_iter().any(|own| is_named(own) || usual == Some(own))
        })
    }

    /// The handicap with which the game on `board` began, if any.
    pub fn of(board: &Board) -> Option<&'static Self> {
        let (start, usual) = (board.start().sfen(), Board::new(board.rules()).sfen());
        let (start, _move_number) = start.rsplit_once(' ')?;
        Self::all(board.variant()).iter().find(|handicap| handicap.sfen(&usual) == start)
    }

    /// The start of a game. `None` if the rules are those of the other game.
    pub fn board(&self, rules: impl Into<Rules>) -> Option<Board> {
        let usual = Board::new(rules);
        let is_ours = Self::all(usual.variant()).contains(self);
        is_ours.then(|| Board::from_sfen(usual.rules(), &self.sfen(&usual.sfen())).ok())?
    }

    fn sfen(&self, usual: &str) -> String {
        let mut ranks: Vec<_> = usual.split(['/', ' ']).take_while(|&field| field != "b").collect();
        self.ranks.iter().for_each(|&(index, rank)| ranks[index] = rank);
        format!("{} w {}", ranks.join("/"), self.hands)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_handicap_is_found_by_either_name_and_by_its_board() {
        for game in Variant::GAMES {
            for handicap in Handicap::all(game) {
                assert_eq!(Handicap::find(game, handicap.english), Some(handicap));
                assert_eq!(Handicap::find(game, handicap.japanese), Some(handicap));
                assert_eq!(Handicap::of(&handicap.board(game).unwrap()), Some(handicap));
            }
            assert_eq!(Handicap::of(&Board::new(game)), None);
        }
        assert!(SHOGI[0].board(Variant::ChuClassic).is_none());
    }

    #[test]
    fn names_are_taken_as_people_type_them() {
        let find = |name| Handicap::find(Variant::Shogi, name).map(|handicap| handicap.english);
        for name in ["Two Pieces", "2piece", "二枚落", " 二枚落ち　"] {
            assert_eq!(find(name), Some("2-piece"), "{name}");
        }
        assert_eq!((find("右七枚落ち"), find("queen"), find("")), (Some("7-piece"), None, None));
    }

    #[test]
    fn a_handicap_of_n_pieces_lacks_n() {
        for handicap in SHOGI.iter().filter(|it| it.english.ends_with("piece")) {
            let count: usize = handicap.english.split('-').find_map(|it| it.parse().ok()).unwrap();
            let board = handicap.board(Variant::Shogi).unwrap();
            assert_eq!(board.squares().filter_map(|it| board.piece_at(it)).count(), 40 - count);
        }
    }
}
