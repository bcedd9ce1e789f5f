//! Bad input gets an error, and the engine lives on.

pub mod common;

use std::io::Write;
use std::process::Stdio;

use common::{CHU, Engine, accepts, after, best_moves, errors, run, shishi};
use fastrand::Rng;

#[test]
fn untidy_input_works_like_clean_input() {
    let lines = run(
        b"\xef\xbb\xbf\r\n uci \r\n\r\nposition\tstartpos  moves c3c4 \r\n\x82\xb5\x82\xb5\r\nd\r",
    );
    assert_eq!(errors(&lines), ["unknown command '??'"]);
    assert!(after(&lines, "sfen")[0].contains("/2P6/"));
    assert_eq!(run("xboard\r\nnew\r\nforce\r\nusermove f3f5\r\nping 1\r"), ["pong 1"]);
}

#[test]
fn a_refused_position_names_its_cause_and_is_never_searched() {
    for (position, cause) in [
        ("", "missing"),
        ("sfen", "lacks"),
        ("sfen 9/9 b - 1", "ranks"),
        ("sfen 4k4/9/9/9/9/9/9/9/4K4 x - 1", "side to move"),
        ("sfen 4k4/9/9/9/9/9/9/9/3KK4 b - 1", "impossible"),
        ("sfen 4k4/9/9/9/9/9/9/9/4K4 b 3R 1", "impossible"),
        ("startpos moves 7g7f 7g7f", "illegal move '7g7f'"),
        ("startpos moves e2e4", "malformed move 'e2e4'"),
        (&"7g7f ".repeat(300_000), "1 MB"),
    ] {
        let lines = run(format!("position {position}\ngo depth 1\nposition startpos\ngo depth 1"));
        assert!(matches!(errors(&lines)[..], [error] if error.contains(cause)), "{lines:#?}");
        assert!(matches!(best_moves(&lines)[..], ["resign", mv] if mv != "resign"), "{lines:#?}");
    }
}

#[test]
fn a_refused_variant_is_never_searched_whatever_position_follows() {
    let search = "position startpos\ngo depth 1";
    let variant = "setoption name USI_Variant value";
    let lines = run(format!("{variant} minishogi\n{search}\n{search}\n{variant} shogi\n{search}"));
    assert_eq!(errors(&lines), ["USI_Variant takes one of shogi, chushogi, not 'minishogi'"]);
    assert!(matches!(best_moves(&lines)[..], ["resign", "resign", mv] if mv != "resign"));

    let set_board = "setboard k11/p11/12/12/12/12/12/12/12/12/P11/11K w - 0 1";
    let mut engine = Engine::start(format!("xboard\nvariant dai\n{set_board}\nsd 1\ngo\nping 1"));
    assert_eq!(engine.read_through("pong")[1..], ["resign", "pong 1"]);
    engine.ask("new\nsd 1\ngo", "move");
}

#[test]
fn a_go_with_bad_words_names_them_and_is_answered() {
    let too_long = format!("go{}", " nodes 1".repeat(200_000));
    for (go, cause) in [
        ("go btime 1000 wtime 1000 rtime 100", "rtime"),
        ("go ponder\nponderhit rtime 100 byoyomi 100", "rtime"),
        ("go depth", "depth"),
        (&too_long, "1 MB"),
    ] {
        let mut engine = Engine::start(go);
        let lines = engine.read_through("bestmove");
        assert!(matches!(errors(&lines)[..], [error] if error.contains(cause)), "{lines:#?}");
        assert_ne!(best_moves(&lines), ["resign"]);
    }
}

#[test]
fn a_path_in_shift_jis_names_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("評価関数表.nnue");
    std::fs::write(&path, "no network").unwrap();
    let command = format!("setoption name EvalFile value {}", path.display());
    let shift_jis = run(encoding_rs::SHIFT_JIS.encode(&command).0);
    assert_eq!(shift_jis, run(&command));
    std::fs::remove_file(&path).unwrap();
    assert_ne!(shift_jis, run(&command));
}

