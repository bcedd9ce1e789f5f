//! What each format can say.

use std::time::Duration;

use shishi::record::{Format, Headers, Overrides, Records};
use shishi::{Colour, Handicap, Variant};

use crate::samples::*;
use crate::{ending, main_line, read, tree, try_read};

#[test]
fn a_start_in_which_a_lion_was_just_taken_survives() {
    let sfen = "k11/12/12/5n6/12/12/5R6/12/12/1g10/12/G10K b 11j 1";
    for format in [Format::Kif, Format::Pgn] {
        let record = read(&read(sfen).write(format).unwrap());
        assert_eq!(
            (record.start().sfen().as_str(), record.headers.get("LionCapture")),
            (sfen, None)
        );
    }
}

#[test]
fn every_format_gives_the_same_game() {
    for text in [KIF, KI2, CSA, JKF, PGN, USI] {
        let record = read(text);
        assert_eq!((&*main_line(&record), &*ending(&record)), (SHOGI_MOVES, "0-1 resignation"));
        assert_eq!(record.headers.player(Colour::Sente), (text != USI).then_some("Sente's name"));
    }
    for text in [KIF, CSA, JKF, PGN] {
        let times: Vec<_> = read(text).moves().iter().map(|it| it.time).collect();
        assert_eq!(times[..2], [2, 65].map(|seconds| Some(Duration::from_secs(seconds))));
    }
    for text in [CHU_LISHOGI, CHU_MARKED, CHU_PGN, CHU_MOVES] {
        assert_eq!(main_line(&read(text)), CHU_MOVES);
    }
}

#[test]
fn variations_leave_the_right_line_and_survive_a_round_trip() {
    let expected = [
        "7g7f 3c3d 8h2b+|8b2b",
        "7g7f 3c3d 8h2b|8b2b",
        "7g7f 3c3d|8h2b 3a2b",
        "|7g7f 3c3d 8h2b+ 3a2b B*4e 6a5b",
    ];
    for record in [KIF, KI2, JKF, PGN].map(read) {
        assert_eq!(tree(&record), expected);
        for format in [Format::Kif, Format::Pgn] {
            assert_eq!(tree(&read(&record.write(format).unwrap())), expected);
        }
    }
}

#[test]
fn comments_and_headers_are_kept_as_text() {
    let record = read(KIF);
    assert_eq!(record.comment, "Before the game");
    assert_eq!(record.moves()[0].comment, "先手：not a header\n   2 ８四歩(83)");
    assert_eq!(record.headers.get(Headers::DATE), Some("2024/01/31 09:00:00"));
    let like_csa = read("#KIF version=2.0\nN+key：value\n手合割：平手");
    assert_eq!(like_csa.headers.get("N+key"), Some("value"));
    assert_eq!(read(CSA).moves()[0].comment, "a comment, with a comma");
    assert_eq!(read(CSA).headers.player(Colour::Gote), Some("One, two"));
    let comments: Vec<_> = read(PGN).moves().iter().map(|it| it.comment.clone()).collect();
    assert_eq!(comments, ["", "+0.11/2", "", "!", "?!", ""]);
    assert_eq!(read(CHU_LISHOGI).moves()[4].comment, "Igui.");
}

