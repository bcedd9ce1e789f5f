//! Where games start: records from a file, or seeded random moves.

use std::io::{self, Write};
use std::path::Path;

use fastrand::Rng;

use super::error::MatchError;
use crate::base::isa::Plain;
use crate::game::{Game, GameLine, Move, Notation, Searchable, stage};
use crate::record::{GameRecord, Records};
use crate::variant::{Board, Rules, with_game};

/// The opening of each pair of games.
pub enum Openings {
    /// This many plies of [`random_opening`].
    Random { plies: usize, seed: u64 },
    /// Used in order, and again when they run out. Never empty.
    Book(Vec<Opening>),
}

/// Smaller than a [`Board`] with its history, since a book may hold very many.
pub struct Opening {
    start: Board,
    moves: Vec<Move>,
}

impl Opening {
    fn new(record: &GameRecord, plies: usize) -> Result<Self, String> {
        // The referee is stricter than a client: it allows no move past the end, and no illegal one.
        let mut board = record.start().clone();
        for recorded in record.moves().iter().take(plies) {
            if board.outcome().is_none() {
                board.play_move(recorded.mv()).map_err(|it| it.to_string())?;
            }
        }
        match board.outcome() {
            Some(outcome) if board.plies_played() > 0 => {
                Err(format!("the game is already over ({outcome}): cut it short with plies=N"))
            }
            Some(outcome) => Err(format!("the game is already over ({outcome})")),
            None => Ok(Self { start: board.start(), moves: board.history() }),
        }
    }

    fn board(&self) -> Board {
        let mut board = self.start.clone();
        self.moves.iter().for_each(|&mv| board.play_move(mv).expect("it was checked when read"));
        board
    }
}

impl Openings {
    /// Reads the main line of each game in a file, and cuts each to `plies` moves.
    pub fn read(
        path: &Path,
        rules: Rules,
        plies: usize,
        shuffle_seed: Option<u64>,
    ) -> Result<Self, MatchError> {
        let records =
            Records::open(path, rules.into()).map_err(|error| match error.is_empty_file() {
                true => MatchError::file(path)(io::Error::other("the file holds no opening")),
                false => error.into(),
            })?;
        let mut book = Vec::new();
        while let Some((record, number)) =
            records.get(book.len()).zip(records.line_number(book.len()))
        {
            let at_line = |cause| MatchError::Line { path: path.into(), number, cause };
            let record = record?;
            if let Some(warning) = record.warning() {
                let _ = writeln!(io::stderr(), "warning: {warning}");
            }
            book.push(Opening::new(&record, plies).map_err(at_line)?);
        }
        if let Some(seed) = shuffle_seed {
            Rng::with_seed(seed).shuffle(&mut book);
        }
        Ok(Self::Book(book))
    }

    pub fn get(&self, pair: usize, rules: Rules) -> Board {
        match self {
            Self::Book(book) => book[pair % book.len()].board(),
            Self::Random { plies, seed } => {
                // The seed is mixed first, so that neighbouring seeds share no openings.
                let seed = Rng::with_seed(*seed).u64(..).wrapping_add(pair as u64);
                let rng = &mut Rng::with_seed(seed).fork();
                with_game!(rules, G, own => Board::from_line(rules, random_opening(G::start(own), *plies, rng)))
            }
        }
    }

    /// The first position of any opening that does not start from the usual one.
    pub(super) fn any_setup_text(&self, notation: Notation) -> Option<String> {
        let Self::Book(book) = self else { return None };
        book.iter().find_map(|opening| opening.start.setup_text(notation))
    }

    /// An opening whose legal moves `notation` cannot convey. XBoard's FEN has no field for a lion
    /// that was just taken, so an engine would forfeit by taking one back.
    pub(super) fn inexpressible_in(&self, notation: Notation) -> Option<&Board> {
        let Self::Book(book) = self else { return None };
        let bare = book.iter().filter(|opening| opening.moves.is_empty());
        bare.map(|opening| &opening.start).find(|start| {
            let conveyed = Board::from_text(start.rules(), &start.to_text(notation), notation);
            conveyed.is_ok_and(|conveyed| conveyed.moves().len() != start.moves().len())
        })
    }
}