#[test]
fn chu_takes_any_material() {
    let sfen = "kk10/nnnnnnnnnnnn/12/12/12/12/12/12/12/QQQQQQQQQQQQ/NNNNNNNNNNNN/9KKK b - 1";
    let setup = format!("{CHU}\nposition sfen {sfen} moves");
    assert!(accepts(&setup, best_moves(&run(format!("{setup}\ngo nodes 2000")))[0]));
}

#[test]
fn a_refused_command_gets_one_short_line() {
    let long_word = "x".repeat(500_000);
    for command in [
        "setoption",
        "setoption name Nothing value 1",
        "setoption name Threads value 0",
        "setoption name USI_Hash value 99999999999",
        "go perft deep",
        "xboard",
        &long_word,
        &long_word.repeat(10),
    ] {
        let lines = run(format!("isready\n{command}\nisready"));
        assert_eq!((lines.len(), errors(&lines).len()), (3, 1), "{lines:#?}");
        assert!(lines[1].len() < 400);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hash_size_that_cannot_be_had_is_refused() {
    let script =
        "ulimit -v 4000000; printf 'setoption name USI_Hash value 8000\\ngo depth 3\\n' | \"$0\"";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_shishi")]).output().unwrap();
    let lines: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
    assert!(matches!(errors(&lines)[..], [error] if error.contains("8000")), "{lines:#?}");
    assert!(accepts("position startpos moves", best_moves(&lines)[0]));
}

#[test]
fn the_end_of_input_finishes_a_bounded_search_and_stops_any_other() {
    let lines = run("go depth 5");
    assert!(lines[lines.len() - 2].starts_with("info depth 5 "));
    for go in ["go", "go infinite", "go ponder byoyomi 9999999", "go ponder\nponderhit"] {
        assert_eq!(best_moves(&run(go)).len(), 1, "{go}");
    }
    assert_eq!(after(&run("xboard\nanalyze"), "move"), [""; 0]);
}

#[test]
fn a_stop_reaches_every_search_asked_for_before_it() {
    let go = "go movetime 9999999\n";
    let mut engine =
        Engine::start(format!("{go}setoption name Threads value 2\n{go}stop\nisready"));
    assert_eq!(best_moves(&engine.read_through("readyok")).len(), 2);
}

#[test]
fn a_closed_pipe_ends_the_engine_quietly() {
    for script in ["usi\ngo infinite\n", "xboard\nanalyze\n"] {
        let pipe = Stdio::piped;
        let mut child = shishi().stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
        drop(child.stdout.take());
        let mut input = child.stdin.take().unwrap();
        input.write_all(script.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn a_game_of_4000_plies_is_played_on() {
    for (game, cycle) in [("usi", " 5i5h 5a5b 5h5i 5b5a"), (CHU, " 7j7h 6c6e 7h7j 6e6c")] {
        let setup = format!("{game}\nposition startpos moves{}", cycle.repeat(1000));
        assert!(accepts(&setup, best_moves(&run(format!("{setup}\ngo depth 3")))[0]));
    }
}

/// Lines drawn from `commands`, a third of them with a word dropped, swapped or damaged.
fn garbled(commands: &str, rng: &mut Rng) -> String {
    const ODD_WORDS: [&str; 10] =
        ["0", "-1", "1e300", "NaN", "4294967296", "+", "@@@@", "moves", "\u{7345}", "\0"];
    let commands: Vec<_> = commands.split(';').collect();
    let mut line = || {
        let command = rng.choice(&commands).unwrap();
        let mut words: Vec<_> = command.split_whitespace().map(String::from).collect();
        let (index, odd) = (rng.usize(..words.len()), rng.choice(ODD_WORDS).unwrap());
        let word = &mut words[index];
        match rng.u8(..9) {
            0 => word.clear(),
            1 => *word = odd.to_owned(),
            2 => word.insert_str(rng.usize(..=word.len()), odd),
            _ => {}
        }
        words.join(" ") + "\n"
    };
    (0..60).map(|_| line()).collect()
}

/// Sends garbled commands in batches, with a `sync` after each that ends in the reply `synced`.
fn fuzz(opening: &str, commands: &str, sync: &str, synced: &str) {
    let mut rng = Rng::with_seed(1);
    let mut engine = Engine::start(opening);
    for _ in 0..20 {
        engine.ask(&(garbled(commands, &mut rng) + sync), synced);
    }
    engine.finish();
}

#[test]
fn usi_and_uci_survive_garbled_commands_in_any_order() {
    let commands = "usi; isready; usinewgame; stop; ponderhit; ponderhit btime 5 byoyomi 5; d;
        gameover win; go; go infinite; go ponder btime 9 winc 9 movestogo 2; go depth 2 nodes 99;
        go movetime 2 searchmoves 7g7f c3c4; go mate 2; go perft 2;
        position startpos moves 7g7f 3c3d 8h2b+ 3a2b B*5e; position startpos moves 7j7h 6c6e 7h7g7h;
        position startpos moves c3c4 g7g6 b2h8= g9h8; position fen 4k4/9/4P4/9/9/9/9/9/9[Gp] w - 1;
        position sfen 4k4/9/4+P4/9/9/9/9/9/4K4 b G2p 1;
        position sfen k11/12/12/12/12/1n10/1+H10/12/5r2N3/12/12/11K w 11f 2;
        setoption name USI_Variant value chushogi; setoption name USI_Variant value shogi;
        setoption name Rules value classic; setoption name MultiPV value 3;
        setoption name Level value 3; setoption name MaxPlies value 2; setoption name Threads value 2";
    for greeting in ["usi", "uci"] {
        let opening = format!("{greeting}\nsetoption name Hash value 1");
        fuzz(&opening, commands, "stop\nsynced", "info string error: unknown command 'synced'");
    }
}

#[test]
fn xboard_survives_garbled_commands_in_any_order() {
    let commands = "protover 2; new; variant shogi; variant chu; force; go; go; playother; ?; undo;
        remove; analyze; exit; .; hint; bk; post; hard; easy; ping 1; result 1-0 {x}; nopost;
        level 40 0:01 0.1; st 1; sd 2; nps 100; time 9; otim 9; usermove f3f5; usermove g10g8; c3c4;
        usermove f6f7,f7g8; usermove @@@@; usermove G@e8; lift f6; put f7; lift f7; lift a3;
        setboard k11/12/12/12/5pp5/5p6/5N6/12/12/12/12/11K w - 0 1;
        setboard 4k4/9/4P4/9/9/9/9/9/4K4[G] w 0 1; option Rules=lishogi; option Rules=classic;
        option Promote on entry=1; option Tsume=Sente mates; option Tsume=no; option First rank=0; option First rank=1;
        name HaChu; rejected highlight; option MultiPV=2";
    fuzz("xboard\nmemory 1", commands, "?\nping synced", "pong synced");
}

#[cfg(target_os = "linux")]
#[test]
fn more_threads_than_the_memory_allows_are_refused_and_the_old_ones_search() {
    let script =
        "setoption name Threads value 2\nsetoption name Threads value 512\nisready\ngo depth 3\n";
    let limited = format!("ulimit -v 1000000; printf '{script}' | \"$0\"");
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &limited, env!("CARGO_BIN_EXE_shishi")]).output().unwrap();
    let lines: Vec<_> =
        String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect();
    assert!(output.status.success(), "{lines:?}");
    assert_eq!(common::errors(&lines), ["cannot reserve the memory for 512 threads"]);
    assert_eq!(common::best_moves(&lines).len(), 1);
}
