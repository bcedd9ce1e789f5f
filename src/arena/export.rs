//! Saves a match's games for other programs, each once, however often the match resumes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::append::{TextFile, last_line_start, lines};
use super::error::MatchError;
use super::match_game::MatchGame;
use super::recording::record;
use crate::base::file::replace;
use crate::record::Format;
use crate::variant::Rules;

/// The tags that, with its moves, tell one game of a PGN file from another.
const IDENTIFYING_TAGS: [&str; 4] = ["[Date ", "[Time ", "[Round ", "[FEN "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Pgn,
    Kif,
    Usi,
}

impl ExportFormat {
    fn entry(self, game: &MatchGame, rules: Rules) -> String {
        let format = match self {
            Self::Pgn => Format::Pgn,
            Self::Kif => Format::Kif,
            Self::Usi => Format::Usi,
        };
        let text = record(game, rules, format).write(format).expect("each takes any game");
        text + format.separator()
    }

    /// How the first line of each game begins.
    fn start(self) -> &'static str {
        match self {
            Self::Pgn => "[Event ",
            Self::Kif => "#KIF ",
            Self::Usi => "position ",
        }
    }

    /// Where a game starts that a failed write cut short, if it is one of `entries`.
    fn torn_game(self, entries: &[String], bytes: &[u8]) -> Option<usize> {
        let mark = self.start().as_bytes();
        let is_start = |&at: &usize| bytes[at..].starts_with(mark) && starts_line(bytes, at);
        let last_game = (0..bytes.len()).rfind(is_start);
        last_game.into_iter().chain([last_line_start(bytes)]).find(|&start| {
            let (earlier, last) = bytes.split_at(start);
            let is_kept = |&at: &usize| !last[at..].starts_with(b"\r\n");
            let last: Vec<u8> = (0..last.len()).filter(is_kept).map(|at| last[at]).collect();
            let mut missing = self.missing(entries, earlier).into_iter();
            missing.any(|entry| entry.len() > last.len() && entry.as_bytes().starts_with(&last))
        })
    }

    /// The words by which each game is known again, whatever its comments and line ends have become.
    fn games(self, bytes: &[u8]) -> Vec<String> {
        let is_incidental = |line: &str| match self {
            Self::Pgn => {
                line.starts_with('[') && !IDENTIFYING_TAGS.iter().any(|tag| line.starts_with(tag))
            }
            Self::Kif => line.starts_with('*'),
            Self::Usi => false,
        };
        let mut games = Vec::<String>::new();
        for line in lines(bytes) {
            if line.starts_with(self.start()) {
                games.push(String::new());
            }
            if let Some(game) = games.last_mut().filter(|_| !is_incidental(&line)) {
                game.extend([&line, "\n"]);
            }
        }
        games.iter().map(|game| self.words(game)).collect()
    }

    fn words(self, game: &str) -> String {
        let is_result = |word: &&str| matches!(*word, "1-0" | "0-1" | "1/2-1/2");
        let words: Vec<_> = match self {
            Self::Pgn => {
                let outside_comments = game.split(['{', '}']).step_by(2);
                let words = outside_comments.flat_map(str::split_whitespace);
                words.take_while(|word| !is_result(word)).collect()
            }
            Self::Kif => game.split_whitespace().collect(),
            Self::Usi => game.lines().take(1).flat_map(str::split_whitespace).collect(),
        };
        words.join(" ")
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

fn starts_line(bytes: &[u8], at: usize) -> bool {
    matches!(bytes[..at], [] | [.., b'\r' | b'\n'] | [0xef, 0xbb, 0xbf])
}

/// Where games are saved. It keeps whatever it held before.
pub struct Export {
    target: Target,
    format: ExportFormat,
    rules: Rules,
}

enum Target {
    File(TextFile),
    /// A KIF file for each game, since shogi GUIs read only one from a file.
    Folder(PathBuf),
}

impl Export {
    /// Adds those of the `logged` games that `path` lacks. One that a failed write cut short is
    /// written again in its place.
    pub fn open(
        path: &Path,
        format: ExportFormat,
        rules: Rules,
        logged: &[MatchGame],
    ) -> Result<Self, MatchError> {
        if format == ExportFormat::Kif && names_folder(path) {
            fs::create_dir_all(path).map_err(MatchError::file(path))?;
            let mut export = Self { target: Target::Folder(path.to_owned()), format, rules };
            logged.iter().try_for_each(|game| export.write(game))?;
            return Ok(export);
        }
        let (mut file, bytes) = TextFile::open(path)?;
        let entries: Vec<_> = logged.iter().map(|game| format.entry(game, rules)).collect();
        let kept = &bytes[..format.torn_game(&entries, &bytes).unwrap_or(bytes.len())];
        // KIF's moves are in Japanese, so nothing could read a file in two encodings.
        if format == ExportFormat::Kif && str::from_utf8(kept).is_err() {
            let cause = "will not append to KIF that is not in UTF-8";
            return Err(MatchError::file(path)(io::Error::other(cause)));
        }
        file.keep(kept)?;
        format.missing(&entries, kept).into_iter().try_for_each(|entry| file.append(entry))?;
        Ok(Self { target: Target::File(file), format, rules })
    }

    pub fn write(&mut self, game: &MatchGame) -> Result<(), MatchError> {
        let entry = self.format.entry(game, self.rules);
        match &mut self.target {
            Target::File(file) => file.append(&entry),
            Target::Folder(folder) => {
                save_kif(folder, game.number, entry.trim_end().to_owned() + "\n")
            }
        }
    }
}

fn names_folder(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.metadata().map_or(extension != "kif" && extension != "kifu", |old| old.is_dir())
}

/// Game 1 goes to `0001.kifu`, or if another game has that name, to `0001-2.kifu` and so on.
fn save_kif(folder: &Path, number: usize, kif: String) -> Result<(), MatchError> {
    let games = |bytes: &[u8]| ExportFormat::Kif.games(bytes);
    let mut path = folder.join(format!("{number:04}.kifu"));
    for copy in 2.. {
        if !path.is_file() {
            break;
        }
        if games(&fs::read(&path).map_err(MatchError::file(&path))?) == games(kif.as_bytes()) {
            return Ok(());
        }
        path.set_file_name(format!("{number:04}-{copy}.kifu"));
    }
    replace(&path, kif.as_bytes()).map_err(MatchError::file(&path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Colour;
    use crate::variant::{Board, Variant};

    const FORMATS: [ExportFormat; 3] = [ExportFormat::Pgn, ExportFormat::Kif, ExportFormat::Usi];

    /// Resumes a match of three games.
    fn resume(path: &Path, format: ExportFormat) -> Result<(), MatchError> {
        let game = |(number, moves): (usize, &str)| MatchGame {
            number,
            sente: "獅子 {".into(),
            gote: format.start().into(),
            winner: Some(Colour::Sente),
            reason: "resignation".into(),
            sfen: Board::new(Variant::Shogi).sfen(),
            moves: moves.split(' ').map(String::from).collect(),
            searches: vec![Default::default()],
            ..MatchGame::default()
        };
        let logged = [(1, "7g7f"), (2, "7g7f"), (3, "7g7f 3c3d 2g2f")].map(game);
        Export::open(path, format, Variant::Shogi.into(), &logged).map(drop)
    }

    /// What a file that held `bytes` holds after that.
    fn resumed(format: ExportFormat, bytes: &[u8]) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        resume(file.path(), format).unwrap();
        fs::read_to_string(&file).unwrap()
    }

    #[test]
    fn a_file_torn_at_any_byte_resumes_to_each_game_once() {
        for format in FORMATS {
            let older = format!("{}old\n", format.start());
            let whole = resumed(format, older.as_bytes());
            assert!(whole.starts_with(&older) && format.games(whole.as_bytes()).len() == 4);
            for (length, zeros) in (older.len()..=whole.len()).zip([0, 99].into_iter().cycle()) {
                let torn = [&whole.as_bytes()[..length], &vec![0; zeros]].concat();
                assert_eq!(resumed(format, &torn), whole, "{length} bytes and {zeros} zeros");
            }
        }
    }

    #[test]
    fn games_are_known_in_any_order_and_with_any_line_ends_and_comments() {
        for format in FORMATS {
            let whole = resumed(format, b"").replace("{0.", "{Bold!\n0.").replace(")\n", ")\n*!\n");
            let last_start = whole.rfind(&format!("\n{}", format.start())).unwrap() + 1;
            let (earlier, last) = whole.split_at(last_start);
            for line_end in ["\n", "\r\n", "\r"] {
                let text = format!("\u{feff}{last}{earlier}").replace('\n', line_end);
                assert_eq!(resumed(format, text.as_bytes()), text);
            }
        }
    }

    #[test]
    fn a_folder_gets_a_file_for_each_game_and_loses_none() {
        let folder = tempfile::tempdir().unwrap();
        let [theirs, ours] = ["0002.kifu", "0002-2.kifu"].map(|name| folder.path().join(name));
        let shift_jis = encoding_rs::SHIFT_JIS.encode("先手：羽生\n").0;
        fs::write(&theirs, &shift_jis).unwrap();
        for _ in 0..2 {
            resume(folder.path(), ExportFormat::Kif).unwrap();
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
        }
        assert!(fs::read_to_string(ours).unwrap().contains("\n回戦：2\n"));
        assert!(resume(&theirs, ExportFormat::Kif).unwrap_err().to_string().contains("UTF-8"));
        assert_eq!(fs::read(theirs).unwrap(), *shift_jis);
    }
}
