//! Journals: files of finished runs. One thread writes each, once, in ascending order of runs.
//!
//! A journal is never repaired or reopened for writing. Reading stops at the first record that is cut
//! short or damaged, and the runs from there on simply count as not done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::bulk::{Bulk, HELD};
use super::disk::{cannot, shared_file};
use super::shard::Shard;
use crate::Error;

const ENDING: &str = ".runs";
/// No first line of a journal or a record is longer.
const LINE_BYTES: u64 = 128;
/// A job array may leave more journals than a process may hold open, which on macOS is 256 files.
const OPEN_JOURNALS: usize = 200;
/// Bytes read at a time from a journal that stays open.
pub(super) const BUFFER: usize = 64 << 10;
/// The bytes that the other journals share. Each read opens one again, which a network disk feels.
const CLOSED_BUFFERS: usize = 256 << 20;

/// A finished run, with its lines of the CSV.
#[derive(Debug)]
pub(super) struct Record {
    pub run: u64,
    pub failed: bool,
    pub rows: Vec<u8>,
    /// Its lines of each of the design's tables of agents.
    pub agents: Vec<Bulk>,
}

impl Record {
    fn heading(&self) -> io::Result<String> {
        let mut facts =
            format!("{} {} {}", self.run, if self.failed { "failed" } else { "ok" }, self.rows.len());
        facts.extend(self.agents.iter().map(|bulk| format!(" {}", bulk.len())));
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(facts.as_bytes());
        checksum.update(&self.rows);
        self.agents.iter().try_for_each(|bulk| bulk.add_to(&mut checksum))?;
        Ok(format!("{facts} {:08x}\n", checksum.finalize()))
    }
}

/// What ties a journal to the design beside it.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub format: u32,
    pub fingerprint: u32,
}

impl Stamp {
    fn first_line(self) -> String {
        format!("starling-sweep {} {:08x}\n", self.format, self.fingerprint)
    }
}

/// The shard that a journal was written for, or `None` if the file is no journal.
pub(super) fn shard_of(path: &Path) -> Option<Shard> {
    let (shard, _) = path.file_name()?.to_str()?.strip_suffix(ENDING)?.split_once('.')?;
    shard.replace("-of-", "/").parse().ok()
}

pub(super) struct Writer {
    file: BufWriter<File>,
    path: PathBuf,
}

impl Writer {
    pub fn create(folder: &Path, stamp: Stamp, shard: Shard) -> Result<Writer, Error> {
        let prefix = format!("{}-of-{}.", shard.number, shard.of);
        let (file, path) = shared_file(folder, &prefix, ENDING)
            .and_then(|file| Ok(file.keep()?))
            .map_err(cannot("write in", folder))?;
        let mut writer = Writer { file: BufWriter::with_capacity(BUFFER, file), path };
        writer.file.write_all(stamp.first_line().as_bytes()).map_err(cannot("write", &writer.path))?;
        Ok(writer)
    }

    /// Hands a run to the operating system, where the death of this process cannot touch it.
    pub fn append(&mut self, record: &Record) -> Result<(), Error> {
        let mut write = || {
            self.file.write_all(record.heading()?.as_bytes())?;
            self.file.write_all(&record.rows)?;
            record.agents.iter().try_for_each(|bulk| bulk.pour(|bytes| self.file.write_all(bytes)))?;
            self.file.flush()
        };
        write().map_err(cannot("write", &self.path))
    }

    /// A network disk may only now tell that it is full.
    pub fn close(self) -> Result<(), Error> {
        self.file.get_ref().sync_data().map_err(cannot("write", &self.path))
    }
}

/// The bytes that a journal had when it was first opened.
struct Source {
    path: PathBuf,
    /// Without it, the file is opened for each read.
    file: Option<File>,
    left: Range<u64>,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.is_empty() {
            return Ok(0);
        }
        let mut file = match &self.file {
            Some(file) => file,
            None => &File::open(&self.path)?,
        };
        file.seek(SeekFrom::Start(self.left.start))?;
        let length = file.take(self.left.end - self.left.start).read(buffer)?;
        self.left.start += length as u64;
        Ok(length)
    }
}

