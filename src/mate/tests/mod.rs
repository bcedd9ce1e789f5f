mod composed;
mod conventions;
mod in_play;
mod lion_corners;

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;

use super::exhaustive::{Exhaustive, ProblemRules, assert_mating_line};
use super::tt::ProofTable;
use super::*;
use crate::base::ResourceError;
use crate::base::isa::Plain;
use crate::chu::{self, Chu, RuleSet};
use crate::game::{Game, GameLine, Mating, Notation, Searchable};
use crate::search::Playable;
use crate::search::{Control, Limits, Request, STACK_BYTES, Searcher};
use crate::shogi::{self, Shogi};

const RULE_SETS: [RuleSet; 2] = [RuleSet::Classic, RuleSet::Lishogi];

fn shogi(sfen: &str) -> Shogi {
    Shogi::from_text(sfen, Notation::Usi, Default::default()).unwrap()
}

/// The solver's steps in one unit of a test's budget.
const STEPS: u64 = 256;

/// Solves with every interposition counted, and stops when it is polled for the time after `polls`.
fn solve_for<G: Mating>(solver: &mut Solver, position: &G, polls: u64) -> Solution<G::Move> {
    let (attacker, asked) = (position.side(), Cell::new(0));
    let problem = Problem { position: *position, attacker, interpositions: Interpositions::All };
    let spent = |_| f64::from(asked.replace(asked.get() + 1) >= polls);
    solver.solve(&problem, Goal::SHORTEST, &Watch { spent: &spent, on_mate: &|_, _| () })
}

/// Solves within a budget of steps, and replays the line.
fn solve_with<G: ProblemRules>(
    solver: &mut Solver,
    position: &G,
    budget: u32,
) -> Solution<G::Move> {
    let solution =
        solve_for(solver, position, u64::from(budget) * STEPS / u64::from(G::POLL_INTERVAL));
    if let Verdict::Mate(line) = &solution.verdict {
        assert_mating_line(position, line);
    }
    solution
}

#[derive(Debug, Default)]
struct VerdictCounts {
    within_depth: usize,
    longer: usize,
    no_mate: usize,
    timeout: usize,
}

/// Compares the solver with the exhaustive search, as far as that sees.
fn compare<G: ProblemRules>(positions: &[G], depth: usize, budget: u32) -> VerdictCounts {
    let (mut solver, mut counts) = (Solver::new(16).unwrap(), VerdictCounts::default());
    for position in positions {
        let (sfen, mut exhaustive) = (position.to_text(Notation::Usi), Exhaustive::default());
        let expected = exhaustive.shortest(position, depth);
        let solution =
            solve_with(&mut solver, position, if expected.is_some() { !0 } else { budget });
        let found = match &solution.verdict {
            Verdict::Mate(line) if line.len() <= depth => {
                // Every move is the best: the mate that is left is never shorter than the line.
                let mut position = *position;
                for (played, pair) in line.chunks_exact(2).enumerate() {
                    position = position.after(pair[0]).after(pair[1]);
                    let left = line.len() - 2 * played - 2;
                    assert_eq!(exhaustive.shortest(&position, left), Some(left), "{sfen}");
                }
                counts.within_depth += 1;
                Some(line.len())
            }
            verdict => {
                *match verdict {
                    Verdict::Mate(_) => &mut counts.longer,
                    Verdict::NoMate => &mut counts.no_mate,
                    Verdict::Timeout => &mut counts.timeout,
                } += 1;
                None
            }
        };
        assert_eq!(found, expected, "{sfen}");
    }
    counts
}

