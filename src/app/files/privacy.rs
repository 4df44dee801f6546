//! Keeping a copy of a private table as private as the table.

use std::fs::{File, Permissions};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The bits of a Unix file mode that a file must lack. Elsewhere a new file gets the rights of its folder.
#[derive(Clone, Copy)]
#[cfg_attr(not(unix), allow(dead_code))]
pub struct Privacy(u32);

/// It holds for the process, since data also come in at the prompt and from saved runs.
static OF_ALL_READ: AtomicU32 = AtomicU32::new(0);

impl Privacy {
    pub const NONE: Privacy = Privacy(0);

    /// What a saved run or a sweep's folder needs: that of the most private data that have been read.
    pub fn of_copies() -> Privacy {
        Privacy(OF_ALL_READ.load(Relaxed))
    }
}

#[cfg(unix)]
impl Privacy {
    /// Opens data or a saved run, and notes who may not read it.
    pub fn open(path: &Path) -> io::Result<File> {
        use std::os::unix::fs::MetadataExt;
        let file = File::open(path)?;
        let about = file.metadata()?;
        let shut_out = [0o070, 0o007].into_iter().filter(|class| about.mode() & class & 0o444 == 0);
        // The mode of a pipe says nothing about what comes through it.
        OF_ALL_READ.fetch_or(if about.is_file() { shut_out.sum() } else { 0 }, Relaxed);
        Ok(file)
    }

    pub fn create_new(self, path: &Path) -> io::Result<File> {
        use std::os::unix::fs::OpenOptionsExt;
        File::options().read(true).write(true).create_new(true).mode(0o666 & !self.0).open(path)
    }

    pub fn narrowed(self, permissions: Permissions) -> Permissions {
        use std::os::unix::fs::PermissionsExt;
        Permissions::from_mode(permissions.mode() & !self.0)
    }
}

#[cfg(not(unix))]
impl Privacy {
    pub fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn create_new(self, path: &Path) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn narrowed(self, permissions: Permissions) -> Permissions {
        permissions
    }
}
