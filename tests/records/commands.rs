//! The commands that take records.

use std::fs;
use std::process::Command;

use crate::samples::*;

struct Run {
    succeeded: bool,
    output: String,
    errors: String,
}

/// Runs in a new folder that holds `files`. Returns the folder too.
fn run_in(command: &str, files: &[(&str, &[u8])]) -> (Run, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut shishi = Command::new(env!("CARGO_BIN_EXE_shishi"));
    let words = command.split(' ').map(|word| word.replace('_', " "));
    let done = shishi.args(words).current_dir(&folder).output().unwrap();
    let [output, errors] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
    (Run { succeeded: done.status.success(), output, errors }, folder)
}

/// An underscore in `command` is a space within a word.
fn run(command: &str, files: &[(&str, &str)]) -> Run {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    run_in(command, &files).0
}

#[test]
fn convert_goes_by_the_content_however_it_was_saved() {
    let text = CHU_LISHOGI.replace('\n', "\r\n");
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shift_jis = encoding_rs::SHIFT_JIS.encode(&text).0;
    let files = [("a.pgn", &utf16[..]), ("b.csa", &shift_jis), ("c", text.as_bytes())];
    let (run, _) = run_in("convert a.pgn b.csa c --to usi", &files);
    assert_eq!(run.output, format!("position startpos moves {CHU_MOVES}\n").repeat(3));
}

#[test]
fn convert_names_a_bad_game_and_overwrites_no_input() {
    let bad = KIF.replace("(33)", "(34)");
    let done = run("convert bad.kif good.csa --to usi", &[("bad.kif", &bad), ("good.csa", CSA)]);
    assert!(done.errors.starts_with("error: bad.kif: line 12: illegal move '３四歩(34)' (move 2)"));
    assert!(!done.succeeded && done.output.ends_with(&format!("{SHOGI_MOVES}\n")));

    let done = run("convert foul --to usi", &[("foul", "▲７六歩△３五歩")]);
    assert!(done.succeeded && done.errors.starts_with("warning: foul: line 1: illegal move"));

    let (done, folder) = run_in("convert a --to pgn --output ./a", &[("a", KIF.as_bytes())]);
    assert!(!done.succeeded && fs::read_to_string(folder.path().join("a")).unwrap() == KIF);
}

#[test]
fn analyse_takes_a_position_from_a_record() {
    let analyse = |flags| run(&format!("analyse a --depth 2 --hash 1 {flags}"), &[("a", KIF)]);
    let western = analyse("--ply 3").output;
    assert!(western.starts_with("After move 3 of 6.") && western.contains("+B horse"), "{western}");
    assert!(western.ends_with("3a2b (Sx2b)\n") || western.ends_with("8b2b (Rx2b)\n"), "{western}");
    let japanese = analyse("--ply 2 --moves 8h2b+ --japanese").output;
    assert!(japanese.contains("先手の持駒：角\n") && japanese.contains("  △同　"), "{japanese}");
    assert!(analyse("--ply 7").errors.contains("the game has 6 moves"));
}

#[test]
fn solve_takes_the_start_of_a_problem_and_the_end_of_a_line() {
    let problem = format!("{BOD}1 ５二金打\n2 詰み\n");
    let lines = "# Either game\n3k5/9/4P4/9/9/9/9/9/9 w G 1 moves 6a5a\n\
        11k/11p/10P1/10L1/12/12/12/12/12/12/12/12 b - 1";
    let done = run("solve a b none --hash 8 --time 600", &[("a", &problem), ("b", lines)]);
    let answers: Vec<_> =
        done.output.lines().map(|it| it.replace("mate 1 shortest moves ", "")).collect();
    assert_eq!(answers[..4], ["a:1: G*5b", "  left over in hand: 12P", "b:2: G*5b", "b:3: 2c2b+"]);
    assert!(!done.succeeded && done.errors.starts_with("error: cannot read none"));
}

#[test]
fn a_handicap_stands_in_for_a_position() {
    for (flags, rank) in [
        ("--handicap bishop", "/1r7/"),
        ("--handicap 二枚落ち --moves 5a4b", "/5k3/"),
        ("--game chu --handicap two_lions", "T+OXT"),
    ] {
        let output = run(&format!("analyse --depth 1 --hash 1 {flags}"), &[]).output;
        assert!(output.contains(rank), "{output}");
    }
}

#[test]
fn errors_name_the_remedy() {
    let repeating = "7j7h 6c6e 7h7j 6e6c";
    for (command, remedy) in [
        ("perft 1 --sfen k11/12/12/12/12/12/12/12/12/12/12/K11_b_-_1", "for chu, use --game chu"),
        ("perft 1 --moves 7j7h", "for chu, use --game chu"),
        (&format!("perft 1 --game chu --moves {repeating}"), "it is legal with --rules lishogi"),
        (
            "perft 1 --game chu --moves f3f5",
            "XBoard's coordinates, and in chu USI's for that move are 7j7h",
        ),
        ("perft 1 --handicap 2-kings", "use --game chu"),
        ("perft 1 --handicap queen", "shogi has lance, right-lance"),
        ("convert repeats --to usi --rules classic", "it is legal with --rules lishogi"),
        ("convert chu --to usi --game shogi", "for chu, use --game chu"),
        ("convert chu --to csa", "use KIF or PGN"),
    ] {
        let done = run(command, &[("repeats", repeating), ("chu", CHU_LISHOGI)]);
        assert!(!done.succeeded && done.errors.contains(remedy), "{command}: {}", done.errors);
    }
}