/// Ten positions from each game: the last seven, and three from its second half.
fn self_play<G: Playable>(rules: G::Rules, games: u64) -> Vec<G> {
    let play = move |seed| {
        let (mut rng, mut searcher) = (fastrand::Rng::with_seed(seed), Searcher::new());
        let mut game = GameLine::new(G::start(rules));
        while game.outcome().is_none() && game.position().ply() < 2 * G::TYPICAL_PLIES {
            let limits = Limits { soft_nodes: Some(100), nodes: Some(1000), ..Limits::default() };
            let request = Request::new(game.clone(), limits);
            game.play(match game.position().ply() {
                ..8 => rng.choice(request.root_moves).unwrap(),
                _ => {
                    searcher.search(request, &Arc::new(Control::new()), &mut |_| ()).lines[0].moves
                        [0]
                }
            });
        }
        let line = &game.positions()[..game.moves().len()];
        let earlier = (0..3).map(|_| line[rng.usize(line.len() / 2..line.len() - 7)]);
        earlier.chain(line[line.len() - 7..].iter().copied()).collect::<Vec<_>>()
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || (0..games).flat_map(play).collect()).unwrap().join().unwrap()
}

fn chu_self_play(games_of_each_set: u64) -> Vec<Chu> {
    let play = |set| self_play::<Chu>(chu::Rules { set, ..Default::default() }, games_of_each_set);
    RULE_SETS.into_iter().flat_map(play).collect()
}

/// Scatters pieces over the top left corner, where the zone and the edges all matter.
fn scatter(rng: &mut fastrand::Rng, size: usize, pieces: &[String]) -> String {
    let mut board = vec![None; size * size];
    for piece in pieces.iter().rev() {
        board[rng.usize(..6) * size + rng.usize(..5)] = Some(piece);
    }
    crate::game::board_text::board_field(&board, size)
}

/// Crowded with the pieces that have rules of their own.
fn random_chu(rng: &mut fastrand::Rng) -> Chu {
    let names: Vec<_> =
        "N N +O O +H +D H D E +E K P P I L C S G F T X Q R B M".split(' ').collect();
    let mut pieces = vec!["k".to_owned()];
    for _ in 0..rng.usize(3..14) {
        let name = names[rng.usize(..names.len())];
        pieces.push(if rng.bool() { name.to_owned() } else { name.to_lowercase() });
    }
    let (set, okazaki, promote_on_entry) =
        (RULE_SETS[rng.usize(..2)], rng.bool(), rng.u8(..4) == 0);
    let rules = chu::Rules { set, okazaki, promote_on_entry, allow_repeats: false };
    Chu::from_text(&format!("{} b - 1", scatter(rng, 12, &pieces)), Notation::Usi, rules).unwrap()
}

fn random_shogi(rng: &mut fastrand::Rng) -> Shogi {
    let names: Vec<_> = "P P L N S G B R +P +B +R K".split(' ').collect();
    loop {
        let mut pieces = vec!["k".to_owned()];
        let mut hands = String::from(["P", "p", "Pp"][rng.usize(..3)]);
        for _ in 0..rng.usize(3..14) {
            let name = names[rng.usize(..names.len())];
            let name = if rng.bool() { name.to_owned() } else { name.to_lowercase() };
            if rng.u8(..4) == 0 { hands += &name } else { pieces.push(name) }
        }
        let sfen = format!("{} b {hands} 1", scatter(rng, 9, &pieces));
        if let Ok(position) = Shogi::from_text(&sfen, Notation::Usi, Default::default()) {
            return position;
        }
    }
}

fn sample<G>(count: usize, make: fn(&mut fastrand::Rng) -> G) -> Vec<G> {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..count).map(|_| make(&mut rng)).collect()
}

