//! `Level`: how a beginner errs.

#![cfg(feature = "cli")]

pub mod common;

use common::{after, best_moves, run};

fn set_level(level: u32) -> String {
    format!("setoption name USI_Hash value 1\nsetoption name Level value {level}")
}

/// How often in 200 tries level 0 plays a move that begins with `start`.
fn tally(position: &str, start: &str) -> usize {
    let lines =
        run(format!("{}\nposition {position}\n{}", set_level(0), "go depth 9\n".repeat(200)));
    assert_eq!(after(&lines, "bestmove").len(), 200);
    best_moves(&lines).iter().filter(|mv| mv.starts_with(start)).count()
}

/// Chance alone would break these bounds less than once in a million runs.
#[test]
fn level_0_misses_mates_and_captures_but_finds_more_than_chance_would() {
    let mate = "sfen lnslklsnn/1r5b1/ppppPpppp/9/9/9/PPPP1PPPP/1B5R1/1NSGKGS1L b G 1";
    assert!((12..100).contains(&tally(mate, "G*5b")));
    let free_bishop = "startpos moves 7g7f 3c3d 2g2f 2b5e";
    assert!((40..160).contains(&tally(free_bishop, "8h5e")));
}

#[test]
fn level_0_does_not_resign_over_a_defence_that_it_overlooked() {
    // Only the capture of the rook saves the game.
    let position = "sfen lnsgkgsnl/7b1/ppppppppp/9/9/7r1/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
    let resigning = "setoption name ResignScore value 1";
    let searches = "go depth 1\n".repeat(40);
    let lines = run(format!("{}\n{resigning}\nposition {position}\n{searches}", set_level(0)));
    assert!(!best_moves(&lines).contains(&"resign"));
}
