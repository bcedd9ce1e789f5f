//! USI, as ShogiGUI and ShogiHome speak it.

pub mod common;

use std::collections::HashSet;

use common::{CHU, Engine, accepts, after, best_moves, errors, run, variations};

const MATE_IN_ONE: &str = "position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1";
const FAR_BEHIND: &str = "position sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/9/9/4K4 b - 1";

#[test]
fn the_greeting_declares_the_options() {
    let lines = run("usi");
    assert!(lines[0].starts_with("id name Shishi "));
    assert_eq!(lines.last().unwrap(), "usiok");
    let options = after(&lines, "option name");
    for expected in [
        "USI_Variant type combo default shogi var shogi var chushogi",
        "Rules type combo default lishogi var classic var lishogi",
        "Impasse type combo default 27-point var 27-point var 24-point var try-rule var none",
        "Level type spin default 20 min 0 max 20",
        "USI_OwnBook type check default true",
        "BookFile type filename default <empty>",
        "Contempt type spin default 0 min -200 max 200",
        "MaxMovesToDraw type spin default 0 min 0 max 100000",
        "PromoteOnEntry type check default false",
    ] {
        assert!(options.contains(&expected), "{expected}");
    }
}

/// The client's side of a session with ShogiHome 1.29, with shorter times.
#[test]
fn a_shogihome_session_gets_each_answer_that_it_waits_for() {
    let mut engine = Engine::start("usi");
    let mut exchange = |text: &str, awaited: &str| {
        engine.send(text);
        let lines = engine.read_through(awaited);
        assert_eq!(errors(&lines), [""; 0], "{text}");
        lines
    };
    let played = |lines: Vec<String>| match best_moves(&lines)[..] {
        [mv] => assert_ne!(mv, "resign"),
        _ => panic!("{lines:#?}"),
    };
    let byoyomi = "btime 0 wtime 0 byoyomi 150";
    let fischer = "btime -100 wtime 300 binc 300 winc 300";
    let opening = "position startpos moves 7g7f 3c3d";

    let options = "setoption name Threads value 1\nsetoption name USI_Variant value shogi\n\
                   setoption name USI_Hash value 32\nsetoption name USI_Ponder value true";
    exchange(&format!("{options}\nisready"), "readyok");
    played(exchange(&format!("usinewgame\nposition startpos\ngo {byoyomi}"), "bestmove"));
    played(exchange(&format!("{opening}\ngo ponder {byoyomi}\nponderhit"), "bestmove"));
    played(exchange(&format!("{opening} 2g2f 8c8d\ngo ponder {fischer}\nstop"), "bestmove"));
    played(exchange(&format!("{opening} 2g2f 4c4d\ngo {fischer}"), "bestmove"));
    let ending = format!("{opening}\ngo ponder {byoyomi}\nstop\ngameover win\nisready");
    played(exchange(&ending, "readyok"));
    played(exchange("usinewgame\nposition startpos\ngo infinite\nstop", "bestmove"));
    let analysis = "setoption name MultiPV value 3\nposition startpos moves 7g7f\ngo infinite";
    exchange(analysis, "info depth 3");
    played(exchange("stop", "bestmove"));
    exchange("position startpos\ngo mate 10000", "checkmate");
    exchange("position startpos\ngo mate infinite", "checkmate");
    engine.send("quit");
    assert_eq!(engine.finish(), [""; 0]);
}

#[test]
fn analyse_mode_searches_at_full_strength_and_never_resigns() {
    let options = ["Level value 1", "ResignScore value 1", "USI_AnalyseMode value true"];
    let options = options.map(|option| format!("setoption name {option}\n")).concat();
    let lines = run(format!("{options}{FAR_BEHIND}\ngo depth 3"));
    assert_eq!(errors(&lines), [""; 0]);
    assert!(lines[lines.len() - 2].starts_with("info depth 3 "), "{lines:#?}");
    assert_ne!(best_moves(&lines), ["resign"]);
}

#[test]
fn early_ponder_takes_its_clock_from_the_hit() {
    let mut engine = Engine::start("go ponder");
    engine.read_through("info depth 2");
    engine.send("isready");
    assert_eq!(best_moves(&engine.read_through("readyok")), [""; 0]);
    engine.ask("ponderhit btime 0 wtime 0 byoyomi 100", "bestmove");
}

#[test]
fn a_finished_search_holds_its_answer_until_it_is_released() {
    for (go, release) in
        [("ponder", "ponderhit"), ("ponder", "gameover lose"), ("infinite", "stop")]
    {
        let mut engine = Engine::start(format!("{MATE_IN_ONE}\ngo {go} depth 1"));
        engine.read_through("info depth 1");
        engine.send("isready");
        assert_eq!(best_moves(&engine.read_through("readyok")), [""; 0]);
        assert_eq!(engine.ask(release, "bestmove"), "G*5b");
    }
}

