//! Games for other programs: PGN for XBoard, and USI `position` lines for shogi GUIs.

use std::collections::HashMap;
use std::path::Path;

use super::append::{TextFile, last_line_start, lines};
use super::error::MatchError;
use super::match_game::MatchGame;
use super::player::result_text;
use super::usi::{position_command, with_moves};
use crate::base::Colour;
use crate::game::Notation;
use crate::variant::{Board, Rules};

const PGN_WIDTH: usize = 79;
/// How each game of a PGN file begins.
const PGN_START: &str = "[Event ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Pgn,
    Usi,
}

impl ExportFormat {
    /// Where a game starts that a failed write cut short, if it is one of `entries`.
    fn torn_game(self, entries: &[String], bytes: &[u8]) -> Option<usize> {
        let tag = PGN_START.as_bytes();
        let last_tag = bytes.windows(tag.len()).rposition(|window| window == tag);
        last_tag.into_iter().chain([last_line_start(bytes)]).find(|&start| {
            let (earlier, last) = bytes.split_at(start);
            let last: Vec<u8> = last.iter().copied().filter(|&byte| byte != b'\r').collect();
            let mut missing = self.missing(entries, earlier).into_iter();
            missing.any(|entry| entry.len() > last.len() && entry.as_bytes().starts_with(&last))
        })
    }

    /// The words of each game, by which it is known again whatever its line ends have become.
    fn games(self, bytes: &[u8]) -> Vec<String> {
        let text = lines(bytes).collect::<Vec<_>>().join("\n");
        let games = text.split(if self == Self::Pgn { PGN_START } else { "\n" });
        let is_result = |word: &&str| matches!(*word, "1-0" | "0-1" | "1/2-1/2");
        let words = games.map(|game| game.split_whitespace().take_while(|word| !is_result(word)));
        words.map(|words| words.collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty()).collect()
    }

    /// Those of `entries` that are not in `bytes`. Equal entries each need a copy.
    fn missing<'a>(self, entries: &'a [String], bytes: &[u8]) -> Vec<&'a str> {
        let mut copies = HashMap::<_, isize>::new();
        self.games(bytes).into_iter().for_each(|game| *copies.entry(game).or_default() += 1);
        let is_missing = |entry: &&str| {
            let left = copies.entry(self.games(entry.as_bytes()).concat()).or_default();
            *left -= 1;
            *left < 0
        };
        entries.iter().map(String::as_str).filter(is_missing).collect()
    }
}

/// A file of games, which keeps whatever it held before.
pub struct Export {
    file: TextFile,
    format: ExportFormat,
    rules: Rules,
}

impl Export {
    /// Opens the file and adds those of the `logged` games that it lacks. One that a failed write
    /// cut short is written again in its place.
    pub fn open(
        path: &Path,
        format: ExportFormat,
        rules: Rules,
        logged: &[MatchGame],
    ) -> Result<Self, MatchError> {
        let (file, bytes) = TextFile::open(path)?;
        let mut export = Self { file, format, rules };
        let entries: Vec<_> = logged.iter().map(|game| export.entry(game)).collect();
        let kept = &bytes[..format.torn_game(&entries, &bytes).unwrap_or(bytes.len())];
        export.file.keep(kept)?;
        for entry in format.missing(&entries, kept) {
            export.file.append(entry)?;
        }
        Ok(export)
    }

    pub fn write(&mut self, game: &MatchGame) -> Result<(), MatchError> {
        self.file.append(&self.entry(game))
    }

    fn entry(&self, game: &MatchGame) -> String {
        let board = replay(game, self.rules).expect("games are checked as they are read");
        match self.format {
            ExportFormat::Pgn => pgn(game, &board),
            ExportFormat::Usi => {
                let setup = board.setup_text(Notation::Usi);
                with_moves(&position_command(setup.as_deref()), &game.moves) + "\n"
            }
        }
    }
}

pub fn replay(game: &MatchGame, rules: Rules) -> Result<Board, String> {
    let mut board = Board::from_sfen(rules, &game.sfen).map_err(|it| it.to_string())?;

    for text in &game.moves {
        board.play(text).map_err(|it| it.to_string())?;
    }
    Ok(board)
}

fn pgn(game: &MatchGame, board: &Board) -> String {
    let (start, result) = (board.start(), result_text(game.winner));
    let (round, fen) = (game.number.to_string(), board.setup_text(Notation::XBoard));
    let mut tags = vec![
        ("Event", "shishi match"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("White", &game.sente),
        ("Black", &game.gote),
        ("Result", result),
        ("Variant", board.variant().game_name()),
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
    let moves = board.history_text(Notation::XBoard).into_iter().zip(first_ply..);
    let words = moves.map(|(mv, ply)| match (Colour::BOTH[ply % 2], pgn_move(&mv)) {
        (Colour::Sente, mv) => format!("{}. {mv}", ply / 2 + 1),
        (Colour::Gote, mv) if ply == first_ply => format!("1... {mv}"),
        (Colour::Gote, mv) => mv,
    });
    let mut width = PGN_WIDTH;
    for word in words.chain([format!("{{{}}} {result}", game.reason)]) {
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::variant::Variant;

    /// What a file that held `bytes` holds once a match of three games has resumed.
    fn resumed(format: ExportFormat, bytes: &[u8]) -> String {
        let game = |(number, moves): (usize, &str)| MatchGame {
            number,
            sente: "獅子".into(),
            gote: "B".into(),
            winner: Some(Colour::Sente),
            reason: "resignation".into(),
            forfeit: None,
            sfen: Board::new(Variant::Shogi).sfen(),
            moves: moves.split(' ').map(String::from).collect(),
            opening_plies: 0,
            engine_moves: [0; 2],
            engine_ms: [0; 2],
        };
        let logged = [(1, "7g7f"), (2, "7g7f"), (3, "7g7f 3c3d 2g2f")].map(game);
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        Export::open(file.path(), format, Variant::Shogi.into(), &logged).unwrap();
        fs::read_to_string(&file).unwrap()
    }

    #[test]
    fn a_file_torn_at_any_byte_resumes_to_each_game_once() {
        for (format, older) in
            [(ExportFormat::Pgn, "[Event \"old\"]\n\n*\n"), (ExportFormat::Usi, "# old\n")]
        {
            let whole = resumed(format, older.as_bytes());
            assert!(whole.starts_with(older) && format.games(whole.as_bytes()).len() == 4);
            for (length, zeros) in (older.len()..=whole.len()).flat_map(|it| [(it, 0), (it, 99)]) {
                let torn = [&whole.as_bytes()[..length], &vec![0; zeros]].concat();
                assert_eq!(resumed(format, &torn), whole, "{length} bytes and {zeros} zeros");
            }
        }
    }

    #[test]
    fn games_are_known_in_any_order_and_with_any_line_ends() {
        for (format, start) in [(ExportFormat::Pgn, PGN_START), (ExportFormat::Usi, "position")] {
            let whole = resumed(format, b"");
            let (earlier, last) = whole.split_at(whole.rfind(start).unwrap());
            for line_end in ["\n", "\r\n", "\r"] {
                let text = format!("\u{feff}{last}{earlier}").replace('\n', line_end);
                assert_eq!(resumed(format, text.as_bytes()), text);
            }
        }
    }
}
