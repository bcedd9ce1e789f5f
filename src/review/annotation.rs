//! A review as a record: comments on the moves, and better lines as variations.

use super::game_review::Review;
use super::judgement::Judgement;
use crate::base::Colour;
use crate::base::score::plies_to_mate;
use crate::game::Move;
use crate::record::{Format, GameRecord, Line, Style};
use crate::variant::{Board, Variant};

impl Review {
    /// The record with the review added to all that it held. The scores are in the form from which
    /// the programs that read `format` draw their graphs.
    pub fn annotated(&self, format: Format, style: Style) -> GameRecord {
        let mut record = self.record.clone();
        if self.judged().next().is_some() {
            let summaries = Colour::BOTH
                .map(|side| format!("{}: {}.", ["Sente", "Gote"][side], self.summary(side)));
            let summary = format!("Reviewed by Shishi.\n{}", summaries.join("\n"));
            record.comment = paragraphs([&record.comment, &summary]);
        }
        for (index, board) in self.boards().enumerate() {
            let Some(judgement) = &self.judgements[index] else { continue };
            let (comment, remark) =
                (&mut record.moves_mut()[index].comment, remark(judgement, &board, style));
            *comment = match format {
                Format::Pgn => {
                    paragraphs([&format!("{} {remark}", xboard_score(judgement)), comment])
                }
                _ => paragraphs([comment, &remark, &shogihome_score(judgement)]),
            };
            let better = &judgement.best.line;
            if judgement.is_fault() && !has_variation(&record, index, better) {
                record.add_variation(index, better).expect("a search's line is legal");
            }
        }
        record
    }
}

fn paragraphs<const N: usize>(texts: [&str; N]) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

fn remark(judgement: &Judgement, board: &Board, style: Style) -> String {
    let outlook = |it| format!("{} ({})", judgement.win_text(it), judgement.score_text(it));
    let outcome = format!("Sente {}.", outlook(&judgement.played));
    if !judgement.is_fault() {
        return outcome;
    }
    let (fault, best) = (judgement.fault_text(), style.move_text(board, judgement.best.line[0]));
    format!("{fault} {outcome} Better was {best}, with sente at {}.", outlook(&judgement.best))
}

/// The mover's score in hundreds, and the depth. XBoard takes them from the start of a comment.
fn xboard_score(judgement: &Judgement) -> String {
    const MATE_POINTS: i32 = 100_000;
    let (score, depth) = (judgement.played.score, judgement.played.depth.max(1));
    let points = match plies_to_mate(score) {
        Some(plies) => score.signum() * (MATE_POINTS + (plies.abs() + 2) / 2),
        None => judgement.variant.xboard_points(score),
    };
    format!("{:+.2}/{depth}", f64::from(points) / 100.0)
}

/// Sente's score, as ShogiHome stores that of its own analysis. It has no chu.
fn shogihome_score(judgement: &Judgement) -> String {
    let score = judgement.score(&judgement.played);
    let winner = if score > 0 { "先手" } else { "後手" };
    match plies_to_mate(score) {
        _ if judgement.variant != Variant::Shogi => String::new(),
        None => format!("#評価値={score}"),
        Some(0) => format!("#詰み={winner}勝ち"),
        Some(plies) => format!("#詰み={winner}勝ち:{}手", plies.abs()),
    }
}

/// An earlier review of the record may have left the same line.
fn has_variation(record: &GameRecord, index: usize, moves: &[Move]) -> bool {
    let is_same = |line: &Line| line.moves().iter().map(|it| it.mv()).eq(moves.iter().copied());
    record
        .lines()
        .iter()
        .any(|line| line.parent() == Some(0) && line.first_ply() == index && is_same(line))
}
