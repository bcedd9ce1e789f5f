//! Ends a game early by the engines' scores or by its length, as cutechess-cli does.

use serde::Serialize;

use crate::base::{Colour, Score};

/// A side loses once it has scored `-score` or less for `moves` moves in a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ResignRule {
    pub moves: usize,
    pub score: Score,
    /// The opponent must have scored `score` or more for as long.
    pub two_sided: bool,
}

/// A draw once both sides have scored within `score` of zero for `moves` moves in a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DrawRule {
    /// The rule applies once each side has made this many moves.
    pub from_move: usize,
    pub moves: usize,
    pub score: Score,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// A draw once each side has made this many moves, the opening's included.
    pub max_moves: Option<usize>,
}

impl Adjudication {
    /// The winner and the reason, if a rule ends the game now. `scores` has the score that came
    /// with each ply of the game, for the side that played it. `mover` played the last.
    pub(super) fn adjudicate(
        &self,
        scores: &[Option<Score>],
        mover: Colour,
    ) -> Option<(Option<Colour>, &'static str)> {
        let holds = |plies_back: usize, moves: usize, test: &dyn Fn(i64) -> bool| {
            let own = scores.iter().rev().skip(plies_back).step_by(2).take(moves);
            own.flatten().filter(|&&score| test(score.into())).count() == moves
        };
        if let Some(ResignRule { moves, score, two_sided }) = self.resign
            && holds(0, moves, &|own| -own >= score.into())
            && (!two_sided || holds(1, moves, &|own| own >= score.into()))
        {
            return Some((Some(!mover), "adjudication"));
        }
        if let Some(DrawRule { from_move, moves, score }) = self.draw
            && scores.len() / 2 >= from_move
            && (0..2).all(|back| holds(back, moves, &|own| own.abs() <= score.into()))
        {
            return Some((None, "adjudication"));
        }
        self.max_moves.filter(|&most| scores.len() / 2 >= most).map(|_| (None, "max moves"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply that ends the game, and its winner. A score of 99 stands for none.
    fn end(rules: Adjudication, scores: &[Score]) -> Option<(usize, Option<Colour>)> {
        let scores: Vec<_> = scores.iter().map(|&score| (score != 99).then_some(score)).collect();
        (1..=scores.len()).find_map(|plies| {
            let (winner, _) = rules.adjudicate(&scores[..plies], Colour::BOTH[(plies - 1) % 2])?;
            Some((plies, winner))
        })
    }

    #[test]
    fn a_resignation_needs_an_unbroken_run() {
        let rules = |two_sided| Adjudication {
            resign: Some(ResignRule { moves: 2, score: 500, two_sided }),
            ..Adjudication::default()
        };
        let scores = [0, -500, 0, 99, 0, -500, 600, -700, 500, -700];
        assert_eq!(end(rules(false), &scores), Some((8, Some(Colour::Sente))));
        assert_eq!(end(rules(true), &scores), Some((10, Some(Colour::Sente))));
    }

    #[test]
    fn a_draw_needs_both_sides_and_its_move_number() {
        let draw = Some(DrawRule { from_move: 3, moves: 2, score: 10 });
        let rules = Adjudication { draw, ..Adjudication::default() };
        assert_eq!(end(rules, &[0; 9]), Some((6, None)));
        assert_eq!(end(rules, &[0, 0, 0, Score::MIN, 0, 10, -10, 0]), Some((8, None)));
        assert_eq!(end(Adjudication { max_moves: Some(2), ..rules }, &[50; 9]), Some((4, None)));
    }
}
