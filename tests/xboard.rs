//! The XBoard protocol, as XBoard, WinBoard and cutechess-cli speak it.

pub mod common;

use common::{Engine, after, run};

/// A lion on f6, with pawns to take on f7 and g8.
const LION: &str = "k11/12/12/12/5pp5/5p6/5N6/12/12/12/12/11K w - 0 1";
const MATE_IN_ONE: &str = "4k4/9/4P4/9/9/9/9/9/4K4[G] w 0 1";

fn set_up(variant: &str, fen: &str) -> String {
    format!("xboard\nmemory 1\nnew\nvariant {variant}\nforce\nsetboard {fen}\n")
}

fn chu(fen: &str, script: &str) -> Vec<String> {
    run(set_up("chu", fen) + script)
}

fn shogi(fen: &str, script: &str) -> Vec<String> {
    run(set_up("shogi", fen) + script)
}

#[test]
fn the_features_name_both_games_and_keep_hachus_options() {
    let lines = run("xboard\nprotover 2");
    assert_eq!(lines.last().unwrap(), "feature done=1");
    assert!(lines[0].contains("variants=\"chu,shogi\""));
    let options = after(&lines, "feature option=");
    for expected in [
        "\"Promote on entry -check 0\"",
        "\"Okazaki rule -check 0\"",
        "\"Allow repeats -check 0\"",
        "\"Resign -check 0\"",
        "\"First rank -spin 1 0 1\"",
        "\"Contempt -spin 0 -200 200\"",
        "\"Tsume -combo *no /// Sente mates /// Gote mates\"",
        "\"Rules -combo *classic /// lishogi\"",
    ] {
        assert!(options.contains(&expected), "{expected}");
    }
}

#[test]
fn the_start_of_a_match_gets_only_pongs_and_a_move() {
    let block =
        "memory 68\ncores 2\nnew\nrandom\nvariant chu\nlevel 0 0:10 0\nhard\neasy\nping 1\nforce\n";
    let game = "computer\nname x\nrating 0 0\ntime 100\notim 100\nusermove f3f5\ngo\nping 2";
    let lines = run(format!("xboard\naccepted done\n{block}{block}{game}"));
    let words: Vec<_> = lines.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(words, ["pong", "pong", "move", "pong"]);
}

#[test]
fn it_answers_a_move_unless_in_force_mode() {
    let answers = |script| after(&run(format!("xboard\nnew\nsd 1\n{script}")), "move").len();
    assert_eq!(answers("usermove f3f5"), 1);
    assert_eq!(answers("force\nusermove f3f5"), 0);
    assert_eq!(answers("force\nusermove f3f5\nplayother\ng10g8"), 1);
    assert_eq!(answers("result 1-0 {x}\nusermove f3f5"), 0);
}

#[test]
fn a_double_move_is_sent_one_leg_to_a_line() {
    let lines = chu("k11/p11/12/12/6q5/5r6/5N6/12/12/12/P11/11K w - 0 1", "sd 2\ngo");
    assert_eq!(lines, ["move f6f7,", "move f7g8"]);
}

#[test]
fn every_spelling_of_a_move_is_read_and_a_wrong_one_is_refused() {
    for mv in ["f6f7,f7g8", "f6f7,f7f6", "@@@@", "f6e6,e6f6", "f6e6,e6d6", "f6d6="] {
        assert_eq!(chu(LION, &format!("usermove {mv}")), [""; 0]);
    }
    for mv in ["f6f9", "f6f7,l1l2", "f6f6", "x"] {
        assert_eq!(chu(LION, &format!("usermove {mv}")), [format!("Illegal move: {mv}")]);
    }
}

#[test]
fn undo_and_remove_take_moves_back() {
    let script = "f3f5\ng10g8\nremove\nf3f5\nundo\nf3f5\nf3f5";
    assert_eq!(run(format!("xboard\nnew\nforce\n{script}")), ["Illegal move: f3f5"]);
}

#[test]
fn move_now_gets_a_move_and_force_gets_none() {
    let mut engine = Engine::start("xboard\nnew\nst 9999\npost\ngo");
    engine.read_through("2 ");
    engine.ask("?", "move");
    engine.send("go\nforce\nping 1");
    assert_eq!(after(&engine.read_through("pong"), "move"), [""; 0]);
}

