//! What a visit under way would still have to write if Mien stopped now. It is stored beside the timeline.

use serde::{Deserialize, Serialize};

use crate::error::RecordError;
use crate::record::{VisitEntry, VisitEvent, VisitRecord};
use crate::storage::{RecordFolder, private};

/// Hidden, so that no backup holds it and brings it back.
const FILE: &str = ".pending.json";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PendingEntries {
    /// How many entries the timeline had.
    pub after: usize,
    /// Typed, and not yet added.
    pub note: Option<VisitEntry>,
    /// The entries that end the round.
    pub ending: Vec<VisitEntry>,
}

impl PendingEntries {
    pub fn read(folder: &RecordFolder) -> Result<Self, RecordError> {
        let path = folder.file(FILE);
        let lines = if path.exists() { folder.read_lines(FILE)? } else { Vec::new() };
        match &lines[..] {
            [] => Ok(Self::default()),
            [Some(json)] => serde_json::from_slice(json).map_err(|_| RecordError::Damaged(path)),
            _ => Err(RecordError::Damaged(path)),
        }
    }

    /// It does not wait for the disk, since it is called at each key.
    pub fn write(&self, folder: &RecordFolder) -> Result<(), RecordError> {
        if self.note.is_none() && self.ending.is_empty() {
            return Self::remove(folder);
        }
        let json = serde_json::json!(self).to_string().into_bytes();
        private::write_unsynced(&folder.file(FILE), &folder.encode(FILE, 0, &[Some(json)]))
    }

    pub fn remove(folder: &RecordFolder) -> Result<(), RecordError> {
        private::remove_file(&folder.file(FILE))
    }

    /// Leaves out whatever the timeline's later entries may have overtaken, so that nothing is added twice.
    pub fn missing_from(self, record: &VisitRecord) -> Vec<VisitEntry> {
        let later = record.entries.get(self.after..).unwrap_or_default();
        let is_note_added = later.iter().any(|entry| matches!(entry.event, VisitEvent::Note { .. }));
        let ending = if record.entries.len() == self.after { self.ending } else { Vec::new() };
        self.note.filter(|_| !is_note_added).into_iter().chain(ending).collect()
    }
}
