//! Finds a position's moves in a book.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::error::{BookError, BookFault};
use super::flip;
use super::format::{self, BookMove, Line, Sfen};
use super::in_memory::InMemory;
use super::on_disk::OnDisk;
use crate::game::{Move, Strictness};
use crate::variant::Board;

/// A larger book is searched on disk, if it is sorted.
const SMALL_BYTES: u64 = 16 << 20;
/// A larger book is never loaded.
const MAX_UNSORTED_BYTES: u64 = 128 << 20;

/// An opening book in YaneuraOu's `.db` format, for either game. One of over 16 MB stays on disk
/// if it is sorted, and one of over 128 MB must be.
///
/// ```no_run
/// use shishi::{Board, Book, Variant};
///
/// let mut book = Book::open("openings.db".as_ref())?;
/// for entry in book.moves(&Board::new(Variant::Shogi))? {
///     println!("{} was played {} times", entry.mv, entry.count);
/// }
/// # Ok::<(), shishi::BookError>(())
/// ```
pub struct Book {
    path: PathBuf,
    storage: Storage,
}

enum Storage {
    InMemory(InMemory),
    OnDisk(OnDisk<File>),
}

impl Storage {
    fn open(path: &Path) -> Result<Self, BookFault> {
        // Opening a pipe could wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(BookFault::NotAFile);
        }
        if metadata.len() > SMALL_BYTES {
            match OnDisk::new(File::open(path)?, metadata.len()) {
                Err(BookFault::Unsorted) if metadata.len() <= MAX_UNSORTED_BYTES => {}
                book => return book.map(Self::OnDisk),
            }
        }
        // Only comments go beyond ASCII, so detecting the encoding is not worth its time.
        let text = encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned();
        Ok(Self::InMemory(InMemory::new(text)?))
    }
}

impl Book {
    /// Opens a book. In a large one, a fault may show only when it is searched.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let storage =
            Storage::open(path).map_err(|fault| BookError { path: path.into(), fault })?;
        Ok(Self { path: path.into(), storage })
    }

    /// The book's legal moves, in its own order, each once. If it has none, they are those of the
    /// same position for the other side. Move numbers do not matter.
    pub fn moves(&mut self, board: &Board) -> Result<Vec<BookMove>, BookError> {
        self.find(board).map_err(|fault| BookError { path: self.path.clone(), fault })
    }

    fn find(&mut self, board: &Board) -> Result<Vec<BookMove>, BookFault> {
        let moves = checked(self.listed(&board.sfen(), board)?, board);
        if !moves.is_empty() {
            return Ok(moves);
        }
        let flipped = self.listed(&flip::sfen(board), board)?.into_iter();
        Ok(checked(flipped.map(|entry| flip::book_move(entry, board.variant().size())), board))
    }

    /// The moves of every entry for the position, under the rules of `board`.
    fn listed(&mut self, position: &str, board: &Board) -> Result<Vec<BookMove>, BookFault> {
        let position = Sfen::of(position);
        let text = match &mut self.storage {
            Storage::InMemory(book) => book.entries(&position.key()),
            Storage::OnDisk(book) => book.entries(&position.key())?,
        };
        let is_wanted = |sfen: Sfen| {
            Board::from_sfen(board.rules(), &sfen.to_string())
                .is_ok_and(|found| Sfen::of(&found.sfen()) == position)
        };
        let (mut moves, mut is_inside) = (Vec::new(), false);
        for line in format::lines(&text) {
            match Line::parse(line)? {
                Line::Position(sfen) => is_inside = is_wanted(sfen),
                Line::Move(entry) if is_inside => moves.push(entry),
                Line::Move(_) | Line::Ignored => {}
            }
        }
        Ok(moves)
    }
}

/// Drops illegal moves and replies, and adds up the counts of a move that is listed again.
fn checked(listed: impl IntoIterator<Item = BookMove>, board: &Board) -> Vec<BookMove> {
    let (mut moves, mut board) = (Vec::<BookMove>::new(), board.clone());
    for entry in listed {
        if let Some(known) = moves.iter_mut().find(|known| known.mv == entry.mv) {
            known.count = known.count.saturating_add(entry.count);
        } else if board.play_as(entry.mv, Strictness::Referee).is_ok() {
            let is_legal = |&reply: &Move| board.is_legal(reply);
            moves.push(BookMove { reply: entry.reply.filter(is_legal), ..entry });
            board.undo_move();
        }
    }
    moves
}