#[test]
fn thinking_shows_depth_score_time_nodes_and_line() {
    let lines = shogi(MATE_IN_ONE, "post\nsd 1\ngo");
    let fields: Vec<_> = lines[0].split(' ').collect();
    assert_eq!((fields.len(), fields[0], fields[1], fields[4]), (5, "1", "100001", "G@e8"));
}

#[test]
fn analysis_follows_the_board_and_never_moves() {
    let mut engine = Engine::start(set_up("shogi", MATE_IN_ONE) + "analyze");
    let mut lines = engine.read_through("1 100001 ");
    assert_eq!(engine.ask("hint", "Hint:"), "G@e8");
    assert_eq!(engine.ask(".", "stat01:").split(' ').count(), 5);
    engine.send("usermove e1e2\nping 1");
    lines.extend(engine.read_through("pong 1"));
    lines.extend(engine.read_through("2 "));
    engine.send("undo");
    lines.extend(engine.read_through("1 100001 "));
    engine.send("new\nsd 1\nusermove f3f5\n.");
    lines.extend(engine.read_through("stat01:"));
    engine.send("exit\nping 2");
    lines.extend(engine.read_through("pong 2"));
    assert_eq!(engine.finish(), [""; 0]);
    assert_eq!(after(&lines, "move"), [""; 0]);
}

#[test]
fn pondering_answers_pings_and_survives_a_hit_and_a_miss() {
    for hit in [true, false] {
        let mut engine = Engine::start("xboard\nnew\nhard\npost\nsd 4\nst 9999\ngo");
        engine.read_through("move");
        let pondered = engine.read_through("4 ").pop().unwrap();
        let expected = engine.ask("hint", "Hint:");
        assert!(pondered.contains(&format!(" ({expected}) ")), "{pondered}");
        engine.send("ping 1");
        assert_eq!(after(&engine.read_through("pong"), "move"), [""; 0]);
        let other = if expected == "a9a8" { "l9l8" } else { "a9a8" };
        engine.send(format!("time 900\nusermove {}\nping 2", if hit { &expected } else { other }));
        let lines = engine.read_through("pong");
        assert_eq!(after(&lines, "move").len(), 1);
        assert_eq!(lines[0].starts_with("move"), hit, "only a miss starts afresh: {lines:#?}");
    }
}

#[test]
fn a_hint_is_searched_for_when_none_is_known() {
    assert_eq!(shogi(MATE_IN_ONE, "hint\nusermove G@e8"), ["Hint: G@e8"]);
}

#[test]
fn results_are_claimed() {
    assert_eq!(shogi(MATE_IN_ONE, "sd 1\ngo"), ["move G@e8", "1-0 {checkmate}"]);
    assert_eq!(shogi(MATE_IN_ONE, "playother\nG@e8"), ["1-0 {checkmate}"]);
    let lines = chu("k11/p11/12/12/12/12/12/12/12/12/P11/r10K b - 0 1", "sd 1\ngo");
    assert_eq!(lines[1..], ["0-1 {royals-lost}"]);
}

#[test]
fn a_client_that_plays_on_after_a_claim_gets_a_move() {
    let cycles = "e1e2\ne9e8\ne2e1\ne8e9\n".repeat(3);
    let lines = run(format!("xboard\nnew\nvariant shogi\nforce\nsd 1\n{cycles}go\ngo"));
    assert_eq!(lines[0], "1/2-1/2 {repetition}");
    assert!(lines[1].starts_with("move "));
}

#[test]
fn a_win_that_xboard_would_dispute_is_left_for_the_loser_to_concede() {
    let bare = |side| format!("k11/12/12/12/12/12/12/12/12/12/9GG1/11K {side} - 0 1");
    let script = "option Rules=lishogi\nsd 1\ngo";
    assert_eq!(chu(&bare("b"), script), ["1-0 {bare-king}"]);
    let lines = chu(&bare("w"), script);
    assert!(matches!(&lines[..], [line] if line.starts_with("move ")), "{lines:?}");
}

