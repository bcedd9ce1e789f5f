use serde_json::Value;

use super::*;
use crate::base::isa::Plain;
use crate::game::perft::{self, LastPly};
use crate::game::{
    Game, GameLine, Notation, Outcome, Reason, Repetition, Searchable, Strictness, parse_position,
    properties,
};

const CLASSIC: Rules =
    Rules { set: RuleSet::Classic, promote_on_entry: false, okazaki: false, allow_repeats: false };
const LISHOGI: Rules = Rules { set: RuleSet::Lishogi, ..CLASSIC };
const ON_ENTRY: Rules = Rules { promote_on_entry: true, ..CLASSIC };

fn line<'a>(sfen: &str, rules: Rules, moves: impl IntoIterator<Item = &'a str>) -> GameLine<Chu> {
    let mut line = GameLine::new(Chu::from_text(sfen, Notation::Usi, rules).unwrap());
    for mv in moves {
        line.play(line.parse_move(mv, Notation::Usi, Strictness::Referee).unwrap());
    }
    line
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap())
}

fn vectors(lines: &str) -> impl Iterator<Item = (Value, GameLine<Chu>)> {
    lines.lines().map(|json| {
        let vector: Value = serde_json::from_str(json).unwrap();
        let rules = if vector["rules"] == "lishogi" { LISHOGI } else { CLASSIC };
        let line = line(vector["sfen"].as_str().unwrap(), rules, texts(&vector["moves"]));
        (vector, line)
    })
}

fn allows(line: &GameLine<Chu>, mv: &str) -> bool {
    line.parse_move(mv, Notation::Usi, Strictness::Referee).is_ok()
}

const PERFT: &str = include_str!("../../tests/data/chu-perft.jsonl");

#[test]
fn perft_vectors_hold() {
    for (vector, line) in vectors(PERFT) {
        let (depth, nodes) = (vector["depth"].as_u64().unwrap(), vector["nodes"].as_u64().unwrap());
        for last_ply in [LastPly::Count, LastPly::List].into_iter().filter(|_| nodes < 3_000_000) {
            assert_eq!(perft::count(line.position(), depth as u32, last_ply), nodes, "{vector}");
        }
    }
}

#[test]
fn rule_cases_hold() {
    for (case, line) in vectors(include_str!("../../tests/data/chu-cases.jsonl")) {
        texts(&case["legal"]).for_each(|mv| assert!(allows(&line, mv), "{mv}: {case}"));
        texts(&case["illegal"]).for_each(|mv| assert!(!allows(&line, mv), "{mv}: {case}"));
        let expected = case.get("outcome").map(|outcome| {
            let winner = outcome["winner"].as_str().unwrap_or("draw");
            format!("{winner} {}", outcome["reason"].as_str().unwrap())
        });
        assert_eq!(line.outcome().map(|outcome| outcome.to_string()), expected, "{case}");
    }
}

#[test]
fn the_properties_of_every_game_hold() {
    let mut starts: Vec<Chu> = vectors(PERFT)
        .filter(|(vector, _)| vector["depth"] == 1)
        .map(|(_, line)| line.positions()[0])
        .collect();
    let amended = Rules { okazaki: true, ..ON_ENTRY };
    starts.extend(starts.clone().iter().step_by(4).map(|start| Chu { rules: amended, ..*start }));
    properties::check_all(&starts, |position| Chu {
        deferred: position.deferred,
        ..Chu::from_text(&position.to_text(Notation::Usi), Notation::Usi, position.rules).unwrap()
    });
}

#[test]
fn a_safe_move_leaves_no_sole_royal_attacked() {
    let starts: Vec<Chu> = vectors(PERFT).step_by(3).map(|(_, line)| line.positions()[0]).collect();
    for position in properties::random_positions(&starts) {
        for mv in position.moves() {
            let next = position.after(mv);
            let exposed = next
                .king(position.side)
                .is_some_and(|king| next.is_attacked(Plain, king, next.side));
            let safe = position.is_safe(Plain, mv, position.in_check(Plain));
            assert_eq!(
                safe,
                !exposed || next.royals_lost,
                "{mv:?} {}",
                position.write(Notation::Usi)
            );
        }
    }
}

