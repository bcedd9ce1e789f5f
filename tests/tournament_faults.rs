//! `shishi match` with shell scripts as engines that misbehave, and with a runner that is killed.
#![cfg(unix)]

mod tournament_support;

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tournament_support::Arena;

/// An engine for any protocol. It runs `on_go` when it must move, and `on_stop` when hurried.
fn mock(on_go: &str, on_stop: &str) -> Arena {
    let arena = Arena::new();
    let script = format!(
        r#"echo started >> starts
        while read -r line; do
            echo "$line" >> heard
            case $line in
                usi) echo usiok ;;
                uci) echo option name UCI_Variant type combo default chess var shogi
                    echo option name Ponder type check default false; echo uciok ;;
                isready) echo readyok ;;
                protover*) echo 'feature ping=1 memory=1 name=1 variants="shogi,chu"'
                    echo 'feature option="Promote on entry -check 1" option="Rules -combo a /// b"'
                    echo 'feature option="Okazaki rule -check 0" done=1' ;;
                ping*) echo "pong ${{line#ping }}" ;;
                'go ponder'*) ;;
                go* | ponderhit) {on_go} ;;
                stop | '?') {on_stop} ;;
                quit) exit ;;
            esac
        done"#
    );
    arena.write("mock", &script);
    arena
}

const VERSUS: &str =
    "--log log --engine cmd=$SHISHI name=Good depth=1 --engine 'cmd=sh mock' name=Bad";

/// Plays a pair of games, and checks that the mock forfeits each and is restarted.
#[track_caller]
fn forfeits(arena: &Arena, words: &str, reason: &str, detail: &str) {
    let out = arena.play(&format!("{VERSUS} {words}"));
    assert_eq!(arena.column("reason"), [reason; 2], "{out}");
    assert_eq!(arena.column("winner"), ["sente", "gote"]);
    assert_eq!(arena.read("starts").lines().count(), 2);
    for part in [
        detail,
        "Score of Good vs Bad: 2 - 0 - 0 [1.000] 2",
        "Elo difference: +inf",
        "Forfeits, counted as losses: Good 0, Bad 2",
    ] {
        assert!(out.contains(part), "{out}");
    }
}

#[test]
fn a_crash_forfeits() {
    for protocol in ["usi", "xboard"] {
        let arena = mock("echo out of cheese >&2; exit 3", ":");
        forfeits(&arena, &format!("proto={protocol} st=60"), "crash", "3) out of cheese");
    }
}

#[test]
fn the_sprt_fails_an_engine_that_always_crashes() {
    let out = mock("exit 3", ":").play(
        "--engine 'cmd=sh mock' --engine cmd=$SHISHI --each depth=1 --sprt elo0=0 elo1=200 --games 40",
    );
    assert!(out.contains("H0 was accepted") && out.contains("Elo difference: -inf"), "{out}");
}

#[test]
fn an_engine_with_no_clock_is_stopped_at_the_timeout_and_not_forfeited() {
    let arena = mock(":", "echo bestmove resign");
    arena.play(&format!("{VERSUS} depth=99 timeout=5 --games 1"));
    assert_eq!(arena.column("reason"), ["resignation"]);
}

#[test]
fn a_usi_engine_gets_ready_for_a_game_before_its_clock_starts() {
    let arena = mock("echo bestmove resign", ":");
    arena.play(&format!("{VERSUS} st=60 --games 1"));
    assert!(arena.read("heard").contains("\nusinewgame\nisready\nposition "));
}

#[test]
fn only_an_xboard_engine_that_asks_for_time_must_send_done() {
    let command = format!("--games 1 {VERSUS} proto=xboard st=60");
    let with_features = |features: &str| {
        let arena = mock("echo resign", ":");
        let script = format!("protover*) {features} ;;\nusi)");
        arena.write("mock", &arena.read("mock").replace("usi)", &script));
        arena
    };
    for features in [
        ":",
        "echo feature ping=1 variants=shogi",
        "echo feature done=0; sleep 3; echo feature usermove=1 done=1",
    ] {
        let arena = with_features(features);
        arena.play(&command);
        assert_eq!(arena.column("reason"), ["resignation"]);
        assert_eq!(arena.read("heard").contains("\nusermove "), features.contains("usermove"));
    }
    with_features("echo feature done=0").refuses(&format!("{command} timeout=5"), "no 'done=1'");
}

#[test]
fn an_engine_may_speak_shift_jis() {
    let arena = mock("echo bestmove resign", ":");
    let name = r"printf 'id name \202\342\202\313\202\244\202\347\211\244\r\n'; echo usiok";
    arena.write("mock", &arena.read("mock").replace("echo usiok", name));
    arena.play("--engine 'cmd=sh mock' --engine cmd=$SHISHI --each depth=1 --games 1 --log log");
    assert_eq!(arena.column("sente"), ["やねうら王"]);
}

