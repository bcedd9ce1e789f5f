//! `perft`, `bench` and `analyse`, through the real binary.

use std::process::Command;

/// Standard output, or standard error if the command failed.
fn run(words: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_shishi")).args(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn shishi(command: &str) -> Result<String, String> {
    run(&command.split(' ').collect::<Vec<_>>())
}

/// Reads the last line, `N nodes N nps`.
fn nodes(command: &str) -> u64 {
    let output = shishi(command).unwrap();
    let words: Vec<_> = output.lines().last().unwrap().split(' ').collect();
    assert!(matches!(words[..], [_, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok()));
    words[0].parse().unwrap()
}

const INSTRUCTION_SETS: [&str; 4] = ["plain", "popcnt", "avx2", "avx512"];

#[test]
fn perft_is_the_same_on_every_instruction_set_and_in_every_mode() {
    for isa in INSTRUCTION_SETS {
        for mode in ["--threads 1", "--list --threads 2"] {
            let flags = format!("{mode} --isa {isa}");
            assert_eq!(nodes(&format!("perft 4 {flags}")), 719_731);
            assert_eq!(nodes(&format!("perft 4 --game chu {flags}")), 1_801_639);
            assert_eq!(nodes(&format!("perft 3 --game chu --rules lishogi {flags}")), 52_599);
        }
    }
    assert_eq!(nodes("perft 0"), 1);
}

#[test]
fn bench_counts_the_same_on_every_instruction_set() {
    for game in ["shogi", "chu"] {
        let counts = INSTRUCTION_SETS
            .map(|isa| nodes(&format!("bench --depth 7 --game {game} --isa {isa}")));
        assert!(counts[0] > 10_000 && counts == [counts[0]; 4], "{game}: {counts:?}");
    }
}

#[test]
fn the_flag_and_the_variable_each_cap_the_instruction_set() {
    let used = |flag: Option<&str>, variable: Option<&str>| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shishi"));
        command.args(["bench", "--depth", "1"]).args(flag.map(|isa| format!("--isa={isa}")));
        command.env_remove("SHISHI_ISA").envs(variable.map(|isa| ("SHISHI_ISA", isa)));
        let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let name = output.lines().next()?.strip_prefix("instruction set: ")?;
        INSTRUCTION_SETS.into_iter().position(|isa| isa == name)
    };
    let best = used(None, None).unwrap();
    for (cap, isa) in INSTRUCTION_SETS.into_iter().enumerate() {
        let expected = match cap.min(best) {
            // A build for an AVX-512 CPU has no other code, and a debug build has none for POPCNT.
            _ if cfg!(target_feature = "avx512vbmi2") => best,
            1 if cfg!(debug_assertions) => 0,
            level => level,
        };
        assert_eq!(used(Some(isa), None), Some(expected), "--isa {isa}");
        assert_eq!(used(None, Some(isa)), Some(expected), "SHISHI_ISA={isa}");
        assert_eq!(used(Some(isa), Some("plain")), Some(expected), "--isa {isa} over the variable");
    }
    assert_eq!(used(None, Some("mmx")), None);
}

#[test]
fn divide_lists_each_first_move() {
    let output = shishi("perft 2 --divide --moves 7g7f 3c3d").unwrap();
    assert_eq!(output.lines().count(), 39 + 1);
    assert!(output.contains("\n8h2b+: 33\n"), "{output}");
}

#[test]
fn analyse_shows_the_board_the_search_and_the_best_move() {
    for sfen in [
        "4k4/9/4P4/9/9/9/9/9/4K4 b G 1",
        "\u{feff} position sfen 4k4/9/4P4/9/9/9/9/9/4K4  b G 1\r\n",
    ] {
        let output = run(&["analyse", "--depth", "3", "--sfen", sfen]).unwrap();
        assert!(output.contains("  .  .  .  .  k  .  .  .  .  a\n"), "{output}");
        assert!(output.contains("mate 1") && output.ends_with("best move: G*5b\n"), "{output}");
        let output = run(&["analyse", "--sfen", sfen, "--moves", "G*5b"]).unwrap();
        assert!(output.ends_with("result sente checkmate\n"), "{output}");
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (command, cause) in [
        ("perft 1 --moves 7g7f 7g7f", "illegal move '7g7f' (move 2)"),
        ("perft 1 --game chu --sfen 9/9/9", "3 ranks, not 12"),
        ("perft 99", "99 is not in"),
        ("bench --threads 0", "0 is not in"),
        ("bench --isa mmx", "possible values"),
        ("analyse --time nan", "invalid value 'nan'"),
        ("analyse --hash 99999999999", "cannot reserve"),
    ] {
        let error = shishi(command).unwrap_err();
        assert!(error.contains(cause), "{command}: {error}");
    }
}

#[test]
fn the_debug_log_shows_the_engines_traffic() {
    let mut engine = Command::new(env!("CARGO_BIN_EXE_shishi"));
    let pipe = std::process::Stdio::piped;
    engine.env("SHISHI_LOG", "debug").stdin(pipe()).stdout(pipe()).stderr(pipe());
    let mut child = engine.spawn().unwrap();
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"isready\n").unwrap();
    let log = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(log.contains("< isready") && log.contains("> readyok"), "{log}");
}
