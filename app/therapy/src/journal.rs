use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::{Entry, Event, Heading, Record, RecordError, at, private};

/// A record that is open for writing. Each change is on the disk before its method returns.
#[derive(Debug)]
pub struct Journal {
    record: Record,
    /// Held for as long as the record is open. It is a file apart, since on Windows a lock keeps readers out too.
    lock: File,
    /// How many of the record's lines the file holds.
    saved_lines: usize,
    failure: Option<String>,
}

impl Journal {
    pub(crate) fn create(folder: &Path, heading: &Heading) -> Result<Self, RecordError> {
        private::write(&folder.join(Record::FILE), format!("{}\n", json!(heading)).as_bytes())?;
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self, RecordError> {
        let lock = private::options().append(true).create(true).open(folder.join(".lock")).map_err(at(folder))?;
        // A disk that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(RecordError::InUse);
        }
        let record = Record::read(folder)?;
        private::clean(folder, |_| false)?;
        let mut journal = Self { saved_lines: record.lines.len(), record, lock, failure: None };
        journal.save();
        Ok(journal)
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// An entry that cannot be written is kept, and goes to the disk with the next change or `save`.
    pub fn add(&mut self, entry: Entry) {
        self.record.push(entry);
        self.save();
    }

    /// It stands at the visit's end.
    pub fn add_afterwards(&mut self, event: Event) {
        let (round, tick) = self.record.entries.iter().map(|entry| (entry.round, entry.tick)).max().unwrap_or((1, 0));
        self.add(Entry { at_s: self.record.length_s(), round, tick, event });
    }

    /// Takes back the entry with this index, and removes it from the disk.
    pub fn remove(&mut self, index: usize) {
        self.record.erase(index);
        self.save();
    }

    pub(crate) fn forget_visits(&mut self, is_gone: impl Fn(u32) -> bool) {
        self.record.forget_visits(is_gone);
        self.save();
    }

    pub fn save(&mut self) {
        self.failure = self.write().err().map(|error| error.to_string());
        // A failed append may have left a part of a line.
        self.record.needs_rewrite = self.failure.is_some();
        self.saved_lines = self.record.lines.len();
    }

    fn write(&self) -> Result<(), RecordError> {
        let Record { folder, lines, needs_rewrite, .. } = &self.record;
        let path = folder.join(Record::FILE);
        let text_of = |lines: &[Vec<u8>]| [lines.join(&b'\n'), vec![b'\n']].concat();
        if *needs_rewrite {
            Record::remove_reports(folder.parent().unwrap_or(folder))?;
            private::write(&path, &text_of(lines))
        } else if self.saved_lines < lines.len() {
            let mut file = private::options().append(true).open(&path).map_err(at(&path))?;
            file.write_all(&text_of(&lines[self.saved_lines..])).and_then(|()| file.sync_data()).map_err(at(&path))
        } else {
            Ok(())
        }
    }

    /// Why the latest changes are not on the disk.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The same, as an error.
    pub fn saved(&self) -> Result<(), RecordError> {
        self.failure.clone().map_or(Ok(()), |why| Err(RecordError::Refused(why)))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing is not enough while a program that is being started shares the handle.
        self.lock.unlock().ok();
    }
}
