//! `shishi solve`, through the real binary.

use std::io::Write;
use std::process::{Command, Stdio};

const GOLD_DROP: &str = "4k4/9/4P4/9/9/9/9/9/9 b G 1";
const PAWN_DROP: &str = "7nk/9/7G1/9/9/9/9/9/9 b P 1";
const LONG: &str =
    "rn5+L1/9/1ng2p2+R/2pk1b2p/1p2p1g2/5P3/4P1P1P/2+l+psS3/+p+p1b2KNL w 2GSL2Psn4p 1";

struct Run {
    succeeded: bool,
    /// Standard output, without the summary.
    answers: Vec<String>,
    /// The summary's counts.
    total: String,
    errors: String,
}

fn solve(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shishi"));
    command.args(["solve", "--hash", "8"]).args(args);
    if !args.contains(&"--time") {
        command.args(["--time", "600"]);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let mut answers: Vec<_> = text(output.stdout).lines().map(str::to_owned).collect();
    let total = answers.pop().unwrap_or_default().split(';').next().unwrap().to_owned();
    Run { succeeded: output.status.success(), answers, total, errors: text(output.stderr) }
}

#[test]
fn one_position_gets_its_line_and_a_summary() {
    let run = solve(&["--sfen", GOLD_DROP], "");
    assert_eq!(run.answers, ["mate 1 shortest moves G*5b"]);
    assert_eq!(run.total, "total: 1 mate (1 shortest), 0 nomate, 0 timeout, 0 refused");
    assert!(run.succeeded && run.errors.is_empty());
}

#[test]
fn moves_are_played_first() {
    let run = solve(&["--sfen", "3k5/9/4P4/9/9/9/9/9/9 w G 1", "--moves", "6a5a"], "");
    assert_eq!(run.answers, ["mate 1 shortest moves G*5b"]);
}

#[test]
fn futile_interpositions_are_left_out_of_a_composed_problem() {
    let sfen = "8k/6Gpp/9/9/4R4/9/9/9/9 b r2b3g4s4n4l16p 1";
    let answers = |flags: &[&str]| solve(&[&["--sfen", sfen], flags].concat(), "").answers;
    let expected = ["mate 1 shortest moves 5e5a+", "  futile interpositions are left out"];
    assert_eq!([answers(&[]), answers(&["--any"])], [expected, expected]);
    let all = answers(&["--interpositions", "all"]);
    assert!(all[0].starts_with("mate 7 shortest") && all[1].starts_with("  left over in hand: "));

    let game = "8k/7pp/9/9/9/9/9/9/R7K b p 1";
    assert!(solve(&["--sfen", game], "").answers[0].starts_with("mate 3 "));
    let useful = solve(&["--sfen", game, "--interpositions", "useful"], "");
    assert!(useful.answers[0].starts_with("mate 1 "));
}

#[test]
fn the_defender_gets_the_rest_of_the_set_by_flag_or_by_record() {
    // A gold dropped next to the king would hold.
    let bare = "8k/7pp/9/9/9/9/9/9/R8 b - 1";
    assert_eq!(solve(&["--sfen", bare], "").answers, ["mate 1 shortest moves 9i9a+"]);
    let with_rest = solve(&["-", "--rest-to-defender"], bare).answers;
    assert!(!with_rest[0].starts_with("1: mate 1 "), "{with_rest:?}");
    let csa = "P-11OU22FU12FU\nP+99HI\nP-00AL\n+\n";
    assert_eq!(solve(&["-"], csa).answers, with_rest);
}

#[test]
fn alternatives_show_a_cook() {
    let answers = |sfen| solve(&["--alternatives", "--sfen", sfen], "").answers;
    assert_eq!(answers(GOLD_DROP), ["mate 1 shortest moves G*5b", "  no alternatives"]);
    let cooked = answers("8k/9/7G1/9/9/9/9/9/9 b G 1");
    assert_eq!(cooked[0], "mate 1 shortest moves G*2b");
    assert_eq!(cooked[1], "  alternative at ply 1, in 1: G*1b");
}

#[test]
fn a_defender_in_check_moves_first() {
    let run = solve(&["--sfen", "4k4/9/4G4/9/9/9/9/9/9 b GP 1", "--moves", "P*5b"], "");
    assert_eq!(run.answers, ["mate 2 shortest moves 5a6a G*6b"]);
}

#[test]
fn chu_follows_the_rule_set() {
    // Only classic lets the pawn promote inside the zone, and only a tokin checks from 2b.
    let sfen = "11k/11p/10P1/10L1/12/12/12/12/12/12/12/12 b - 1";
    let answer = |rules| solve(&["--game", "chu", "--rules", rules, "--sfen", sfen], "").answers;
    assert_eq!(answer("classic"), ["mate 1 shortest moves 2c2b+"]);
    assert_eq!(answer("lishogi"), ["nomate"]);
}

#[test]
fn a_bad_line_is_named_and_the_rest_go_on_in_order() {
    let file = [LONG.as_bytes(), b"9/9 b - 1", b"\xff", GOLD_DROP.as_bytes(), PAWN_DROP.as_bytes()];
    for threads in ["1", "3"] {
        let run = solve(&["-", "--threads", threads], file.join(&b'\n'));
        assert!(run.answers[0].starts_with("1: mate 37 shortest moves "));
        assert_eq!(run.answers[1..], ["4: mate 1 shortest moves G*5b", "5: nomate"]);
        assert_eq!(run.total, "total: 2 mate (2 shortest), 1 nomate, 0 timeout, 2 refused");
        let errors: Vec<_> = run.errors.lines().collect();
        assert_eq!(errors[0], "error: line 2: the board has 2 ranks, not 9");
        assert!(errors[1].starts_with("error: line 3: malformed move"), "{}", errors[1]);
        assert!(!run.succeeded);
    }
}

#[test]
fn a_file_reads_as_people_save_it() {
    let text =
        format!("# 詰将棋\r\n\r\n\u{3000}sfen {GOLD_DROP} # 頭金\rposition sfen {PAWN_DROP}\t");
    let marked = format!("\u{feff}{text}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [encoding_rs::SHIFT_JIS.encode(&text).0.into(), utf16, marked.into_bytes()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let run = solve(&[file.path().to_str().unwrap()], "");
        assert_eq!(run.answers, ["3: mate 1 shortest moves G*5b", "4: nomate"]);
        assert!(run.succeeded);
    }
}

#[test]
fn no_time_is_a_timeout_and_any_mate_is_not_called_shortest() {
    assert_eq!(solve(&["--time", "0", "--sfen", LONG], "").answers, ["timeout"]);
    let run = solve(&["--any", "--sfen", LONG], "");
    assert_eq!(run.total, "total: 1 mate (0 shortest), 0 nomate, 0 timeout, 0 refused");
}

#[test]
fn a_command_that_cannot_run_says_why() {
    for (args, cause) in [
        (&[][..], "required"),
        (&["no-such-file"], "cannot read no-such-file"),
        (&["-"], "has no problems"),
        (&["-", "--sfen", GOLD_DROP], "cannot be used with"),
        (&["--time", "soon", "-"], "invalid value 'soon'"),
        (&["--game", "chu", "--sfen", GOLD_DROP], "9 ranks, not 12"),
    ] {
        let run = solve(args, "");
        assert!(!run.succeeded && run.errors.contains(cause), "{args:?}: {}", run.errors);
    }
}
