//! Files that grow by one game at a time, and that a later run resumes.

use std::borrow::Cow;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::error::MatchError;
use crate::base::text::decode;

/// A file that grows by whole entries, and that no other run may write meanwhile.
pub struct AppendFile {
    file: File,
    /// A pipe or a terminal is only ever written.
    is_regular: bool,
}

impl AppendFile {
    /// Also returns what the file holds already.
    pub fn open(path: &Path) -> io::Result<(Self, Vec<u8>)> {
        let mut bytes = Vec::new();
        if path.metadata().is_ok_and(|old| !old.is_file()) {
            return Ok((Self { file: open_stream(path)?, is_regular: false }, bytes));
        }
        // Not in append mode, in which Windows would refuse to truncate.
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some cluster file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("a run is already writing this file"));
        }
        file.read_to_end(&mut bytes)?;
        Ok((Self { file, is_regular: true }, bytes))
    }

    /// A write that fails, as on a full disk, is taken back.
    pub fn append(&mut self, entry: &[u8]) -> io::Result<()> {
        let end = if self.is_regular { self.file.seek(SeekFrom::End(0))? } else { 0 };
        self.file.write_all(entry).inspect_err(|_| _ = self.truncate(end as usize))
    }

    pub fn truncate(&mut self, length: usize) -> io::Result<()> {
        let is_longer = self.is_regular && self.file.metadata()?.len() > length as u64;
        if is_longer { self.file.set_len(length as u64) } else { Ok(()) }
    }
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opening a named pipe that nothing reads would wait for ever, unless it is tried this way
    // first.
    #[cfg(unix)]
    let _probe = {
        use std::os::unix::fs::OpenOptionsExt;
        let probe = File::options().write(true).custom_flags(libc::O_NONBLOCK).open(path);
        probe.map_err(|error| match error.raw_os_error() {
            Some(libc::ENXIO) => io::Error::other("it is not a regular file, and nothing reads it"),
            _ => error,
        })?
    };
    File::options().write(true).open(path)
}

/// Leaves off the zeros that a power cut puts in place of the last writes.
pub fn trim_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// An [`AppendFile`] of text, in which each entry starts a line.
pub struct TextFile {
    file: AppendFile,
    path: PathBuf,
    /// Goes before the next entry, to end a last line that was left open.
    separator: &'static str,
}

impl TextFile {
    /// Also returns what the file holds, less any zeros at its end. Call [`keep`](Self::keep) next.
    pub fn open(path: &Path) -> Result<(Self, Vec<u8>), MatchError> {
        let (file, mut bytes) = AppendFile::open(path).map_err(MatchError::file(path))?;
        bytes.truncate(trim_zeros(&bytes).len());
        if bytes.contains(&0) {
            let cause = "will not append to a file that is UTF-16, or is not text";
            return Err(MatchError::file(path)(io::Error::other(cause)));
        }
        Ok((Self { file, path: path.to_owned(), separator: "" }, bytes))
    }

    /// Cuts the file down to `kept`, which is the start of what it held.
    pub fn keep(&mut self, kept: &[u8]) -> Result<(), MatchError> {
        self.separator = if last_line_start(kept) < kept.len() { "\n" } else { "" };
        self.file.truncate(kept.len()).map_err(MatchError::file(&self.path))
    }

    pub fn append(&mut self, entry: &str) -> Result<(), MatchError> {
        let text = std::mem::take(&mut self.separator).to_owned() + entry;
        self.file.append(text.as_bytes()).map_err(MatchError::file(&self.path))
    }

    /// Waits until what was appended is on the disk, where there is one.
    pub fn sync(&self) {
        let _ = self.file.file.sync_data();
    }
}

/// Just past the last line end.
pub fn last_line_start(bytes: &[u8]) -> usize {
    bytes.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |end| end + 1)
}

/// Lines that end in LF, CRLF or CR. Each is decoded alone, since a file that was saved as
/// Shift_JIS goes on in UTF-8 once a match has appended to it.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.flat_map(|line| line.split(|&byte| byte == b'\r')).map(decode)
}
