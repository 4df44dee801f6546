//! A run's rows of agents, which may be more than memory should hold.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

/// Bytes of one table of one run that are kept in memory.
pub(super) const HELD: u64 = 1 << 20;

#[derive(Debug)]
pub(super) enum Bulk {
    Held(Vec<u8>),
    InFile(File, Range<u64>),
}

impl Bulk {
    pub fn len(&self) -> u64 {
        match self {
            Bulk::Held(bytes) => bytes.len() as u64,
            Bulk::InFile(_, range) => range.end - range.start,
        }
    }

    /// Hands over its bytes, piece by piece.
    pub fn pour(&self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let (mut file, range) = match self {
            Bulk::Held(bytes) => return take(bytes),
            Bulk::InFile(file, range) => (file, range),
        };
        file.seek(SeekFrom::Start(range.start))?;
        let mut buffer = vec![0; HELD as usize];
        range.clone().step_by(buffer.len()).try_for_each(|start| {
            let piece = &mut buffer[..HELD.min(range.end - start) as usize];
            file.read_exact(piece)?;
            take(piece)
        })
    }

    pub fn checksum(&self) -> io::Result<u32> {
        let mut checksum = crc32fast::Hasher::new();
        self.add_to(&mut checksum)?;
        Ok(checksum.finalize())
    }

    pub fn add_to(&self, checksum: &mut crc32fast::Hasher) -> io::Result<()> {
        self.pour(|bytes| {
            checksum.update(bytes);
            Ok(())
        })
    }
}

/// Gathers a [`Bulk`]. A large one goes to a file with no name, which a kill cannot leave behind.
pub(super) struct Spool<'a> {
    pub bulk: Bulk,
    folder: &'a Path,
}

impl Spool<'_> {
    pub fn new(folder: &Path) -> Spool<'_> {
        Spool { bulk: Bulk::Held(Vec::new()), folder }
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.bulk {
            Bulk::Held(held) => {
                held.extend_from_slice(bytes);
                if held.len() as u64 > HELD {
                    let mut file = tempfile::tempfile_in(self.folder)?;
                    file.write_all(held)?;
                    self.bulk = Bulk::InFile(file, 0..held.len() as u64);
                }
            }
            Bulk::InFile(file, range) => {
                file.write_all(bytes)?;
                range.end += bytes.len() as u64;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
