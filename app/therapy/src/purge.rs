//! Clears the disk of what was taken back.

use std::path::Path;

use crate::{Journal, Record, RecordError, private};

/// Takes a client's folder. A visit that is open in a window is left to that window.
pub fn client(folder: &Path) -> Result<(), RecordError> {
    private::clean(folder, |_| false)?;
    let visits = private::numbered(folder, "visit");
    let is_gone = |visit: u32| visits.iter().all(|(number, _)| *number != visit);
    if visits.last().is_some_and(|(last, _)| *last as usize > visits.len()) {
        Record::remove_reports(folder)?;
    }
    for (_, visit) in &visits {
        if let Ok(mut journal) = Journal::open(visit) {
            journal.forget_visits(is_gone);
            journal.saved()?;
        }
    }
    Ok(())
}
