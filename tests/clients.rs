//! What particular clients and opponents get, once they are recognised.

pub mod common;

use common::{CHU, accepts, after, best_moves, errors, run};

/// How Lishogi-Bot opens a game and asks for a move.
fn as_lishogi_bot(variant: &str, position: &str, limits: &str) -> Vec<String> {
    let variant = format!("setoption name USI_Variant value {variant}");
    let lines = run(format!("usi\nisready\n{variant}\nposition {position} moves \ngo {limits}"));
    assert_eq!(errors(&lines), [""; 0]);
    lines
}

const BYOYOMI: &str = "btime 0 wtime 0 binc 1000 winc 1000 byoyomi 1000";

#[test]
fn lishogi_bot_gets_a_chu_move_even_when_mated() {
    for position in ["startpos", "sfen kG10/1G10/12/12/12/12/12/12/12/12/p11/1R9K w - 1"] {
        for limits in ["movetime 50.0 btime 9000 wtime 9000", BYOYOMI] {
            let lines = as_lishogi_bot("chushogi", position, limits);
            let setup = format!("{CHU}\nposition {position} moves");
            assert!(accepts(&setup, best_moves(&lines)[0]), "{lines:#?}");
        }
    }
}

#[test]
fn lishogi_bot_gets_a_move_in_place_of_a_declaration() {
    let position = "sfen KGG6/GGSS5/SSPP5/9/8k/9/9/9/9 b 2RB3Pb4n4l13p 1";
    let lines = as_lishogi_bot("shogi", position, BYOYOMI);
    assert!(accepts(&format!("position {position} moves"), best_moves(&lines)[0]), "{lines:#?}");
}

/// A pawn one step from the last rank.
const IN_THE_ZONE: &str = "k11/p7P3/12/12/12/12/12/12/12/12/P11/11K w - 0 1";

fn against(opponent: &str, fen: &str, script: &str) -> Vec<String> {
    run(format!("xboard\nnew\nforce\nsetboard {fen}\nname {opponent}\n{script}"))
}

#[test]
fn hachu_is_asked_for_by_name_and_gets_no_promotion_that_it_would_refuse() {
    assert!(run("xboard\nprotover 2").iter().any(|line| line.contains(" name=1 ")));
    let considers_promoting = |opponent, script: &str| {
        let script = format!("{script}option MultiPV=99\npost\nsd 1\ngo");
        against(opponent, IN_THE_ZONE, &script).iter().any(|line| line.contains("i11i12+"))
    };
    assert!(considers_promoting("Other", ""));
    assert!(!considers_promoting("HaChu 0.21", ""));
    assert!(considers_promoting("HaChu 0.21", &format!("new\nforce\nsetboard {IN_THE_ZONE}\n")));
}

#[test]
fn hachu_may_play_with_its_amendment_or_without() {
    assert_eq!(against("Other", IN_THE_ZONE, "i11i12"), ["Illegal move: i11i12"]);
    for mv in ["i11i12", "i11i12+"] {
        assert_eq!(against("HaChu 0.21", IN_THE_ZONE, mv), [""; 0]);
    }
    assert_eq!(after(&against("HaChu 0.21", IN_THE_ZONE, "i11h12"), "Illegal").len(), 1);
}
