use std::path::Path;

use crate::error::{RecordError, refused};
use crate::pending::PendingEntries;
use crate::record::{VisitEntry, VisitEvent, VisitRecord};
use crate::storage::{FileLock, RecordFolder, private};

/// An empty file in an encrypted visit's folder. It lets a locked Mien say that a visit was cut short.
const UNFINISHED: &str = "unfinished";
/// What format 1 wrote beside each record.
pub const STORED_REPORTS: [&str; 2] = ["report.html", "data.csv"];

/// A record that is open for writing. Each change is on the disk before its method returns.
#[derive(Debug)]
pub struct Journal {
    record: VisitRecord,
    _lock: FileLock,
    /// How many of the record's entries the file holds.
    saved_entries: usize,
    failure: Option<String>,
}

impl Journal {
    /// Reads the record afresh, and adds what was pending if the visit was cut short. Fails where another window has it open.
    pub fn open(record: &VisitRecord) -> Result<Self, RecordError> {
        Self::of(&record.folder)
    }

    pub(crate) fn of(folder: &RecordFolder) -> Result<Self, RecordError> {
        let lock = FileLock::of_visit(folder.path())?;
        let mut record = VisitRecord::read(folder)?;
        private::clean(folder.path())?;
        if !record.is_finished() {
            for entry in PendingEntries::read(folder).unwrap_or_default().missing_from(&record) {
                record.push(entry);
                // So that all are stored, or none.
                record.needs_rewrite = true;
            }
        }
        let mut journal = Self { saved_entries: record.entries.len(), record, _lock: lock, failure: None };
        journal.save();
        if journal.failure.is_none() {
            PendingEntries::remove(folder)?;
        }
        Ok(journal)
    }

    /// Stores what is to be added if the visit is cut short, in place of what was stored before.
    pub(crate) fn set_pending(&self, note: Option<VisitEntry>, ending: Vec<VisitEntry>) {
        // A disk that refuses this refuses the next entry too, which is reported.
        PendingEntries { after: self.record.entries.len(), note, ending }.write(&self.record.folder).ok();
    }

    pub fn record(&self) -> &VisitRecord {
        &self.record
    }

    /// An entry that cannot be written is kept, and goes to the disk with the next change or `save`.
    pub fn add(&mut self, entry: VisitEntry) {
        self.record.push(entry);
        self.save();
    }

    /// It stands at the visit's end.
    pub fn add_afterwards(&mut self, event: VisitEvent) {
        self.record.push_afterwards(event);
        self.save();
    }

    /// Takes back the entry with this index, and removes it from the disk. Gives it, for an undo.
    pub fn remove(&mut self, index: usize) -> Option<VisitEntry> {
        let removed = self.record.entries.get(index).cloned();
        self.record.erase(index);
        self.save();
        removed
    }

    /// Corrects an entry, or puts back one that was removed. What was there leaves the disk.
    pub fn replace(&mut self, index: usize, entry: VisitEntry) {
        if index < self.record.entries.len() {
            self.record.set(index, entry);
            self.save();
        }
    }

    pub(crate) fn forget_visits(&mut self, is_gone: impl Fn(u32) -> bool) {
        self.record.forget_visits(is_gone);
        self.save();
    }

    pub fn save(&mut self) {
        self.failure = self.write().err().map(|error| error.to_string());
        // A failed append may have left a part of a line.
        self.record.needs_rewrite = self.failure.is_some();
        self.saved_entries = self.record.entries.len();
    }

    fn write(&self) -> Result<(), RecordError> {
        let VisitRecord { folder, lines, needs_rewrite, .. } = &self.record;
        let unsaved = &lines[self.saved_entries..];
        if !folder.is_encrypted() {
            if *needs_rewrite || !unsaved.is_empty() {
                remove_stored_reports(private::parent(folder.path()))?;
                folder.write_lines(VisitRecord::FILE, &self.record.lines_for(folder))?;
            }
            return Ok(());
        }
        if *needs_rewrite {
            folder.write_lines(VisitRecord::FILE, &self.record.lines_for(folder))?;
        } else if !unsaved.is_empty() {
            folder.append_lines(
                VisitRecord::FILE,
                VisitRecord::heading_copies(folder) + self.saved_entries,
                unsaved,
            )?;
        }
        mark(folder.path(), self.record.is_finished())
    }

    /// Why the latest changes are not on the disk.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The same, as an error.
    pub fn saved(&self) -> Result<(), RecordError> {
        self.failure().map_or(Ok(()), refused)
    }
}

/// Says in an encrypted visit's folder whether the visit is finished.
pub fn mark(folder: &Path, is_finished: bool) -> Result<(), RecordError> {
    let marker = folder.join(UNFINISHED);
    match (is_finished, marker.exists()) {
        (true, true) => private::remove_file(&marker),
        (false, false) => private::write(&marker, &[]),
        _ => Ok(()),
    }
}

/// Whether a client's latest visit was never finished, and no window has it open. It needs no key.
pub fn is_interrupted(client_folder: &Path) -> bool {
    private::numbered(client_folder, "visit").pop().is_some_and(|(_, folder)| {
        let plain = || VisitRecord::read(&RecordFolder::new(folder.clone(), None));
        let is_unfinished = folder.join(UNFINISHED).exists() || plain().is_ok_and(|record| !record.is_finished());
        is_unfinished && FileLock::of_visit(&folder).is_ok()
    })
}

/// Each of format 1's stored reports also tells of the client's other visits, so all go when any visit changes.
pub fn remove_stored_reports(client_folder: &Path) -> Result<(), RecordError> {
    let folders = private::numbered(client_folder, "visit").into_iter().filter(|(_, folder)| folder.is_dir());
    folders
        .flat_map(|(_, folder)| STORED_REPORTS.map(|name| folder.join(name)))
        .try_for_each(|path| private::remove_file(&path))
}