#[test]
fn it_declares_except_to_cutechess() {
    let fen = "KGG6/GGSS5/SSPP5/9/8k/9/9/9/9[RRBPPP] w 0 1";
    assert_eq!(shogi(fen, "go"), ["1-0 {Impasse: sente declares}"]);
    assert!(shogi(fen, "rejected highlight\nsd 1\ngo")[0].starts_with("move "));
}

#[test]
fn the_dummy_move_of_cutechess_is_ignored() {
    let fen = "4k4/9/9/9/9/9/9/9/4K4[Pp] b - 1";
    let lines = run(format!("xboard\nnew\nvariant shogi\nforce\nb2b3\nsetboard {fen}\nsd 1\ngo"));
    assert!(matches!(&lines[..], [line] if line.starts_with("move ")), "{lines:?}");
}

#[test]
fn hachus_options_change_the_rules() {
    let is_legal = |option: &str, fen: &str, moves: &str| {
        chu(fen, &format!("option {option}\n{}", moves.replace(' ', "\n"))).is_empty()
    };
    let gold_in_zone = "k11/12/5G6/12/12/12/12/12/12/12/12/11K w - 0 1";
    assert!(is_legal("Promote on entry=0", gold_in_zone, "f10f11+"));
    assert!(!is_legal("Promote on entry=1", gold_in_zone, "f10f11+"));
    let two_lions = "k11/12/1n10/12/12/1R10/12/12/5r2N3/12/12/11K w - 0 1";
    assert!(!is_legal("Okazaki rule=0", two_lions, "b7b10 f4i4"));
    assert!(is_legal("Okazaki rule=1", two_lions, "b7b10 f4i4"));
    assert!(!is_legal("Allow repeats=0", LION, "l1l2 a12a11 l2l1 a11a12"));
    assert!(is_legal("Allow repeats=1", LION, "l1l2 a12a11 l2l1 a11a12"));
}

#[test]
fn tsume_plays_both_sides_of_a_problem_beyond_the_search_depth() {
    let script = "option Tsume=Sente mates\npost\nsd 1\nst 999\ngo\ngo\ngo";
    let lines = shogi("9/4k4/9/4P4/9/9/9/9/9[GG] w 0 1", script);
    let thinking = lines.iter().filter(|line| !line.starts_with("move") && !line.contains('{'));
    let scores: Vec<_> = thinking.map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(scores, ["100002", "-100001", "100001"]);
    assert_eq!(lines.last().unwrap(), "1-0 {checkmate}");
    let no_mate = run("xboard\nnew\noption Tsume=Sente mates\nsd 1\ngo");
    assert_eq!(after(&no_mate, "move").len(), 1);
}

#[test]
fn it_resigns_when_hopeless_only_if_allowed() {
    let fen = "kqqqnn6/pppppppppppp/12/12/12/12/12/12/12/12/P11/11K w - 0 1";
    assert!(chu(fen, "sd 1\ngo")[0].starts_with("move "));
    assert_eq!(chu(fen, "option Resign=1\nsd 1\ngo"), ["resign"]);
}

#[test]
fn it_avoids_moves_that_xboard_would_forfeit() {
    // The lion may take back, but XBoard thinks not.
    let lines = chu("k11/p11/1n10/12/12/1R10/12/7n4/8N3/12/P11/11K w - 0 1", "b7b10\nsd 2\ngo");
    assert!(!lines.last().unwrap().ends_with("i4"), "{lines:?}");
    let mated = "kG10/1G10/12/12/12/12/12/12/12/12/12/1R9K b - 0 1";
    assert_eq!(chu(mated, "sd 2\ngo"), ["resign"]);
}

#[test]
fn it_avoids_a_stalemate_which_xboard_would_draw() {
    let lines =
        chu("k11/12/12/12/1Q10/12/12/12/12/12/12/11K w - 0 1", "option MultiPV=99\npost\nsd 1\ngo");
    let considered = |mv| lines.iter().any(|line| line.split(' ').nth(4) == Some(mv));
    assert!(considered("b8b9") && !considered("b8b10"), "{lines:#?}");
}

