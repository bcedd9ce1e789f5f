//! Where games start: lines from a file, or seeded random moves.

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;

use super::error::MatchError;
use crate::base::isa::Plain;
use crate::base::text::decode;
use crate::game::{Game, GameLine, Notation, Searchable, parse_position, position_lines, stage};

/// The opening of each pair of games.
pub enum Openings<G: Game> {
    /// This many plies of [`random_opening`].
    Random { plies: usize, seed: u64 },
    /// Used in order, and again when they run out. Never empty.
    Book(Vec<Opening<G>>),
}

/// Smaller than a [`GameLine`], since a book may hold very many.
pub struct Opening<G: Game> {
    start: G,
    moves: Vec<G::Move>,
}

impl<G: Game> Opening<G> {
    fn record(&self) -> GameLine<G> {
        let mut record = GameLine::new(self.start);
        self.moves.iter().for_each(|&mv| record.play(mv));
        record
    }
}

impl<G: Searchable> Openings<G> {
    /// Reads a file with one opening to a line, and cuts each to `plies` moves.
    pub fn read(
        path: &Path,
        rules: G::Rules,
        plies: usize,
        shuffle_seed: Option<u64>,
    ) -> Result<Self, MatchError> {
        let bytes = fs::read(path).map_err(MatchError::file(path))?;
        let text = decode(&bytes);
        let mut book = Vec::new();
        for (number, line) in position_lines(&text) {
            let at_line = |cause| MatchError::Line { path: path.into(), number, cause };
            book.push(parse_opening(line, rules, plies).map_err(at_line)?);
        }
        if book.is_empty() {
            return Err(MatchError::file(path)(io::Error::other("the file holds no opening")));
        }
        if let Some(seed) = shuffle_seed {
            Rng::with_seed(seed).shuffle(&mut book);
        }
        Ok(Self::Book(book))
    }

    pub fn get(&self, pair: usize, rules: G::Rules) -> GameLine<G> {
        match self {
            Self::Book(book) => book[pair % book.len()].record(),
            Self::Random { plies, seed } => {
                // The seed is mixed first, so that neighbouring seeds share no openings.
                let seed = Rng::with_seed(*seed).u64(..).wrapping_add(pair as u64);
                random_opening(G::start(rules), *plies, &mut Rng::with_seed(seed).fork())
            }
        }
    }

    /// Any opening's first position that is not the game's standard one.
    pub(super) fn set_up_position(&self) -> Option<&G> {
        let Self::Book(book) = self else { return None };
        book.iter().map(|opening| &opening.start).find(|start| !is_usual_start(*start))
    }

    /// An opening whose legal moves `notation` cannot convey. XBoard's FEN has no field for a lion
    /// that was just taken, so an engine would forfeit by taking one back.
    pub(super) fn inexpressible_in(&self, notation: Notation, rules: G::Rules) -> Option<&G> {
        let Self::Book(book) = self else { return None };
        let bare = book.iter().filter(|opening| opening.moves.is_empty());
        bare.map(|opening| &opening.start).find(|start| {
            let conveyed = G::from_text(&start.to_text(notation), notation, rules);
            conveyed.is_ok_and(|conveyed| conveyed.moves().len() != start.moves().len())
        })
    }
}

pub(super) fn is_usual_start<G: Game>(position: &G) -> bool {
    position.to_text(Notation::Usi) == G::start(G::Rules::default()).to_text(Notation::Usi)
}

fn parse_opening<G: Game>(line: &str, rules: G::Rules, plies: usize) -> Result<Opening<G>, String> {
    let record = parse_position::<G>(line, Notation::Usi, rules).map_err(|it| it.to_string())?;
    // The referee is stricter than a client: it allows no move past the end, and no illegal one.
    let mut opening = GameLine::new(record.positions()[0]);
    for &mv in record.moves().iter().take(plies) {
        if opening.outcome().is_none() {
            let text = opening.position().move_text(mv, Notation::Usi);
            opening.play_text(&text, Notation::Usi).map_err(|it| it.to_string())?;
        }
    }
    match opening.outcome() {
        Some(outcome) => Err(format!("the game is already over ({outcome})")),
        None => Ok(Opening { start: record.positions()[0], moves: opening.moves().to_vec() }),
    }
}

/// Plays random moves from `start`, but none that gives up material in an exchange, leaves the
/// king attacked or ends the game. The line is shorter than `plies` if no such move is left.
pub fn random_opening<G: Searchable>(start: G, plies: usize, rng: &mut Rng) -> GameLine<G> {
    let mut record = GameLine::new(start);
    for _ in 0..plies {
        let (position, mut moves) = (*record.position(), Vec::new());
        position.generate::<{ stage::NOISY | stage::QUIET }, _>(Plain, &mut moves);
        // Sorted, so that a seed's openings do not depend on the generator's order.
        moves.sort_by_cached_key(|&mv| position.move_text(mv, Notation::Usi));
        rng.shuffle(&mut moves);
        let in_check = position.in_check(Plain);
        let found = moves.into_iter().any(|mv| {
            let sound = position.is_safe(Plain, mv, in_check) && position.see_ge(Plain, mv, 0);
            if !sound || record.is_banned(mv) {
                return false;
            }
            record.play(mv);
            record.outcome().is_none() || record.undo().is_none()
        });
        if !found {
            break;
        }
    }
    record
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::chu::Chu;
    use crate::shogi::Shogi;

    fn read(text: impl AsRef<[u8]>, plies: usize) -> Result<Vec<String>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        let rules = Default::default();
        let book = Openings::<Shogi>::read(file.path(), rules, plies, None);
        let book = book.map_err(|error| error.to_string())?;
        Ok((0..3).map(|pair| book.get(pair, rules).position().to_text(Notation::Usi)).collect())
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
    fn a_bad_line_is_named() {
        let error = read("7g7f\r\n\r\n7g7f 7f7e\r\n", 9).unwrap_err();
        assert!(error.contains("line 3") && error.contains("7f7e"), "{error}");
        assert!(read("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", 9).unwrap_err().contains("already over"));
        assert!(read("\n# nothing\n", 9).unwrap_err().contains("no opening"));
    }

    #[test]
    fn random_openings_are_playable_distinct_and_repeatable() {
        fn check<G: Searchable>() {
            let opening =
                |seed, pair| Openings::<G>::Random { plies: 8, seed }.get(pair, <_>::default());
            let mut keys = HashSet::new();
            for (seed, pair) in (0..100).map(|index| (index / 50, index as usize % 50)) {
                let record = opening(seed, pair);
                assert_eq!((record.moves().len(), record.outcome()), (8, None));
                assert_eq!(record.moves(), opening(seed, pair).moves());
                assert!(keys.insert(record.position().key()));
            }
        }
        check::<Shogi>();
        check::<Chu>();
    }
}
