use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::private;
use crate::error::{RecordError, at};

/// Mien's data folder, and what was found wrong in it. Clones share the warnings.
#[derive(Clone, Debug, Default)]
pub struct Root {
    data_folder: PathBuf,
    warnings: Arc<Mutex<Vec<String>>>,
}

/// An exclusive lock on a file, until it is dropped.
#[derive(Debug)]
pub struct FileLock(File);

impl Root {
    pub fn new(data_folder: &Path) -> Self {
        Self { data_folder: data_folder.to_owned(), warnings: Arc::default() }
    }

    pub fn data_folder(&self) -> &Path {
        &self.data_folder
    }

    /// Where format 1 kept its clients.
    pub fn plain_clients(&self) -> PathBuf {
        self.data_folder.join("clients")
    }

    pub fn clients(&self) -> PathBuf {
        self.data_folder.join("records").join("clients")
    }

    pub fn clinicians(&self) -> PathBuf {
        self.data_folder.join("records").join("clinicians")
    }

    /// Waits for other windows. Every write holds it, save those into an open visit. It cannot be taken twice.
    pub fn lock(&self) -> Result<FileLock, RecordError> {
        private::create_folders(&self.data_folder)?;
        let lock = FileLock::open(&self.data_folder.join("records.lock"))?;
        // A disk that has no locks is no reason to refuse.
        lock.0.lock().ok();
        Ok(lock)
    }

    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl FileLock {
    fn open(path: &Path) -> Result<Self, RecordError> {
        private::options().read(true).append(true).create(true).open(path).map(Self).map_err(at(path))
    }

    /// Fails where a window has the visit open. The lock is a file apart, since on Windows a lock keeps readers out too.
    pub fn of_visit(folder: &Path) -> Result<Self, RecordError> {
        let lock = Self::open(&folder.join(".lock"))?;
        match lock.0.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => Err(RecordError::InUse),
            _ => Ok(lock),
        }
    }

    pub fn of_visits(client_folder: &Path) -> Result<Vec<Self>, RecordError> {
        let folders = private::numbered(client_folder, "visit").into_iter().filter(|(_, folder)| folder.is_dir());
        folders.map(|(_, folder)| Self::of_visit(&folder)).collect()
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a program that is being started shares the handle.
        self.0.unlock().ok();
    }
}
