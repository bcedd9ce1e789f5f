//! Scores stored games with the network in training, which makes the fit TD(λ).
//!
//! Stored scores teach only what pays off within the horizon. Scores that follow the fit carry each
//! lesson a horizon further back every time, with none of a long horizon's noise.

use super::games::SelfPlayGame;

/// A search's score is that of a position a few plies on. Its own would teach a position nothing.
const LOOKAHEAD: usize = 2;

/// `evaluations` are those of some positions, with their plies, in order. Each ply gets the first
/// that is at least [`LOOKAHEAD`] plies later. The last plies have none, and keep their scores.
pub fn rescore(game: &mut SelfPlayGame, evaluations: impl Iterator<Item = (usize, f32)>) {
    let mut next = game.random_plies;
    for (ply, score) in evaluations {
        while next + LOOKAHEAD <= ply {
            game.plies[next].score = [score, -score][(ply - next) % 2] as i16;
            next += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::games::ScoredMove;

    #[test]
    fn a_ply_is_scored_for_its_mover_by_the_next_evaluation_two_or_more_plies_on() {
        let (sfen, plies) = (String::new(), vec![ScoredMove { move_word: 0, score: 7 }; 7]);
        let mut game =
            SelfPlayGame { number: 0, rule_set: 0, sfen, random_plies: 1, plies, winner: None };
        rescore(&mut game, [(1, 10.0), (4, 40.0), (5, 50.0), (6, 60.0)].into_iter());
        let scores = Vec::from_iter(game.plies.iter().map(|ply| ply.score));
        assert_eq!(scores, [7, -40, 40, 50, 60, 7, 7]);
    }
}
