//! Keeps a copy of unsaved work in the user's data folder, to be offered after a crash.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use mien_program::files::project::{Changes, write_atomically};
use serde::{Deserialize, Serialize};

use super::ProjectEditor;

/// The longest delay before the copy is written. It limits writes during a drag, which edits in every frame.
const LAG: Duration = Duration::from_millis(300);

pub struct Autosave {
    /// The editor's revision, and how many files were unsaved.
    seen: (u64, usize),
    copies: Option<Sender<Option<UnsavedWork>>>,
    writer: Option<JoinHandle<()>>,
}

#[derive(Serialize, Deserialize)]
pub struct UnsavedWork {
    pub project: PathBuf,
    pub changes: Changes,
}

/// An autosave left by a window that crashed.
pub struct RecoveredWork {
    pub work: UnsavedWork,
    slot: AutosaveSlot,
}

/// One window's autosave file. It is locked while the window is open, so an unlocked one is from a crash.
struct AutosaveSlot {
    path: PathBuf,
    _lock: File,
}

impl Autosave {
    pub fn new(data_folder: &Path) -> Self {
        Self::on(folder_in(data_folder), None)
    }

    fn on(folder: PathBuf, slot: Option<AutosaveSlot>) -> Self {
        let (copies, inbox) = mpsc::channel();
        Self {
            seen: (0, 0),
            copies: Some(copies),
            writer: Some(std::thread::spawn(move || write_autosaves(&inbox, &folder, slot))),
        }
    }

    pub fn follow(&mut self, editor: &ProjectEditor) {
        let now = (editor.revision(), editor.unsaved().len());
        if std::mem::replace(&mut self.seen, now) != now {
            self.send(
                (now.1 > 0).then(|| UnsavedWork {
                    project: editor.location().root.clone(),
                    changes: editor.unsaved_changes(),
                }),
            );
        }
    }

    /// Deletes the autosave, after the user has chosen not to save.
    pub fn abandon(&self) {
        self.send(None);
    }

    fn send(&self, work: Option<UnsavedWork>) {
        if let Some(copies) = &self.copies {
            _ = copies.send(work);
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.copies = None;
        self.writer.take().into_iter().for_each(|writer| _ = writer.join());
    }
}

impl RecoveredWork {
    pub fn find(data_folder: &Path) -> Option<Self> {
        let paths = fs::read_dir(folder_in(data_folder)).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "json") && path.is_file()).find_map(
            |path| {
                // It holds several files, so the limit of one does not apply.
                let work = serde_json::from_reader(BufReader::new(File::open(&path).ok()?)).ok()?;
                Some(Self { slot: AutosaveSlot::at(path).ok()?, work })
            },
        )
    }

    pub fn path(&self) -> &Path {
        &self.slot.path
    }

    pub fn discard(self) {
        self.slot.clear();
    }

    /// Applies the recovered work. The autosave file is kept until the work is saved.
    pub fn restore(self, editor: &mut ProjectEditor) -> Autosave {
        editor.restore(&self.work.changes);
        let mut autosave = Autosave::on(self.slot.path.with_file_name(""), Some(self.slot));
        autosave.seen = (u64::MAX, 0);
        autosave.follow(editor);
        autosave
    }
}

impl AutosaveSlot {
    fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let paths = (1..1000).map(|number| folder.join(format!("{number}.json")));
        let mut free = paths.filter(|path| !path.exists()).filter_map(|path| Self::at(path).ok());
        free.find(|slot| !slot.path.exists()).ok_or_else(|| io::ErrorKind::StorageFull.into())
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

/// The writer thread. Errors are ignored, since the next change tries again.
fn write_autosaves(inbox: &Receiver<Option<UnsavedWork>>, folder: &Path, mut slot: Option<AutosaveSlot>) {
    while let Ok(mut latest) = inbox.recv() {
        let first = Instant::now();
        while let Some(later) =
            LAG.checked_sub(first.elapsed()).and_then(|remaining| inbox.recv_timeout(remaining).ok())
        {
            latest = later;
        }
        let Some(work) = latest else {
            slot.take().into_iter().for_each(AutosaveSlot::clear);
            continue;
        };
        slot = slot.or_else(|| AutosaveSlot::new(folder).ok());
        if let (Some(slot), Ok(bytes)) = (&slot, serde_json::to_vec(&work)) {
            _ = write_atomically(&slot.path, &bytes);
        }
    }
}