#[test]
fn a_refused_position_is_never_searched() {
    let lines = chu("12/12 w", "usermove f3f5\ngo");
    assert_eq!(lines[0], "tellusererror Illegal position: the board has 2 ranks, not 12");
    assert_eq!(lines[1..], ["Illegal move (no position): f3f5", "resign"]);
    assert!(chu("12/12 w", "new\nsd 1\nusermove f3f5")[1].starts_with("move "));
}

#[test]
fn errors_name_their_cause_without_words_that_xboard_takes_for_a_crash() {
    let lines = run("xboard\nfile not found\nvariant dai\nlevel 1\noption Level=21");
    let expected = [
        "Error (unknown command): file not_found",
        "Error (unsupported variant): dai",
        "Error (expected moves, time and increment): level 1",
        "tellusererror Level takes a number from 0 to 20, not '21'",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn highlights_lead_through_a_double_move_an_igui_or_a_pass() {
    let first = "highlight 12/12/12/12/3YYRRY4/3YYCYY4/3YY1YY4/3YYYCY4/3YYYYY4/12/12/12";
    let after_capture = "highlight 12/12/12/12/4YRR5/4YRY5/4YYY5/12/12/12/12/12";
    let after_empty = "highlight 12/12/12/12/12/12/5YYY4/5YYY4/5YYY4/12/12/12";
    assert_eq!(chu(LION, "lift f6\nput f7\nlift f7"), [first, after_capture]);
    assert_eq!(chu(LION, "lift f6\nput f7,\nlift f7"), [first, after_capture]);
    assert_eq!(chu(LION, "lift f6\nput g5\nlift g5"), [first, after_empty]);
    assert_eq!(chu(LION, "lift f7\nlift z9\nput f7\nlift f7"), [""; 0]);
}

#[test]
fn highlights_offer_or_force_a_promotion() {
    let fen = "4k4/P8/9/8P/9/9/9/9/4K4[-] w 0 1";
    assert_eq!(shogi(fen, "lift i6\nput i7"), ["highlight 9/9/8M/9/9/9/9/9/9"]);
    assert_eq!(shogi(fen, "lift a8\nput a9"), ["highlight B8/9/9/9/9/9/9/9/9", "choice +"]);
}

const FROM_ZERO: &str = "option First rank=0";

#[test]
fn ranks_count_from_0_in_moves_lines_and_hints_of_chu_alone() {
    let fen = "k11/p11/12/12/6q5/5r6/5N6/12/12/12/P11/11K w - 0 1";
    let lines = chu(fen, &format!("{FROM_ZERO}\npost\nsd 2\ngo"));
    assert!(lines[0].ends_with(" f5f6,f6g7"), "{lines:#?}");
    let lines = chu(fen, &format!("{FROM_ZERO}\nhint\nsd 2\ngo"));
    assert_eq!(lines, ["Hint: f5f6,f6g7", "move f5f6,", "move f6g7"]);
    assert_eq!(chu(fen, &format!("{FROM_ZERO}\nl0k0\na11b11\na1a2\na10a9")), [""; 0]);
    assert_eq!(shogi(MATE_IN_ONE, &format!("{FROM_ZERO}\nsd 1\ngo"))[0], "move G@e8");
}

#[test]
fn ranks_count_from_0_for_the_mouse() {
    let from_one = chu(LION, "lift f6\nput f7,\nlift f7");
    assert_eq!(chu(LION, &format!("{FROM_ZERO}\nlift f5\nput f6,\nlift f6")), from_one);
}

#[test]
fn what_makes_sense_only_under_the_other_numbering_names_the_option() {
    for (script, first) in [
        ("usermove e3e4", 0),
        ("lift a0", 0),
        ("option First rank=0\nusermove e4e5", 1),
        ("option First rank=0\nlift e4", 1),
    ] {
        let lines = run(format!("xboard\nnew\nforce\n{script}"));
        let advice = after(&lines, "tellusererror").concat();
        assert!(advice.ends_with(&format!("'First rank' to {first}.")), "{lines:#?}");
        assert_eq!(lines[0].starts_with("Illegal move"), script.contains("usermove"));
    }
}