/// Walks at random through checks and defences. `may_omit` excuses a move that is not listed.
fn compare_lists<G: ProblemRules>(roots: &[G], may_omit: fn(&G, G::Move, bool) -> bool) {
    let mut rng = fastrand::Rng::with_seed(8);
    for root in roots {
        let mut position = *root;
        for attacks in [true, false].repeat(4) {
            let (sfen, mut listed) = (position.to_text(Notation::Usi), Vec::new());
            let exhaustive = if attacks {
                position.checks(Plain, &mut |edge| listed.push(edge));
                position.all_checks()
            } else {
                position.defences(Plain, &mut |edge| listed.push(edge));
                position.all_defences()
            };
            let mut reached = HashSet::new();
            for edge in &listed {
                let next = position.after(edge.mv);
                assert!(exhaustive.contains(&edge.mv), "{sfen}");
                assert_eq!(
                    (edge.key, edge.hand),
                    (next.problem_key(), next.packed_hand(root.side()))
                );
                reached.insert(next.key());
            }
            let distinct: HashSet<_> = listed.iter().map(|edge| edge.mv).collect();
            assert_eq!(distinct.len(), listed.len(), "{sfen}");
            for &mv in &exhaustive {
                let is_covered =
                    reached.contains(&position.after(mv).key()) || may_omit(&position, mv, attacks);
                assert!(is_covered, "{} in {sfen}", position.move_text(mv, Notation::Usi));
            }
            if attacks {
                let mate = Exhaustive::default().shortest(&position, 1);
                assert_eq!(
                    position.exact_mate_in_one(Plain, &mut || false).is_ok(),
                    mate.is_some(),
                    "{sfen}"
                );
            }
            let Some(edge) = rng.choice(listed) else { break };
            position = position.after(edge.mv);
        }
    }
}

#[test]
fn the_searchs_mate_in_one_is_a_mate() {
    let mut found = 0;
    for position in sample(20_000, random_chu).iter().filter(|at| !at.in_check(Plain)) {
        if let Some(mv) = position.mate_in_one(Plain) {
            assert_mating_line(position, &[mv]);
            found += 1;
        }
    }
    assert!(found > 50, "{found}");
}

#[test]
fn shogi_lists_every_check_and_defence() {
    compare_lists(&sample(2000, random_shogi), |_, _, _| false);
}

#[test]
fn chu_lists_every_check_and_defence_that_can_matter() {
    compare_lists(&sample(400, random_chu), cannot_matter);
}

/// Whether a promotion outdoes the move, or it is a check that loses the attacker's last royal.
fn cannot_matter(position: &Chu, mv: chu::Move, attacks: bool) -> bool {
    let piece = position.piece_on(mv.from());
    let promotes_too =
        |other: &chu::Move| other.promotes() && (other.from(), other.to()) == (mv.from(), mv.to());
    let is_outdone = !mv.promotes()
        && piece.gains_every_move()
        && !piece.is_pawn()
        && !piece.is_elephant()
        && position.moves().iter().any(promotes_too);
    let next = position.after(mv);
    let loses = |reply| next.after(reply).pieces(position.side(), chu::Class::Royal).is_empty();
    let has_royal = !next.pieces(position.side(), chu::Class::Royal).is_empty();
    is_outdone || attacks && has_royal && next.moves().into_iter().any(loses)
}

#[test]
fn crowded_corners_agree_with_the_exhaustive_search() {
    let shogi = compare(&sample(300, random_shogi), 5, 10);
    let chu = compare(&sample(60, random_chu), 3, 5);
    for counts in [shogi, chu] {
        assert!(counts.within_depth > 5 && counts.no_mate > 5, "{counts:?}");
    }
}

