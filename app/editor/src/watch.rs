use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use mien_program::files::project::Location;
use notify::{Config, Event, RecommendedWatcher, RecursiveMode, Watcher};
use same_file::Handle;

/// A save is often several events, such as a write and a rename. They are reported once, after this long with no event.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(400);

/// Reports that something in a project's folder may have changed. [`Editor::reload`](super::Editor::reload) finds out
/// what.
///
/// The system's events are quick, but they end when the folder is replaced, and tell nothing of a file that is changed
/// through a link. So the folder and its assets are polled too.
pub struct FolderWatcher {
    has_changed: Arc<AtomicBool>,
    signals: Sender<WatcherMessage>,
}

enum WatcherMessage {
    Event,
    Stop,
}

/// A project's folder, as it was last seen.
struct WatchedFolder {
    location: Location,
    signals: Sender<WatcherMessage>,
    /// Held open, so that a new folder cannot be given its identity.
    root: Option<Handle>,
    /// The system's watches can run out.
    events: Option<RecommendedWatcher>,
    unreadable_folders: usize,
    assets: Vec<(PathBuf, Option<FileStamp>)>,
}

/// Changes when a file does, or when a link is made to lead elsewhere.
type FileStamp = (u64, Option<SystemTime>, fs::Permissions, Option<PathBuf>);

impl FolderWatcher {
    pub fn start(location: &Location, wake: impl Fn() + Send + 'static) -> Self {
        let (signals, inbox) = mpsc::channel();
        let mut watched = WatchedFolder::new(location.clone(), signals.clone());
        let has_changed = Arc::new(AtomicBool::new(false));
        let flag = has_changed.clone();
        std::thread::spawn(move || {
            while let Some(has_event) = wait(&inbox) {
                if has_event || watched.has_changed() {
                    watched.rescan();
                    flag.store(true, Ordering::Release);
                    wake();
                }
            }
        });
        Self { has_changed, signals }
    }

    pub fn take_changed(&self) -> bool {
        self.has_changed.swap(false, Ordering::AcqRel)
    }
}

impl Drop for FolderWatcher {
    fn drop(&mut self) {
        _ = self.signals.send(WatcherMessage::Stop);
    }
}

/// Waits for a burst of events, or until it is time to poll, and says which. Returns nothing once it is time to stop.
fn wait(inbox: &Receiver<WatcherMessage>) -> Option<bool> {
    let mut first: Option<Instant> = None;
    while first.is_none_or(|first| first.elapsed() < LONGEST_WAIT) {
        match inbox.recv_timeout(if first.is_some() { QUIET } else { POLL }) {
            Ok(WatcherMessage::Event) => _ = first.get_or_insert_with(Instant::now),
            Ok(WatcherMessage::Stop) => return None,
            Err(_) => break,
        }
    }
    Some(first.is_some())
}

impl WatchedFolder {
    fn new(location: Location, signals: Sender<WatcherMessage>) -> Self {
        let mut watched =
            Self { location, signals, root: None, events: None, unreadable_folders: 0, assets: Vec::new() };
        watched.rescan();
        watched
    }

    fn has_changed(&self) -> bool {
        // Listing every folder is slow in a large tree, so it is done only where events may be missing.
        let is_listing_outdated = || {
            self.location.unreadable_folders().len() != self.unreadable_folders
                || !self.asset_paths().iter().eq(self.assets.iter().map(|(path, _)| path))
        };
        self.open_root() != self.root
            || self.assets.iter().any(|(path, stamp)| stamp_of(path) != *stamp)
            || (self.events.is_none() || self.unreadable_folders > 0) && is_listing_outdated()
    }

    fn rescan(&mut self) {
        let (root, unreadable_folders) = (self.open_root(), self.location.unreadable_folders().len());
        if root != self.root || unreadable_folders != self.unreadable_folders {
            self.events = None;
            self.events = self.listen().ok();
        }
        (self.root, self.unreadable_folders) = (root, unreadable_folders);
        let stamped = |path: PathBuf| {
            let stamp = stamp_of(&path);
            (path, stamp)
        };
        self.assets = self.asset_paths().into_iter().map(stamped).collect();
    }

    fn listen(&self) -> notify::Result<RecommendedWatcher> {
        let (root, signals) = (self.location.root.clone(), self.signals.clone());
        let handler = move |event: notify::Result<Event>| {
            if event.is_err() || event.is_ok_and(|event| matters(&event, &root)) {
                _ = signals.send(WatcherMessage::Event);
            }
        };
        let depth = if self.location.stands_alone { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        let mut watcher = RecommendedWatcher::new(handler, Config::default().with_follow_symlinks(false))?;
        watcher.watch(&self.location.root, depth).map(|()| watcher)
    }

    fn open_root(&self) -> Option<Handle> {
        self.location.root.is_dir().then(|| Handle::from_path(&self.location.root).ok()).flatten()
    }

    /// The file that was asked for counts even where it is hidden.
    fn asset_paths(&self) -> Vec<PathBuf> {
        let paths = self.location.asset_paths().into_iter().chain(self.location.file.clone());
        paths.map(|path| self.location.root.join(path)).collect()
    }
}

fn stamp_of(path: &Path) -> Option<FileStamp> {
    let metadata = fs::metadata(path).ok()?;
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    Some((metadata.len(), metadata.modified().ok(), metadata.permissions(), target))
}

/// Ignores reads, and changes in hidden folders such as `.git`.
fn matters(event: &Event, root: &Path) -> bool {
    let is_hidden = |path: &Path| {
        path.strip_prefix(root).is_ok_and(|inner| inner.iter().any(|part| part.to_string_lossy().starts_with('.')))
    };
    !event.kind.is_access() && (event.paths.is_empty() || !event.paths.iter().all(|path| is_hidden(path)))
}