#[test]
fn a_named_pipe_that_nothing_reads_is_refused() {
    let arena = mock(":", ":");
    assert!(Command::new("mkfifo").arg(arena.path("pipe")).status().unwrap().success());
    arena.refuses(&format!("{VERSUS} st=1 --pgnout pipe"), "nothing reads it");
}

#[test]
fn a_late_move_forfeits() {
    forfeits(&mock(":", "echo bestmove resign"), "st=0.01", "time forfeit", "within 110 ms");
    let words = "proto=xboard tc=0.02+0.01 timemargin=5";
    forfeits(&mock(":", "echo move c3c4"), words, "time forfeit", "within 35 ms");
}

#[test]
fn a_silent_hang_forfeits() {
    forfeits(&mock("sleep 600", ":"), "st=0.01 --concurrency 2", "hang", "nor after 'stop'");
}

#[test]
fn a_hang_that_keeps_talking_forfeits() {
    let arena = mock("while :; do printf '\\377\\n'; sleep 0.01; done", ":");
    forfeits(&arena, "proto=xboard tc=0.01 --concurrency 2", "hang", "nor after '?'");
}

#[test]
fn illegal_moves_and_false_claims_forfeit() {
    for (protocol, answer, reason, detail) in [
        ("usi", "bestmove 5e1a", "illegal move", "'5e1a'"),
        ("usi", "bestmove", "illegal move", "malformed"),
        ("usi", "bestmove win", "false claim", "a win"),
        ("usi", "info string error: bad position", "refusal", "bad position"),
        ("xboard", "move a1a2,\\nmove a2a3", "illegal move", "'a1a2,a2a3'"),
        ("xboard", "1/2-1/2 {bored}", "false claim", "a draw"),
        ("xboard", "Illegal move: c3c4", "refusal", "c3c4"),
    ] {
        let arena = mock(&format!("printf '{answer}\\r\\n'"), ":");
        forfeits(&arena, &format!("proto={protocol} st=60"), reason, detail);
    }
}

#[test]
fn a_result_line_resigns_for_one_colour_and_is_a_false_claim_for_the_other() {
    let arena = mock("echo '1-0 {so I say}'", ":");
    arena.play(&format!("{VERSUS} proto=xboard st=60"));
    assert_eq!(arena.column("reason"), ["resignation", "false claim"]);
}

#[test]
fn a_resignation_is_no_forfeit_and_elo_may_be_infinite() {
    let arena = mock("echo bestmove resign", ":");
    let out = arena.play(&format!("{VERSUS} st=60 option.Typo=1"));
    assert!(out.contains("Elo difference: +inf") && out.contains("no option 'Typo'"), "{out}");
    assert_eq!(arena.read("starts").lines().count(), 1);
}

#[test]
fn an_amendment_for_one_engine_holds_for_the_other() {
    let arena = mock("echo resign", ":");
    let other = "--engine cmd=$SHISHI depth=1 option.okazaki=TRUE";
    arena
        .play(&format!("--engine cmd=sh arg=mock proto=xboard st=10 {other} --game chu --games 1"));
    assert!(arena.read("heard").contains("\noption Okazaki rule=1\n"));
}

#[test]
fn an_xboard_engine_is_told_the_rules_that_it_knows() {
    let arena = mock("echo resign", ":");
    arena.play(&format!("{VERSUS} proto=xboard st=10 --game chu --okazaki --games 1"));
    let heard = arena.read("heard");
    for part in [
        "\nmemory 64\noption Promote on entry=0\noption Okazaki rule=1\n",
        "\nnew\nvariant chu\nforce\nlevel 0 1 0\n",
        "\neasy\nname Shishi",
        "\ntime 58000\n",
    ] {
        assert!(heard.contains(part), "{heard}");
    }
}

/// All that a pondering mock hears. It is sente, with a rook to drop on 1i, where gote's only reply
/// is 1a2a. It gives `answer` at its first turn, and resigns at its second.
fn pondered(protocol: &str, answer: &str, more: &str) -> String {
    let resign = if protocol == "xboard" { "resign" } else { "bestmove resign" };
    let on_go = format!("if [ -e moved ]; then echo {resign}; else touch moved; {answer}; fi");
    let arena = mock(&on_go, "echo bestmove 1a1a");
    arena.write("mock", &arena.read("mock").replace("ping=1", "ping=1 setboard=1"));
    // After a claim, the opponent's move no longer sets an XBoard engine thinking.
    if !answer.contains("1/2") {
        arena.write("mock", &arena.read("mock").replace("| ponderhit)", "| ponderhit | i9h9)"));
    }
    arena.write("book", "8k/7p1/9/9/9/9/9/9/K8 b R 1");
    let out = arena.play(&format!(
        "--engine 'cmd=sh mock' proto={protocol} tc=2/600 ponder --engine cmd=$SHISHI depth=1 \
         --openings book --games 1 {more}"
    ));
    assert!(out.contains(" after 2 plies, ") && !out.contains(" forfeits: "), "{out}");
    arena.read("heard")
}

