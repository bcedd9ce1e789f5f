use indicatif::ProgressBar;

use super::*;
use crate::chu::Chu;
use crate::game::{Game, MoveOrdering, Notation};
use crate::search::{SampledNode, Searcher};
use crate::shogi::Shogi;
use crate::train::self_play::SelfPlay;

fn examples<G: Trainable>(games: u32, nodes: u32) -> Vec<Example<G>> {
    let run = SelfPlay { seed: 7, games, nodes, rule_set: None, network: None };
    collect(&run, &ProgressBar::hidden()).into_iter().flatten().collect()
}

/// How much more often the policy brings the best move among the first six than history alone does.
fn gain<G: Trainable>(policy: Policy, examples: &[Example<G>]) -> f64 {
    let examples: Vec<_> = examples.iter().collect();
    hit_rates(policy, &examples, [6])[0] - hit_rates(Policy::new(&[]), &examples, [6])[0]
}

#[test]
fn the_embedded_policies_have_a_weight_for_each_feature() {
    fn check<G: Trainable>(file: &[u8]) {
        let blank = Policy::file::<G>(&vec![0; G::MOVE_FEATURES + G::MOVE_PLACES]);
        assert!(file.starts_with(&blank[..Policy::HEADER_BYTES]), "{}", G::NAME);
        assert_eq!(file.len(), blank.len(), "{}", G::NAME);
    }
    check::<Chu>(include_bytes!("../../chu/policy.bin"));
    check::<Shogi>(include_bytes!("../../shogi/policy.bin"));
}

#[test]
fn the_embedded_policies_bring_good_moves_forward_in_new_games() {
    assert!(gain(Chu::POLICY, &examples::<Chu>(2, 3000)) > 0.1);
    assert!(gain(Shogi::POLICY, &examples::<Shogi>(4, 3000)) > 0.1);
}

#[test]
fn training_improves_the_order_in_other_games() {
    let examples = examples::<Shogi>(24, 3000);
    let (held_out, training) = examples.split_at(examples.len() / 3);
    let file = fit(training.iter().collect());
    let gain = gain(Policy::new(&file), held_out);
    assert!(gain > 0.03, "{gain}");
}

#[test]
fn only_the_moves_near_the_best_get_a_score() {
    // The pawn attacks the rook.
    let sfen = "2g1k1g2/pppp1pppp/9/4s4/4p4/4R4/9/PPPP1PPPP/2G1K1G2 b - 1";
    let position = Shogi::from_text(sfen, Notation::Usi, Default::default()).unwrap();
    let read = |text| (position.parse_move(text, Notation::Usi).unwrap(), 0);
    let moves = ["1h1g", "5f5h", "9h9g"].map(read).into();
    let node = SampledNode { position, depth: 3, alpha: 0, moves };
    for depth in 1..=3 {
        let scores = Searcher::new().score_moves(&node, depth, 250);
        assert_eq!(Vec::from_iter(scores.iter().map(Option::is_some)), [false, true, false]);
    }
}
