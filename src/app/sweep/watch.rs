//! Counts the runs that other processes finish, reading each byte of their journals once.

use std::collections::HashMap;
use std::path::PathBuf;

use super::disk::cannot;
use super::journal::{BUFFER, Reader, Stamp};
use crate::Error;

#[derive(Default)]
pub(super) struct Watch {
    seen: HashMap<PathBuf, Seen>,
    records: u64,
}

#[derive(Default)]
struct Seen {
    length: u64,
    /// The end of the last whole record.
    offset: u64,
}

impl Watch {
    /// How many records the journals hold by now. A run that was made twice counts twice.
    pub fn records(&mut self, journals: Vec<(PathBuf, Stamp)>) -> Result<u64, Error> {
        for (path, stamp) in journals {
            let length = path.metadata().map_err(cannot("read", &path))?.len();
            let seen = self.seen.entry(path.clone()).or_default();
            if length > seen.length
                && let Some(reader) = Reader::open(&path, stamp, seen.offset, BUFFER)?
            {
                let (count, offset) = reader.count()?;
                self.records += count;
                seen.offset = offset;
            }
            seen.length = length;
        }
        Ok(self.records)
    }
}

#[cfg(test)]
mod tests {
    use super::super::journal::{Record, Writer};
    use super::super::shard::Shard;
    use super::*;
    use std::fs;

    #[test]
    fn a_record_counts_once_it_is_whole_and_is_not_read_again() {
        let folder = tempfile::tempdir().unwrap();
        let stamp = Stamp { format: 1, fingerprint: 7 };
        let mut writer = Writer::create(folder.path(), stamp, Shard::WHOLE).unwrap();
        for run in 1..=3 {
            writer
                .append(&Record { run, failed: false, rows: b"row#".to_vec(), agents: Vec::new() })
                .unwrap();
        }
        let path = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
        let whole = fs::read_to_string(&path).unwrap();
        let mut watch = Watch::default();
        for length in 0..=whole.len() {
            // All before the last whole record is spoilt, so a second reading would lose count.
            let spoilt = whole[..length.saturating_sub(1)].rfind('#').unwrap_or(0);
            fs::write(&path, "x".repeat(spoilt) + &whole[spoilt..length]).unwrap();
            let counted = watch.records(vec![(path.clone(), stamp)]).unwrap();
            assert_eq!(counted, whole[..length].matches('#').count() as u64, "at {length}");
        }
    }
}
