//! `shishi review`, through the real binary. The page has its own tests, in `web/test/`.

pub mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};
use shishi::record::{GameRecord, Overrides, Records};
use shishi::{Board, Variant};

/// Sente gives away a bishop on move 3.
const SHOGI: &str = "position startpos moves 7g7f 3c3d 8h3c+ 2b3c";
/// Sente gives away the lion on move 5.
const CHU: &str = "position startpos moves 7j7h 1d1e 7h8f 2d2e 8f9e9d 9c9d";

struct Run {
    succeeded: bool,
    out: String,
    errors: String,
}

/// `words` follow `review`, in a folder.
fn run_in(folder: &Path, words: &str, input: &str) -> Run {
    // With far fewer nodes, the search's noise can mark a standard opening move.
    let limit = if words.contains("--time") { "" } else { "--nodes 20000" };
    let mut command = common::shishi();
    command.current_dir(folder).args(format!("review {words} {limit}").split_whitespace());
    let pipe = Stdio::piped;
    let mut child = command.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let (output, text) = (child.wait_with_output().unwrap(), |it| String::from_utf8(it).unwrap());
    Run {
        succeeded: output.status.success(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

fn review(record: &str, flags: &str) -> String {
    let run = run_in(Path::new("."), &format!("- {flags}"), record);
    assert!(run.succeeded, "{}", run.errors);
    run.out
}

fn rows(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn read(path: &Path) -> Vec<GameRecord> {
    Records::open(path, Overrides::default()).unwrap().map(Result::unwrap).collect()
}

#[test]
fn each_move_has_a_line_of_json_that_is_the_same_on_any_number_of_threads() {
    for (record, variant, unit, blunder) in
        [(SHOGI, Variant::Shogi, 600.0, 3), (CHU, Variant::ChuClassic, 500.0, 5)]
    {
        let json = review(record, "--json --threads 1");
        assert_eq!(json, review(record, "--json --threads 3"));
        let (rows, mut board) = (rows(&json), Board::new(variant));
        assert_eq!(rows.len(), record.split(' ').count() - 3);
        for ((row, mv), ply) in rows.iter().zip(record.split(' ').skip(3)).zip(1..) {
            assert_eq!(
                [&row["game"], &row["ply"], &row["move"]],
                [&json!(1), &json!(ply), &json!(mv)]
            );
            let [score, win, loss] = ["score", "win", "loss"].map(|key| row[key].as_f64().unwrap());
            assert!((win - 1.0 / (1.0 + (-score / unit).exp())).abs() < 1e-9, "{row}");
            let marks = [(0.2, "blunder"), (0.1, "mistake"), (0.05, "inaccuracy")];
            assert_eq!(row["mark"], json!(marks.iter().find(|it| loss >= it.0).map(|it| it.1)));
            assert_eq!(row["best"] == row["move"], loss == 0.0, "{row}");
            assert_eq!(row["best"], row["line"][0]);
            let mut line = board.clone();
            for mv in row["line"].as_array().unwrap() {
                line.play(mv.as_str().unwrap()).unwrap();
            }
            board.play(mv).unwrap();
        }
        assert_eq!(rows[blunder - 1]["mark"], "blunder");
        assert!(rows[blunder - 1]["win"].as_f64().unwrap() < 0.3);
        assert!(rows[blunder]["mark"].is_null() && rows[0]["mark"].is_null());
    }
}

#[test]
fn the_table_ends_with_the_turning_points_and_the_accuracy() {
    let text = review(SHOGI, "");
    let (table, foot) = text.split_once("Turning points").unwrap();
    assert!(table.contains("B-3c+??") && table.contains("Bx3c") && table.contains("B bishop"));
    assert!(foot.contains("3  B-3c+?? takes sente from"), "{foot}");
    let accuracy = |side| {
        let rest = foot.split_once(&format!("{side}: accuracy ")).unwrap().1;
        rest.split_once('%').unwrap().0.parse::<u32>().unwrap()
    };
    assert!(accuracy("Sente") < accuracy("Gote"), "{foot}");
    assert!(!text.contains('\x1b'));

    let text = review(SHOGI, "--japanese");
    assert!(text.contains("▲３三角成??") && text.contains("△同　角") && text.contains("v香"));
}

#[test]
fn mates_are_called_out() {
    let missed = "position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*1e";
    assert!(review(missed, "").contains("Misses a mate in 1."));
    assert_eq!(rows(&review(missed, "--json"))[0]["line"], json!(["G*5b"]));

    let allowed = "position sfen 4k4/9/9/9/9/9/4p4/9/4K4 b 2Rg 1 moves R*1e G*5h";
    assert!(review(allowed, "").contains("Blunder. Allows a mate in 1."));
    let rows = rows(&review(allowed, "--json"));
    assert_eq!([&rows[0]["score"], &rows[1]["score"]], [-31_999, -32_000]);
    assert_eq!([&rows[1]["win"], &rows[1]["loss"]], [0.0, 0.0]);
}

#[test]
fn a_position_with_one_legal_move_is_searched_on_a_clock_too() {
    let sacrifice = "position sfen 7lk/7p1/9/8P/9/9/9/9/K8 b 3G 1 moves G*1b";
    assert_eq!(rows(&review(sacrifice, "--json --time 8"))[0]["score"], 32_000 - 4);
}

#[test]
fn a_repetition_throws_a_lead_away_only_when_it_ends_the_game() {
    let rows = rows(&review(&format!("{SHOGI}{}", " 5i5h 8b7b 5h5i 7b8b".repeat(3)), "--json"));
    let (last, earlier) = rows[4..].split_last().unwrap();
    assert_eq!([&last["mark"], &last["win"]], [&json!("blunder"), &json!(0.5)]);
    assert!(earlier.iter().all(|row| row["win"].as_f64().unwrap() < 0.3), "{earlier:?}");
}

#[test]
fn a_written_record_has_the_comments_and_the_better_lines() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games"), format!("{SHOGI} resign\n{CHU}")).unwrap();
    let games = read(&folder.path().join("games"));
    for name in ["a.kif", "a.KIFU", "a.pgn"] {
        let run = run_in(folder.path(), &format!("games --json --output {name}"), "");
        let (rows, written) = (rows(&run.out), read(&folder.path().join(name)));
        assert_eq!(written.len(), 2);
        for ((game, written), (ply, row)) in games.iter().zip(&written).zip([(2, 2), (4, 8)]) {
            assert_eq!(written.board().history(), game.board().history());
            assert_eq!(written.result(), game.result());
            assert!(written.comment.contains("Sente: accuracy"));
            assert!(written.moves()[ply].comment.contains("Blunder."));
            let better = written.lines().iter().find(|line| line.first_ply() == ply).unwrap();
            let moves: Vec<_> = better.moves().iter().map(|it| it.mv().to_string()).collect();
            assert_eq!(json!(moves), rows[row]["line"]);
        }
    }
}

#[test]
fn a_bad_game_is_reported_and_the_rest_keep_their_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let endless = "5i5h 5a5b 5h5i 5b5a ".repeat(1251);
    let games =
        format!("position startpos moves 7g7e 3c3d\nposition startpos moves {endless}\n{SHOGI}");
    fs::write(folder.path().join("games"), games).unwrap();
    let run = run_in(folder.path(), "games missing - --json", "position startpos moves 2g2f");
    assert!(!run.succeeded);
    for cause in ["7g7e", "game 2 has over 5000 plies", "missing", "3 of 5 games"] {
        assert!(run.errors.contains(cause), "{}", run.errors);
    }
    let numbers: Vec<_> = rows(&run.out).iter().map(|row| row["game"].clone()).collect();
    assert_eq!(numbers, [3, 3, 3, 3, 5]);
}

#[cfg(unix)]
#[test]
fn an_output_that_is_an_input_or_cannot_be_written_is_refused_before_any_search() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("game.kif"), SHOGI).unwrap();
    fs::hard_link(path("game.kif"), path("hard.kif")).unwrap();
    std::os::unix::fs::symlink("game.kif", path("soft.html")).unwrap();
    for (words, cause) in [
        ("game.kif --output ./game.kif", "is an input"),
        ("game.kif --output hard.kif", "is an input"),
        ("game.kif --output soft.html", "is an input"),
        ("soft.html --output game.kif", "is an input"),
        ("game.kif --output review.txt", "must end in .html"),
        ("game.kif --output nowhere/review.html", "cannot write nowhere/review.html"),
        ("missing --output game.kif", "missing"),
    ] {
        let run = run_in(folder.path(), words, "");
        assert!(!run.succeeded && run.out.is_empty() && run.errors.contains(cause), "{words}");
    }
    let mut redirected = common::shishi();
    redirected.args(["review", "-", "--output"]).arg(path("game.kif"));
    let output = redirected.stdin(fs::File::open(path("game.kif")).unwrap()).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("is an input"));
    assert_eq!(fs::read_to_string(path("game.kif")).unwrap(), SHOGI);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_review_keeps_what_is_done() {
    let folder = tempfile::tempdir().unwrap();
    let [games, written] = ["games", "review.pgn"].map(|name| folder.path().join(name));
    fs::write(&games, format!("{SHOGI}\n").repeat(1000)).unwrap();
    let mut command = std::process::Command::new("env");
    // A shell ignores these in what it runs in the background.
    command.args(["--default-signal=INT,HUP", env!("CARGO_BIN_EXE_shishi")]);
    command.args(["review", "--json", "--time", "0.1", "--output"]).args([&written, &games]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    let kill = format!("kill -s INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());

    let (judged, output) = (1 + lines.count(), child.wait_with_output().unwrap());
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.contains(&format!("interrupted after {judged} of 4000 moves")), "{errors}");
    assert!(!output.status.success());
    let comments =
        |game: &GameRecord| game.moves().iter().filter(|it| !it.comment.is_empty()).count();
    assert_eq!(read(&written).iter().map(comments).sum::<usize>(), judged);
}
