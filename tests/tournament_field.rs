//! `shishi match` with more than two engines.

mod tournament_support;

use tournament_support::Arena;

/// Gote has only a king and is adjudicated the loser, so every opening is shared 1-1.
const FIELD: &str = "--engine cmd=$SHISHI name=A --engine cmd=$SHISHI name=獅子 proto=uci \
    --engine cmd=$SHISHI name=A proto=xboard --each depth=1 --openings book \
    --resign movecount=1 score=300 --log log";

fn arena() -> Arena {
    let arena = Arena::new();
    arena.write("book", "4k4/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
    arena
}

#[test]
fn a_gauntlet_prints_its_cross_table() {
    let arena = arena();
    let out = arena.play(&format!("{FIELD} --tournament gauntlet --games 1"));
    assert_eq!(arena.column("sente"), ["A (1)", "A (3)"]);
    assert_eq!(arena.column("gote"), ["獅子", "A (1)"]);
    let table = "\
Rank  Name    Elo  +/-  Games  Points   Score      1      2      3
   1  A (3)  +226  468      1     1.0  100.0%      .  1-0-0      .
   2  A (1)    +0  296      2     1.0   50.0%  0-1-0      .  1-0-0
   3  獅子   -226  468      1     0.0    0.0%      .  0-1-0      .
";
    assert!(out.contains(table), "{out}");
    arena.refuses(FIELD, "tournament was \"gauntlet\" and is now \"round-robin\"");
}

#[test]
fn two_engines_get_a_table_if_they_are_called_a_tournament() {
    let command = "--engine cmd=$SHISHI --engine cmd=$SHISHI --each depth=1 --maxmoves 1";
    assert!(!arena().play(command).contains("Rank"));
    let out = arena().play(&format!("{command} --tournament round-robin"));
    assert!(out.contains("Rank") && out.contains("Elo difference"), "{out}");
}

#[test]
fn a_round_robin_resumes_from_any_of_its_games_and_can_be_lengthened() {
    let arena = arena();
    let command = format!("{FIELD} --concurrency 2 --pgnout pgn --usiout usi");
    arena.play(&command);
    let (log, sente) = (arena.read("log"), arena.column("sente"));
    arena.write("log", &log.split_inclusive('\n').step_by(2).collect::<String>());
    ["pgn", "usi"].iter().for_each(|name| arena.write(name, ""));
    let out = arena.play(&format!("{command} --games 4"));
    assert!(out.contains("Resuming after 3 games") && out.contains("12/12 games"), "{out}");
    assert_eq!(arena.column("sente"), [sente.clone(), sente].concat());
    assert_eq!(out.matches("2-2-0").count(), 6, "{out}");
    assert_eq!(arena.read("pgn").matches("[Event ").count(), 12);
    assert_eq!(arena.read("usi").lines().count(), 12);
}
