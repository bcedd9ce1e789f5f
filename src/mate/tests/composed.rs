//! Small problems that each turn on one rule.

use super::*;

/// A position from its top ranks and its bottom ones.
fn chu(top: &[&str], bottom: &[&str], set: RuleSet) -> Chu {
    let ranks = [top, &vec!["12"; 12 - top.len() - bottom.len()], bottom].concat();
    let rules = chu::Rules { set, ..Default::default() };
    Chu::from_text(&format!("{} b - 1", ranks.join("/")), Notation::Usi, rules).unwrap()
}

/// The shortest mate in USI notation, or `nomate`.
fn answer<G: ProblemRules>(position: G) -> String {
    let solution = solve_with(&mut Solver::new(4).unwrap(), &position, 5000);
    match solution.verdict {
        Verdict::Mate(line) if solution.is_shortest => {
            let texts = line.iter().map(|&mv| position.move_text(mv, Notation::Usi));
            texts.collect::<Vec<_>>().join(" ")
        }
        Verdict::NoMate => "nomate".to_owned(),
        verdict => panic!("{verdict:?}"),
    }
}

#[test]
fn a_pawn_may_not_be_dropped_to_mate() {
    assert_eq!(answer(shogi("7nk/9/7G1/9/9/9/9/9/9 b P 1")), "nomate");
    assert_eq!(answer(shogi("7nk/9/7G1/9/9/9/9/9/9 b L 1")), "L*1b");
}

#[test]
fn a_rook_declines_to_promote_so_that_a_pawn_may_be_dropped() {
    let position = shogi("8k/5+P2B/5RR2/9/9/9/9/9/9 b P 1");
    assert_eq!(answer(position), "3c3a 1a1b P*1c 1b2b 4b3b");
}

#[test]
fn an_interposition_counts_even_when_it_only_delays() {
    let with_hand = |hand| answer(shogi(&format!("8k/7pp/9/9/9/9/9/9/R8 b {hand} 1")));
    assert_eq!(with_hand("-"), "9i9a+");
    assert_eq!(with_hand("p"), "9i9a+ P*3a 9a3a");
    assert_eq!(with_hand("g"), "nomate");
}

#[test]
fn endless_checks_are_no_mate() {
    assert_eq!(answer(shogi("8k/9/9/9/9/9/9/9/+R8 b - 1")), "nomate");
    for set in RULE_SETS {
        assert_eq!(answer(chu(&["k11"], &["1R10"], set)), "nomate");
    }
}

#[test]
fn a_side_with_no_king_cannot_be_mated() {
    assert_eq!(answer(shogi("8p/9/9/9/9/9/9/9/R8 b G 1")), "nomate");
    assert_eq!(answer(chu(&["11p"], &["N11"], RuleSet::Classic)), "nomate");
}

#[test]
fn a_lion_takes_a_lion_and_goes_on_to_check() {
    for set in RULE_SETS {
        let position = chu(&["11p", "8N1k1", "7n4", "12", "7e4"], &[], set);
        assert_eq!(answer(position), "4b5c4c 2b1b 4c3c");
    }
}

#[test]
fn one_royal_is_taken_with_check_to_the_other() {
    for set in RULE_SETS {
        let position = chu(&["12", "10k1", "12", "10+e1", "11N"], &[], set);
        assert_eq!(answer(position), "1e2d1d 2b3a 1d3c");
    }
}

#[test]
fn a_new_prince_answers_a_check() {
    for set in RULE_SETS {
        let back_rank = |piece| chu(&["11k", "10pp"], &[piece, "12", "12", "12", "R11"], set);
        assert_eq!(answer(back_rank("3t8")), "12l12a+");
        let solution = solve_with(&mut Solver::new(1).unwrap(), &back_rank("3e8"), 10);
        assert!(!matches!(solution.verdict, Verdict::Mate(line) if line.len() == 1));
    }
}

#[test]
fn a_check_that_loses_the_attackers_last_royal_is_no_mate() {
    for set in RULE_SETS {
        assert_eq!(answer(chu(&["11k", "10pp"], &["KR10"], set)), "11l11a+");
        assert_eq!(answer(chu(&["11k", "10pp"], &["r11", "KR10"], set)), "nomate");
    }
}

#[test]
fn a_king_may_not_counter_strike_its_way_out_of_check() {
    let corner = ["nk10", "12", "O11"];
    assert_eq!(answer(chu(&corner, &["11K"], RuleSet::Classic)), "12c12a+");
    // lishogi exempts the kirin that has just promoted.
    assert_eq!(answer(chu(&corner, &["11K"], RuleSet::Lishogi)), "nomate");
    let crowded = ["+ok10", "3+d8", "O11", "2O9", "M4x6", "2K9"];
    assert_eq!(answer(chu(&crowded, &[], RuleSet::Classic)), "12c12a+");
}
