//! The solver inside a search.

use super::*;
use crate::game::parse_position;
use crate::search::PvLine;

fn best_line<G: Playable>(
    searcher: &mut Searcher,
    game: &GameLine<G>,
    nodes: u64,
    uses_solver: bool,
) -> PvLine<G::Move> {
    let request = Request { uses_solver, ..Request::new(game.clone(), Limits::nodes(nodes)) };
    searcher.search(request, &Arc::new(Control::new()), &mut |_| ()).lines.remove(0)
}

fn long_problems() -> impl Iterator<Item = Shogi> {
    shogi_problems().filter(|&(_, plies)| plies >= 7).map(|(position, _)| position)
}

/// Plays against a defender that has the solver too. Each mate announced must be nearer than the last.
fn assert_played_out<G: Playable>(attacker: &mut Searcher, mut game: GameLine<G>, mut plies: i32) {
    let mut defender = Searcher::new();
    loop {
        let line = best_line(attacker, &game, 300, true);
        let announced = line.mate_in().expect("the mate is kept");
        assert!((1..=plies).contains(&announced), "{announced} after {plies}");
        game.play(line.moves[0]);
        if game.outcome().is_some() || game.position().safe_moves().is_empty() {
            return;
        }
        game.play(best_line(&mut defender, &game, 1000, true).moves[0]);
        plies = announced - 2;
    }
}

#[test]
fn long_mates_are_found_sooner_and_played_out() {
    let (mut with_solver, mut without) = (0, 0);
    for game in long_problems().map(GameLine::new) {
        let plain = best_line(&mut Searcher::new(), &game, 5000, false);
        without += usize::from(plain.mate_in().is_some());
        let mut searcher = Searcher::new();
        let line = best_line(&mut searcher, &game, 5000, true);
        assert_eq!(best_line(&mut Searcher::new(), &game, 5000, true).moves, line.moves);
        if let Some(plies) = line.mate_in().filter(|_| plain.mate_in().is_none()) {
            assert_mating_line(game.position(), &line.moves);
            assert_played_out(&mut searcher, game, plies);
        }
        with_solver += usize::from(line.mate_in().is_some());
    }
    assert!(with_solver > without, "{with_solver} and {without}");
}

#[test]
fn fewer_moves_walk_into_a_long_mate() {
    let mut solver = Solver::new(4).unwrap();
    let mut blunders = |uses_solver| {
        let threatened = shogi_problems().filter(|(at, plies)| *plies >= 7 && !at.is_in_check());
        let is_mated = |(mut position, _): (Shogi, usize)| {
            position.apply_null(Plain);
            let game = GameLine::new(shogi(&position.to_text(Notation::Usi)));
            let line = best_line(&mut Searcher::new(), &game, 5000, uses_solver);
            let solution = solve_with(&mut solver, &game.position().after(line.moves[0]), 1);
            line.mate_in().is_none() && matches!(solution.verdict, Verdict::Mate(_))
        };
        threatened.map(is_mated).filter(|&is_mated| is_mated).count()
    };
    let (with_solver, without) = (blunders(true), blunders(false));
    assert!(with_solver < without, "{with_solver} and {without}");
}

fn shogi_line(text: &str) -> GameLine<Shogi> {
    parse_position(text, Notation::Usi, Default::default()).unwrap()
}

#[test]
fn a_mate_is_kept_when_the_first_iteration_often_changes_its_move() {
    let sfen = "2+N3knl/2GGS1s2/pp1+N2ppb/2g2r2p/P2p2L2/4P1PPP/1P1PKP3/4S4/L1+p5+r w G3Pbsnl 1";
    let (mut searcher, game) = (Searcher::new(), shogi_line(sfen));
    let plies = best_line(&mut searcher, &game, 5000, true).mate_in().expect("there is a mate");
    assert_played_out(&mut searcher, game, plies);
}

#[test]
fn a_move_that_draws_by_repetition_is_not_refuted() {
    let sfen = "l7l/2+P+N2gk1/p2S1g1p1/8p/5PpP1/P2P+bp2P/1Pp3P2/1G2PN1R1/L1b+p1K1NL w R2Pg3sn 1";
    let cycle = "3b4b 7b8b 4b3b 8b7b ";
    let game = shogi_line(&format!("{sfen} moves {} 3b4b 7b8b 4b3b", cycle.repeat(2)));
    let line = best_line(&mut Searcher::new(), &game, 20_000, true);
    assert_eq!((Shogi::unpack_move(line.moves[0]).to_string().as_str(), line.score), ("8b7b", 0));
}

#[test]
fn a_stop_does_not_trade_a_long_defence_for_a_mate_in_one() {
    let game = shogi_line(
        "lns6/2s1+N4/2pp2b1+r/2k6/pP7/2+r6/+b+s1PPPP2/3GK2+p1/4G4 w 2P2gs2n3l7p 1 moves N*4f",
    );
    for nodes in (2000..24_000).step_by(3000) {
        let next =
            game.position().after(best_line(&mut Searcher::new(), &game, nodes, true).moves[0]);
        assert!(next.exact_mate_in_one(Plain, &mut || false).is_err(), "{nodes}");
    }
}

fn find<G: Mating>(finder: &mut MateFinder, text: &str, rules: G::Rules) -> Verdict<G::Move> {
    let game = parse_position::<G>(text, Notation::Usi, rules).unwrap();
    let burst = Burst { plies: 99, nodes: 10_000, should_stop: &|| false };
    finder.find(&game, game.position(), burst).0
}

#[test]
fn a_proof_is_not_reused_with_other_pieces_in_play() {
    let mut finder = MateFinder::new().unwrap();
    let mut with_hand = |hand| {
        find::<Shogi>(
            &mut finder,
            &format!("8k/7pp/9/9/9/9/9/9/R7K b {hand} 1"),
            Default::default(),
        )
    };
    assert!(matches!(with_hand("p"), Verdict::Mate(_)));
    assert_eq!(with_hand("g"), Verdict::NoMate);
}

#[test]
fn a_mate_does_not_pass_through_a_position_of_the_game() {
    let find =
        |text: &str| find::<Shogi>(&mut MateFinder::new().unwrap(), text, Default::default());
    let (position, plies) = shogi_problems().nth(12).unwrap();
    let sfen = position.to_text(Notation::Usi);
    let Verdict::Mate(line) = find(&sfen) else { panic!("{sfen}") };
    assert!(line.len() >= plies);

    // As if the game had been where the first check leads.
    let (checked, mut finder) = (position.after(line[0]), MateFinder::new().unwrap());
    let burst = Burst { plies: 99, nodes: 10_000, should_stop: &|| false };
    let (verdict, _) = finder.find(&GameLine::new(checked), &position, burst);
    assert!(!matches!(verdict, Verdict::Mate(other) if other[0] == line[0]));
}

#[test]
fn a_chu_mate_is_played_out_in_each_rule_set() {
    for set in RULE_SETS {
        let rules = chu::Rules { set, ..Default::default() };
        let sfen = "11p/8N1k1/7n4/12/7e4/12/12/12/12/12/12/KGG9 b - 1";
        let Verdict::Mate(line) = find::<Chu>(&mut MateFinder::new().unwrap(), sfen, rules) else {
            panic!("{set:?}")
        };
        let game = parse_position::<Chu>(sfen, Notation::Usi, rules).unwrap();
        assert_played_out(&mut Searcher::new(), game, line.len() as i32);
    }
}
