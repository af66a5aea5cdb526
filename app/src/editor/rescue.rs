//! Keeps a copy of unsaved work in the user's data folder, to be offered after a crash.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use mien_model::unstable::project::{Changes, write_atomically};
use serde::{Deserialize, Serialize};

use super::Editor;

/// A drag changes a file in every frame. The copy is at most this far behind.
const LAG: Duration = Duration::from_millis(300);

pub struct Rescue {
    /// The editor's revision, and how many files were unsaved.
    seen: (u64, usize),
    copies: Option<Sender<Option<Work>>>,
    writer: Option<JoinHandle<()>>,
}

#[derive(Serialize, Deserialize)]
pub struct Work {
    pub project: PathBuf,
    pub changes: Changes,
}

/// What a window left behind.
pub struct Left {
    pub work: Work,
    shelf: Shelf,
}

/// Where one window keeps its copy. The lock tells a window that is open from one that has crashed.
struct Shelf {
    path: PathBuf,
    _lock: File,
}

impl Rescue {
    pub fn new(data_folder: &Path) -> Self {
        Self::on(folder_in(data_folder), None)
    }

    fn on(folder: PathBuf, shelf: Option<Shelf>) -> Self {
        let (copies, inbox) = mpsc::channel();
        Self {
            seen: (0, 0),
            copies: Some(copies),
            writer: Some(std::thread::spawn(move || keep(&inbox, &folder, shelf))),
        }
    }

    pub fn follow(&mut self, editor: &Editor) {
        let now = (editor.revision(), editor.unsaved().len());
        if std::mem::replace(&mut self.seen, now) != now {
            self.send(
                (now.1 > 0)
                    .then(|| Work { project: editor.location().root.clone(), changes: editor.unsaved_changes() }),
            );
        }
    }

    /// The user has chosen not to save.
    pub fn abandon(&self) {
        self.send(None);
    }

    fn send(&self, work: Option<Work>) {
        if let Some(copies) = &self.copies {
            _ = copies.send(work);
        }
    }
}

impl Drop for Rescue {
    fn drop(&mut self) {
        self.copies = None;
        self.writer.take().into_iter().for_each(|writer| _ = writer.join());
    }
}

impl Left {
    pub fn find(data_folder: &Path) -> Option<Self> {
        let paths = fs::read_dir(folder_in(data_folder)).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "json") && path.is_file()).find_map(
            |path| {
                // It holds several files, so the limit of one does not apply.
                let work = serde_json::from_reader(BufReader::new(File::open(&path).ok()?)).ok()?;
                Some(Self { shelf: Shelf::at(path).ok()?, work })
            },
        )
    }

    pub fn path(&self) -> &Path {
        &self.shelf.path
    }

    pub fn discard(self) {
        self.shelf.clear();
    }

    /// The copy stays until the work is saved.
    pub fn restore(self, editor: &mut Editor) -> Rescue {
        editor.restore(&self.work.changes);
        let mut rescue = Rescue::on(self.shelf.path.with_file_name(""), Some(self.shelf));
        rescue.seen = (u64::MAX, 0);
        rescue.follow(editor);
        rescue
    }
}

impl Shelf {
    fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let paths = (1..1000).map(|number| folder.join(format!("{number}.json")));
        let mut free = paths.filter(|path| !path.exists()).filter_map(|path| Self::at(path).ok());
        free.find(|shelf| !shelf.path.exists()).ok_or_else(|| io::ErrorKind::StorageFull.into())
    }

    fn at(path: PathBuf) -> io::Result<Self> {
        let lock = File::options().append(true).create(true).open(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    fn clear(self) {
        _ = fs::remove_file(&self.path);
    }
}

fn folder_in(data_folder: &Path) -> PathBuf {
    data_folder.join("unsaved")
}

/// A failure here is not worth interrupting anyone's work for: the next change tries again.
fn keep(inbox: &Receiver<Option<Work>>, folder: &Path, mut shelf: Option<Shelf>) {
    while let Ok(mut latest) = inbox.recv() {
        let first = Instant::now();
        while let Some(later) = LAG.checked_sub(first.elapsed()).and_then(|left| inbox.recv_timeout(left).ok()) {
            latest = later;
        }
        let Some(work) = latest else {
            shelf.take().into_iter().for_each(Shelf::clear);
            continue;
        };
        shelf = shelf.or_else(|| Shelf::new(folder).ok());
        if let (Some(shelf), Ok(bytes)) = (&shelf, serde_json::to_vec(&work)) {
            _ = write_atomically(&shelf.path, &bytes);
        }
    }
}
