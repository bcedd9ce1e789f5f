//! What `review` prints: a table for people, or lines of JSON.

use clap::builder::styling::{self, AnsiColor};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::base::{Colour, Score};
use crate::game::Move;
use crate::record::{GameRecord, Style};
use crate::review::{Judgement, Mark, Review};

const BOLD: styling::Style = styling::Style::new().bold();
const DIM: styling::Style = styling::Style::new().dimmed();
const PLAIN: styling::Style = styling::Style::new();

/// The text for one game. Each part is whole lines, and may hold terminal colours.
#[derive(Clone, Copy)]
pub struct Report {
    /// From 1.
    pub number: usize,
    /// How many games there are.
    pub total: usize,
    pub style: Style,
    pub is_json: bool,
}

#[derive(Serialize)]
struct JsonRow {
    game: usize,
    ply: usize,
    r#move: String,
    best: String,
    line: Vec<String>,
    score: Score,
    win: f64,
    loss: f64,
    mark: Option<&'static str>,
}

impl Report {
    pub fn head(self, review: &Review) -> String {
        if self.is_json {
            return String::new();
        }
        let Self { number, total, .. } = self;
        let gap = if number > 1 { "\n" } else { "" };
        let place = if total > 1 { format!("Game {number} of {total}: ") } else { String::new() };
        let [sente, gote] = Colour::BOTH.map(|side| review.player(side));
        let facts = review.facts().join(", ");
        let title = format!("{gap}{BOLD}{place}{sente} - {gote}{BOLD:#}\n{facts}\n");
        if review.judgements.is_empty() {
            return title + "It has no moves to review.\n";
        }
        let heading = self.columns("ply", "move", "score", "sente");
        format!("{title}\n{heading}  better\n")
    }

    pub fn row(self, record: &GameRecord, index: usize, judgement: &Judgement) -> String {
        let Judgement { played, best, .. } = judgement;
        if self.is_json {
            let row = JsonRow {
                game: self.number,
                ply: index + 1,
                r#move: played.line[0].to_string(),
                best: best.line[0].to_string(),
                line: best.line.iter().map(Move::to_string).collect(),
                score: judgement.score(played),
                win: judgement.win(played),
                loss: judgement.loss(),
                mark: judgement.mark().map(Mark::name),
            };
            return serde_json::to_string(&row).expect("it has no maps") + "\n";
        }
        let board = record.board_at(index);
        let mv = marked(self.style.move_text(&board, played.line[0]), judgement);
        let (score, win) = (judgement.score_text(played), judgement.win_text(played));
        let columns = self.columns(&(index + 1).to_string(), &mv, &score, &win);
        let better = self.style.line_text(&board, judgement.better_line()).join(" ");
        if judgement.is_fault() {
            let (tone, fault) = (tone(judgement), judgement.fault_text());
            let (best_win, blank) = (judgement.win_text(best), self.columns("", "", "", ""));
            format!("{tone}{columns}  {fault}{tone:#}\n{blank}  {better} (sente {best_win})\n")
        } else if better.is_empty() {
            columns + "\n"
        } else {
            format!("{columns}  {DIM}{better}{DIM:#}\n")
        }
    }

    pub fn foot(self, review: &Review) -> String {
        if self.is_json || review.judged().next().is_none() {
            return String::new();
        }
        let (mut text, points) = (String::new(), review.turning_points());
        if let Some((index, _)) = points.iter().max_by(|a, b| a.1.loss().total_cmp(&b.1.loss())) {
            let diagram = self.style.diagram(&review.record.board_at(*index));
            let ply = index + 1;
            text += &format!("\n{BOLD}Before move {ply}, which lost the most{BOLD:#}\n{diagram}");
            text += &format!("\n{BOLD}Turning points{BOLD:#}\n");
        }
        for (index, judgement) in points {
            let board = review.record.board_at(index);
            let [played, best] = [&judgement.played, &judgement.best];
            let [mv, better] = [played, best].map(|it| self.style.move_text(&board, it.line[0]));
            let [after, before] = [played, best].map(|it| judgement.mover_win_text(it));
            let (tone, mv) = (tone(judgement), marked(mv, judgement));
            let (ply, mover) = (index + 1, judgement.mover);
            text += &format!(
                "{ply:>4}  {tone}{mv}{tone:#} takes {mover} from {before} to {after}. \
                 Better was {better}.\n"
            );
        }
        text.push('\n');
        for side in Colour::BOTH {
            let name = review.record.headers.player(side).map(|name| format!(" ({name})"));
            let (title, name) = (["Sente", "Gote"][side], name.unwrap_or_default());
            text += &format!("{BOLD}{title}{name}:{BOLD:#} {}\n", review.summary(side));
        }
        text
    }

    fn columns(self, ply: &str, mv: &str, score: &str, win: &str) -> String {
        let width: usize = if self.style == Style::Japanese { 26 } else { 15 };
        let padding = " ".repeat(width.saturating_sub(mv.width()));
        format!("{ply:>4}  {mv}{padding} {score:>8} {win:>6}")
    }
}

fn marked(text: String, judgement: &Judgement) -> String {
    text + judgement.mark().map_or("", Mark::symbol)
}

fn tone(judgement: &Judgement) -> styling::Style {
    judgement.mark().map_or(PLAIN, |mark| match mark {
        Mark::Inaccuracy => AnsiColor::Magenta.on_default(),
        Mark::Mistake => AnsiColor::Yellow.on_default(),
        Mark::Blunder => AnsiColor::Red.on_default().bold(),
    })
}