#[test]
fn a_ponder_hit_is_confirmed_and_anything_else_is_stopped() {
    let heard = pondered("usi", "echo bestmove R*1i ponder 1a2a", "");
    for part in ["USI_Ponder value true\n", " R*1i 1a2a\ngo ponder btime ", " 1\nponderhit\n"] {
        assert!(heard.contains(part), "{heard}");
    }
    let heard = pondered("uci", "echo bestmove R@i1 ponder i9h9", "--maxmoves 1");
    for part in [
        " Ponder value true\n",
        "\nposition fen 8k/7p1/9/9/9/9/9/9/K8[R] w ",
        "\ngo btime 600000 wtime 600000 binc 0 winc 0 movestogo 2\n",
        " movestogo 1\nstop\nquit\n",
    ] {
        assert!(heard.contains(part), "{heard}");
    }
    let heard = pondered("usi", "echo bestmove R*5e ponder 2b2c", "");
    assert!(heard.contains(" movestogo 1\nstop\nposition "), "{heard}");
    assert!(!pondered("usi", "echo bestmove R*1i ponder 2b2c", "").contains("go ponder"));
}

#[test]
fn an_engine_that_refuses_movestogo_is_asked_without_it() {
    let refusal = "*movestogo*) echo info string error: unknown movestogo ;;";
    let arena = mock(&format!("case $line in {refusal} *) echo bestmove resign ;; esac"), ":");
    arena.play(&format!("{VERSUS} tc=40/600"));
    assert_eq!(arena.column("reason"), ["resignation"; 2]);
    assert_eq!(arena.read("heard").matches(" movestogo 36\n").count(), 1);
}

#[test]
fn a_pondering_xboard_engine_is_forced_only_after_a_claim() {
    let heard = pondered("xboard", "echo move R@i1", "");
    assert!(heard.contains("\nlevel 2 10:00 0\npost\nhard\n"), "{heard}");
    assert_eq!(heard.matches("\ngo\n").count(), 1, "{heard}");
    let heard = pondered("xboard", "echo move R@i1; echo 1/2-1/2", "");
    assert!(heard.contains("\nforce\ni9h9\n"), "{heard}");
}

#[test]
fn an_engine_that_cannot_play_the_match_is_refused() {
    let arena = mock(":", ":");
    arena.write("book", "4k4/9/9/9/9/9/9/9/4K4 b P 1");
    arena.refuses(&format!("{VERSUS} st=1 --game chu"), "engine 'Bad': does not play chu");
    arena.refuses(&format!("{VERSUS} proto=xboard nodes=9"), "takes no node limit");
    arena.refuses(&format!("{VERSUS} proto=xboard st=1 --openings book"), "no set-up position");
    arena.write("mock", &arena.read("mock").replace("UCI_Variant", "Style"));
    arena.refuses(&format!("{VERSUS} proto=uci st=1"), "offers no UCI_Variant shogi");
    arena.write("mock", "cat > /dev/null");
    arena.refuses(&format!("{VERSUS} st=1 timeout=0.1"), "no answer to 'usi'");
}

#[test]
fn a_signal_leaves_no_process_and_loses_no_game() {
    for signal in ["TERM", "KILL"] {
        // In its second game the mock hangs in a child of its own, which holds a named pipe open.
        let hang = "sleep 600 > pipe";
        let on_go = format!("[ $(grep -c ^go heard) = 2 ] && {hang}; echo bestmove resign");
        let arena = mock(&on_go, ":");
        assert!(Command::new("mkfifo").arg(arena.path("pipe")).status().unwrap().success());
        let command = format!("{VERSUS} st=600 --games 3");
        let mut runner =
            arena.command(&command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut pipe = File::open(arena.path("pipe")).unwrap();
        while !arena.read("log").ends_with('\n') {
            thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -s {signal} {}", runner.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());

        let (sender, closed) = mpsc::channel();
        thread::spawn(move || sender.send(pipe.read_to_end(&mut Vec::new()).is_ok()));
        assert_eq!(closed.recv_timeout(Duration::from_secs(120)), Ok(true), "{signal}");
        assert!(!runner.wait().unwrap().success());
        assert_eq!(arena.column("number"), [1]);
        assert!(arena.play(&command).contains("Score of Good vs Bad: 3 - 0 - 0"));
    }
}
