//! Faults that users have reported in other shogi and chu programs.
//!
//! How long a move takes is tested with an injected clock, beside the time manager.

pub mod common;

use common::{CHU, Engine, accepts, after, best_moves, errors, run, variations};

const DECLARATION: &str = "KGG6/GGSS5/SSPP5/9/8k/9/9/9/9 b 2RB3Pb4n4l13p 1";

fn from(sfen: &str) -> String {
    format!("position sfen {sfen} moves")
}

fn chu_from(sfen: &str) -> String {
    format!("{CHU}\n{}", from(sfen))
}

fn best_move(setup: &str, limits: &str) -> String {
    let lines = run(format!("{setup}\ngo {limits}"));
    assert_eq!(errors(&lines), [""; 0]);
    let [mv] = best_moves(&lines)[..] else { panic!("{lines:#?}") };
    mv.to_owned()
}

fn assert_plays_a_move(setup: &str, limits: &str) {
    let mv = best_move(setup, limits);
    assert!(accepts(setup, &mv), "{mv}");
}

fn is_listed(setup: &str, mv: &str) -> bool {
    run(format!("{setup}\ngo perft 1")).contains(&format!("{mv}: 1"))
}

fn result(setup: &str) -> String {
    after(&run(format!("{setup}\nd")), "result").concat()
}

#[test]
fn a_pawn_drop_may_not_mate() {
    for (top_rank, legal) in [("7nk", false), ("7sk", true)] {
        let setup = from(&format!("{top_rank}/9/7G1/9/9/9/9/9/K8 b P 1"));
        assert_eq!((accepts(&setup, "P*1b"), is_listed(&setup, "P*1b")), (legal, legal));
    }
}

#[test]
fn perpetual_check_loses_and_is_avoided() {
    let setup = from("4k4/9/9/9/9/9/9/9/K5R2 b - 1 ") + " 3i5i" + &" 5a4a 5i4i 4a5a 4i5i".repeat(3);
    assert_eq!(result(&setup), "gote perpetual check");
    assert_ne!(best_move(setup.strip_suffix(" 4i5i").unwrap(), "depth 3"), "4i5i");
}

#[test]
fn perpetual_check_loses_when_the_evasion_completes_it() {
    let setup = from("4k4/9/9/9/9/9/9/9/K4R3 b - 1") + &" 4i5i 5a4a 5i4i 4a5a".repeat(3);
    assert_eq!(result(&setup), "gote perpetual check");
}

#[test]
fn a_mate_is_not_put_off_by_a_check_whose_evasion_completes_a_perpetual() {
    let cycles = " 2e1e 1a2a 1e2e 2a1a".repeat(2);
    let setup = from("8k/9/9/9/7R1/9/ggg6/9/K8 b - 1") + &cycles + " 2e1e 1a2a";
    assert_eq!(result(&format!("{setup} 1e2e 2a1a")), "gote perpetual check");
    assert_ne!(best_move(&setup, "depth 6"), "1e2e");
}

#[test]
fn a_declaration_is_made_when_it_wins() {
    assert_eq!(best_move(&from(DECLARATION), "depth 1"), "win");
    assert_eq!(best_move(&from(DECLARATION), "infinite"), "win");
    assert_plays_a_move(&from(&DECLARATION.replace("3Pb4n4l13p", "2Pb4n4l14p")), "depth 1");
}

#[test]
fn a_declaration_counts_the_handicap() {
    let with_hands = |hands| from(&format!("9/9/9/9/K8/9/5ppss/5ssgg/6ggk w {hands} 1"));
    assert_eq!(best_move(&with_hands("RB4N4L9P7p"), "depth 1"), "win");
    assert_plays_a_move(&with_hands("RB4N4L10P6p"), "depth 1");
}

#[test]
fn no_declaration_is_made_under_another_rule() {
    for rule in ["none", "24-point"] {
        let setup = format!("setoption name Impasse value {rule}\n{}", from(DECLARATION));
        assert_plays_a_move(&setup, "depth 1");
    }
    let fen = "KGG6/GGSS5/SSPP5/9/8k/9/9/9/9[RRBPPP] w - 1";
    assert_plays_a_move(&format!("uci\nposition fen {fen} moves"), "depth 1");
}

#[test]
fn a_bishop_may_stay_unpromoted() {
    let setup = "position startpos moves 7g7f 3c3d";
    assert!(accepts(setup, "8h2b") && is_listed(setup, "8h2b") && is_listed(setup, "8h2b+"));
}

#[test]
fn a_captured_dragon_is_a_rook_in_hand() {
    assert!(accepts(&from("4k4/9/9/9/4+r4/4P4/9/9/K8 b - 1"), "5f5e 5a4a R*9a"));
}

#[test]
fn a_problem_with_no_attacking_king_is_solved() {
    let setup = from("4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1");
    assert_eq!(after(&run(format!("{setup}\ngo mate 100000")), "checkmate"), ["G*5b"]);
}

/// The solver proves this mate in 15 within its share, so the test does not hang on the search's luck.
#[test]
fn play_sees_a_long_mate_at_full_strength_only() {
    let setup =
        from("lnks1R3/3bGR2l/1g2p2+Pp/p4+S3/1p1p2p2/2S2S2P/PP1PP4/4N1P1+b/LN1K5 b 2G3Pnl2p 125");
    let sees_mate = |level| {
        let lines = run(format!("setoption name Level value {level}\n{setup}\ngo nodes 60000"));
        lines.iter().any(|line| line.contains(" score mate "))
    };
    assert!(sees_mate(20) && !sees_mate(19));
}

