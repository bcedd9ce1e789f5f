//! The rules, against the test vectors and against slow, obvious twins.

use serde::Deserialize;

use super::*;
use crate::game::perft::{self, LastPly};
use crate::game::{Game, Notation, Record};

fn position(sfen: &str) -> Shogi {
    Shogi::from_text(sfen, Notation::Usi, Rules::default()).expect(sfen)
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
        let (name, mut record) = (&case.name, Record::new(position(&case.sfen)));
        for text in &case.moves {
            record.play_text(text, Notation::Usi).expect(name);
        }
        let (now, moves) = (record.position(), record.legal_moves());
        for (texts, expected) in [(&case.legal, true), (&case.illegal, false)] {
            for text in texts {
                let listed = moves.iter().any(|&mv| now.move_text(mv, Notation::Usi) == *text);
                let accepted = record.parse_move(text, Notation::Usi).is_ok();
                assert_eq!((listed, accepted), (expected, expected), "{name} {text}");
            }
        }
        assert!(case.legal_count.is_none_or(|count| count == moves.len()), "{name}");
        assert!(case.declaration.is_none_or(|wins| wins == now.may_declare()), "{name}");
        let expected = case.outcome.map(|Ending { winner, reason }| {
            format!("{} {reason}", winner.as_deref().unwrap_or("draw"))
        });
        assert_eq!(record.outcome().map(|outcome| outcome.to_string()), expected, "{name}");
    }
}
