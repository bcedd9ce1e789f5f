//! Games for other programs: PGN for XBoard, and USI `position` lines for shogi GUIs.

use std::path::Path;

use super::error::MatchError;
use super::journal::{Appender, Played};
use super::player::result_text;
use super::referee::{move_texts, setup_text};
use super::usi::{position_command, with_moves};
use super::variant::Variant;
use crate::base::Colour;
use crate::game::{Game, Notation, Record};

const PGN_WIDTH: usize = 79;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Usi,
}

/// A file of games, which keeps whatever it held before.
pub struct Export<G: Game> {
    file: Appender,
    format: Format,
    rules: G::Rules,
}

impl<G: Variant> Export<G> {
    /// Opens the file and adds those of the `logged` games that it lacks.
    pub fn open(
        path: &Path,
        format: Format,
        rules: G::Rules,
        logged: &[Played],
    ) -> Result<Self, MatchError> {
        let (file, bytes) = Appender::open(path)?;
        let mut export = Self { file, format, rules };
        let text = String::from_utf8_lossy(&bytes).replace('\r', "");
        let mut unmatched = text.as_str();
        for played in logged {
            let entry = export.entry(played);
            match unmatched.split_once(&entry) {
                Some((_, rest)) => unmatched = rest,
                None => export.file.append(&entry)?,
            }
        }
        Ok(export)
    }

    pub fn write(&mut self, played: &Played) -> Result<(), MatchError> {
        self.file.append(&self.entry(played))
    }

    fn entry(&self, played: &Played) -> String {
        let record = replay::<G>(played, self.rules).expect("games are checked as they are read");
        match self.format {
            Format::Pgn => pgn(played, &record),
            Format::Usi => {
                let setup = setup_text(&record.line()[0], Notation::Usi);
                with_moves(&position_command(setup.as_deref()), &played.moves) + "\n"
            }
        }
    }
}

pub fn replay<G: Game>(played: &Played, rules: G::Rules) -> Result<Record<G>, String> {
    let start = G::from_text(&played.sfen, Notation::Usi, rules).map_err(|it| it.to_string())?;
    let mut record = Record::new(start);
    for text in &played.moves {
        record.play_text(text, Notation::Usi).map_err(|it| it.to_string())?;
    }
    Ok(record)
}

fn pgn<G: Variant>(played: &Played, record: &Record<G>) -> String {
    let (start, result) = (&record.line()[0], result_text(played.winner));
    let (round, fen) = (played.number.to_string(), setup_text(start, Notation::XBoard));
    let mut tags = vec![
        ("Event", "shishi match"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("White", &played.sente),
        ("Black", &played.gote),
        ("Result", result),
        ("Variant", G::NAME),
    ];
    tags.extend(fen.iter().flat_map(|fen| [("FEN", fen.as_str()), ("SetUp", "1")]));
    let mut text = String::new();
    for (name, value) in tags {
        // XBoard knows no escapes in a tag, and ends one at a bracket.
        let is_unsafe = |letter: char| letter.is_control() || "\"\\[]".contains(letter);
        let value = if name == "FEN" { value.to_owned() } else { value.replace(is_unsafe, "_") };
        text += &format!("[{name} \"{value}\"]\n");
    }

    let first_ply = start.side().index();
    let moves = move_texts(record, Notation::XBoard).into_iter().zip(first_ply..);
    let words = moves.map(|(mv, ply)| match (Colour::BOTH[ply % 2], pgn_move(&mv)) {
        (Colour::Sente, mv) => format!("{}. {mv}", ply / 2 + 1),
        (Colour::Gote, mv) if ply == first_ply => format!("1... {mv}"),
        (Colour::Gote, mv) => mv,
    });
    let mut width = PGN_WIDTH;
    for word in words.chain([format!("{{{}}} {result}", played.reason)]) {
        let fits = width + 1 + word.len() <= PGN_WIDTH;
        text += if fits { " " } else { "\n" };
        text += &word;
        width = word.len() + if fits { width + 1 } else { 0 };
    }
    text + "\n\n"
}

/// A move of the protocol as XBoard's game reader wants it: `f6f7,f7g8` becomes `f6xf7-g8`.
fn pgn_move(text: &str) -> String {
    // Each square has one letter, at its start.
    fn squares(leg: &str) -> (&str, &str) {
        leg.split_at(leg.rfind(char::is_alphabetic).unwrap_or(0))
    }
    match text.split_once(',').map(|(first, second)| (squares(first), squares(second))) {
        Some(((from, via), (_, to))) => format!("{from}x{via}-{to}"),
        None => text.replace("@@@@", "--"),
    }
}
