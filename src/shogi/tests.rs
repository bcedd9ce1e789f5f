//! The rules, against the test vectors and against slow, obvious twins.

use serde::Deserialize;

use super::*;
use crate::base::isa::Plain;
use crate::base::{Colour, Score};
use crate::game::perft::{self, LastPly};
use crate::game::{
    Game, GameLine, MoveError, MoveOrdering, Notation, Repetition, Searchable, Strictness,
    properties,
};

fn position(sfen: &str) -> Shogi {
    position_under(Impasse::default(), sfen)
}

fn position_under(impasse: Impasse, sfen: &str) -> Shogi {
    Shogi::from_text(sfen, Notation::Usi, Rules { impasse }).expect(sfen)
}

fn game(start: Shogi, moves: &str) -> GameLine<Shogi> {
    let mut line = GameLine::new(start);
    for text in moves.split_whitespace() {
        line.play(line.parse_move(text, Notation::Usi, Strictness::Referee).expect(moves));
    }
    line
}

fn vectors<T: for<'a> Deserialize<'a>>(lines: &str) -> impl Iterator<Item = T> {
    lines.lines().map(|line| serde_json::from_str(line).expect(line))
}

#[derive(Deserialize)]
struct Count {
    sfen: String,
    depth: u32,
    nodes: u64,
}

fn counts() -> impl Iterator<Item = Count> {
    vectors(include_str!("../../tests/data/shogi-perft.jsonl"))
}

#[test]
fn perft_matches_the_cheap_vectors() {
    for Count { sfen, depth, nodes } in counts().filter(|count| count.nodes < 6_000_000) {
        for last_ply in [LastPly::Count, LastPly::List] {
            assert_eq!(perft::count(&position(&sfen), depth, last_ply), nodes, "{sfen} {depth}");
        }
    }
}

#[derive(Deserialize)]
struct Case {
    name: String,
    sfen: String,
    moves: Vec<String>,
    legal: Vec<String>,
    illegal: Vec<String>,
    legal_count: Option<usize>,
    outcome: Option<Ending>,
    declaration: Option<bool>,
}

#[derive(Deserialize)]
struct Ending {
    winner: Option<String>,
    reason: String,
}

fn cases() -> impl Iterator<Item = Case> {
    vectors(include_str!("../../tests/data/shogi-cases.jsonl"))
}

#[test]
fn every_rule_case_holds() {
    for case in cases() {
        let (name, line) = (&case.name, game(position(&case.sfen), &case.moves.join(" ")));
        let (now, moves) = (line.position(), line.legal_moves());
        for (texts, expected) in [(&case.legal, true), (&case.illegal, false)] {
            for text in texts {
                let listed = moves.iter().any(|&mv| now.move_text(mv, Notation::Usi) == *text);
                let accepted = line.parse_move(text, Notation::Usi, Strictness::Referee).is_ok();
                assert_eq!((listed, accepted), (expected, expected), "{name} {text}");
            }
        }
        assert!(case.legal_count.is_none_or(|count| count == moves.len()), "{name}");
        assert!(case.declaration.is_none_or(|wins| wins == now.may_declare()), "{name}");
        let expected = case.outcome.map(|Ending { winner, reason }| {
            format!("{} {reason}", winner.as_deref().unwrap_or("draw"))
        });
        assert_eq!(line.outcome().map(|outcome| outcome.to_string()), expected, "{name}");
    }
}

fn starts() -> Vec<Shogi> {
    let counted = counts().filter(|count| count.depth == 1).map(|count| count.sfen);
    counted.chain(cases().map(|case| case.sfen)).map(|sfen| position(&sfen)).collect()
}

#[test]
fn the_properties_of_every_game_hold() {
    properties::check_all(&starts(), |played| {
        let fresh = position(&played.to_text(Notation::Usi));
        assert_eq!(fresh, *played);
        fresh
    });
}

#[test]
fn the_key_tells_hands_apart_and_the_board_key_does_not() {
    let positions = ["-", "P", "2P", "p", "Pp", "G", "g"]
        .map(|hands| position(&format!("4k4/9/9/9/9/9/9/9/4K4 b {hands} 1")));
    for (i, a) in positions.iter().enumerate() {
        assert!(
            positions[..i].iter().all(|b| a.key() != b.key() && a.board_key() == b.board_key())
        );
    }
}

#[test]
fn a_hand_dominates_another_only_kind_by_kind() {
    let positions = properties::random_positions(&starts());
    let hands: Vec<_> = positions.iter().step_by(8).map(|at| at.hand(Colour::Sente)).collect();
    for (&a, &b) in hands.iter().flat_map(|a| hands.iter().map(move |b| (a, b))) {
        assert_eq!(
            a.dominates(b),
            Kind::IN_HAND.iter().all(|&kind| a.count(kind) >= b.count(kind))
        );
    }
}

