//! `shishi match` with Shishi on both sides.

mod tournament_support;

use std::fs;

use serde_json::Value;
use tournament_support::Arena;

const QUICK: &str = "--engine cmd=$SHISHI --engine cmd=$SHISHI --each depth=1 --maxmoves 8";

#[test]
fn all_protocols_play_both_games_alike() {
    for game in ["shogi", "chu --rules classic", "chu --rules lishogi"] {
        let [usi, uci, xboard] = ["usi", "uci", "xboard"].map(|protocol| {
            let arena = Arena::new();
            let out = arena.play(&format!(
                "--game {game} --engine cmd=$SHISHI proto={protocol} --engine cmd=$SHISHI \
                 --each depth=1 --maxmoves 20 --log log"
            ));
            assert!(out.contains("Elo difference") && !out.contains(" forfeits: "), "{out}");
            arena.column("moves")
        });
        assert_eq!((&usi, &usi), (&uci, &xboard), "{game}");
    }
}

#[test]
fn each_kind_of_limit_is_understood() {
    for limit in [
        "tc=0.2+0.01",
        "tc=0.1 byoyomi=0.01",
        "st=0.01",
        "nodes=50",
        "tc=3/0.1",
        "proto=uci tc=3/0.1+0.01",
        "proto=uci st=0.01",
        "proto=xboard tc=3/0.1",
        "proto=xboard tc=0.2+0.01",
        "proto=xboard st=0.01",
    ] {
        let arena = Arena::new();
        arena.play(&format!("{QUICK} --each {limit} timemargin=60000 --games 1 --log log"));
        assert_eq!(arena.column("reason"), ["max moves"], "{limit}");
    }
}

#[test]
fn engines_ponder_over_every_protocol() {
    for protocol in ["usi", "uci", "xboard"] {
        let arena = Arena::new();
        arena.play(&format!("{QUICK} --each proto={protocol} depth=3 ponder --log log"));
        assert_eq!(arena.column("reason"), ["max moves"; 2], "{protocol}");
    }
}

#[test]
fn the_log_has_the_date_and_each_moves_search() {
    for protocol in ["usi", "uci", "xboard"] {
        let arena = Arena::new();
        arena.write("book", "7g7f\n4k4/9/4P4/9/9/9/9/9/4K4 b G 1\n");
        arena.play(&format!(
            "{QUICK} --each proto={protocol} depth=2 --openings book --games 3 --log log \
             --pgnout pgn --kifout all.kif"
        ));
        assert_eq!(arena.read("pgn").matches("{+M1/").count(), 1);
        assert_eq!(arena.read("all.kif").matches("\n**詰み=先手勝ち:1手\n").count(), 1);
        let searches = arena.column("searches");
        let (quiet, mate) = (searches[0].as_array().unwrap(), &searches[2][0]);
        assert_eq!((quiet.len(), &mate["score"]), (15, &31_999.into()), "{protocol}");
        assert!(
            quiet.iter().all(|it| it["depth"] == 2 && it["score"].is_i64() && it["ms"].is_u64())
        );
        assert!(humantime::parse_rfc3339(arena.column("started")[0].as_str().unwrap()).is_ok());
    }
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let arena = Arena::new();
    arena.write("book", "\u{feff}7g7f 3c3d\r\n\r\n4k4/9/4P4/9/9/9/9/9/4K4 b G 1\r\n");
    let out = arena.play(
        "--engine cmd=$SHISHI name=A --engine cmd=$SHISHI name=B proto=xboard --each depth=2 \
         --openings file=book --games 4 --concurrency 3 --maxmoves 4 --log log",
    );
    assert_eq!(arena.column("sente"), ["A", "B", "A", "B"]);
    assert_eq!(arena.column("reason"), ["max moves", "max moves", "checkmate", "checkmate"]);
    assert_eq!(arena.column("winner"), [Value::Null, Value::Null, "sente".into(), "sente".into()]);
    assert_eq!(arena.column("opening_plies"), [2, 2, 0, 0]);
    assert_eq!(arena.column("moves")[1][1], "3c3d");
    assert_eq!(arena.column("sfen")[3], "4k4/9/4P4/9/9/9/9/9/4K4 b G 1");
    assert!(out.contains("Score of A vs B: 1 - 1 - 2 [0.500] 4"), "{out}");
}