/// Plays random moves from `start`, but none that gives up material in an exchange, leaves the
/// king attacked or ends the game. The line is shorter than `plies` if no such move is left.
pub fn random_opening<G: Searchable>(start: G, plies: usize, rng: &mut Rng) -> GameLine<G> {
    let mut opened = GameLine::new(start);
    for _ in 0..plies {
        let (position, mut moves) = (*opened.position(), Vec::new());
        position.generate::<{ stage::NOISY | stage::QUIET }, _>(Plain, &mut moves);
        // Sorted, so that a seed's openings do not depend on the generator's order.
        moves.sort_by_cached_key(|&mv| position.move_text(mv, Notation::Usi));
        rng.shuffle(&mut moves);
        let in_check = position.in_check(Plain);
        let found = moves.into_iter().any(|mv| {
            let sound = position.is_safe(Plain, mv, in_check) && position.see_ge(Plain, mv, 0);
            if !sound || opened.is_banned(mv) {
                return false;
            }
            opened.play(mv);
            opened.outcome().is_none() || opened.undo().is_none()
        });
        if !found {
            break;
        }
    }
    opened
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::fs;

    use super::*;
    use crate::variant::Variant;

    fn read(text: impl AsRef<[u8]>, plies: usize) -> Result<Vec<String>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        let rules = Variant::Shogi.into();
        let book = Openings::read(file.path(), rules, plies, None);
        let book = book.map_err(|error| error.to_string())?;
        Ok((0..3).map(|pair| book.get(pair, rules).sfen()).collect())
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let sfen = "4k4/9/9/9/9/9/9/9/4K4 w P 1";
        let clean = read(format!("7g7f 3c3d\n{sfen}\n"), 9).unwrap();
        assert_eq!((clean[1].as_str(), &clean[2]), (sfen, &clean[0]));
        for text in [
            format!("\u{feff}7g7f 3c3d\r\n\r\n{sfen}\r\n"),
            format!("# two\r  startpos moves 7g7f\t3c3d # bishops\rposition sfen {sfen}"),
        ] {
            assert_eq!(read(&text, 9).unwrap(), clean);
        }
        let text = format!("7g7f\u{3000}3c3d # 角道を開ける\r\n{sfen}");
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [encoding_rs::SHIFT_JIS.encode(&text).0.to_vec(), utf16] {
            assert_eq!(read(bytes, 9).unwrap(), clean);
        }
        assert_eq!(read("7g7f 3c3d 2g2f", 2).unwrap()[0], clean[0]);
    }

    #[test]
    fn records_are_openings_too() {
        let clean = read("7g7f 3c3d\n2g2f\n", 2).unwrap();
        let kif =
            "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 投了\n\n手合割：平手\n1 ２六歩(27)\n";
        let pgn = "[Event \"a\"]\n1. c4 g6 2. h4 1-0\n[Event \"b\"]\n1. h4 *\n";
        assert_eq!([read(kif, 2).unwrap(), read(pgn, 2).unwrap()], [clean.clone(), clean]);
        assert!(read("1手目 7八歩兵 （←7九）", 9).unwrap_err().contains("use --game chu"));
    }

    #[test]
    fn a_bad_line_is_named() {
        let error = read("7g7f\r\n\r\n7g7f 7f7e\r\n", 9).unwrap_err();
        assert!(error.contains("line 3") && error.contains("7f7e"), "{error}");
        assert!(read("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", 9).unwrap_err().contains("already over"));
        assert!(read("\n# nothing\n", 9).unwrap_err().contains("no opening"));
    }

    #[test]
    fn random_openings_are_playable_distinct_and_repeatable() {
        for game in Variant::GAMES {
            let opening = |seed, pair| Openings::Random { plies: 8, seed }.get(pair, game.into());
            let mut keys = HashSet::new();
            for (seed, pair) in (0..100).map(|index| (index / 50, index as usize % 50)) {
                let opened = opening(seed, pair);
                assert_eq!((opened.plies_played(), opened.outcome()), (8, None));
                assert_eq!(opened.history(), opening(seed, pair).history());
                assert!(keys.insert(opened.key()));
            }
        }
    }
}
