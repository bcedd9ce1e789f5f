//! `Level`: how a beginner errs, and that every level ends a won game.

#![cfg(feature = "cli")]

pub mod common;

use common::{CHU, Engine, after, best_moves, run};
use shishi::{Board, Colour, Move, Variant};

const CLASSIC: &str = "setoption name Rules value classic";
const QUEEN_ENDINGS: [&str; 3] = [
    "12/12/12/12/12/5k6/12/12/12/12/12/KQ10 b - 1",
    "11K/12/12/12/12/12/6k5/12/12/12/12/Q11 b - 1",
    "12/12/2k9/12/12/12/12/12/9Q2/12/12/5K6 b - 1",
];

fn set_level(level: u32) -> String {
    format!("setoption name USI_Hash value 1\nsetoption name Level value {level}")
}

/// The moves that gote has, without those that let its king be taken.
fn defences(board: &mut Board) -> Vec<Move> {
    let king = |board: &Board| {
        board.squares().find(|&square| board.piece_at(square) == "k".parse().ok()).unwrap()
    };
    let mut moves = board.moves();
    moves.retain(|&mv| {
        board.play_move(mv).unwrap();
        let king = king(board);
        let is_safe = board.moves().iter().all(|mv| mv.to() != king && mv.via() != Some(king));
        board.undo_move();
        is_safe
    });
    moves
}

/// Plays sente's moves by `attack` against a king that takes what it can, and otherwise makes for the
/// centre. Returns the board once gote has no defence, which must be within 100 plies.
fn hunt(mut board: Board, mut attack: impl FnMut(&Board) -> String) -> Board {
    let middle = board.variant().size() + 1;
    loop {
        assert!(board.history().len() < 100, "{:?} from {:?}", board.history(), board.start());
        board.play(&attack(&board)).unwrap();
        let rank = |mv: &Move| {
            let off_centre = [mv.to().file(), mv.to().rank()].map(|it| (2 * it).abs_diff(middle));
            (board.piece_at(mv.to()).is_none(), off_centre[0].pow(2) + off_centre[1].pow(2))
        };
        let Some(defence) = defences(&mut board.clone()).into_iter().min_by_key(rank) else {
            assert!(board.outcome().is_none_or(|end| end.winner == Some(Colour::Sente)));
            return board;
        };
        board.play_move(defence).unwrap();
    }
}

fn assert_wins(variant: Variant, level: u32, limit: &str, sfen: &str) {
    let game = if variant == Variant::Shogi { "" } else { CHU };
    let mut engine = Engine::start(format!("{game}\n{CLASSIC}\n{}", set_level(level)));
    hunt(Board::from_sfen(variant, sfen).unwrap(), |board| {
        let moves: Vec<_> = board.history().iter().map(Move::to_string).collect();
        let go = format!("position sfen {sfen} moves {}\ngo {limit}", moves.join(" "));
        engine.ask(&go, "bestmove").split(' ').next().unwrap().to_owned()
    });
}

#[test]
fn every_level_mates_a_bare_king_with_a_queen() {
    for (level, sfen) in [0, 1, 13, 19].into_iter().zip(QUEEN_ENDINGS.iter().cycle()) {
        assert_wins(Variant::ChuClassic, level, "nodes 3000", sfen);
    }
    // So shallow a search gives no lead, and leaves it all to the mop-up.
    for sfen in QUEEN_ENDINGS {
        assert_wins(Variant::ChuClassic, 20, "depth 1", sfen);
    }
}

#[test]
fn a_beginner_ends_other_won_games() {
    for sfen in [
        "12/12/12/12/12/5k6/12/12/12/12/12/K+G10 b - 1",
        "12/12/12/12/12/5k6/12/12/12/12/12/KN10 b - 1",
        "12/12/12/5g6/5kp5/12/12/12/12/12/12/K1QNR7 b - 1",
    ] {
        assert_wins(Variant::ChuClassic, 0, "nodes 3000", sfen);
    }
    for sfen in ["4k4/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1", "9/9/9/4k4/9/9/9/9/K8 b RG 1"] {
        assert_wins(Variant::Shogi, 0, "nodes 3000", sfen);
    }
}

#[test]
fn under_xboard_the_win_is_a_mate_since_a_stalemate_would_draw() {
    let xboard = |mv: Move| {
        let name = |square: shishi::Square| {
            format!("{}{}", char::from(b'm' - square.file() as u8), 13 - square.rank())
        };
        name(mv.from().unwrap()) + &name(mv.to())
    };
    let sfen = QUEEN_ENDINGS[0];
    let fen = sfen.replace(" b - 1", " w - 0 1");
    let mut engine = Engine::start(format!("xboard\nnew\noption Level=0\nsd 4\nsetboard {fen}"));
    let board = hunt(Board::from_sfen(Variant::ChuClassic, sfen).unwrap(), |board| {
        let last = board.history().pop().map(|mv| format!("usermove {}", xboard(mv)));
        let text = engine.ask(last.as_deref().unwrap_or("go"), "move");
        board.moves().into_iter().find(|&mv| xboard(mv) == text).unwrap().to_string()
    });
    assert!(board.is_in_check(), "{board}");
}

/// How often in 1,000 tries level 0 plays a move that begins with `start`.
fn tally(position: &str, start: &str) -> usize {
    let lines =
        run(format!("{}\nposition {position}\n{}", set_level(0), "go depth 9\n".repeat(1000)));
    assert_eq!(after(&lines, "bestmove").len(), 1000);
    best_moves(&lines).iter().filter(|mv| mv.starts_with(start)).count()
}

/// Chance alone would break these bounds less than once in a million runs.
#[test]
fn level_0_misses_mates_and_captures_but_finds_more_than_chance_would() {
    let mate = "sfen lnslklsnn/7b1/ppppPpppp/9/9/9/PPPP1PPPP/1B5R1/1NSGKGS1L b Gr 1";
    assert!((145..290).contains(&tally(mate, "G*5b")));
    let free_bishop = "startpos moves 7g7f 3c3d 2g2f 2b5e";
    assert!((200..800).contains(&tally(free_bishop, "8h5e")));
}

#[test]
fn level_0_stops_erring_when_it_leads_in_a_game_that_drags_on() {
    let shuffles = "9i9h 9a9b 9h9i 9b9a ".repeat(35);
    let mate = format!("sfen g2lkl3/9/4P4/9/9/9/PPPP1PPPP/1B5R1/G1SGK1S2 b RBG 1 moves {shuffles}");
    let lines = run(format!("{}\nposition {mate}\n{}", set_level(0), "go depth 1\n".repeat(20)));
    assert_eq!(lines.iter().filter(|line| line.contains(" score mate 1 ")).count(), 20);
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
