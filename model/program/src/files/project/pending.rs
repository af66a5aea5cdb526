//! Writing a file in one step, so that a crash or a full disk leaves the old one whole.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile, TempPath};

/// A file that is being written under a temporary name. Dropping it removes it.
#[derive(Debug)]
pub struct PendingFile(NamedTempFile);

impl PendingFile {
    /// In the folder of `path`, with the permissions of the file that is there, or else of any new file.
    pub fn beside(path: &Path, prefix: &str, suffix: &str) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let temporary = Builder::new().prefix(prefix).suffix(suffix).make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(path) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self(temporary))
    }

    /// Only its owner can read it.
    pub fn private(folder: &Path, prefix: &str) -> io::Result<Self> {
        Builder::new().prefix(prefix).tempfile_in(folder).map(Self)
    }

    pub fn file(&mut self) -> &mut File {
        self.0.as_file_mut()
    }

    /// Renames it to `path`, in place of any file that is there.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        self.replace_checked(path, || Ok(()))
    }

    /// The same, unless `check` fails. It is called after the wait for the disk, just before the rename.
    pub fn replace_checked<E: From<io::Error>>(
        self,
        path: &Path,
        check: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let temporary = self.synced()?;
        check()?;
        Ok(temporary.persist(path).map_err(io::Error::from)?)
    }

    /// Like [`replace`](Self::replace), without waiting for the disk.
    pub fn replace_unsynced(self, path: &Path) -> io::Result<()> {
        Ok(self.0.into_temp_path().persist(path)?)
    }

    /// Renames it to `path`, and fails if anything is there.
    pub fn create(self, path: &Path) -> io::Result<()> {
        Ok(self.synced()?.persist_noclobber(path)?)
    }

    fn synced(self) -> io::Result<TempPath> {
        self.0.as_file().sync_all()?;
        Ok(self.0.into_temp_path())
    }
}