#[test]
fn info_lines_are_full_ranked_and_legal() {
    for setup in ["usi", CHU] {
        let lines = run(format!("{setup}\nsetoption name USI_MultiPV value 3\ngo depth 4"));
        let last_three = &lines[lines.len() - 4..lines.len() - 1];
        for (line, rank) in last_three.iter().zip(1..) {
            let is_name = |word: &&str| word.chars().all(char::is_alphabetic);
            let names: Vec<_> = line.split(' ').filter(is_name).collect();
            assert_eq!(
                names.join(" "),
                "info depth seldepth multipv score cp nodes nps hashfull time pv"
            );
            assert!(line.contains(&format!(" multipv {rank} ")), "{line}");
        }
        let firsts: HashSet<_> =
            variations(last_three).iter().map(|line| line.split(' ').next()).collect();
        assert_eq!(firsts.len(), 3);
        assert!(variations(last_three)[0].starts_with(best_moves(&lines)[0]));
        for line in variations(last_three) {
            assert!(accepts(&format!("{setup}\nposition startpos moves"), line), "{line}");
        }
    }
}

#[test]
fn a_mate_is_counted_in_plies() {
    let lines = run("position sfen 4k4/9/9/4P4/9/9/9/9/4K4 b 2G 1\ngo depth 6");
    assert!(lines[lines.len() - 2].contains(" score mate 3 "), "{lines:#?}");
}

#[test]
fn go_mate_gives_a_line_or_a_verdict_and_never_a_move() {
    let solve = |setup: &str| {
        let lines = run(format!("{setup}\ngo mate 100000"));
        assert_eq!(best_moves(&lines), [""; 0]);
        after(&lines, "checkmate").concat()
    };
    let chu_problem =
        format!("{CHU}\nposition sfen k11/12/12/1R10/12/12/12/12/12/12/12/1R10 b - 1");
    let shogi_problem = "position sfen 9/4k4/9/4P4/9/9/9/9/9 b 2G 1";
    for (problem, plies) in [(chu_problem.as_str(), 1), (shogi_problem, 3)] {
        let line = solve(problem);
        assert_eq!(line.split(' ').count(), plies, "{line}");
        assert_eq!(best_moves(&run(format!("{problem} moves {line}\ngo depth 1"))), ["resign"]);
    }
    assert_eq!(solve("position startpos"), "nomate");
    assert_eq!(solve("position sfen 9 b"), "timeout");
}

#[test]
fn go_mate_keeps_the_conventions_of_problems() {
    let solve =
        |options: &str, sfen| run(format!("{options}\nposition sfen {sfen}\ngo mate 100000"));
    let sfen = "8k/7pp/9/9/9/9/9/9/R8 b p 1";
    let lines = solve("", sfen);
    assert_eq!(after(&lines, "checkmate"), ["9i9a+"]);
    assert_eq!(after(&lines, "info string"), ["futile interpositions are left out"]);
    let lines = solve("setoption name Interpositions value all", sfen);
    assert_eq!(after(&lines, "checkmate"), ["9i9a+ P*3a 9a3a"]);

    let lines = solve("setoption name MultiPV value 2", "8k/9/7G1/9/9/9/9/9/9 b G 1");
    assert_eq!(variations(&lines[lines.len() - 3..]), ["G*2b", "G*1b"]);
    assert!(lines[lines.len() - 2].contains(" multipv 2 score mate 1 "), "{lines:#?}");

    let lines = solve("", "4k4/4P4/4G4/9/9/9/9/9/9 w G 1");
    assert!(lines[lines.len() - 2].contains(" score mate -2 "), "{lines:#?}");
    assert_eq!(after(&solve("", "4k4/4G4/4P4/9/9/9/9/9/9 w - 1"), "checkmate"), ["nomate"]);
}

#[test]
fn go_mate_reports_its_nodes_while_it_works() {
    let mut engine =
        Engine::start("position sfen 9/9/9/9/4k4/9/9/9/9 b 2R2B4g4s4n4l18p 1\ngo mate infinite");
    assert!(engine.ask("", "info nodes").contains(" time "));
    engine.ask("stop", "checkmate");
}

#[test]
fn the_solver_answers_a_stop_and_hands_back_to_the_search() {
    let lines = run(format!("{MATE_IN_ONE}\ngo mate infinite\nstop\ngo depth 1"));
    assert_eq!((after(&lines, "checkmate").len(), best_moves(&lines)), (1, vec!["G*5b"]));

    // A timed search makes do with the small table, and the next has the whole.
    let search = |limits| format!("usinewgame\ngo nodes 30000 {limits}");
    let fullness = |script: String| {
        let lines = run(script);
        let last = lines[lines.len() - 2].split(" hashfull ").nth(1).unwrap();
        last.split(' ').next().unwrap().parse::<u32>().unwrap()
    };
    let (timed, whole) = (search("movetime 999999"), fullness(search("")));
    assert!(fullness(format!("go mate 1\n{timed}")) > whole);
    assert_eq!(fullness(format!("go mate 1\n{timed}\n{timed}")), whole);
    assert_eq!(fullness(format!("go mate 1\n{}", search(""))), whole);
}

