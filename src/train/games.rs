//! The file of self-play games, as `docs/training.md` lays it out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bytemuck::{Pod, Zeroable};
use thiserror::Error;

use super::trainable::Trainable;
use crate::arena::{AppendFile, trim_zeros};
use crate::base::isa::Plain;
use crate::base::text::decode;
use crate::base::{Colour, MoveWord};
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
    Damaged(usize),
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
        let (sfen, rest) = rest.split_at_checked(header.sfen_bytes.into())?;
        let (plies, rest) =
            rest.split_at_checked(usize::from(header.plies) * size_of::<ScoredMove>())?;
        let length = bytes.len() - rest.len();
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

/// The contents of one file.
#[derive(Default)]
pub struct GamesFile {
    pub seed: u64,
    pub nodes: u32,
    pub games: Vec<SelfPlayGame>,
    /// Where the last whole game ends. 0 if not even the header was written.
    length: usize,
}

impl GamesFile {
    /// Leaves out a last game that a kill or a power cut left unfinished.
    pub fn read<G: Trainable>(path: &Path) -> Result<Self, GamesError> {
        let stored =
            fs::read(path).map_err(GamesErrorKind::Io).and_then(|bytes| Self::parse::<G>(&bytes));
        stored.map_err(|kind| GamesError { path: path.to_owned(), kind })
    }

    fn parse<G: Trainable>(bytes: &[u8]) -> Result<Self, GamesErrorKind> {
        let mut length = size_of::<FileHeader>();
        if trim_zeros(bytes).is_empty() || bytes.len() < length && bytes.starts_with(&MAGIC) {
            return Ok(Self::default());
        }
        let header = bytes.get(..length).filter(|header| header.starts_with(&MAGIC));
        let header: FileHeader =
            bytemuck::pod_read_unaligned(header.ok_or(GamesErrorKind::NotGames)?);
        if header.version != VERSION {
            return Err(GamesErrorKind::Version(header.version));
        }
        if usize::from(header.board_size) != G::SIZE {
            return Err(GamesErrorKind::Game { found: header.board_size, expected: G::SIZE });
        }
        let mut games = Vec::new();
        while let Some((game, bytes)) = SelfPlayGame::from_bytes(&bytes[length..]) {
            game.replay::<G>(|_, _, _| {}).ok_or(GamesErrorKind::Damaged(length))?;
            games.push(game);
            length += bytes;
        }
        // An interrupted write leaves less than one game, then perhaps zeros, and nothing whole.
        let tail = &bytes[length..];
        let written = trim_zeros(tail).len();
        if written > 1024 + G::MAX_PLIES * size_of::<ScoredMove>()
            || (1..written).any(|start| SelfPlayGame::from_bytes(&tail[start..]).is_some())
        {
            return Err(GamesErrorKind::Damaged(length));
        }
        Ok(Self { seed: header.seed, nodes: header.nodes, games, length })
    }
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
        let stored = GamesFile::parse::<G>(&bytes)?;
        if stored.length > 0 && (stored.seed, stored.nodes) != (seed, nodes) {
            return Err(GamesErrorKind::OtherRun { seed: stored.seed, nodes: stored.nodes });
        }
        file.truncate(stored.length)?;
        if stored.length == 0 {
            let board_size = G::SIZE as u16;
            let header = FileHeader { magic: MAGIC, version: VERSION, board_size, nodes, seed };
            file.append(bytemuck::bytes_of(&header))?;
        }
        let finished = stored.games.iter().map(|game| game.number).collect();
        Ok(Self { path: path.to_owned(), file, finished })
    }

    pub fn append(&mut self, game: &SelfPlayGame) -> Result<(), GamesError> {
        let written = self.file.append(&game.to_bytes());
        written.map_err(|error| GamesError { path: self.path.clone(), kind: error.into() })
    }
}