#[test]
fn mate_in_one_is_never_wrong_and_finds_most() {
    let (mut found, mut present) = (0, 0);
    for at in
        properties::random_positions(&starts().repeat(3)).iter().filter(|at| !at.is_in_check())
    {
        let is_mate = |next: Shogi| next.is_in_check() && next.moves().is_empty();
        let mates: Vec<_> = at.moves().into_iter().filter(|&mv| is_mate(at.after(mv))).collect();
        let answer = at.mate_in_one(Plain);
        assert!(answer.is_none_or(|mv| mates.contains(&mv)), "{}", at.to_text(Notation::Usi));
        found += usize::from(answer.is_some());
        present += usize::from(!mates.is_empty());
    }
    assert!(present > 100 && 5 * found >= 4 * present, "{found} of {present}");
}

#[test]
fn direct_checks_and_board_keys_are_foreseen() {
    for at in properties::random_positions(&starts()) {
        for mv in at.moves() {
            let next = at.after(mv);
            assert_eq!(at.board_key_after(mv), next.board_key());
            assert_eq!(at.key_after(mv), next.key());
            let checkers =
                next.king(next.side).map(|to| next.attackers(at.side, to, next.occupied()));
            assert_eq!(at.may_check(None, mv), checkers.is_some_and(|set| set.contains(mv.to())));
        }
    }
}

/// What `side` makes by taking on `to`, cheapest piece first, for as long as that pays.
fn best_exchange(at: &Shogi, side: Colour, to: Square, occupied: Bitboard, prize: Score) -> Score {
    let takers = (at.attackers(side, to, occupied) & occupied).into_iter();
    let price = |from| match at.kind_on(from) {
        Kind::King => 100_000,
        kind if kind.gait() == Gait::Gold => Kind::Gold.capture_value(),
        kind => kind.capture_value(),
    };
    takers.min_by_key(|&from| price(from)).map_or(0, |from| {
        // SEE does not look for a slider behind a king.
        let left =
            if at.kind_on(from) == Kind::King { occupied } else { occupied ^ Bitboard::of(from) };
        let is_protected = (at.attackers(!side, to, left) & left).any();
        match at.kind_on(from) {
            Kind::King if is_protected => 0,
            Kind::King => prize,
            _ => (prize - best_exchange(at, !side, to, left, price(from))).max(0),
        }
    })
}

#[test]
fn exchanges_agree_with_playing_them_out() {
    for at in properties::random_positions(&starts()).iter().step_by(3) {
        for mv in at.moves() {
            let next = at.after(mv);
            let loss = best_exchange(&next, next.side, mv.to(), next.occupied(), at.stake(mv));
            let verdicts = [0, 1].map(|more| at.see_ge(Plain, mv, at.gain(mv) - loss + more));
            let (sfen, text) = (at.to_text(Notation::Usi), at.move_text(mv, Notation::Usi));
            assert_eq!(verdicts, [true, false], "{sfen} {text}");
        }
    }
}

#[test]
fn the_search_judges_a_repetition_at_its_first_return() {
    const ROOK: &str = "8k/9/9/9/7R1/9/9/9/K8 b - 1";
    const PAWNS: &str = "4k4/9/9/9/9/9/9/9/4K4 b 3P 1";
    for (sfen, moves, expected) in [
        (ROOK, "2e3e 1a1b 3e2e", None),
        (ROOK, "2e3e 1a1b 3e2e 1b1a", Some(Repetition::Draw)),
        (ROOK, "2e1e 1a2a 1e2e 2a1a", Some(Repetition::Loss)),
        (ROOK, "2e1e 1a2a 1e2e 2a1a 2e1e", Some(Repetition::Win)),
        (PAWNS, "P*5b 5a5b 5i4i 5b4a 4i5i 4a5a", Some(Repetition::Worse)),
        (PAWNS, "P*5b 5a5b 5i4i 5b4a 4i5i 4a5a P*5b", Some(Repetition::Better)),
    ] {
        assert_eq!(Shogi::repetition(game(position(sfen), moves).positions()), expected, "{moves}");
    }
}

#[test]
fn a_repetition_does_not_reach_past_a_null_move() {
    let mut line = vec![Shogi::start(Rules::default()); 3];
    line[1].apply_null(Plain);
    line[2] = line[1];
    line[2].apply_null(Plain);
    assert_eq!((line[2].key(), Shogi::repetition(&line)), (line[0].key(), None));
}