#[test]
fn the_referee_grants_a_true_declaration() {
    let arena = Arena::new();
    arena.write("book", "RBGGKGGBR/1SS3SS1/9/9/9/9/9/9/4k4 b 4P 1");
    arena.play(&format!("{QUICK} --engine cmd=$SHISHI proto=uci --openings book --log log"));
    assert_eq!(arena.column("reason"), ["declaration"; 6]);
    assert_eq!(arena.column("winner"), ["sente"; 6]);
}

#[test]
fn the_sprt_stops_a_match_for_good() {
    let arena = Arena::new();
    // Gote has only a king, so each engine wins one game of every pair.
    arena.write("book", "4k4/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
    let command = format!(
        "{QUICK} --openings book --resign movecount=1 score=300 --sprt elo0=0 elo1=300 \
         --games 200 --log log"
    );
    for _ in 0..2 {
        assert!(arena.play(&command).contains("H0 was accepted"));
        assert_eq!(arena.column("reason"), ["adjudication"; 6]);
    }
}

#[test]
fn a_torn_log_resumes_to_the_same_games_and_files() {
    let arena = Arena::new();
    let command = format!("{QUICK} --games 4 --log log --pgnout pgn --usiout usi --kifout kif");
    arena.write("pgn", "{an older game}");
    arena.play(&command);
    let [log, pgn, usi] = ["log", "pgn", "usi"].map(|name| arena.read(name));
    let moves = arena.column("moves");
    assert!(pgn.starts_with("{an older game}\n[Event"));

    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    arena.write("log", &(lines[..2].concat() + &lines[2][..100]));
    arena.write("pgn", &pgn[..pgn.match_indices("[Event").nth(1).unwrap().0]);
    for name in ["usi", "kif/0002.kifu", "kif/0003.kifu", "kif/0004.kifu"] {
        fs::remove_file(arena.path(name)).unwrap();
    }
    assert!(arena.play(&command).contains("Resuming after 2 games"));
    assert!(arena.read("log").starts_with(&lines[..2].concat()));
    assert_eq!((arena.column("moves"), arena.read("usi")), (moves, usi));
    let resumed = arena.read("pgn");
    assert!(resumed.starts_with(&pgn[..pgn.match_indices("[Event").nth(2).unwrap().0]));
    assert_eq!(resumed.matches("[Event").count(), 4);
    assert_eq!(fs::read_dir(arena.path("kif")).unwrap().count(), 4);
}

#[test]
fn a_log_resumes_with_any_line_ends_and_after_a_power_cut() {
    let arena = Arena::new();
    let command = format!("{QUICK} --each name=獅子 --games 3 --log log");
    arena.play(&command);
    let (log, moves) = (arena.read("log"), arena.column("moves"));
    let (two, third) = log.split_at(log.trim_end().rfind('\n').unwrap() + 1);
    let mid_letter = &third.as_bytes()[..=third.find('獅').unwrap()];
    for (kept, lost) in [
        (two.replace('\n', "\r"), &[][..]),
        (two.replace('\n', "\r"), mid_letter),
        (format!("\u{feff}{}", two.replace('\n', "\r\n\r\n")), &[]),
        (two.trim_end().to_owned(), &[0; 5000]),
        (two.to_owned(), &[mid_letter, &[0; 5000]].concat()),
    ] {
        fs::write(arena.path("log"), [kept.as_bytes(), lost].concat()).unwrap();
        assert!(arena.play(&command).contains("Resuming after 2 games"));
        let resumed = arena.read("log");
        let added: Value = resumed.strip_prefix(&kept).unwrap().parse().unwrap();
        assert_eq!(added["moves"], moves[2]);
        assert!(arena.play(&command).contains("Resuming after 3 games"));
    }
}

const VERSION_1: &str = "--engine cmd=$SHISHI name=A --engine cmd=$SHISHI name=B proto=xboard \
    --each timemargin=60000 --maxmoves 4 --log log";
const VERSION_1_CHU: &str = "--game chu --rules lishogi --each tc=1+0.01 option.USI_Hash=4 \
    --resign movecount=3 score=3500 --seed 7";

/// The files hold version 1 of the format, and must never be made again.
#[test]
fn version_1_logs_resume_and_go_on() {
    let shogi = "--each depth=2 --openings book";
    for (log, flags, score) in [
        (include_str!("data/shogi-v1-match.jsonl"), shogi, "1 - 1 - 2"),
        (include_str!("data/chu-v1-match.jsonl"), VERSION_1_CHU, "0 - 0 - 4"),
    ] {
        let arena = Arena::new();
        let program = Value::from(env!("CARGO_BIN_EXE_shishi")).to_string();
        let log = log.replace(r#""shishi""#, &program);
        arena.write("log", &log);
        arena.write("book", "7g7f 3c3d\n4k4/9/4P4/9/9/9/9/9/4K4 b G 1\n");
        let command = format!("{VERSION_1} {flags}");
        let out = arena.play(&format!("{command} --games 4"));
        assert!(out.contains("Resuming after 4 games"), "{out}");
        assert!(out.contains(&format!("Score of A vs B: {score}")), "{out}");
        assert_eq!(arena.read("log"), log);
        for earlier in [4, 6] {
            let out = arena.play(&format!("{command} --games 6"));
            assert!(out.contains(&format!("Resuming after {earlier} games")), "{out}");
            assert!(arena.read("log").starts_with(&log));
            assert_eq!(arena.column("version"), [1, 1, 1, 1, 2, 2]);
        }
    }
}

/// The PGN that went with it had no `Rules` tag, and spelt a name's quotes otherwise.
#[test]
fn the_pgn_of_a_version_1_log_gets_no_second_copy() {
    let arena = Arena::new();
    let log = include_str!("data/chu-v1-match.jsonl").lines().next().unwrap();
    let program = Value::from(env!("CARGO_BIN_EXE_shishi")).to_string();
    arena.write("log", &log.replace(r#""shishi""#, &program).replace(r#""A""#, r#""\"A""#));
    let pgn = r#"[Event "shishi match"]
[Site "?"]
[Date "????.??.??"]
[Round "1"]
[White "_A"]
[Black "B"]
[Result "1/2-1/2"]
[Variant "chu"]

1. k4k5 c12b11 2. j4j5 a9a8 3. k3k2 a10a9 4. f3e5 j9j8 5. i5i6
{max moves} 1/2-1/2

"#;
    arena.write("pgn", pgn);
    arena.play(&format!("{VERSION_1} {VERSION_1_CHU} --games 1 --pgnout pgn"));
    assert_eq!(arena.read("pgn"), pgn);
}

#[test]
fn a_file_that_is_not_this_matchs_log_is_left_alone() {
    let arena = Arena::new();
    arena.play(&format!("{QUICK} --log log"));
    arena.write("notes", "my notes");
    arena.write("future", "{\"version\":3}\n");
    arena.write("joined", &arena.read("log").replace('\n', " "));
    let utf16 = format!("\u{feff}{}", arena.read("log"));
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(arena.path("utf16"), utf16).unwrap();
    let names = ["log", "notes", "future", "joined", "utf16"];
    let contents = || names.map(|name| fs::read(arena.path(name)).unwrap());
    let before = contents();
    for (more, cause) in [
        ("--log log --each depth=2", "engine1.limit.depth was 1 and is now 2"),
        ("--log log --each ponder", "engine1.ponder was false"),
        ("--log log --engine cmd=$SHISHI", "another match"),
        ("--log log --game chu", "another match"),
        ("--log log --seed 5", "another opening"),
        ("--log log --pgnout log", "already writing"),
        ("--log notes", "not a line of a match log"),
        ("--log future", "version 3"),
        ("--log joined", "not a line of a match log"),
        ("--log utf16", "UTF-16"),
        ("--pgnout utf16", "UTF-16"),
    ] {
        arena.refuses(&format!("{QUICK} {more}"), cause);
    }
    assert_eq!(contents(), before);
}

#[test]
fn pgn_spells_lion_moves_as_xboard_reads_them() {
    let arena = Arena::new();
    let board = "k11/12/12/12/5pp5/5pp5/5N6/12/12/12/12/11K";
    let moves = "12a12b 7g7h7g 12b11b 7g7f7g 11b11c 7g6f6e";
    arena.write("book", &format!("{board} w - 2 moves {moves}"));
    arena.play(
        "--game chu --engine cmd=$SHISHI 'name=a \"b\"]' --engine cmd=$SHISHI name=c --each depth=1 \
         --openings book --games 1 --maxmoves 1 --pgnout pgn --usiout usi",
    );
    let pgn = arena.read("pgn").replace(" {book}", "").replace("\n{book}", "").replace('\n', " ");
    for part in [
        r#"[White "a \"b\"]"]"#,
        &format!("[Variant \"chu\"] [FEN \"{board} b - 0 1\"]"),
        "  1... a12a11 2. -- {[%steps 7g7h7g]} a11b11 3. f6xf7-f6 b11b10 4. f6xg7-g8 ",
        "{max moves} 1/2-1/2 ",
    ] {
        assert!(pgn.contains(part), "{pgn}");
    }
    assert!(arena.read("usi").starts_with(&format!("position sfen {board} w - 2 moves 12a12b ")));
}

#[test]
fn an_amendment_binds_the_referee_and_both_engines() {
    let arena = Arena::new();
    // A pawn that stays unpromoted on the last rank.
    arena.write("book", "k11/5P6/12/12/12/12/12/12/12/12/12/11K b - 1 moves 7b7a");
    let command = "--game chu --each depth=1 --openings book --maxmoves 3 \
                   --engine cmd=$SHISHI proto=xboard --engine cmd=$SHISHI";
    arena.refuses(command, "book: line 1");
    for amendment in ["--promote-on-entry", "option.PromoteOnEntry=true"] {
        assert!(arena.play(&format!("{command} {amendment}")).contains("2  draw: max moves"));
    }
}

#[test]
fn trouble_is_reported_before_play() {
    let arena = Arena::new();
    arena.write("book", "7g7f\n7g7e\n");
    arena.write("lions", "k11/12/12/12/5n6/12/12/5R5r/12/12/12/K11 b 1h 1");
    for (more, cause) in [
        ("--engine cmd=no-such-program", "cannot run 'no-such-program'"),
        ("--engine cmd=$SHISHI dir=nowhere", "no folder 'nowhere'"),
        ("--engine cmd=$SHISHI arg=--no-such-flag", "the program ended"),
        ("--engine cmd=$SHISHI option.Threads=many", "many"),
        ("--engine cmd=$SHISHI proto=xboard byoyomi=1", "XBoard has no byoyomi"),
        ("--engine cmd=$SHISHI --openings file=book", "book: line 2"),
        ("--engine cmd=$SHISHI --openings file=absent", "absent"),
        ("--engine cmd=$SHISHI --okazaki", "--game chu"),
        ("--engine cmd=$SHISHI proto=xboard --game chu --openings lions", "FEN loses"),
        ("--engine cmd=$SHISHI proto=uci byoyomi=1", "UCI has no byoyomi"),
        ("--engine cmd=$SHISHI --engine cmd=absent", "cannot run 'absent'"),
        ("--engine cmd=$SHISHI --engine cmd=$SHISHI --sprt elo0=0 elo1=5", "exactly two"),
        ("", "twice or more"),
    ] {
        arena.refuses(&format!("--tc 1+0.1 --log log --engine cmd=$SHISHI {more}"), cause);
        assert!(!arena.path("log").exists());
    }
}
