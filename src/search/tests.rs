use std::sync::Arc;

use super::*;
use crate::base::ResourceError;
use crate::base::isa::Plain;
use crate::base::score::{MATE, MAX_EVAL, WON};
use crate::chu::{self, Chu};
use crate::game::{Game, GameLine, Notation, Strictness, parse_position};
use crate::shogi::Shogi;

const LISHOGI: chu::Rules = chu::Rules {
    set: chu::RuleSet::Lishogi,
    promote_on_entry: false,
    okazaki: false,
    allow_repeats: false,
};

fn request<G: Playable>(position: &str, rules: G::Rules, depth: u32) -> Request<G> {
    let game = parse_position(position, Notation::Usi, rules).unwrap();
    Request::new(game, Limits { depth: Some(depth), ..Limits::default() })
}

/// Searches, and checks that every line reported is legal.
fn search_with<G: Playable>(searcher: &mut Searcher, request: Request<G>) -> Report<G::Move> {
    let start = request.game.clone();
    let mut check = |report: &Report<G::Move>| {
        for line in &report.lines {
            let mut game = start.clone();
            for &mv in &line.moves {
                assert!(game.legal_moves().contains(&mv), "{line:?}");
                game.play(mv);
            }
        }
    };
    let report = searcher.search(request, &Arc::new(Control::new()), &mut check);
    check(&report);
    report
}

fn best<G: Playable>(request: Request<G>) -> (String, i32) {
    let root = *request.game.position();
    let report = search_with(&mut Searcher::new(), request);
    (root.move_text(report.lines[0].moves[0], Notation::Usi), report.lines[0].score)
}

fn shogi(position: &str, depth: u32) -> (String, i32) {
    best(request::<Shogi>(position, Default::default(), depth))
}

#[test]
fn mates_are_scored_by_their_length() {
    assert_eq!(shogi("4k4/9/4P4/9/9/9/9/9/4K4 b G 1", 3), ("G*5b".into(), MATE - 1));
    assert_eq!(shogi("4k4/9/9/4P4/9/9/9/9/4K4 w 3G 1 moves 5a5b", 8).1, MATE - 3);
    let rooks = "k11/8R3/12/12/12/9R2/12/12/12/12/11p/4K7 b - 1";
    assert_eq!(best(request::<Chu>(rooks, Default::default(), 4)), ("3f3a+".into(), MATE - 1));
}

#[test]
fn a_lion_mate_beside_a_pinned_guard_is_foreseen() {
    let sfen = "lf2gkb5/avcstet1Nc1l/12/3p4+V1+E1/m2i8/p3pp6/5g6/7+d4/P1G5P3/AS8F1/1F3TTR4/L2C2K2C2 w - 240";
    let mut request = request::<Chu>(sfen, LISHOGI, 1);
    request.root_moves =
        vec![request.game.parse_move("5h6i", Notation::Usi, Strictness::Referee).unwrap()];
    assert_eq!(best(request).1, 2 - MATE);
}

#[test]
fn the_last_royal_is_taken_even_from_check() {
    let position = "k10R/12/12/12/12/12/12/12/12/12/12/r10K b - 1";
    let (mv, score) = best(request::<Chu>(position, Default::default(), 3));
    assert!(mv.starts_with("1a12a") && score == MATE - 1);
}

#[test]
fn a_mated_chu_king_still_has_a_legal_move() {
    let position = "k10R/11R/12/12/12/12/12/12/12/12/12/5K6 w - 1";
    assert_eq!(best(request::<Chu>(position, Default::default(), 3)).1, 2 - MATE);
}

#[test]
fn perpetual_check_is_avoided() {
    let cycle = "5a4a 5i4i 4a5a 4i5i";
    let position =
        format!("4k4/9/9/9/9/9/9/9/K5R2 b - 1 moves 3i5i {cycle} {cycle} 5a4a 5i4i 4a5a");
    let (mv, score) = shogi(&position, 8);
    assert!(mv != "4i5i" && score > 0);
}

#[test]
fn a_lost_side_takes_the_repetition_at_the_price_of_its_contempt() {
    let position = "8k/9/9/9/9/9/9/9/K8 b 2r2b 1 moves 9i9h 1a1b 9h9i 1b1a";
    let request = request::<Shogi>(position, Default::default(), 2);
    assert_eq!(best(Request { contempt: 25, ..request }), ("9i9h".into(), -25));
}