/// Reading the other side's clock would take longer than the test waits.
#[test]
fn each_dialect_reads_the_movers_clock() {
    assert_plays_a_move("position startpos moves", "btime 300 wtime 600000000 byoyomi 0");
    assert_plays_a_move("uci\nposition startpos moves", "wtime 300 btime 600000000");
}

#[test]
fn a_very_short_clock_still_gets_a_move() {
    for clock in ["btime 0 wtime 0 byoyomi 100", "btime 1 wtime 1", "btime 0 wtime 0 byoyomi 0"] {
        assert_plays_a_move("position startpos moves", clock);
    }
}

#[test]
fn a_fractional_move_time_is_read() {
    let limits = "movetime 250.0 btime 9000 wtime 9000 binc 0 winc 0 byoyomi 0";
    assert_plays_a_move("position startpos moves", limits);
}

#[test]
fn even_a_mated_side_waits_to_be_asked() {
    let ponder = "ponder btime 0 wtime 0 byoyomi 1000";
    for (limits, release) in [(ponder, "stop"), (ponder, "ponderhit"), ("infinite", "stop")] {
        let mut engine = Engine::start(from("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1"));
        engine.send(format!("isready\ngo {limits}"));
        engine.read_through("readyok");
        for _ in 0..50 {
            engine.send("isready");
            assert_eq!(engine.read_through("readyok"), ["readyok"]);
        }
        assert_eq!(engine.ask(release, "bestmove"), "resign");
        assert_eq!(engine.finish(), [""; 0]);
    }
}

#[test]
fn every_stop_is_answered() {
    let mut engine = Engine::start("go infinite\nstop\n".repeat(300) + "isready");
    assert_eq!(best_moves(&engine.read_through("readyok")).len(), 300);
}

#[test]
fn the_greeting_needs_nothing_else() {
    assert_eq!(Engine::start("usi").read_through("usiok").last().unwrap(), "usiok");
}

#[test]
fn no_usi_option_has_a_space_in_its_name() {
    let lines = run("usi");
    let options = after(&lines, "option name");
    assert!(options.len() > 10);
    assert!(options.iter().all(|option| option.split(' ').nth(1) == Some("type")), "{options:#?}");
}

#[test]
fn piped_commands_need_no_greeting_and_no_position() {
    let lines = run("isready\ngo byoyomi 200");
    assert_eq!(lines[0], "readyok");
    assert!(accepts("position startpos moves", best_moves(&lines)[0]));
}

#[test]
fn undo_is_safe_after_setboard_and_takes_back_a_pass() {
    let setup =
        "xboard\nvariant chu\nforce\nsetboard k11/12/12/12/12/12/5N6/12/12/12/12/11K w - 0 1";
    assert_eq!(run(format!("{setup}\nundo\nping 1\nusermove f6f8")), ["pong 1"]);
    assert_eq!(run(format!("{setup}\nusermove @@@@\nundo\nping 1\nusermove f6f8")), ["pong 1"]);
}

#[test]
fn no_line_shown_completes_a_perpetual_check() {
    let moves = format!("g1e1{} e9f9 e1f1 f9e9", " e9f9 e1f1 f9e9 f1e1".repeat(2));
    let setup = format!("position fen 4k4/9/9/9/9/9/9/9/K5R2[-] w - 1 moves {moves}");
    let lines = run(format!("uci\nsetoption name MultiPV value 3\n{setup}\ngo depth 8"));
    assert!(variations(&lines).len() >= 8);
    let replay = |line: &&str| {
        let moves: Vec<_> = line.split(' ').collect();
        (1..=moves.len())
            .map(|n| format!("{setup} {}\nd\n", moves[..n].join(" ")))
            .collect::<String>()
    };
    let replies =
        run(format!("uci\n{}", variations(&lines).iter().map(replay).collect::<String>()));
    assert_eq!(errors(&replies), [""; 0]);
    assert!(!after(&replies, "result").contains(&"gote perpetual check"));
}

#[test]
fn the_shortest_xboard_session_gets_a_move() {
    let lines = run("xboard\nprotover 2\nnew\ngo");
    let mv = after(&lines, "move").concat();
    assert_eq!(run(format!("xboard\nnew\nforce\nusermove {mv}")), [""; 0]);
}

#[test]
fn a_lion_taken_on_the_first_step_bans_the_counter_strike() {
    let setup = chu_from("k11/12/12/12/12/1n10/1+H10/12/5r2N3/12/12/11K b - 1") + " 11g11f11e";
    assert!(!accepts(&setup, "7i4i") && accepts(&setup, "12a12b 1l1k 7i4i"));
}

#[test]
fn the_ban_covers_a_move_of_two_steps() {
    let setup = chu_from("k11/12/1n10/12/12/1R10/8+h3/8P3/8N3/12/12/11K b - 1") + " 11f11c";
    assert!(!accepts(&setup, "4g4h4i") && accepts(&setup, "4g4h"));
}

#[test]
fn a_pawn_does_not_license_taking_a_protected_lion() {
    let over = |piece| chu_from(&format!("k11/12/12/5g6/5n6/5{piece}6/5N6/12/12/12/P11/11K b - 1"));
    assert!(!accepts(&over('p'), "7g7f7e") && accepts(&over('s'), "7g7f7e 7d7e"));
}

#[test]
fn a_go_between_taken_on_the_way_still_protects_only_under_lishogi() {
    let setup = chu_from("k11/p11/12/12/5n6/5i6/5N6/12/12/12/P11/11K b - 1");
    assert!(!accepts(&setup, "7g7f7e"));
    assert!(accepts(&format!("setoption name Rules value classic\n{setup}"), "7g7f7e"));
}