#[test]
fn a_declaration_follows_the_rule_in_force() {
    const SENTE: &str = "KGG6/GGSS5/SSPP5/9/8k/9/9/9/9 b";
    const GOTE: &str = "9/9/9/9/K8/9/5ppss/5ssgg/6ggk w";
    for (impasse, board, hands, wins) in [
        (Impasse::Points27, SENTE, "2RB3Pb4n4l13p", true),
        (Impasse::Points27, SENTE, "2RB2Pb4n4l14p", false),
        (Impasse::Points24, SENTE, "2RB6Pb4n4l10p", true),
        (Impasse::Points24, SENTE, "2RB5Pb4n4l11p", false),
        (Impasse::TryRule, SENTE, "2R2B16P4n4l", false),
        (Impasse::None, SENTE, "2R2B16P4n4l", false),
        // A rook and a bishop are missing, which is a handicap. Only gote is credited.
        (Impasse::Points27, GOTE, "RB4N4L9P7p", true),
        (Impasse::Points27, GOTE, "RB4N4L10P6p", false),
        (Impasse::Points27, SENTE, "RB4n4l16p", false),
        (Impasse::Points27, SENTE, "RB7P4n4l9p", false),
        // With a pawn missing too, it is none.
        (Impasse::Points27, GOTE, "RB4N4L8P7p", false),
    ] {
        let at = position_under(impasse, &format!("{board} {hands} 1"));
        assert_eq!(at.may_declare(), wins, "{impasse:?} {hands}");
    }
}

#[test]
fn a_try_wins_only_under_the_try_rule() {
    let result = |impasse, moves| {
        let start = position_under(impasse, "9/4K4/9/9/9/9/9/4k4/9 b - 1");
        game(start, moves).outcome().map(|outcome| outcome.to_string())
    };
    assert_eq!(result(Impasse::TryRule, "5b5a").as_deref(), Some("sente try"));
    assert_eq!(result(Impasse::TryRule, "5b4a 5h5i").as_deref(), Some("gote try"));
    assert_eq!(result(Impasse::Points27, "5b5a 5h5i"), None);
}

#[test]
fn a_side_needs_no_king() {
    let problem = position("4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1");
    assert_eq!(problem.mate_in_one(Plain), problem.parse_move("G*5b", Notation::Usi).ok());
    assert_eq!(position("9/9/9/9/9/9/9/9/9 b P 1").moves().len(), 72);
}

#[test]
fn a_refused_position_names_the_cause() {
    for (sfen, cause) in [
        ("", "lacks its board"),
        ("4k4/9/9/9/9/9/9/9/4K4 b", "lacks its hands"),
        ("4k4/9/9/9/9/9/9/9/4K4 b K 1", "bad hands 'K'"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 2 1", "bad hands '2'"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 999P 1", "bad hands '999P'"),
        ("4k4/9/9/9/9/9/9/9/3+GK4 b - 1", "bad piece '+G'"),
        ("4k4/9/9/9/9/9/9/9/3KK4 b - 1", "sente has more than one king"),
        ("4k4/9/9/9/9/9/9/9/+R3K4 b Rr 1", "there are 3 rooks, but a set has 2"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 10P9p 1", "there are 19 pawns, but a set has 18"),
        ("4k4/p8/9/9/9/9/9/p8/4K4 b - 1", "gote has two pawns on file 9"),
        ("4k4/8N/9/9/9/9/9/9/4K4 b - 1", "sente's knight on file 1 could never move"),
        ("4k4/9/9/9/4L4/9/9/9/4K4 b - 1", "gote is in check, but sente is to move"),
        ("4k4/4K4/9/9/9/9/9/9/9 w - 1", "sente is in check, but gote is to move"),
    ] {
        let error = Shogi::from_text(sfen, Notation::Usi, Rules::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn fen_is_read_as_each_client_writes_it() {
    const BOARD: &str = "4k4/9/9/3P1S3/9/9/9/+P8/4K4";
    let read =
        |rest| Shogi::from_text(&format!("{BOARD}{rest}"), Notation::XBoard, Rules::default());
    for (fen, sfen) in [
        ("[PPGb] w 0 1", "b G2Pb 1"),
        ("[GPPPbb] b - 3", "w G3P2b 6"),
        ("[-] w - 0 1", "b - 1"),
        ("[] w", "b - 1"),
        (" w 0 1", "b - 1"),
    ] {
        assert_eq!(read(fen), Ok(position(&format!("{BOARD} {sfen}"))), "{fen}");
    }
    let written = read("[PPGb] w - 1").unwrap().to_text(Notation::XBoard);
    assert_eq!(written, format!("{BOARD}[GPPb] w 0 1"));
}

#[test]
fn moves_are_read_as_each_client_writes_them() {
    let at = position("4k4/9/9/5S3/9/9/9/9/4K4 b P 1");
    let usi =
        |text| at.parse_move(text, Notation::XBoard).map(|mv| at.move_text(mv, Notation::Usi));
    for (text, expected) in [
        ("P@e5", "P*5e"),
        ("P*e5", "P*5e"),
        ("f6f7", "4d4c"),
        ("f6f7=", "4d4c"),
        ("f6f7+", "4d4c+"),
    ] {
        assert_eq!(usi(text).as_deref(), Ok(expected));
    }
    for text in ["G@e5", "P@e9", "e1e2+", "f6f5", "@@@@", "K@e5"] {
        assert_eq!(usi(text), Err(MoveError::Illegal(text.to_owned())));
    }
    for text in ["", "P@e5+", "f6f7++", "f6j7", "4d4c"] {
        assert_eq!(usi(text), Err(MoveError::Malformed(text.to_owned())));
    }
}