#[test]
fn promote_on_entry_needs_an_entry_or_a_capture() {
    let sfen = "k11/9P2/3p8/3S8/6C5/12/12/12/12/12/12/11K b - 1";
    let (amended, classic) = (line(sfen, ON_ENTRY, []), line(sfen, CLASSIC, []));
    let verdicts = |line| ["6e6d+", "9d9c+", "9d8c+", "3b3a+", "3b3a"].map(|mv| allows(line, mv));
    assert_eq!(verdicts(&amended), [true, true, false, false, true]);
    assert_eq!(verdicts(&classic), [true, true, true, true, false]);
}

#[test]
fn the_okazaki_rule_frees_an_unprotected_lion() {
    let okazaki = Rules { okazaki: true, ..CLASSIC };
    for (rank, rules, allowed) in
        [("12", CLASSIC, false), ("12", okazaki, true), ("8G3", okazaki, false)]
    {
        let sfen = format!("k11/12/1n10/12/12/1R10/12/12/5r2N3/{rank}/12/11K b - 1");
        assert_eq!(allows(&line(&sfen, rules, ["11f11c"]), "7i4i"), allowed, "{sfen}");
    }
}

#[test]
fn a_first_step_counter_strike_is_taken_from_a_lishogi_client_and_never_offered() {
    for (falcon, ahead, mv, rules, is_taken) in [
        ("5+h6", "5N6/12", "7c7d7c", LISHOGI, true),
        ("5+h6", "5N6/12", "7c7d7e", LISHOGI, true),
        ("4+d7", "5N6/12", "8c7d6e", LISHOGI, true),
        ("5+h6", "5N6/12", "7c7d7c", CLASSIC, false),
        ("5+h6", "5N6/12", "7c7d", LISHOGI, false),
        ("5+h6", "5N6/12", "7c7d6d", LISHOGI, false),
        ("5+h6", "5N6/5N6", "7c7d7e", LISHOGI, false),
        ("5+h6", "5P6/5N6", "7c7d7e", LISHOGI, false),
    ] {
        let sfen = format!("11k/12/{falcon}/{ahead}/12/n11/R11/12/12/12/G10K b - 1");
        let sent =
            parse_position::<Chu>(&format!("{sfen} moves 12h12g {mv}"), Notation::Usi, rules);
        assert_eq!(sent.is_ok(), is_taken, "{sfen} {mv}");
        let line = line(&sfen, rules, ["12h12g"]);
        let text = |mv| line.position().move_text(mv, Notation::Usi);
        assert!(!allows(&line, mv) && line.continuations().into_iter().all(|it| text(it) != mv));
    }
}

#[test]
fn allowed_repeats_count_against_the_repeater_unless_it_was_in_check() {
    let rules = Rules { allow_repeats: true, ..CLASSIC };
    let sfen = "k11/12/12/12/12/1R10/12/12/12/12/12/11K b - 1";
    let judge = |moves: &str| Chu::repetition(line(sfen, rules, moves.split(' ')).positions());
    assert_eq!(judge("1l1k 12a12b 1k1l 12b12a"), Some(Repetition::Win));
    assert_eq!(judge("11f12f 12a11a 12f11f 11a12a"), None);
    assert_eq!(judge("11f12f 12a11a 12f11f 11a12a 11f12f"), Some(Repetition::Win));
}

#[test]
fn a_side_set_up_without_a_royal_plays_on() {
    for rules in [CLASSIC, LISHOGI] {
        assert_eq!(line("k11/12/1GG9/12/12/12/12/12/12/12/12/12 b - 1", rules, []).outcome(), None);
    }
}

#[test]
fn exchanges_count_hidden_sliders_and_igui() {
    let value = |name| Piece::from_name(name).unwrap().value();
    for (ranks, mv, won) in [
        ("12/5p6/12/5R6/12", "7f7d", value("P")),
        ("5g6/5p6/12/5R6/12", "7f7d", value("P") - value("R")),
        ("5g6/5s6/12/5L6/5R6", "7f7d", value("S") - value("L") + value("G")),
        ("5n6/5s6/12/5L6/5R6", "7f7d", value("S") - value("L")),
        ("5g6/5s6/5N6/12/12", "7e7d7e", value("S")),
    ] {
        let line = line(&format!("k11/12/{ranks}/12/12/12/12/11K b - 1"), CLASSIC, []);
        let mv = line.parse_move(mv, Notation::Usi, Strictness::Referee).unwrap();
        let wins = |threshold| line.position().see_ge(Plain, mv, threshold);
        assert!(wins(won) && !wins(won + 1), "{ranks}");
    }
}

