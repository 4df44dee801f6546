//! The copies of data files and of a saved run that a sweep keeps in its folder.

use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk::{cannot, shared_file};
use crate::Error;
use crate::app::files::Privacy;
use crate::data::{Data, exact_file};

const PREFIX: &str = "data-";
const ENDING: &str = ".copy";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DataCopy {
    /// As the program declares it. A saved run has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub file: String,
    /// The CRC-32 of the bytes, which names the copy.
    checksum: u32,
    /// None only until it is read from the folder.
    #[serde(skip)]
    pub data: Option<Data>,
}

/// The checksum of an older copy is that of its file's own bytes, so the values are compared.
impl PartialEq for DataCopy {
    fn eq(&self, other: &DataCopy) -> bool {
        self.name == other.name && self.data == other.data
    }
}

impl DataCopy {
    /// A copy of the values that were read. A file that cannot be read has none, and no run uses it.
    pub fn of_values(name: &str, file: &str, data: &Data) -> DataCopy {
        DataCopy::new(name, Data::new(file, data.to_store().unwrap_or_else(|| exact_file(&[]))))
    }

    /// Whether an older Starling made this copy of just these bytes.
    pub fn is_of_bytes(&self, name: &str, data: &Data) -> bool {
        self.name == name && self.checksum == crc32fast::hash(data.bytes())
    }

    pub fn new(name: &str, data: Data) -> DataCopy {
        let (file, checksum) = (data.file().to_owned(), crc32fast::hash(data.bytes()));
        DataCopy { name: name.to_owned(), file, checksum, data: Some(data) }
    }

    fn stored_name(&self) -> String {
        format!("{PREFIX}{:08x}{ENDING}", self.checksum)
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let mut draft = shared_file(folder, "data.", ".draft")?;
        draft.as_file_mut().write_all(self.data.as_ref().map_or(&[], Data::bytes))?;
        draft.as_file().sync_data()?;
        draft.persist(folder.join(self.stored_name()))?;
        Ok(())
    }

    pub fn read(&mut self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(self.stored_name());
        let mut bytes = Vec::new();
        Privacy::open(&path)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(cannot("read", &path))?;
        if crc32fast::hash(&bytes) != self.checksum {
            return Err(Error::plain(format!("{}, the copy of {}, is damaged", path.display(), self.file)));
        }
        let is_saved_run = self.name.is_empty();
        self.data = Some(if is_saved_run {
            Data::new(&self.file, bytes)
        } else {
            Data::from_store(&self.file, bytes)
        });
        Ok(())
    }
}

pub(super) fn is_copy(path: &Path) -> bool {
    let checksum = || path.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(ENDING);
    checksum().is_some_and(|digits| digits.len() == 8 && u32::from_str_radix(digits, 16).is_ok())
}