pub(super) struct Reader {
    input: BufReader<Source>,
    /// The first line of the next record.
    heading: String,
}

impl Reader {
    /// Opens a journal at its start, which is 0, or after a record. Gives `None` for a journal of another
    /// design, such as a task of an abandoned sweep may write.
    pub fn open(path: &Path, stamp: Stamp, offset: u64, buffer: usize) -> Result<Option<Reader>, Error> {
        let file = File::open(path).map_err(cannot("read", path))?;
        let length = file.metadata().map_err(cannot("read", path))?.len();
        let source = Source { path: path.to_owned(), file: Some(file), left: offset..length };
        let input = BufReader::with_capacity(length.min(buffer as u64) as usize, source);
        let mut reader = Reader { input, heading: String::new() };
        if offset == 0 {
            reader.read_line()?;
            if reader.heading != stamp.first_line() {
                return Ok(None);
            }
        }
        Ok(Some(reader))
    }

    /// Passes over the whole records that follow. Gives their number, and the offset after the last.
    pub fn count(mut self) -> Result<(u64, u64), Error> {
        let mut count = 0;
        loop {
            let offset = self.offset();
            self.read_line()?;
            if self.read_record()?.is_none() {
                return Ok((count, offset));
            }
            count += 1;
        }
    }

    fn offset(&self) -> u64 {
        self.input.get_ref().left.start - self.input.buffer().len() as u64
    }

    fn read_line(&mut self) -> Result<(), Error> {
        let mut line = Vec::new();
        let result = self.input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line);
        self.heading = String::from_utf8(line).unwrap_or_default();
        result.map(drop).map_err(cannot("read", &self.input.get_ref().path))
    }

    /// The run, the outcome and the lengths that the heading promises.
    fn promise(&self) -> Option<(u64, bool, Vec<u64>)> {
        let mut words = self.heading.rsplit_once(' ')?.0.split(' ');
        let (run, failed) = (words.next()?.parse().ok()?, words.next()? == "failed");
        Some((run, failed, words.map(|length| length.parse().ok()).collect::<Option<_>>()?))
    }

    fn read_record(&mut self) -> Result<Option<Record>, Error> {
        let Some((run, failed, lengths)) = self.promise() else { return Ok(None) };
        let Some((&first, others)) = lengths.split_first() else { return Ok(None) };
        if lengths.iter().copied().fold(self.offset(), u64::saturating_add) > self.input.get_ref().left.end {
            return Ok(None);
        }
        let mut read = || {
            let rows = self.read_bytes(first)?;
            let agents = others.iter().map(|&length| self.read_bulk(length)).collect::<io::Result<_>>()?;
            let record = Record { run, failed, rows, agents };
            Ok((record.heading()? == self.heading).then_some(record))
        };
        read().map_err(cannot("read", &self.input.get_ref().path))
    }

    fn read_bytes(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.input.by_ref().take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A large one stays where it is, and is passed over.
    fn read_bulk(&mut self, length: u64) -> io::Result<Bulk> {
        if length <= HELD {
            return self.read_bytes(length).map(Bulk::Held);
        }
        let range = self.offset()..self.offset() + length;
        self.input.consume(self.input.buffer().len());
        self.input.get_mut().left.start = range.end;
        Ok(Bulk::InFile(File::open(&self.input.get_ref().path)?, range))
    }
}

/// The records of many journals, in order of runs, each run once.
pub(super) struct Records {
    readers: Vec<Reader>,
    /// The next run of each reader that has one.
    next: BinaryHeap<Reverse<(u64, usize)>>,
    latest: u64,
}

impl Records {
    pub fn merge(journals: &[(PathBuf, Stamp)]) -> Result<Records, Error> {
        let mut records = Records { readers: Vec::new(), next: BinaryHeap::new(), latest: 0 };
        for (path, stamp) in journals {
            let stays_open = records.readers.len() < OPEN_JOURNALS;
            let buffer = if stays_open { BUFFER } else { BUFFER.max(CLOSED_BUFFERS / journals.len()) };
            let Some(mut reader) = Reader::open(path, *stamp, 0, buffer)? else { continue };
            reader.input.get_mut().file.take_if(|_| !stays_open);
            records.readers.push(reader);
            records.look_ahead(records.readers.len() - 1)?;
        }
        Ok(records)
    }