#[test]
fn a_set_up_position_reads_alike_in_every_format() {
    let listed =
        "P-51OU99NY\nP+53FU19RY00KI\nP+00FU00FU00FU00FU00FU00FU00FU00FU00FU00FU00FU00FU\nP-00AL\n+";
    let fen = "4k4/9/4P4/9/9/9/9/9/+l7+R[GPPPPPPPPPPPPrbbgggssssnnnnlllppppp] w 0 1";
    let written = Format::ALL.map(|format| read(BOD).write(format).unwrap());
    let trimmed = written[Format::Csa as usize].replace(" \n", "\n");
    let keyword = format!("position fen {BOD_SFEN}");
    for text in written.iter().map(String::as_str).chain([BOD, listed, fen, &trimmed, &keyword]) {
        assert_eq!(read(text).start().sfen(), BOD_SFEN, "{text}");
    }
    assert_eq!(read(&format!("{BOD}後手番")).start().side(), Colour::Gote);
    assert_eq!(main_line(&read(&format!("{BOD}61 ５二金打\n"))), "G*5b");
    assert_eq!(main_line(&read(&format!("{BOD}△４一玉▲４二金"))), "5a4a G*4b");

    let mut files = vec![vec!["{}"; 9]; 9];
    files[4][0] = r#"{"color":1,"kind":"OU"}"#;
    files[0][8] = r#"{"color":0,"kind":"RY"}"#;
    let board: Vec<_> = files.iter().map(|file| format!("[{}]", file.join(","))).collect();
    let data =
        format!(r#"{{"color":1,"board":[{}],"hands":[{{"FU":2,"KI":0}},{{}}]}}"#, board.join(","));
    let record =
        read(&format!(r#"{{"initial":{{"preset":"OTHER","data":{data}}},"moves":[{{}}]}}"#));
    assert_eq!(record.start().sfen(), "4k4/9/9/9/9/9/9/9/8+R w 2P 1");
}

#[test]
fn every_handicap_is_read_by_name_and_survives_a_round_trip() {
    for game in [Variant::Shogi, Variant::ChuLishogi] {
        for handicap in Handicap::all(game) {
            let record = read(&format!("手合割：{}\n", handicap.japanese));
            assert_eq!(Handicap::of(record.start()), Some(handicap));
            for text in Format::ALL.iter().filter_map(|&format| record.write(format).ok()) {
                assert_eq!(Handicap::of(read(&text).start()), Some(handicap), "{text}");
            }
        }
    }
    let name = |text: &str| Handicap::of(read(text).start()).unwrap().english;
    assert_eq!(name("場所：https://lishogi.org/abcdefgh\n手合割：三枚落ち"), "right-3-piece");
    assert!(read("手合割：飛香得").start().sfen().ends_with("LNSGKGSNL w RL 1"));
    assert_eq!(name("PI82HI22KA\n-\n"), "2-piece");
    for (preset, english) in [("KY_R", "right-lance"), ("10", "10-piece"), ("7_L", "left-7-piece")]
    {
        assert_eq!(name(&format!(r#"{{"initial":{{"preset":"{preset}"}},"moves":[]}}"#)), english);
    }
}

#[test]
fn endings_say_who_won() {
    for (last, expected) in [
        ("2 切れ負け", "1-0 time forfeit"),
        ("2 反則勝ち", "0-1 illegal move"),
        ("2 入玉勝ち", "0-1 declaration"),
        ("2 千日手", "1/2-1/2 repetition"),
        ("2 封じ手", "* 封じ手"),
        ("2 王取り\nまで1手で先手の勝ち", "1-0 royals-lost"),
        ("まで1手で先手の反則負け", "0-1 illegal move"),
        ("まで1手で時間切れにより先手の勝ち", "1-0 time forfeit"),
        ("まで1手で持将棋", "1/2-1/2 impasse"),
        ("", ""),
    ] {
        assert_eq!(ending(&read(&format!("1 ７六歩(77)\n{last}"))), expected, "{last}");
    }
    for (last, expected) in [
        ("%+ILLEGAL_ACTION", "0-1 illegal move"),
        ("%KACHI", "0-1 declaration"),
        ("'summary:time up:a win:b lose", "1-0 time forfeit"),
    ] {
        assert_eq!(ending(&read(&format!("PI\n+\n+7776FU\n{last}"))), expected, "{last}");
    }
    assert_eq!(ending(&read("1. c4 {+0.11/2} 1-0")), "1-0");
    assert_eq!(ending(&read(&format!("{BOD}▲５二金"))), "1-0 checkmate");
}

#[test]
fn pgn_is_read_as_xboard_saves_it_again() {
    let marked = CHU_PGN
        .replace("-e7", "-e7;")
        .replace(",d7 *", "-d7;\n{[%end 1-0 resignation]\n[%emt 0:00:03]\nLast}\n*");
    let record = read(&marked);
    assert_eq!((&*main_line(&record), &*ending(&record)), (CHU_MOVES, "1-0 resignation"));
    let last = record.ending().unwrap();
    assert_eq!((last.time, &*last.comment), (Some(Duration::from_secs(3)), "Last"));
}

#[test]
fn the_record_chooses_the_rules_unless_it_is_overridden() {
    assert_eq!(read(CHU_LISHOGI).start().variant(), Variant::ChuLishogi);
    assert_eq!(read(CHU_MARKED).start().variant(), Variant::ChuClassic);
    let classic = Overrides::default().with_option("Rules", "classic").unwrap();
    let record = Records::from_text(CHU_LISHOGI, classic).unwrap().next().unwrap().unwrap();
    assert_eq!(record.start().variant(), Variant::ChuClassic);
    assert_eq!(read(&record.write(Format::Kif).unwrap()).start().variant(), Variant::ChuClassic);
    // Only lishogi lets a position come round again.
    assert_eq!(read("7j7h 6c6e 7h7j 6e6c").start().variant(), Variant::ChuLishogi);
}

#[test]
fn files_that_are_joined_hold_each_game() {
    for text in ALL {
        let alone = read(text);
        for joint in ["", "\n\n", "\u{feff}"] {
            let records = try_read(&[text; 3].join(joint)).unwrap();
            assert_eq!(records.len(), 3, "{text}");
            for record in records {
                assert_eq!((tree(&record), &record.headers), (tree(&alone), &alone.headers));
                assert_eq!(record.start().sfen(), alone.start().sfen());
            }
        }
    }
    assert_eq!(try_read(&format!("{CSA}/\n{CSA}/\n")).unwrap().len(), 2);
    assert_eq!(try_read(&format!("[{JKF},{JKF}]")).unwrap().len(), 2);
    let mixed = try_read(&[KIF, CHU_LISHOGI, KI2, BOD].concat()).unwrap();
    assert_eq!(
        mixed.iter().map(main_line).collect::<Vec<_>>(),
        [SHOGI_MOVES, CHU_MOVES, SHOGI_MOVES, ""]
    );
}

#[test]
fn a_lion_capture_in_a_variation_is_spelt_so_that_xboard_keeps_it_out_of_the_game() {
    let mut game = read("position startpos moves 7j7h 8d8e 7h7f 1d1e 7f8e7f");
    let capture = "7f8e8f".parse().unwrap();
    game.add_variation(4, &[capture]).unwrap();
    let pgn = game.write(Format::Pgn).unwrap();
    assert!(pgn.contains("3. f7xe8-f7 (3. f7e8,e8e7)"), "{pgn}");
    assert_eq!(tree(&read(&pgn)), tree(&game));
}
