//! Loads a project again whenever one of its files is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use mien_model::host::{Error, Project};
use walkdir::WalkDir;

const LOOK_EVERY: Duration = Duration::from_millis(150);

/// Each file's path, time and size.
#[derive(Clone, PartialEq, Eq)]
pub struct Stamp(Vec<(PathBuf, Option<SystemTime>, u64)>);

impl Stamp {
    pub fn of(folder: &Path) -> Self {
        let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_visible);
        let files = entries.flatten().filter(|entry| entry.path().extension().is_some_and(|it| it == "json"));
        let stamps = files.filter_map(|entry| {
            let metadata = entry.path().metadata().ok()?;
            Some((entry.into_path(), metadata.modified().ok(), metadata.len()))
        });
        Self(stamps.collect())
    }
}

/// Looks and loads on a thread of its own, so that no frame waits for the disk.
pub struct Watcher {
    versions: Receiver<Result<Project, Error>>,
    /// Dropping the sender ends the thread.
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Watcher {
    pub fn start(folder: PathBuf) -> Self {
        let ((stop, stopped), (send, versions)) = (mpsc::channel(), mpsc::channel());
        let mut loaded = Stamp::of(&folder);
        let thread = thread::spawn(move || {
            let mut seen = loaded.clone();
            while stopped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                let now = Stamp::of(&folder);
                // Waits for two looks to agree, so as not to read a save that is under way.
                if now != loaded && now == seen {
                    loaded = now.clone();
                    _ = send.send(Project::load(&folder));
                }
                seen = now;
            }
        });
        Self { versions, running: Some((stop, thread)) }
    }

    /// The newest version since the last call.
    pub fn take(&self) -> Option<Result<Project, Error>> {
        self.versions.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Godot may unload this library next, so the thread must be gone.
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
