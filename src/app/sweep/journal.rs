//! Journals: files of finished runs. One thread writes each, once, in ascending order of runs.
//!
//! A journal is never repaired or reopened for writing. Reading stops at the first record that is cut
//! short or damaged, and the runs from there on simply count as not done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::store::{cannot, shared_file};
use super::{FORMAT, Shard};
use crate::Error;

const ENDING: &str = ".runs";
/// No first line of a journal or a record is longer.
const LINE_BYTES: u64 = 80;

/// A finished run, with its lines of the CSV.
#[derive(Debug, PartialEq)]
pub(super) struct Record {
    pub run: u64,
    pub failed: bool,
    pub rows: Vec<u8>,
}

impl Record {
    fn heading(&self) -> String {
        let facts = format!("{} {} {}", self.run, if self.failed { "failed" } else { "ok" }, self.rows.len());
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(facts.as_bytes());
        checksum.update(&self.rows);
        format!("{facts} {:08x}\n", checksum.finalize())
    }
}

fn first_line(fingerprint: u32) -> String {
    format!("starling-sweep {FORMAT} {fingerprint:08x}\n")
}

/// The shard that a journal was written for, or `None` if the file is no journal.
pub(super) fn shard_of(path: &Path) -> Option<Shard> {
    let (shard, _) = path.file_name()?.to_str()?.strip_suffix(ENDING)?.split_once('.')?;
    shard.replace("-of-", "/").parse().ok()
}

pub(super) struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    pub fn create(folder: &Path, fingerprint: u32, shard: Shard) -> Result<Writer, Error> {
        let prefix = format!("{}-of-{}.", shard.number, shard.of);
        let (file, path) = shared_file(folder, &prefix, ENDING)
            .and_then(|file| Ok(file.keep()?))
            .map_err(cannot("write in", folder))?;
        let mut writer = Writer { file, path };
        writer.write(first_line(fingerprint).as_bytes())?;
        Ok(writer)
    }

    /// Hands a run to the operating system, where the death of this process cannot touch it.
    pub fn append(&mut self, record: &Record) -> Result<(), Error> {
        self.write(&[record.heading().as_bytes(), &record.rows].concat())
    }

    /// A network disk may only now tell that it is full.
    pub fn close(self) -> Result<(), Error> {
        self.file.sync_data().map_err(cannot("write", &self.path))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(cannot("write", &self.path))
    }
}

/// A file that is open only during a read: a job array leaves more journals than a process may hold open.
struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let length = file.read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}

struct Reader {
    input: BufReader<Reopened>,
    /// The first line of the next record.
    heading: String,
}

impl Reader {
    fn read_line(&mut self) -> Result<(), Error> {
        let mut line = Vec::new();
        let result = self.input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line);
        self.heading = String::from_utf8(line).unwrap_or_default();
        result.map(drop).map_err(cannot("read", &self.input.get_ref().path))
    }

    /// The run, the outcome and the length that the heading promises.
    fn promise(&self) -> Option<(u64, bool, u64)> {
        let mut words = self.heading.split(' ');
        Some((words.next()?.parse().ok()?, words.next()? == "failed", words.next()?.parse().ok()?))
    }

    fn read_record(&mut self) -> Result<Option<Record>, Error> {
        let Some((run, failed, length)) = self.promise() else { return Ok(None) };
        let mut record = Record { run, failed, rows: Vec::new() };
        let result = self.input.by_ref().take(length).read_to_end(&mut record.rows);
        result.map_err(cannot("read", &self.input.get_ref().path))?;
        Ok((record.heading() == self.heading).then_some(record))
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
    /// Leaves out the journals of any other design, such as a task of an abandoned sweep may write.
    pub fn merge(paths: impl IntoIterator<Item = PathBuf>, fingerprint: u32) -> Result<Records, Error> {
        let mut records = Records { readers: Vec::new(), next: BinaryHeap::new(), latest: 0 };
        for path in paths {
            let mut reader =
                Reader { input: BufReader::new(Reopened { path, offset: 0 }), heading: String::new() };
            reader.read_line()?;
            if reader.heading == first_line(fingerprint) {
                records.readers.push(reader);
                records.look_ahead(records.readers.len() - 1)?;
            }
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

    fn record(run: u64) -> Record {
        Record { run, failed: run == 2, rows: format!("{run},\"two\nlines\"\n").into_bytes() }
    }

    fn journal(folder: &Path, fingerprint: u32, runs: &[u64]) -> PathBuf {
        let mut writer = Writer::create(folder, fingerprint, Shard::WHOLE).unwrap();
        runs.iter().for_each(|&run| writer.append(&record(run)).unwrap());
        writer.path
    }

    fn read(paths: &[PathBuf]) -> Vec<Record> {
        let mut records = Records::merge(paths.to_vec(), 7).unwrap();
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
