//! Writes KIF: Kakinoki's for shogi, and lishogi's for chu.

use std::fmt::Write;
use std::time::Duration;

use super::entry::{Entry, starts_like_move};
use crate::base::Colour;
use crate::game::{Move, Notation, Square};
use crate::record::ending::{Ending, GameResult};
use crate::record::game_record::{GameRecord, Line, comment_lines};
use crate::record::headers::Keys;
use crate::record::notation::japanese::{self, HANDICAP_SIDES, SIDES};
use crate::record::notation::{kanji, moving_piece};
use crate::record::overrides::headers_with_rules;
use crate::variant::{Board, Handicap, Variant};

/// The handicaps whose names every program knows, and means the same by. Others get a board.
const NAMED_HANDICAPS: [&str; 10] = [
    "lance",
    "right-lance",
    "bishop",
    "rook",
    "rook-lance",
    "2-piece",
    "4-piece",
    "6-piece",
    "8-piece",
    "10-piece",
];
/// lishogi refuses a file with one of these.
const NOT_IN_CHU: [&str; 2] = ["反則負け", "不詰"];

struct Writer {
    text: String,
    board: Board,
    is_chu: bool,
    sides: [&'static str; 2],
    /// For each move on the board, the time that its player has used up to then.
    totals: Vec<Duration>,
}

pub fn write(record: &GameRecord) -> String {
    let (board, handicap) = (record.start().clone(), Handicap::of(record.start()));
    let mut writer = Writer {
        text: "#KIF version=2.0 encoding=UTF-8\n".to_owned(),
        is_chu: board.variant().is_same_game(Variant::ChuClassic),
        board,
        sides: if handicap.is_some() { HANDICAP_SIDES } else { SIDES },
        totals: Vec::new(),
    };
    writer.head(record, handicap);
    // A variation belongs to the latest line that has its move, so the latest moves' come first.
    let (variations, mut due) = (record.variations(), vec![0]);
    let first_ply = |&index: &usize| record.lines[index].first_ply;
    while let Some(index) = due.pop() {
        writer.line(&record.lines[index]);
        for siblings in variations[index].chunk_by(|a, b| first_ply(a) == first_ply(b)) {
            due.extend(siblings.iter().rev());
        }
    }
    writer.text
}

impl Writer {
    fn head(&mut self, record: &GameRecord, handicap: Option<&Handicap>) {
        let headers = headers_with_rules(record, true);
        for (key, value) in headers.written(Keys::Kif).filter(|(key, _)| !SIDES.contains(key)) {
            let (key, other) = (key.replace(' ', "_"), format!("備考：{key} {value}\n"));
            let line = format!("{key}：{value}\n");
            // Some keys would make the line a move, a comment or part of the position.
            let is_header = matches!(Entry::of(line.trim()), Entry::Header(..));
            self.text +=
                if is_header && key.starts_with(char::is_alphabetic) { &line } else { &other };
        }
        let is_usual = self.board.setup_text(Notation::Usi).is_none();
        match handicap.filter(|handicap| NAMED_HANDICAPS.contains(&handicap.english)) {
            Some(handicap) => self.text.extend(["手合割：", handicap.japanese, "\n"]),
            None if is_usual && !self.is_chu => self.text += "手合割：平手\n",
            // lishogi knows chu by its moves or its board.
            None if is_usual && !record.moves().is_empty() => {}
            None => self.text += &japanese::diagram(&self.board, self.sides),
        }
        for colour in Colour::BOTH {
            let name = headers.player(colour).unwrap_or_default();
            let _ = writeln!(self.text, "{}：{name}", self.sides[colour]);
        }
        self.text += "手数----指手---------消費時間--\n";
        self.comment(&record.comment);
    }

    fn line(&mut self, line: &Line) {
        self.board.rewind(line.first_ply);
        self.totals.truncate(line.first_ply);
        if line.parent.is_some() {
            let _ = writeln!(self.text, "\n変化：{}手", line.first_ply + 1);
        }
        for (index, recorded) in line.moves.iter().enumerate() {
            match self.is_chu {
                true => self.chu_move(recorded.mv()),
                false => self.shogi_move(recorded.mv(), index > 0),
            }
            self.end_row(recorded.time);
            self.comment(&recorded.comment);
            recorded.play_on(&mut self.board);
        }
        if let Some(ending) = &line.ending {
            self.ending(ending, line.parent.is_some());
        }
    }