#[test]
fn the_ply_cap_draws() {
    let request = request::<Shogi>("8k/9/9/9/9/9/9/9/K8 b R 99", Default::default(), 4);
    assert_eq!(best(Request { max_plies: Some(100), ..request }).1, 0);
}

#[test]
fn baring_the_king_wins_only_under_lishogi_rules() {
    let position = "k11/12/12/12/12/5g6/5G6/12/12/12/12/11K b - 1";
    assert_eq!(best(request::<Chu>(position, LISHOGI, 3)), ("7g7f".into(), MATE - 1));
    assert!(best(request::<Chu>(position, Default::default(), 3)).1 < MAX_EVAL);
}

#[test]
fn multi_pv_gives_distinct_moves_best_first() {
    let request = Request { multi_pv: 99, ..request::<Chu>("startpos", LISHOGI, 4) };
    let lines = search_with(&mut Searcher::new(), request).lines;
    assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
    let firsts: std::collections::HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
    assert_eq!((lines.len(), firsts.len()), (36, 36));
}

fn assert_shallow_lines_have_a_reply<G: Playable>(rules: G::Rules) {
    let (mut searcher, mut game) = (Searcher::new(), GameLine::new(G::start(rules)));
    for depth in (2..=5).cycle().take(24) {
        searcher.clear();
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        let line = search_with(&mut searcher, Request::new(game.clone(), limits)).lines.remove(0);
        assert!(line.moves.len() >= 2, "{line:?}");
        game.play(line.moves[0]);
    }
}

#[test]
fn a_search_of_two_plies_or_more_has_a_reply_to_ponder_on() {
    assert_shallow_lines_have_a_reply::<Shogi>(Default::default());
    assert_shallow_lines_have_a_reply::<Chu>(LISHOGI);
}

#[test]
fn clearing_makes_a_search_repeat_exactly() {
    let mut searcher = Searcher::new();
    let mut nodes = || {
        searcher.clear();
        let chu = search_with(&mut searcher, request::<Chu>("startpos", LISHOGI, 6)).nodes;
        searcher.clear();
        (chu, search_with(&mut searcher, request::<Shogi>("startpos", Default::default(), 7)).nodes)
    };
    assert_eq!(nodes(), nodes());
}

#[test]
fn quiescence_search_sees_a_recapture_however_bad_its_history() {
    // The rook wins a pawn, and falls to the gold.
    let position = "k11/12/12/5g6/5p6/12/12/12/5R6/12/12/11K b - 1";
    let score = |pruning| {
        let mut request = request::<Chu>(position, Default::default(), 1);
        request.root_moves =
            vec![request.game.position().parse_move("7i7e", Notation::Usi).unwrap()];
        request.parameters.quiescence_pruning = pruning;
        best(request).1
    };
    assert_eq!(score(-100_000), score(100_000));
}

#[test]
fn a_node_limit_is_exact_and_a_stopped_search_still_answers() {
    let limited = |nodes| {
        Request::new(GameLine::new(Chu::start(LISHOGI)), Limits { nodes, ..Limits::default() })
    };
    assert_eq!(search_with(&mut Searcher::new(), limited(Some(5000))).nodes, 5000);
    let control = Arc::new(Control::new());
    control.stop();
    assert!(Searcher::new().search(limited(None), &control, &mut |_| {}).lines[0].depth >= 1);
}

#[test]
fn a_hash_size_that_cannot_be_had_is_refused() {
    assert!(matches!(Searcher::new().set_hash(1 << 40), Err(ResourceError::Memory(_))));
}

fn play_on_two_threads<G: Playable>(rules: G::Rules, plies: usize) {
    let mut searcher = Searcher::new();
    searcher.prepare::<G>(2).unwrap();
    let mut game = GameLine::new(G::start(rules));
    while game.outcome().is_none() && game.moves().len() < plies {
        let limits = Limits { nodes: Some(1500), ..Limits::default() };
        game.play(search_with(&mut searcher, Request::new(game.clone(), limits)).lines[0].moves[0]);
    }
    assert!(game.moves().len() > 20);
}

#[test]
fn whole_games_have_only_legal_lines() {
    play_on_two_threads::<Shogi>(Default::default(), 200);
    play_on_two_threads::<Chu>(Default::default(), 300);
    play_on_two_threads::<Chu>(LISHOGI, 300);
}

