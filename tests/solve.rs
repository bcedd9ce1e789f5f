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
