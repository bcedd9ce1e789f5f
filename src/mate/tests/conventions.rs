//! Futile drops, leftover pieces, alternatives, and the defender to move.

use super::super::exhaustive::Conventional;
use super::*;
use crate::game::Move;

const ALL_TURNS: Goal = Goal { alternative_turns: usize::MAX, ..Goal::SHORTEST };

fn solve(solver: &mut Solver, position: Shogi, goal: Goal, nodes: u64) -> Solution<shogi::Move> {
    let watch = Watch { spent: &|spent| spent as f64 / nodes as f64, on_mate: &|_, _| () };
    solver.solve(&Problem::new(position, Interpositions::Auto), goal, &watch)
}

fn text(line: &[Move]) -> String {
    line.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// The line, which must be proved the shortest, and the rest of the solution.
fn answer(sfen: &str, goal: Goal) -> (String, Solution) {
    let solution = solve(&mut Solver::new(4).unwrap(), shogi(sfen), goal, 1_000_000);
    let solution = solution.map(Shogi::unpack_move);
    let Verdict::Mate(line) = &solution.verdict else { panic!("{sfen}") };
    assert!(solution.is_shortest, "{sfen}");
    (text(line), solution)
}

/// A king in a corner, sliders that can check it from afar, and a defender with pieces to drop.
fn random_problem(rng: &mut fastrand::Rng) -> Shogi {
    let pick = |rng: &mut fastrand::Rng, names: &str| {
        rng.choice(names.split(' ').collect::<Vec<_>>()).unwrap().to_owned()
    };
    loop {
        let mut board = vec![None; 81];
        for (names, count, reach) in [
            ("R B +R +B L", rng.usize(1..4), 7),
            ("G S N P +P", rng.usize(1..3), 4),
            ("p p l n s g", rng.usize(..4), 3),
            ("k", 1, 2),
        ] {
            (0..count).for_each(|_| {
                board[rng.usize(..reach) * 9 + rng.usize(..reach)] = Some(pick(rng, names))
            });
        }
        let hands = pick(rng, "R B L G S N P LG") + &pick(rng, "p 2pg 3pgsn 2p2g2s2nl");
        let sfen = format!("{} b {hands} 1", crate::game::board_text::board_field(&board, 9));
        if let Ok(position) = Shogi::from_text(&sfen, Notation::Usi, Default::default()) {
            return position;
        }
    }
}

/// Compares until `count` problems have had a mate within `depth`. Returns how many of those are
/// longer with every drop counted.
fn compare_lengths(count: usize, depth: usize) -> usize {
    let (mut rng, mut solver) = (fastrand::Rng::with_seed(9), Solver::new(16).unwrap());
    let (mut mates, mut shortened) = (0, 0);
    while mates < count {
        let (mut position, mut oracle) = (random_problem(&mut rng), Conventional::default());
        let (sfen, expected) = (position.to_text(Notation::Usi), oracle.attack(&position, depth));
        let nodes = if expected.is_some() { u64::MAX } else { 2000 };
        let solution = solve(&mut solver, position, Goal::SHORTEST, nodes);
        let line = match solution.verdict {
            Verdict::Mate(line) if line.len() <= depth && solution.is_shortest => Some(line),
            _ => None,
        };
        assert_eq!(line.as_ref().map(Vec::len), expected, "{sfen}");
        let Some(line) = line else { continue };
        let is_shortened = Exhaustive::default().shortest(&position, line.len()).is_none();
        (mates, shortened) = (mates + 1, shortened + usize::from(is_shortened));
        // Each move leaves a mate one ply shorter.
        for (&mv, left) in line.iter().zip((0..line.len()).rev()) {
            assert!(position.moves().contains(&mv), "{sfen}");
            position = position.after(mv);
            let length = match left % 2 {
                0 => oracle.defend(&position, left).filter(|_| position.is_in_check()),
                _ => oracle.attack(&position, left),
            };
            assert_eq!(length, Some(left), "{sfen}");
        }
        assert!(solution.omits_futile_drops || position.moves().is_empty(), "{sfen}");
    }
    shortened
}

#[test]
fn conventional_lengths_agree_with_the_exhaustive_search() {
    assert!(compare_lengths(60, 3) > 5);
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_conventional_lengths_agree_to_seven_plies() {
    println!("{} are shorter than with every drop counted", compare_lengths(1000, 7));
}

#[test]
fn futile_drops_are_left_out_unless_the_attacker_has_a_king() {
    let (line, solution) = answer("8k/7pp/9/9/9/9/9/9/R8 b 4p 1", Goal::SHORTEST);
    assert_eq!((line.as_str(), solution.omits_futile_drops), ("9i9a+", true));
    let (line, solution) = answer("8k/7pp/9/9/9/9/9/9/R7K b p 1", Goal::SHORTEST);
    assert_eq!((line.as_str(), solution.notes().len()), ("9i9a+ P*3a 9a3a", 0));
}

#[test]
fn declining_a_promotion_may_be_the_quicker_mate() {
    let (line, _) = answer("n+B1sS4/1R1g5/kLsB3R1/9/2n6/3L5/9/9/9 b 2Pp 1", Goal::SHORTEST);
    assert!(line.starts_with("8b9b ") && line.split(' ').count() == 11, "{line}");
}

#[test]
fn the_defender_may_be_to_move() {
    let (line, solution) = answer("4k4/4P4/4G4/9/9/9/9/9/9 w 2G 1", Goal::SHORTEST);
    assert_eq!(line.split(' ').count(), 2);
    assert_eq!(solution.notes(), ["left over in hand: G"]);
    assert_eq!(answer("4k4/4G4/4P4/9/9/9/9/9/9 w - 1", Goal::SHORTEST).0, "");
    let escapes = shogi("4k4/4P4/9/9/9/9/9/9/9 w - 1");
    let solution = solve(&mut Solver::new(1).unwrap(), escapes, Goal::SHORTEST, 1000);
    assert_eq!(solution.verdict, Verdict::NoMate);
}

#[test]
fn a_line_leaves_pieces_over_only_if_every_best_line_does() {
    /// Whether some line of best moves, `left` plies long, ends with the attacker's hand empty.
    fn may_end_empty(oracle: &mut Conventional, position: &Shogi, left: usize) -> bool {
        let moves = if left % 2 == 1 { position.all_checks() } else { position.moves() };
        let is_best = |mv| {
            let next = position.after(mv);
            let length = match left % 2 {
                1 => oracle.defend(&next, left - 1),
                _ if position.all_hand_backs(mv).is_some() => None,
                _ => oracle.attack(&next, left - 1),
            };
            length == Some(left - 1) && may_end_empty(oracle, &next, left - 1)
        };
        match left {
            0 => position.pieces_in_hand(!position.side()).is_empty(),
            _ => moves.into_iter().any(is_best),
        }
    }
    let (mut solver, mut empty) = (Solver::new(1).unwrap(), 0);
    for position in sample(600, random_problem) {
        let solution = solve(&mut solver, position, Goal::SHORTEST, 500);
        if let Verdict::Mate(line) = solution.verdict
            && solution.is_shortest
            && line.len() == 3
            && may_end_empty(&mut Conventional::default(), &position, 3)
        {
            assert_eq!(solution.leftovers, [], "{}", position.to_text(Notation::Usi));
            empty += 1;
        }
    }
    assert!(empty > 10, "{empty}");
}

#[test]
fn alternatives_are_the_other_checks_that_mate() {
    let (line, solution) = answer("4k4/9/4P4/9/9/9/9/9/9 b G 1", ALL_TURNS);
    assert_eq!(line, "G*5b");
    assert_eq!(solution.alternatives, [Alternatives { ply: 0, lines: vec![], is_complete: true }]);

    let (mut solver, mut listed) = (Solver::new(4).unwrap(), 0);
    for position in sample(150, random_problem) {
        let solution = solve(&mut solver, position, ALL_TURNS, 5000);
        let Verdict::Mate(line) = &solution.verdict else { continue };
        for turn in solution.alternatives.iter().filter(|turn| turn.is_complete) {
            let at = line[..turn.ply].iter().fold(position, |at, &mv| at.after(mv));
            let mut checks: Vec<_> = turn.lines.iter().map(|line| line[0]).collect();
            listed += checks.len();
            checks.push(line[turn.ply]);
            let is_listed = |mv| checks.iter().any(|&it| same_path(it, mv));
            for mv in at.all_checks().into_iter().filter(|&mv| !is_listed(mv)) {
                let length = Conventional::default().defend(&at.after(mv), 2);
                assert_eq!(length, None, "{}", at.to_text(Notation::Usi));
            }
            for other in &turn.lines {
                let end = other.iter().fold(at, |at, &mv| at.after(mv));
                assert!(other[0] != line[turn.ply] && end.is_in_check());
                assert!(end.moves().iter().all(|&mv| end.all_hand_backs(mv).is_some()));
            }
        }
    }
    assert!(listed > 20, "{listed}");
}

/// Whether two moves differ at most in promoting.
fn same_path(a: shogi::Move, b: shogi::Move) -> bool {
    (a.origin(), a.to()) == (b.origin(), b.to())
}