/// Plays a won game out against a shallow defence, and returns the longest mate announced.
fn play_out<G: Playable>(position: &str) -> i32 {
    let mut game = parse_position::<G>(position, Notation::Usi, Default::default()).unwrap();
    let mut searchers = [Searcher::new(), Searcher::new()];
    let mut announced: Vec<i32> = Vec::new();
    for ply in 0..300 {
        let limits = Limits { nodes: Some([12_000, 1000][ply % 2]), ..Limits::default() };
        let request = Request::new(game.clone(), limits);
        let line = search_with(&mut searchers[ply % 2], request).lines.remove(0);
        if ply % 2 == 0 && (line.score >= WON || !announced.is_empty()) {
            let plies = MATE - line.score;
            assert!(announced.last().is_none_or(|&last| plies < last), "{announced:?} {line:?}");
            announced.push(plies);
            let end = line.moves.iter().fold(*game.position(), |at, &mv| at.after(mv));
            let is_safe = |mv| end.is_safe(Plain, mv, end.in_check(Plain));
            assert!(end.decided().is_some() || !end.moves().into_iter().any(is_safe), "{line:?}");
            if plies == 1 {
                return announced[0];
            }
        }
        game.play(line.moves[0]);
    }
    panic!("no mate from {position}");
}

#[test]
fn a_shorter_search_of_the_same_position_keeps_the_mate() {
    let position = "sfen 12/12/12/12/12/12/12/12/3R8/4R7/k11/11K b - 1";
    let score = |searcher: &mut Searcher, depth| {
        search_with(searcher, request::<Chu>(position, Default::default(), depth)).lines[0].score
    };
    let mut searcher = Searcher::new();
    let mate = score(&mut searcher, 14);
    assert!(mate >= WON && score(&mut Searcher::new(), 1) < WON);
    assert!(score(&mut searcher, 1) >= mate);
}

#[test]
fn a_win_by_a_repetition_ban_is_not_remembered_as_a_mate() {
    let mut searcher = Searcher::new();
    let mut score_of_waiting = |position: &str| {
        let mut request = request::<Chu>(position, Default::default(), 2);
        request.root_moves =
            vec![request.game.position().parse_move("2l1l", Notation::Usi).unwrap()];
        search_with(&mut searcher, request).lines[0].score
    };
    // The king's only safe move would bring back the first position.
    let banned =
        score_of_waiting("sfen 12/k11/11R/12/12/12/12/12/1R10/12/12/11K b - 1 moves 1l2l 12b12a");
    let free = score_of_waiting("sfen k11/12/11R/12/12/12/12/12/1R10/12/12/10K1 b - 3");
    assert!(banned >= MAX_EVAL && free < MATE - 1, "{banned} {free}");
}

#[test]
fn a_mate_once_found_is_kept_and_shortened_and_shown_whole() {
    let longest = [
        play_out::<Chu>("4gkeg4/3stt1s4/3pppppp3/12/12/12/12/12/12/2R1QN1D1B2/12/5K6 b - 1"),
        play_out::<Chu>("12/12/12/4gk6/5s6/12/12/12/12/2R2D2B3/12/5K6 b - 1"),
        play_out::<Chu>("12/12/12/12/5k6/12/12/12/12/2R5R3/12/5K6 b - 1"),
        play_out::<Shogi>("ln1gkg1nl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b RB2S 1"),
    ];
    assert!(longest.iter().any(|&plies| plies >= 9), "{longest:?}");
}

#[test]
fn a_shortlist_drops_only_quiet_moves_and_no_evasion() {
    let searched = |position, shortlist| {
        let request = request::<Chu>(position, Default::default(), 2);
        let root = *request.game.position();
        let request = Request { shortlist, multi_pv: usize::MAX, ..request };
        let lines = search_with(&mut Searcher::new(), request).lines;
        let mut moves: Vec<_> =
            lines.iter().map(|line| root.move_text(line.moves[0], Notation::Usi)).collect();
        moves.sort();
        moves
    };
    let queen = "k11/12/12/12/12/5p6/12/5Q2g3/12/12/12/11K b - 1";
    let (all, few) = (searched(queen, None), searched(queen, Some(3)));
    assert_eq!(few.len(), 2 + 3);
    assert!(few.contains(&"7h7f".into()) && few.contains(&"7h4h".into()), "{few:?}");
    assert!(few.iter().all(|mv| all.contains(mv)), "{few:?}");
    assert_eq!(searched(queen, Some(all.len())), all);

    let check = "k10r/12/12/12/12/12/12/5Q6/12/12/12/11K b - 1";
    assert!(searched(check, None).len() > 1);
    assert_eq!(searched(check, Some(1)), searched(check, None));
}
