use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use jiff::Unit;
use jiff::civil::DateTime;
use serde_json::json;

use super::{Client, Entry, Event, FORMAT, Heading, Record, RecordError, at, private};

/// A record that is open for writing. Each entry is on the disk before `add` returns.
#[derive(Debug)]
pub struct Journal {
    record: Record,
    file: File,
    /// Held for as long as the record is open. It is a file apart, since on Windows a lock keeps readers out too.
    lock: File,
    saved_bytes: u64,
    /// What the disk has refused so far.
    unsaved: Vec<u8>,
    failure: Option<String>,
}

impl Journal {
    pub fn begin(client: &Client, began: DateTime, scene: &str, title: &str) -> Result<Self, RecordError> {
        let (visit, folder) = private::next_folder(client.folder(), "visit")?;
        let heading = Heading {
            format: FORMAT,
            visit,
            began: began.round(Unit::Second).unwrap_or(began),
            scene: scene.to_owned(),
            title: title.to_owned(),
            scale: client.scale,
        };
        private::write(&folder.join(Record::FILE), format!("{}\n", json!(heading)).as_bytes())?;
        Self::open(&folder)
    }

    pub fn open(folder: &Path) -> Result<Self, RecordError> {
        let path = folder.join(Record::FILE);
        let lock = private::options().append(true).create(true).open(folder.join(".lock")).map_err(at(folder))?;
        // A disk that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(RecordError::InUse);
        }
        let record = Record::read(folder)?;
        let mut file = private::options().read(true).write(true).open(&path).map_err(at(&path))?;
        let mut last = [0];
        let before_last = file.seek(SeekFrom::End(-1)).map_err(at(&path))?;
        file.read_exact(&mut last).map_err(at(&path))?;
        // A line that a crash cut off must not swallow the next.
        let unsaved = if last == *b"\n" { Vec::new() } else { b"\n".to_vec() };
        Ok(Self { record, file, lock, saved_bytes: before_last + 1, unsaved, failure: None })
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// An entry that cannot be written is kept, and goes to the disk with the next `add` or `save`.
    pub fn add(&mut self, entry: Entry) {
        self.unsaved.extend(format!("{}\n", json!(entry)).bytes());
        self.record.entries.push(entry);
        self.save();
    }

    /// It stands at the visit's end.
    pub fn add_afterwards(&mut self, event: Event) {
        let (round, tick) = self.record.entries.iter().map(|entry| (entry.round, entry.tick)).max().unwrap_or((1, 0));
        self.add(Entry { at_s: self.record.length_s(), round, tick, event });
    }

    pub fn save(&mut self) {
        self.failure = self.write_unsaved().map_err(at(&self.record.folder)).err().map(|error| error.to_string());
        if self.failure.is_none() {
            self.saved_bytes += std::mem::take(&mut self.unsaved).len() as u64;
        }
    }

    /// It writes over whatever part of the same bytes a failed try has left.
    fn write_unsaved(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.saved_bytes))?;
        self.file.write_all(&self.unsaved)?;
        self.file.sync_data()
    }

    /// Removes the visit, with its replays and its report.
    pub fn delete(&self) -> Result<(), RecordError> {
        fs::remove_dir_all(&self.record.folder).map_err(at(&self.record.folder))
    }

    /// Why the latest entries are not on the disk.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing is not enough while a browser that is being started shares the handle.
        self.lock.unlock().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::therapy::Clients;

    #[test]
    fn entries_that_the_disk_refused_are_written_once_it_takes_them() {
        let folder = tempfile::tempdir().unwrap();
        let client = Clients::within(folder.path()).add("A").unwrap();
        let mut journal = Journal::begin(&client, DateTime::ZERO, "scene", "Scene").unwrap();
        let read_only = File::open(journal.record.folder.join(Record::FILE)).unwrap();
        let writable = std::mem::replace(&mut journal.file, read_only);
        let rating = |value| Entry { at_s: value, round: 1, tick: 0, event: Event::Rating { value } };
        journal.add(rating(1.0));
        assert!(journal.failure().is_some());
        journal.file = writable;
        journal.add(rating(2.0));
        assert_eq!(journal.failure(), None);
        assert_eq!(Record::read(&journal.record.folder).unwrap().ratings(), [[1.0; 2], [2.0; 2]]);
    }
}
