//! The network file, as `docs/training.md` lays it out.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use thiserror::Error;

use super::features::Geometry;
use super::game::Nnue;
use super::network::Network;

const MAGIC: [u8; 8] = *b"ShishiNN";
const VERSION: u16 = 1;
/// Above the size of the widest network, so that a huge file is refused without reading it all.
const MOST_BYTES: u64 = 32 << 20;

/// Why a network could not be read or written.
#[derive(Debug, Error)]
#[error("{}: {fault}", path.display())]
pub struct NetworkError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Shishi network")]
    Foreign,
    #[error("the network's format has version {0}, and this program reads version {VERSION}")]
    Version(u16),
    #[error("no network has {rows} rows of width {width} on a board of {board_size} files")]
    Shape { board_size: u16, rows: u16, width: u16 },
    #[error("the network is damaged: it should be {0} bytes long")]
    Length(usize),
    #[error("the network is damaged: its checksum is wrong")]
    Checksum,
    #[error("the network is for another game, on a board of {0} files")]
    Game(u16),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u16,
    board_size: u16,
    rows: u16,
    width: u16,
    /// The CRC-32 of the weights.
    checksum: u32,
}

impl Network {
    /// Reads a network for any of these games.
    pub fn load(path: &Path, games: &[Geometry]) -> Result<Self, NetworkError> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes, games)
        };
        read().map_err(|fault| NetworkError { path: path.to_owned(), fault })
    }

    pub fn load_for<G: Nnue>(path: &Path) -> Result<Self, NetworkError> {
        Self::load(path, &[G::GEOMETRY])
    }

    /// Replaces the file in one step, so that it is whole whenever the program is killed.
    #[cfg(feature = "cli")]
    pub fn save(&self, path: &Path) -> Result<(), NetworkError> {
        let saved = crate::base::file::replace(path, &self.to_bytes());
        saved.map_err(|error| NetworkError { path: path.to_owned(), fault: error.into() })
    }

    /// The CRC-32 of the weights.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(bytemuck::cast_slice(self.weights()))
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let weights = bytemuck::cast_slice(self.weights());
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            board_size: self.geometry.size as u16,
            rows: (self.weights().len() / self.width()) as u16,
            width: self.width() as u16,
            checksum: self.checksum(),
        };
        [bytemuck::bytes_of(&header), weights].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8], games: &[Geometry]) -> Result<Self, Fault> {
        let parts =
            bytes.split_at_checked(size_of::<Header>()).filter(|_| bytes.starts_with(&MAGIC));
        let (header, weights) = parts.ok_or(Fault::Foreign)?;
        let Header { version, board_size, rows, width, checksum, .. } =
            bytemuck::pod_read_unaligned(header);
        if version != VERSION {
            return Err(Fault::Version(version));
        }
        let geometry = games.iter().find(|geometry| geometry.size == usize::from(board_size));
        let geometry = *geometry.ok_or(Fault::Game(board_size))?;
        let expected_rows = geometry.features() - geometry.first_feature() + Self::EXTRA_ROWS;
        if usize::from(rows) != expected_rows || !Self::is_valid_width(width.into()) {
            return Err(Fault::Shape { board_size, rows, width });
        }
        let length = usize::from(rows) * usize::from(width) * size_of::<i16>();
        if weights.len() != length {
            return Err(Fault::Length(header.len() + length));
        }
        if crc32fast::hash(weights) != checksum {
            return Err(Fault::Checksum);
        }
        Ok(Self::new(geometry, width.into(), &bytemuck::pod_collect_to_vec(weights)))
    }
}
