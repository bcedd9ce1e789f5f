//! The file of self-play games, as `docs/training.md` lays it out.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use thiserror::Error;

use super::trainable::Trainable;
use crate::arena::{AppendFile, trim_zeros};
use crate::base::isa::Plain;
use crate::base::score::MAX_EVAL;
use crate::base::text::decode;
use crate::base::{Colour, MoveWord, Score, zobrist_key};
use crate::game::Notation;

const MAGIC: [u8; 8] = *b"ShishiGm";
const VERSION: u16 = 1;
const WINNERS: [Option<Colour>; 3] = [Some(Colour::Sente), Some(Colour::Gote), None];

const _: () = assert!(cfg!(target_endian = "little"), "the stored formats are little-endian");

#[derive(Debug, Error)]
#[error("{}: {kind}", path.display())]
pub struct GamesError {
    path: PathBuf,
    kind: GamesErrorKind,
}

#[derive(Debug, Error)]
enum GamesErrorKind {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a file of self-play games")]
    NotGames,
    #[error("the format has version {0}, and this program reads version {VERSION}")]
    Version(u16),
    #[error("the games are played on {found} files, not {expected}: check --game")]
    Game { found: u16, expected: usize },
    #[error("the game at byte {0} is damaged")]
    Damaged(u64),
    #[error("it holds games of seed {seed} at {nodes} nodes: give those, or another file")]
    OtherRun { seed: u64, nodes: u32 },
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct FileHeader {
    magic: [u8; 8],
    version: u16,
    board_size: u16,
    nodes: u32,
    seed: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GameHeader {
    /// The CRC-32 of the rest of the game.
    checksum: u32,
    number: u32,
    sfen_bytes: u16,
    plies: u16,
    random_plies: u16,
    rule_set: u8,
    winner: u8,
}

impl GameHeader {
    fn body_bytes(self) -> usize {
        usize::from(self.sfen_bytes) + usize::from(self.plies) * size_of::<ScoredMove>()
    }
}

/// A move, and the search's score of the position before it. A random move's score is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct ScoredMove {
    pub move_word: u16,
    pub score: i16,
}

/// A finished game of self-play.
#[derive(Clone, Debug, PartialEq)]
pub struct SelfPlayGame {
    /// With the run's seed, this number seeds the game's random choices.
    pub number: u32,
    pub rule_set: u8,
    /// Empty for the usual start.
    pub sfen: String,
    pub random_plies: usize,
    pub plies: Vec<ScoredMove>,
    pub winner: Option<Colour>,
}

impl SelfPlayGame {
    /// Hashes the start, the moves and the scores.
    pub fn key(&self) -> u64 {
        let plies = self.plies.iter().map(|&ply| bytemuck::cast::<_, u32>(ply));
        let words = self.sfen.bytes().map(u32::from).chain(plies);
        words.fold(self.rule_set.into(), |key, word| zobrist_key(key ^ u64::from(word)))
    }

    /// Calls `visit` with each ply and the position before it. `None` if the game breaks the rules.
    pub fn replay<G: Trainable>(&self, mut visit: impl FnMut(usize, &G, G::Move)) -> Option<()> {
        let rules = *G::rule_sets().get(usize::from(self.rule_set))?;
        let mut position = match &*self.sfen {
            "" => G::start(rules),
            sfen => G::from_text(sfen, Notation::Usi, rules).ok()?,
        };
        for (index, ply) in self.plies.iter().enumerate() {
            let mv = G::Move::from_word(ply.move_word);
            if !position.is_legal(Plain, mv) && !position.moves().contains(&mv) {
                return None;
            }
            visit(index, &position, mv);
            position.apply(Plain, mv);
        }
        Some(())
    }

    /// Whether a ply's score is an estimate: a random move has none, and a mate is certain.
    pub fn is_estimated(&self, ply: usize) -> bool {
        ply >= self.random_plies && Score::from(self.plies[ply].score).abs() < MAX_EVAL
    }

