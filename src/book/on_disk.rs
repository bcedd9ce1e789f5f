//! A sorted book of any size, searched by bisecting the file.
//!
//! Only a scan could prove the order. So it is sampled at the start, and checked along each search.
//! Disorder that escapes both can hide an entry, but never gives the wrong one.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Take};

use super::error::BookFault;
use super::format::Line;

/// The most that is read from one place. An entry of 600 moves takes 15 kB.
const MAX_READ_BYTES: u64 = 1 << 20;
/// The order is sampled at so many places, each of which may cost a hard disk a seek.
const SAMPLES: u64 = 32;
const SAMPLE_BYTES: u64 = 16 << 10;

pub(super) struct OnDisk<R> {
    file: R,
    length: u64,
}

impl<R: Read + Seek> OnDisk<R> {
    pub fn new(file: R, length: u64) -> Result<Self, BookFault> {
        let mut book = Self { file, length };
        let mut previous = String::new();
        // The last sample ends the file, where additions go.
        let stride = length.saturating_sub(SAMPLE_BYTES).div_ceil(SAMPLES).max(SAMPLE_BYTES);
        for start in (0..=SAMPLES).map(|sample| sample * stride) {
            let mut cursor = book.cursor(start)?;
            while let Some(key) = cursor.next_key()?
                && cursor.line_start < start + SAMPLE_BYTES
            {
                if key < previous {
                    return Err(BookFault::Unsorted);
                }
                previous = key;
            }
        }
        if previous.is_empty() { Err(BookFault::NoPosition) } else { Ok(book) }
    }

    /// The text of the entries with this key.
    pub fn entries(&mut self, key: &str) -> Result<String, BookFault> {
        let start = self.lower_bound(key)?;
        let mut cursor = self.cursor(start)?;
        let (mut text, mut is_inside) = (String::new(), false);
        while cursor.advance()? {
            if let Line::Position(sfen) = Line::parse(&cursor.line)? {
                is_inside = sfen.key() == key;
                if !is_inside {
                    break;
                }
            }
            if is_inside {
                text += &cursor.line;
            }
        }
        Ok(text)
    }

    /// An offset from which the next entry is the first with this key or a greater one.
    fn lower_bound(&mut self, key: &str) -> Result<u64, BookFault> {
        let (mut low, mut high) = (0, self.length);
        let (mut below, mut above) = (String::new(), None);
        while low < high {
            let middle = low.midpoint(high);
            let mut cursor = self.cursor(middle)?;
            match cursor.next_key()? {
                Some(found) if found < below || above.as_ref().is_some_and(|it| found > *it) => {
                    return Err(BookFault::Unsorted);
                }
                Some(found) if found.as_str() < key => {
                    (low, below) = (cursor.line_start + 1, found)
                }
                found => (high, above) = (middle, found.or(above)),
            }
        }
        Ok(low)
    }

    /// Reads the lines that begin at `offset` or later.
    fn cursor(&mut self, offset: u64) -> Result<Cursor<'_, R>, BookFault> {
        let start = self.file.seek(SeekFrom::Start(offset.saturating_sub(1)))?;
        let reader = BufReader::new(&mut self.file).take(MAX_READ_BYTES);
        let mut cursor = Cursor { reader, start, line: String::new(), line_start: start };
        if offset > 0 {
            cursor.advance()?;
        }
        Ok(cursor)
    }
}

struct Cursor<'a, R> {
    reader: Take<BufReader<&'a mut R>>,
    /// The offset at which the reader began.
    start: u64,
    line: String,
    line_start: u64,
}

impl<R: Read> Cursor<'_, R> {
    /// Reads the next line, if there is one.
    fn advance(&mut self) -> Result<bool, BookFault> {
        self.line_start = self.start + MAX_READ_BYTES - self.reader.limit();
        let mut bytes = Vec::new();
        self.reader.read_until(b'\n', &mut bytes)?;
        if self.reader.limit() == 0 {
            return Err(BookFault::NoPosition);
        }
        self.line = String::from_utf8_lossy(&bytes).into_owned();
        Ok(!bytes.is_empty())
    }

    /// Reads on through the next `sfen` line.
    fn next_key(&mut self) -> Result<Option<String>, BookFault> {
        while self.advance()? {
            if let Line::Position(sfen) = Line::parse(&self.line)? {
                return Ok(Some(sfen.key()));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::super::in_memory::InMemory;
    use super::*;

    fn open(text: &str) -> Result<OnDisk<io::Cursor<&str>>, BookFault> {
        OnDisk::new(io::Cursor::new(text), text.len() as u64)
    }

    fn entry(number: usize) -> String {
        format!("sfen {number:06} b - 1\n7g7f none 0 0 {number}\n")
    }

    #[test]
    fn a_search_finds_what_an_index_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..40 {
            let mut text = ["", "\u{feff}", "#YANEURAOU-DB2016 1.00\n"][round % 3].to_owned();
            for number in (1..=1 + round).map(|number| 2 * number) {
                for _ in 0..rng.usize(1..3) {
                    text += &format!("sfen {number:06} b {}P 1\n", rng.u8(1..19));
                    text += &"# sfen 0 b -\n\n2g2f none 1 2 3\n".repeat(rng.usize(1..4));
                }
            }
            let text = text.trim_end().replace('\n', ["\n", "\r\n"][round % 2]);
            let (mut on_disk, in_memory) = (open(&text).unwrap(), InMemory::new(text.clone()));
            for key in (0..2 * round + 5).map(|number| format!("{number:06} b")) {
                let expected = in_memory.as_ref().unwrap().entries(&key);
                let found = on_disk.entries(&key).unwrap();
                assert!(found.split_whitespace().eq(expected.split_whitespace()), "{key}: {found}");
            }
        }
    }

    #[test]
    fn disorder_shows_at_the_start_or_in_a_search() {
        let sorted: Vec<_> = (0..60_000).map(entry).collect();
        let is_unsorted =
            |entries: &[String]| matches!(open(&entries.concat()).err(), Some(BookFault::Unsorted));
        assert!(!is_unsorted(&sorted));
        assert!(is_unsorted(&[&sorted[..], &[entry(7)]].concat()));
        assert!(is_unsorted(&[&sorted[25_000..], &sorted[..25_000]].concat()));

        // This stretch lies between two samples.
        let mut entries = sorted;
        entries[1000..1400].reverse();
        let text = entries.concat();
        let mut book = open(&text).unwrap();
        assert_eq!(book.entries("059999 b").unwrap(), entry(59_999));
        assert!(matches!(book.entries("001200 b"), Err(BookFault::Unsorted)));
    }

    #[test]
    fn a_file_with_no_lines_is_not_read_to_its_end() {
        let mut file = io::Cursor::new(vec![0; 3 * MAX_READ_BYTES as usize]);
        let fault = OnDisk::new(&mut file, 3 * MAX_READ_BYTES).err();
        assert!(matches!(fault, Some(BookFault::NoPosition)));
        assert!(file.position() < 2 * MAX_READ_BYTES);
    }
}