#[test]
fn searchmoves_limits_the_choice() {
    let lines = run(format!("{MATE_IN_ONE}\ngo searchmoves 5i4i 5i4i 1a1b depth 2"));
    assert_eq!(best_moves(&lines), ["5i4i"]);
    assert_eq!(errors(&lines), ["searchmoves: illegal move '1a1b'"]);
}

#[test]
fn it_resigns_by_score_only_when_told_to() {
    assert_ne!(best_moves(&run(format!("{FAR_BEHIND}\ngo depth 2"))), ["resign"]);
    let lines = run(format!("setoption name ResignScore value 500\n{FAR_BEHIND}\ngo depth 2"));
    assert_eq!(best_moves(&lines), ["resign"]);
}

#[test]
fn a_mated_chu_king_resigns_and_a_stalemated_one_moves() {
    let answer = |top_ranks| {
        let sfen = format!("{top_ranks}/12/12/12/12/12/12/12/12/12/1R9K w - 1");
        let classic = "setoption name Rules value classic";
        best_moves(&run(format!("{CHU}\n{classic}\nposition sfen {sfen}\ngo depth 2"))).concat()
    };
    assert_eq!(answer("kG10/1G10"), "resign");
    assert!(answer("k11/1R10").starts_with("12a"));
}

#[test]
fn each_impasse_rule_has_its_own_win() {
    let answer = |rule: &str, sfen: &str| {
        let script =
            format!("setoption name Impasse value {rule}\nposition sfen {sfen}\ngo depth 2");
        best_moves(&run(script))[0].to_owned()
    };
    let thirty_one_points = "KGG6/GGSS5/SSPP5/9/8k/9/9/9/9 b 2RB6Pb4n4l10p 1";
    assert_eq!(answer("24-point", thirty_one_points), "win");
    assert_ne!(answer("try-rule", thirty_one_points), "win");
    assert_eq!(answer("try-rule", "9/4K4/9/9/8k/9/9/9/9 b 2r 1"), "5b5a");
}

#[test]
fn a_move_is_given_after_a_repetition_that_the_client_let_pass() {
    let position = format!("position startpos moves{}", " 5i5h 5a5b 5h5i 5b5a".repeat(3));
    let lines = run(format!("{position}\nd\ngo depth 2"));
    assert_eq!(after(&lines, "result"), ["draw repetition"]);
    assert!(accepts(&position, best_moves(&lines)[0]));
}

#[test]
fn perft_divides_and_outlasts_a_quit() {
    let lines = run(format!(
        "go perft 3\n{CHU}\ngo perft 3\nsetoption name Rules value classic\ngo perft 3\nquit"
    ));
    assert_eq!(after(&lines, "Nodes searched:"), ["25470", "52599", "48315"]);
    assert_eq!(after(&lines[..30], "7g7f:"), ["1110"]);
    assert_eq!(errors(&run("go perft 30\nstop")), ["perft was stopped"]);
}

#[test]
fn d_ends_with_the_position_and_the_result() {
    let lines = run(format!("{MATE_IN_ONE}\nd\n{MATE_IN_ONE} moves G*5b\nd"));
    assert_eq!(after(&lines, "sfen")[1], "4k4/4G4/4P4/9/9/9/9/9/4K4 w - 2");
    assert_eq!(after(&lines, "result"), ["none", "sente checkmate"]);
    assert!(lines.last().unwrap().starts_with("result"));
}

#[test]
fn a_change_of_rules_keeps_a_game_that_they_allow() {
    let classic = "setoption name Rules value classic";
    let lines = run(format!("{CHU}\nposition startpos moves 7j7h\nd\n{classic}\nd"));
    assert_eq!(after(&lines, "sfen")[0], after(&lines, "sfen")[1]);
    let repeating = "position startpos moves 7j7h 6c6e 7h7j 6e6c";
    let lines = run(format!("{CHU}\n{repeating}\n{classic}\ngo depth 1"));
    assert_eq!((errors(&lines), best_moves(&lines)), (vec![], vec!["resign"]));
}

#[test]
fn a_new_game_forgets_the_last() {
    let lines = run("go depth 5\nusinewgame\ngo depth 5");
    let searches: Vec<_> = lines.split(|line| line.starts_with("bestmove")).collect();
    let untimed = |lines: &[String]| -> Vec<String> {
        lines.iter().map(|line| line.split(" nps ").next().unwrap().to_owned()).collect()
    };
    assert_eq!(untimed(searches[0]), untimed(searches[1]));
}

#[test]
fn level_and_variety_vary_the_moves_but_not_a_mate() {
    for option in ["Level value 1", "Variety value 200"] {
        let searches = "usinewgame\ngo depth 2\n".repeat(30);
        let lines = run(format!(
            "setoption name USI_Hash value 1\nsetoption name {option}\n{searches}{MATE_IN_ONE}\n{searches}"
        ));
        let moves = best_moves(&lines);
        assert!(moves[..30].iter().any(|&mv| mv != moves[0]), "{option}");
        assert_eq!(moves[30..], ["G*5b"; 30]);
        assert!(!lines.iter().any(|line| line.contains("multipv")));
    }
}