#[test]
fn self_play_agrees_with_the_exhaustive_search() {
    assert!(compare(&self_play::<Shogi>(Default::default(), 4), 5, 10).within_depth > 4);
    assert!(compare(&chu_self_play(1), 5, 10).within_depth > 0);
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_shogi_positions_from_self_play_agree_to_seven_plies() {
    println!("{:?}", compare(&self_play::<Shogi>(Default::default(), 100), 7, 400));
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_chu_positions_from_self_play_agree_to_seven_plies() {
    println!("{:?}", compare(&chu_self_play(50), 7, 100));
}

#[test]
#[ignore = "takes minutes"]
fn many_crowded_corners_agree_with_the_exhaustive_search() {
    println!("shogi: {:?}", compare(&sample(5000, random_shogi), 7, 20));
    println!("chu: {:?}", compare(&sample(1000, random_chu), 5, 20));
}

/// Positions with the length of their shortest mate.
fn shogi_problems() -> impl Iterator<Item = (Shogi, usize)> {
    include_str!("../../../tests/data/shogi-mates.jsonl").lines().map(|line| {
        let problem: serde_json::Value = serde_json::from_str(line).unwrap();
        (shogi(problem["sfen"].as_str().unwrap()), problem["length"].as_u64().unwrap() as usize)
    })
}

fn assert_shortest(solver: &mut Solver, position: &Shogi, plies: usize) -> u64 {
    let solution = solve_with(solver, position, !0);
    let is_right = matches!(&solution.verdict, Verdict::Mate(line) if line.len() == plies);
    assert!(is_right && solution.is_shortest, "{}", position.to_text(Notation::Usi));
    solution.nodes
}

#[test]
fn mates_from_games_are_solved_at_their_shortest() {
    let mut solver = Solver::new(16).unwrap();
    for (position, plies) in shogi_problems() {
        assert_shortest(&mut solver, &position, plies);
    }
}

#[test]
fn a_table_that_overflows_still_gives_whole_lines() {
    const ENTRIES: u64 = 500;
    let mut solver = Solver { tt: ProofTable::new(36 * ENTRIES as usize).unwrap() };
    let problems = shogi_problems().filter(|&(_, plies)| plies <= 9);
    let nodes = problems.map(|(position, plies)| assert_shortest(&mut solver, &position, plies));
    assert!(nodes.max().unwrap() > 10 * ENTRIES);
}

#[test]
fn a_stop_at_any_time_gives_a_whole_line_or_a_timeout() {
    let (position, _) = shogi_problems().last().unwrap();
    let mut solver = Solver::new(4).unwrap();
    let solutions = [0, 1, 4, 16, 32, 64, 128, 256]
        .map(|budget| (budget, solve_with(&mut solver, &position, budget)));
    assert_eq!(solutions[0].1.verdict, Verdict::Timeout);
    assert!(matches!(solutions[7].1.verdict, Verdict::Mate(_)));
    for (budget, solution) in solutions {
        assert_ne!(solution.verdict, Verdict::NoMate);
        assert!(solution.nodes <= u64::from(budget + 2) * STEPS);
    }
}

#[test]
fn a_board_packed_with_lions_is_given_up_within_one_node() {
    let sfen = format!("kn9+e/NN10{} b - 1", "/N1N1N1N1N1N1/1n1n1n1n1n1n".repeat(5));
    let position = Chu::from_text(&sfen, Notation::Usi, Default::default()).unwrap();
    let mut solver = Solver::new(1).unwrap();
    for polls in [0, 1, 2, 5, 20] {
        let solution = solve_for(&mut solver, &position, polls);
        assert!(solution.verdict == Verdict::Timeout && solution.nodes <= polls);
    }
    // There is a mate in one, but the hunt for it gives up between two of the hundreds of checks.
    let mut asked = 0;
    let mate = position.exact_mate_in_one(Plain, &mut || {
        asked += 1;
        asked == 5
    });
    assert!(
        mate.is_err() && asked == 5 && position.exact_mate_in_one(Plain, &mut || false).is_ok()
    );
}

#[test]
fn a_solver_forgets_the_last_problem() {
    let (position, plies) = shogi_problems().nth(20).unwrap();
    let mut solver = Solver::new(1).unwrap();
    let first = assert_shortest(&mut solver, &position, plies);
    assert_eq!(assert_shortest(&mut solver, &position, plies), first);
}

#[test]
fn too_much_memory_is_refused() {
    assert!(matches!(Solver::new(usize::MAX), Err(ResourceError::SolverMemory(usize::MAX))));
}
