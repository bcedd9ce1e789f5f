//! UCI, as cutechess-cli speaks it.

pub mod common;

use common::{Engine, accepts, after, best_moves, errors, run};

#[test]
fn the_greeting_uses_the_names_of_uci() {
    let lines = run("uci");
    assert_eq!(lines.last().unwrap(), "uciok");
    let options = after(&lines, "option name");
    for start in [
        "UCI_Variant type combo default shogi var shogi",
        "Hash type spin",
        "Ponder type check",
        "Impasse type combo default none",
    ] {
        assert!(options.iter().any(|option| option.starts_with(start)), "{start}");
    }
}

#[test]
fn a_cutechess_game_begins_without_complaint() {
    let mut engine = Engine::start(
        "uci\nisready\nsetoption name UCI_Variant value shogi\ndebug on\nucinewgame\n\
         setoption name Ponder value false\nposition startpos moves c3c4 g7g6 b2h8+ g9h8\nisready\n\
         go wtime 250 btime 2050 winc 50 binc 50 movestogo 40",
    );
    let lines = engine.read_through("bestmove");
    assert_eq!(errors(&lines), [""; 0]);
    assert!(accepts("uci\nposition startpos moves c3c4 g7g6 b2h8+ g9h8", best_moves(&lines)[0]));
}

#[test]
fn positions_are_fen_and_a_mate_is_counted_in_moves() {
    let lines = run("uci\nposition fen 4k4/9/9/4P4/9/9/9/9/4K4[GG] w - 1\ngo mate 3");
    assert!(lines[lines.len() - 2].contains(" score mate 2 "), "{lines:#?}");
}

#[test]
fn it_neither_resigns_nor_declares() {
    for (option, fen) in [
        ("ResignScore value 1", "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/9/9/4K4[-] w - 1"),
        ("Impasse value 27-point", "KGG6/GGSS5/SSPP5/9/8k/9/9/9/9[RRBPPP] w - 1"),
    ] {
        let setup = format!("uci\nsetoption name {option}\nposition fen {fen}");
        let lines = run(format!("{setup}\ngo depth 2"));
        assert!(accepts(&format!("{setup} moves"), best_moves(&lines)[0]), "{lines:#?}");
    }
}

#[test]
fn having_no_move_is_0000() {
    let mated = "position fen 4k4/4G4/4P4/9/9/9/9/9/4K4[-] b - 1";
    let lines = run(format!("uci\n{mated}\ngo depth 1\nposition startpos moves 7g7f\ngo depth 1"));
    assert_eq!(best_moves(&lines), ["0000", "0000"]);
    assert_eq!(errors(&lines).len(), 1);
}
