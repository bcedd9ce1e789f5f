//! The judgements of a whole game, and what they add up to.

use super::appraisal::after_move;
use super::judgement::{Judgement, Mark, percent};
use crate::base::Colour;
use crate::record::{GameRecord, GameResult, Headers};
use crate::variant::Board;

/// A move's accuracy halves with each loss of this much.
const HALVING_LOSS: f64 = 0.05;
/// A game is decided when a side's expected result is this high.
const DECIDED: f64 = 0.95;
const TURNING_POINTS: usize = 3;
/// Less than any mark, since a long game can be lost by small steps alone.
const LEAST_TURNING_LOSS: f64 = 0.02;

/// A game with the judgements of its moves.
#[derive(Clone, Debug)]
pub struct Review {
    /// The game.
    pub record: GameRecord,
    /// One for each move of the main line: `None` until it has been judged.
    pub judgements: Vec<Option<Judgement>>,
}

impl Review {
    /// With no move judged.
    pub fn new(record: GameRecord) -> Self {
        Self { judgements: vec![None; record.moves().len()], record }
    }

    /// The judgements so far, each with the index of its move.
    pub fn judged(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        self.judgements.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)))
    }

    /// From 0 to 1: a mean over a side's moves, each of which counts 1 if it lost nothing, and half
    /// as much for every 0.05 that it lost. Moves that leave a decided game decided do not count,
    /// since any move would have done. `None` if no move counts.
    pub fn accuracy(&self, side: Colour) -> Option<f64> {
        let matters = |judgement: &&Judgement| {
            let wins = [&judgement.played, &judgement.best].map(|it| judgement.win(it));
            !wins.iter().all(|&win| win > DECIDED) && !wins.iter().all(|&win| win < 1.0 - DECIDED)
        };
        let accuracy = |judgement: &Judgement| (-judgement.loss() / HALVING_LOSS).exp2();
        let accuracies: Vec<_> = self.moves_of(side).filter(matters).map(accuracy).collect();
        (!accuracies.is_empty()).then(|| accuracies.iter().sum::<f64>() / accuracies.len() as f64)
    }

    /// How many of a side's moves have this mark.
    pub fn count(&self, side: Colour, mark: Mark) -> usize {
        self.moves_of(side).filter(|judgement| judgement.mark() == Some(mark)).count()
    }

    /// Up to three moves that lost the most, in the order of the game.
    pub fn turning_points(&self) -> Vec<(usize, &Judgement)> {
        let mut points: Vec<_> =
            self.judged().filter(|(_, it)| it.loss() >= LEAST_TURNING_LOSS).collect();
        points.sort_by(|(_, a), (_, b)| b.loss().total_cmp(&a.loss()));
        points.truncate(TURNING_POINTS);
        points.sort_by_key(|&(index, _)| index);
        points
    }

    /// A player's name, or else `Sente` or `Gote`.
    pub fn player(&self, side: Colour) -> &str {
        self.record.headers.player(side).unwrap_or(["Sente", "Gote"][side])
    }

    /// A line on one side's play, such as `accuracy 81%, 2 inaccuracies, 1 mistake, 0 blunders`.
    pub fn summary(&self, side: Colour) -> String {
        let accuracy = self.accuracy(side).map(|it| format!("accuracy {}", percent(it)));
        let counts = Mark::ALL.map(|mark| match self.count(side, mark) {
            1 => format!("1 {}", mark.name()),
            count => format!("{count} {}", ["inaccuracies", "mistakes", "blunders"][mark as usize]),
        });
        accuracy.into_iter().chain(counts).collect::<Vec<_>>().join(", ")
    }

    /// The kind of game, and its event, date and result where the record has them.
    pub fn facts(&self) -> Vec<String> {
        let mut game = self.record.start().variant().game_name().to_owned();
        game[..1].make_ascii_uppercase();
        let header = |key| self.record.headers.get(key).map(str::to_owned);
        let facts = [Some(game), header(Headers::EVENT), header(Headers::DATE), self.result_text()];
        facts.into_iter().flatten().collect()
    }

    /// Such as `Gote won (resignation)`. `None` for an unfinished game.
    pub(crate) fn result_text(&self) -> Option<String> {
        let ending = self.record.ending()?;
        let result = match ending.result {
            GameResult::Win(winner) => format!("{} won", self.player(winner)),
            GameResult::Draw => "Drawn".to_owned(),
            GameResult::Unfinished => return None,
        };
        let reason = ending.termination.to_string().replace(char::is_control, " ");
        Some(if reason.is_empty() { result } else { format!("{result} ({reason})") })
    }

    /// The board before each move of the main line.
    pub(super) fn boards(&self) -> impl Iterator<Item = Board> {
        self.record.moves().iter().scan(self.record.start().clone(), |board, recorded| {
            let next = after_move(board, recorded.mv());
            Some(std::mem::replace(board, next))
        })
    }

    fn moves_of(&self, side: Colour) -> impl Iterator<Item = &Judgement> {
        self.judgements.iter().flatten().filter(move |judgement| judgement.mover == side)
    }
}