    fn number(&mut self) {
        let number = self.board.plies_played() + 1;
        let _ = write!(self.text, "{number:>4}{}", if self.is_chu { "手目" } else { "" });
    }

    fn shogi_move(&mut self, mv: Move, follows_a_move: bool) {
        let name = moving_piece(&self.board, mv).map_or("", |piece| piece.kanji);
        let is_same = follows_a_move && self.board.last_move().map(Move::to) == Some(mv.to());
        let to = if is_same { "同　".to_owned() } else { kanji::square(mv.to(), Variant::Shogi) };
        let promotion = if mv.promotes() { "成" } else { "" };
        let origin = |from: Square| format!("{promotion}({}{})", from.file(), from.rank());
        self.number();
        let _ = write!(self.text, " {to}{name}{}", mv.from().map_or("打".to_owned(), origin));
    }

    /// Every square is spelt out, since readers differ on `仝` around a double move.
    fn chu_move(&mut self, mv: Move) {
        // lishogi reads either name of a promoted gold, but its library shogiops only the rook's.
        let name = moving_piece(&self.board, mv).map_or("", |piece| piece.kanji);
        let name = if name == "金飛車" { "飛車" } else { name };
        let (variant, promotion) = (self.board.variant(), if mv.promotes() { "成" } else { "" });
        let step = |from, to| {
            let [from, to] = [from, to].map(|square| kanji::square(square, variant));
            format!("{to}{name}{promotion} （←{from}）")
        };
        let from = mv.from().expect("chu has no drops");
        self.number();
        match mv.via() {
            Some(via) => {
                let _ = writeln!(self.text, "一歩目 {}", step(from, via));
                self.number();
                let _ = write!(self.text, "二歩目 {}", step(via, mv.to()));
            }
            None => self.text.extend(["   ", &step(from, mv.to())]),
        }
    }

    fn end_row(&mut self, time: Option<Duration>) {
        let before = self.totals.len().checked_sub(2).map(|index| self.totals[index]);
        let total = before.unwrap_or_default().saturating_add(time.unwrap_or_default());
        self.totals.push(total);
        if let Some(time) = time {
            let (spent, total) = (time.as_secs(), total.as_secs());
            let (hours, minutes, seconds) = (total / 3600, total / 60 % 60, total % 60);
            let spent = format!("{:>2}:{:02}", spent / 60, spent % 60);
            let _ = write!(self.text, "   ({spent}/{hours:02}:{minutes:02}:{seconds:02})");
        }
        self.text.push('\n');
    }

    /// A numbered word if there is one. The summary can hold any ending.
    fn ending(&mut self, ending: &Ending, is_variation: bool) {
        let word = ending.word(|words| words.kif, self.board.side());
        // lishogi takes an ending in a variation for the start of another.
        let word =
            word.filter(|word| !(self.is_chu && (is_variation || NOT_IN_CHU.contains(word))));
        let reason = ending.termination.japanese().replace(char::is_control, " ");
        // Shogi's programs take any word that decides nothing, such as `封じ手`.
        let is_own_word = !self.is_chu
            && ending.result == GameResult::Unfinished
            && !starts_like_move(&reason)
            && reason.chars().all(char::is_alphabetic);
        let word = word.or(Some(reason.as_str()).filter(|it| is_own_word && !it.is_empty()));
        let result = match ending.result {
            GameResult::Win(winner) => format!("{}の勝ち", self.sides[winner]),
            GameResult::Draw => "引き分け".to_owned(),
            GameResult::Unfinished => String::new(),
        };
        if let Some(word) = word {
            self.number();
            self.text.extend([if self.is_chu { "   " } else { " " }, word]);
            self.end_row(ending.time);
            self.comment(&ending.comment);
        }
        let summary = match (word, ending.result) {
            (Some("投了"), _) => result,
            (Some(word), GameResult::Draw | GameResult::Unfinished) => word.to_owned(),
            (Some("詰み"), _) => "詰み".to_owned(),
            (Some("反則勝ち" | "入玉勝ち" | "反則負け"), _) => {
                format!("{}の{}", self.sides[self.board.side()], word.unwrap_or_default())
            }
            _ if reason.is_empty() || result.is_empty() => format!("{reason}{result}"),
            _ => format!("{reason}により{result}"),
        };
        let _ = writeln!(self.text, "まで{}手で{summary}", self.board.plies_played());
        if word.is_none() {
            self.comment(&ending.comment);
        }
    }

    fn comment(&mut self, comment: &str) {
        comment_lines(comment).for_each(|line| self.text.extend(["*", line, "\n"]));
    }
}