#[test]
fn xboard_spellings_are_read_and_written_back_canonically() {
    let line = line("k11/12/12/12/5pp5/5p6/5N6/12/12/12/12/11K b - 1", CLASSIC, []);
    let respell = |text| {
        let mv = line.parse_move(text, Notation::XBoard, Strictness::Referee).ok()?;
        Some(line.position().move_text(mv, Notation::XBoard))
    };
    for (text, canonical) in [
        ("f6f7,f7g8", "f6f7,f7g8"),
        ("f6f7,f7f6", "f6f7,f7f6"),
        ("f6e6,e6f6", "@@@@"),
        ("@@@@", "@@@@"),
        ("f6e6,e6d6", "f6d6"),
        ("f6f7=", "f6f7"),
    ] {
        assert_eq!(respell(text).as_deref(), Some(canonical));
    }
    for text in ["f6f6", "f6f7,l1l2", "f6f7,", "f6f7+", "f6f9", "f06f7", "f6m7", ""] {
        assert_eq!(respell(text), None, "{text}");
    }
}

#[test]
fn a_board_full_of_lions_overflows_no_list() {
    let ranks = "N1N1N1N1N1N1/12/".repeat(5);
    let position = *line(&format!("{ranks}12/kgg9 w - 1"), LISHOGI, []).position();
    let replies = position.moves().into_iter().map(|mv| position.after(mv).moves().len() as u64);
    assert!(replies.clone().all(|count| count > 1000));
    assert_eq!(perft::count(&position, 2, LastPly::List), replies.sum::<u64>());
}

#[test]
fn moves_that_other_programs_mishandle_are_known() {
    for (lions, is_disputed) in [("1n10/1+O10", true), ("1+o10/1N10", false), ("1n10/1N10", false)]
    {
        let sfen = format!("11k/11p/{lions}/12/12/12/12/5r2N3/12/P11/K11 b - 1");
        let line = line(&sfen, CLASSIC, ["11d11c"]);
        let strike = line.parse_move("7i4i", Notation::Usi, Strictness::Referee).unwrap();
        assert_eq!(Chu::is_disputed_strike(&line, strike), is_disputed, "{lions}");
    }
    let line = line("k7g3/8L3/3g8/3P8/12/12/12/12/12/12/12/11K b - 1", ON_ENTRY, []);
    let is_disputed = |mv| {
        line.position()
            .is_disputed_promotion(line.parse_move(mv, Notation::Usi, Strictness::Referee).unwrap())
    };
    assert_eq!(["9d9c+", "9d9c", "4b4a", "4b4a+"].map(is_disputed), [true, false, true, false]);
}

/// Only the two go-betweens can move, each along its file.
const CORRIDORS: &str = "P11/12/I11/12/12/12/12/12/12/11i/12/11p b - 1";

#[test]
fn a_game_line_finds_the_repeats_that_a_scan_of_its_positions_does() {
    let mut rng = fastrand::Rng::with_seed(6);
    let allowed = Rules { allow_repeats: true, ..CLASSIC };
    for (rules, ending) in
        [(CLASSIC, Some("no-move")), (LISHOGI, Some("repetition")), (allowed, None)]
    {
        let (mut line, mut endings) = (line(CORRIDORS, rules, []), Vec::new());
        for _ in 0..1000 {
            let position = *line.position();
            let is_new =
                |next: Chu| line.positions().iter().all(|it| it.board_key != next.board_key);
            let mut moves = position.moves();
            moves.retain(|&mv| rules != CLASSIC || is_new(position.after(mv)));
            assert_eq!(line.continuations(), moves);
            let stuck = Outcome::win(!position.side, Reason::NoMove);
            let outcome = Chu::outcome(line.positions()).or(moves.is_empty().then_some(stuck));
            assert_eq!(line.outcome(), outcome);
            endings.extend(outcome.map(|outcome| outcome.reason.to_string()));
            moves.retain(|mv| !mv.promotes());
            match rng.choice(moves).filter(|_| outcome.is_none() && rng.u8(..8) != 0) {
                Some(mv) => line.play(mv),
                None => _ = line.undo(),
            }
        }
        assert_eq!(endings.first().map(String::as_str), ending);
    }
}