    fn to_bytes(&self) -> Vec<u8> {
        let header = GameHeader {
            checksum: 0,
            number: self.number,
            sfen_bytes: self.sfen.len() as u16,
            plies: self.plies.len() as u16,
            random_plies: self.random_plies as u16,
            rule_set: self.rule_set,
            winner: self.winner.map_or(2, Colour::index) as u8,
        };
        let plies = bytemuck::cast_slice(&self.plies);
        let mut bytes = [bytemuck::bytes_of(&header), self.sfen.as_bytes(), plies].concat();
        let checksum = crc32fast::hash(&bytes[4..]);
        bytes[..4].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// The game at the front of `bytes`, if it is whole, and its length.
    fn from_bytes(bytes: &[u8]) -> Option<(Self, usize)> {
        let (header, rest) = bytes.split_at_checked(size_of::<GameHeader>())?;
        let header: GameHeader = bytemuck::pod_read_unaligned(header);
        let (sfen, plies) = rest.get(..header.body_bytes())?.split_at(header.sfen_bytes.into());
        let length = size_of::<GameHeader>() + header.body_bytes();
        if crc32fast::hash(&bytes[4..length]) != header.checksum {
            return None;
        }
        let game = Self {
            number: header.number,
            rule_set: header.rule_set,
            sfen: decode(sfen).into_owned(),
            random_plies: header.random_plies.into(),
            plies: bytemuck::pod_collect_to_vec(plies),
            winner: *WINNERS.get(usize::from(header.winner))?,
        };
        Some((game, length))
    }
}

/// Shows `visit` each game of a file and where it lies, without checking its moves. It leaves out
/// a last game that a kill or a power cut left unfinished.
pub fn scan<G: Trainable>(
    path: &Path,
    visit: impl FnMut(SelfPlayGame, Range<u64>),
) -> Result<(), GamesError> {
    let scan = || parse::<G>(BufReader::new(File::open(path)?), visit).map(drop);
    scan().map_err(|kind| GamesError { path: path.into(), kind })
}

/// Shows `visit` the games in some bytes that [`scan`] found. It gives `None` for one that breaks
/// the rules.
pub fn read_span(
    path: &Path,
    span: Range<u64>,
    mut visit: impl FnMut(&SelfPlayGame) -> Option<()>,
) -> Result<(), GamesError> {
    let mut read = || {
        let (mut file, mut bytes) = (File::open(path)?, vec![0; (span.end - span.start) as usize]);
        file.seek(SeekFrom::Start(span.start))?;
        file.read_exact(&mut bytes)?;
        let mut done = 0;
        while done < bytes.len() {
            let game = SelfPlayGame::from_bytes(&bytes[done..]);
            done += game
                .and_then(|(game, length)| visit(&game).map(|()| length))
                .ok_or(GamesErrorKind::Damaged(span.start + done as u64))?;
        }
        Ok(())
    };
    read().map_err(|kind| GamesError { path: path.into(), kind })
}

/// All the games of a file, with their moves checked.
pub fn read<G: Trainable>(path: &Path) -> Result<Vec<SelfPlayGame>, GamesError> {
    let mut games = Vec::new();
    let mut read =
        || parse_checked::<G>(BufReader::new(File::open(path)?), |game| games.push(game));
    read().map_err(|kind| GamesError { path: path.into(), kind })?;
    Ok(games)
}

/// As [`parse`], and a game that breaks the rules is damage.
fn parse_checked<G: Trainable>(
    source: impl BufRead,
    mut visit: impl FnMut(SelfPlayGame),
) -> Result<(Option<FileHeader>, u64), GamesErrorKind> {
    let mut damage = None;
    let parsed = parse::<G>(source, |game, bytes| {
        damage = damage.or(game.replay::<G>(|_, _, _| {}).is_none().then_some(bytes.start));
        visit(game);
    });
    damage.map_or(parsed, |at| Err(GamesErrorKind::Damaged(at)))
}

/// Returns the header, if one was written, and where the last whole game ends.
fn parse<G: Trainable>(
    mut source: impl BufRead,
    mut visit: impl FnMut(SelfPlayGame, Range<u64>),
) -> Result<(Option<FileHeader>, u64), GamesErrorKind> {
    let mut bytes = Vec::new();
    read_more(&mut source, size_of::<FileHeader>(), &mut bytes)?;
    let header = bytemuck::try_pod_read_unaligned::<FileHeader>(&bytes).ok();
    if !bytes.starts_with(&MAGIC) {
        let is_blank = trim_zeros(&bytes).is_empty() && has_only_zeros(source)?;
        return if is_blank { Ok((None, 0)) } else { Err(GamesErrorKind::NotGames) };
    }
    let Some(header) = header else { return Ok((None, 0)) };
    if header.version != VERSION {
        return Err(GamesErrorKind::Version(header.version));
    }
    if usize::from(header.board_size) != G::SIZE {
        return Err(GamesErrorKind::Game { found: header.board_size, expected: G::SIZE });
    }
    let mut end = bytes.len() as u64;
    loop {
        bytes.clear();
        read_more(&mut source, size_of::<GameHeader>(), &mut bytes)?;
        let length = bytemuck::try_pod_read_unaligned(&bytes).map_or(0, GameHeader::body_bytes);
        read_more(&mut source, length, &mut bytes)?;
        let Some((game, length)) = SelfPlayGame::from_bytes(&bytes) else { break };
        visit(game, end..end + length as u64);
        end += length as u64;
    }
    // An interrupted write leaves less than one game, then perhaps zeros, and nothing whole.
    let longest = 1024 + G::MAX_PLIES * size_of::<ScoredMove>();
    read_more(&mut source, 2 * longest, &mut bytes)?;
    let written = trim_zeros(&bytes).len();
    if written > longest
        || (1..written).any(|start| SelfPlayGame::from_bytes(&bytes[start..]).is_some())
        || !has_only_zeros(source)?
    {
        return Err(GamesErrorKind::Damaged(end));
    }
    Ok((Some(header), end))
}

/// Fewer bytes come only at the end of the file.
fn read_more(source: impl Read, count: usize, bytes: &mut Vec<u8>) -> io::Result<usize> {
    source.take(count as u64).read_to_end(bytes)
}

fn has_only_zeros(source: impl BufRead) -> io::Result<bool> {
    Ok(source.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
}

/// Adds games to a file, each with one write, so that a killed run keeps all that it finished.
pub struct GamesWriter {
    path: PathBuf,
    file: AppendFile,
    /// The numbers of the games that the file held when it was opened.
    pub finished: HashSet<u32>,
}

impl GamesWriter {
    /// Starts a file, or carries on with one that the same settings started.
    pub fn open<G: Trainable>(path: &Path, seed: u64, nodes: u32) -> Result<Self, GamesError> {
        Self::resume::<G>(path, seed, nodes).map_err(|kind| GamesError { path: path.into(), kind })
    }

    fn resume<G: Trainable>(path: &Path, seed: u64, nodes: u32) -> Result<Self, GamesErrorKind> {
        let (mut file, bytes) = AppendFile::open(path)?;
        let mut finished = HashSet::new();
        let (header, end) =
            parse_checked::<G>(&bytes[..], |game| _ = finished.insert(game.number))?;
        if let Some(stored) = header.filter(|stored| (stored.seed, stored.nodes) != (seed, nodes)) {
            return Err(GamesErrorKind::OtherRun { seed: stored.seed, nodes: stored.nodes });
        }
        file.truncate(end as usize)?;
        if header.is_none() {
            let board_size = G::SIZE as u16;
            let header = FileHeader { magic: MAGIC, version: VERSION, board_size, nodes, seed };
            file.append(bytemuck::bytes_of(&header))?;
        }
        Ok(Self { path: path.to_owned(), file, finished })
    }

    pub fn append(&mut self, game: &SelfPlayGame) -> Result<(), GamesError> {
        let written = self.file.append(&game.to_bytes());
        written.map_err(|error| GamesError { path: self.path.clone(), kind: error.into() })
    }
}
