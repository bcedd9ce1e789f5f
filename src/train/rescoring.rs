//! Scores stored games with the network in training, which makes the fit TD(λ).
//!
//! Stored scores teach only what pays off within the horizon. Scores that follow the fit carry each
//! lesson a horizon further back every time, with none of a long horizon's noise.

use super::games::SelfPlayGame;
use super::trainable::Trainable;
use crate::base::isa::dispatch;
use crate::nnue::AccumulatorStack;

/// A search's score is that of a position a few plies on. Its own would teach a position nothing.
const LOOKAHEAD: usize = 2;

/// Each ply gets the evaluation of the first quiet position at least [`LOOKAHEAD`] plies later. The
/// last plies have none, and keep their scores. `None` if the game breaks the rules.
pub fn rescored<G: Trainable>(
    game: &SelfPlayGame,
    evaluator: &mut AccumulatorStack<G>,
) -> Option<SelfPlayGame> {
    let (mut copy, mut next) = (game.clone(), game.random_plies);
    game.replay_quiet(|index, position: &G| {
        let score = dispatch!(isa => evaluator.evaluate_alone(isa, position)) as i16;
        while next + LOOKAHEAD <= index {
            copy.plies[next].score = [score, -score][(index - next) % 2];
            next += 1;
        }
    })?;
    Some(copy)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::MoveWord;
    use crate::base::isa::Plain;
    use crate::game::{Game, Notation};
    use crate::shogi::Shogi;
    use crate::train::games::ScoredMove;

    #[test]
    fn a_ply_is_scored_for_its_mover_by_the_next_quiet_position_two_or_more_plies_on() {
        let mut position = Shogi::start(Default::default());
        let (mut plies, mut evaluations) = (Vec::new(), Vec::new());
        // The bishops are exchanged at the third and fourth moves.
        for text in "7g7f 3c3d 8h2b+ 3a2b 7i8h 2b3c 8h7g".split(' ') {
            let mv = position.parse_move(text, Notation::Usi).unwrap();
            plies.push(ScoredMove { move_word: mv.word(), score: 7 });
            evaluations.push(AccumulatorStack::new(None).evaluate(Plain, &position, 0) as i16);
            position = position.after(mv);
        }
        let sfen = String::new();
        let game =
            SelfPlayGame { number: 0, rule_set: 0, sfen, random_plies: 1, plies, winner: None };
        let game = rescored::<Shogi>(&game, &mut AccumulatorStack::new(None)).unwrap();
        let [.., fifth, sixth, seventh] = evaluations[..] else { unreachable!() };
        let scores = Vec::from_iter(game.plies.iter().map(|ply| ply.score));
        assert_eq!(scores, [7, -fifth, fifth, sixth, seventh, 7, 7]);
    }
}