    pub fn read(&mut self) -> Result<Option<Record>, Error> {
        while let Some(Reverse((_, reader))) = self.next.pop() {
            let Some(record) = self.readers[reader].read_record()? else { continue };
            self.look_ahead(reader)?;
            if record.run > self.latest {
                self.latest = record.run;
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn look_ahead(&mut self, reader: usize) -> Result<(), Error> {
        self.readers[reader].read_line()?;
        self.next.extend(self.readers[reader].promise().map(|(run, ..)| Reverse((run, reader))));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAMP: Stamp = Stamp { format: 1, fingerprint: 7 };

    fn record(run: u64) -> Record {
        let lines = format!("{run},\"two\nlines\"\n").into_bytes();
        let (rows, agents) =
            if run == 3 { (vec![b'3'], vec![Bulk::Held(lines)]) } else { (lines, Vec::new()) };
        Record { run, failed: run == 2, rows, agents }
    }

    impl PartialEq for Record {
        fn eq(&self, other: &Record) -> bool {
            format!("{self:?}") == format!("{other:?}")
        }
    }

    fn journal(folder: &Path, fingerprint: u32, runs: &[u64]) -> PathBuf {
        let mut writer = Writer::create(folder, Stamp { format: 1, fingerprint }, Shard::WHOLE).unwrap();
        runs.iter().for_each(|&run| writer.append(&record(run)).unwrap());
        writer.path
    }

    fn read(paths: &[PathBuf]) -> Vec<Record> {
        let journals: Vec<_> = paths.iter().map(|path| (path.clone(), STAMP)).collect();
        let mut records = Records::merge(&journals).unwrap();
        std::iter::from_fn(|| records.read().unwrap()).collect()
    }

    #[test]
    fn merging_orders_runs_and_drops_doubles_and_strangers() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [(7, &[2, 3, 6][..]), (7, &[1, 3, 4]), (8, &[5])]
            .map(|(fingerprint, runs)| journal(folder.path(), fingerprint, runs));
        assert_eq!(read(&paths), [1, 2, 3, 4, 6].map(record));
    }

    #[test]
    fn more_journals_than_stay_open_are_merged() {
        let folder = tempfile::tempdir().unwrap();
        let count = OPEN_JOURNALS as u64 + 5;
        let paths: Vec<_> = (1..=count).map(|run| journal(folder.path(), 7, &[run, run + count])).collect();
        assert_eq!(read(&paths), (1..=2 * count).map(record).collect::<Vec<_>>());
    }

    #[cfg(unix)]
    #[test]
    fn a_long_journal_is_opened_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = journal(folder.path(), 7, &(1..=10_000).collect::<Vec<_>>());
        let mut records = Records::merge(&[(path.clone(), STAMP)]).unwrap();
        std::fs::remove_file(path).unwrap();
        assert_eq!(std::iter::from_fn(|| records.read().unwrap()).count(), 10_000);
    }

    #[test]
    fn a_cut_or_a_wrong_byte_anywhere_leaves_exactly_the_runs_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [journal(folder.path(), 7, &[1, 2, 3])];
        let whole = std::fs::read(&paths[0]).unwrap();
        let ends: Vec<usize> =
            (0..=whole.len()).filter(|&end| whole[..end].ends_with(b"lines\"\n")).collect();
        for place in 0..whole.len() {
            let expected: Vec<Record> =
                (1..).zip(&ends).filter(|(_, end)| **end <= place).map(|(run, _)| record(run)).collect();
            std::fs::write(&paths[0], &whole[..place]).unwrap();
            assert_eq!(read(&paths), expected, "cut at {place}");
            let mut damaged = whole.clone();
            damaged[place] ^= 1;
            std::fs::write(&paths[0], damaged).unwrap();
            assert_eq!(read(&paths), expected, "damage at {place}");
        }
    }
}
