//! Bad records, fouls and limits.

use shishi::record::{Format, Overrides, Records};

use crate::samples::*;
use crate::{ending, main_line, read, try_read};

#[track_caller]
fn error(text: &str) -> String {
    try_read(text).expect_err(text).to_string()
}

#[test]
fn an_error_names_the_line_and_the_move() {
    for (text, from, to, expected) in [
        (KIF, "３四歩(33)", "３五歩(33)", "line 12: illegal move '３五歩(33)' (move 2)"),
        (KIF, "３四歩(33)", "３四金(33)", "line 12: illegal move '３四金(33)' (move 2)"),
        (KIF, "(61)", "(6", "line 17: malformed move '５二金(6' (move 6)"),
        (KIF, "   5 ４五角打\n", "", "line 16: move '５二金(61)' is out of sequence"),
        (KIF, "平手", "獅子落ち", "line 4: unknown handicap or game '獅子落ち'"),
        (KIF, "変化：3手", "変化：9手", "line 25: a variation replaces move 9, which no line has"),
        (KI2, "金右", "金", "line 4: ambiguous move '☖５二金'"),
        (KI2, "△３四歩", "▲３四歩", "line 3: move '▲３四歩' is out of sequence"),
        (BOD, " 歩 ・", " 歩", "line 6: cannot read the rank"),
        (BOD, "歩十二", "象", "line 14: cannot read the hand"),
        (BOD, "歩十二", "歩十九", "line 4: impossible position"),
        (CSA, "-3334FU", "-3334KI", "line 9: illegal move '-3334KI' (move 2)"),
        (CSA, "T65", "X65", "line 10: cannot read the statement 'X65'"),
        (JKF, r#""x": 3, "y": 4"#, r#""x": 3, "y": 5"#, "line 6: illegal move '3335FU' (move 2)"),
        (JKF, r#""x": 3, "y": 4"#, r#""x": 3"#, "line 6: bad JKF: missing field `y`"),
        (&JKF.repeat(2), "\"TORYO\"}", "\"TORYO\"},", "line 18: bad JKF: the game that ends here"),
        (PGN, "Gde8", "Ge8", "line 7: ambiguous move 'Ge8'"),
        (PGN, "resigns}", "resigns", "line 8: the comment '{White resigns 0-1' is not closed"),
        (PGN, "Rxh8)) ", "Rxh8))) ", "line 7: a ')' closes no variation"),
        (PGN, "shogi", "xiangqi", "line 4: the variant 'xiangqi' is neither shogi nor chu"),
        (
            CHU_LISHOGI,
            "5手目二歩目 8六獅子 （←9六）",
            "*",
            "line 9: '9六獅子 （←8六）' is one step",
        ),
        (USI, "6a5b", "6a5c", "line 1: illegal move '6a5c' (move 6)"),
    ] {
        let error = error(&text.replacen(from, to, 1));
        assert!(error.starts_with(expected), "{error}\nis not\n{expected}");
    }
}

#[test]
fn a_bad_game_does_not_spoil_the_next() {
    for (text, from, to) in [(KIF, "(33)", "(3"), (CSA, "-33", "-3"), (PGN, "resigns}", "")] {
        let file = text.replacen(from, to, 1) + text;
        let records = Records::from_text(&file, Overrides::default()).unwrap();
        assert_eq!(records.map(|record| record.is_ok()).collect::<Vec<_>>(), [false, true]);
    }
}

#[test]
fn a_game_that_ends_in_an_illegal_move_keeps_its_legal_part() {
    for (text, is_explained) in [
        ("1 ７六歩(77)\n2 ３五歩(33)\n3 反則勝ち", true),
        ("▲７六歩△３五歩\nまで2手で先手の反則勝ち", true),
        ("PI\n+\n+7776FU\n-3335FU\n%ILLEGAL_MOVE", true),
        ("1. c4 g5 {Forfeit due to illegal move} 1-0", true),
        ("7g7f 3c3e illegal", true),
        ("1 ７六歩(77)\n2 ３五歩(33)", false),
        ("1. c4 g5 *", false),
    ] {
        let record = read(text);
        assert_eq!((&*main_line(&record), &*ending(&record)), ("7g7f", "1-0 illegal move"));
        assert!(record.ending().unwrap().comment.contains("Illegal move: "));
        assert_eq!(record.warning().is_none(), is_explained, "{text}");
    }
    // A foul that nobody claimed does not change the result.
    let record = read("1 ７六歩(77)\n2 ３五歩(33)\n3 投了");
    assert_eq!(ending(&record), "0-1 resignation");
    assert!(record.warning().unwrap().starts_with("line 2: illegal move '３五歩(33)' (move 2)"));
}

#[test]
fn variations_nest_a_thousand_deep_and_no_deeper() {
    let kings = ["e1e2", "e9e8", "e2e1", "e8e9"];
    let nested = move |depth: usize| {
        let pair = |ply: usize| format!("{} {} ", kings[ply % 4], kings[(ply + 1) % 4]);
        let lines: Vec<_> = (0..=depth).map(pair).collect();
        format!("[Variant \"shogi\"]\n{}{} *", lines.join("("), ")".repeat(depth))
    };
    let forks = |depth: usize| {
        let node = r#"{"move":{"from":{"x":7,"y":7},"to":{"x":7,"y":6},"piece":"FU"},"forks":[["#;
        format!(r#"{{"moves":[{{}},{}{}]}}"#, node.repeat(depth), "]]}".repeat(depth))
    };
    let check = move || {
        let record = read(&nested(1000));
        for format in [Format::Kif, Format::Pgn] {
            let again = read(&record.clone().write(format).unwrap());
            assert_eq!((again.lines().len(), again.lines()[1000].parent()), (1001, Some(999)));
        }
        assert_eq!(read(&forks(1000)).lines().len(), 1001);
        let deeper_kif = record.write(Format::Kif).unwrap() + "変化：1002手\n";
        let brackets = format!("1. c4 {}", "(".repeat(100_000));
        for text in [nested(1001), forks(1001), forks(5000), deeper_kif, brackets] {
            assert!(error(&text).ends_with("variations are nested more than 1000 deep"));
        }
    };
    // Too little stack for any recursion over the variations.
    std::thread::Builder::new().stack_size(128 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    let error = Records::open(file.path(), Overrides::default()).err().unwrap().to_string();
    assert_eq!(error, format!("{}: it is larger than 256 MB", file.path().display()));
}
