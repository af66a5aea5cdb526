//! How much memory reading a recording may take. The writer counts the same way, so it never writes a file that the
//! reader would refuse.

use mien_base::limits;
use mien_base::time::Tick;

use super::lines::RecordingLine;
use crate::history::LoggedInput;

/// The assumed overhead of one name or text, with its allocation.
const ENTRY_BYTES: usize = 100;

/// Roughly how many bytes a reader keeps of a line. Frames are not counted, since `FrameTrack` thins them to fit.
pub(super) fn kept_bytes(line: &RecordingLine) -> usize {
    let is_kept = line.trace.is_none() && line.frame.is_none();
    usize::from(is_kept) * size_of::<(Tick, LoggedInput)>()
        + line.input.as_ref().map_or(0, |input| input.to_string().len())
        + line.host_batch.as_ref().map_or(0, |host_batch| host_batch.bytes())
        + line.people.iter().flatten().map(|name| ENTRY_BYTES + name.len()).sum::<usize>()
        + line.frame.as_ref().map_or(0, |frame| ENTRY_BYTES * frame.shows.len())
}

/// The further bytes that a reader keeps if the line is a reload.
pub(super) fn reload_bytes(line: &RecordingLine, files_before: usize) -> usize {
    line.reload.as_ref().map_or(0, |reload| {
        // A document's tree is many times the size of its text.
        10 * reload.files.values().flatten().map(|text| text.len()).sum::<usize>()
            + ENTRY_BYTES * (files_before + reload.files.len())
    })
}

/// The reason for refusing a file of `file_bytes`, if `kept_bytes` is over its limit.
pub(super) fn excess(kept_bytes: usize, file_bytes: u64) -> Option<String> {
    let limit = limits::unpacked_bytes(file_bytes);
    (kept_bytes as u64 > limit).then(|| format!("unpacks to more than the limit of {} MB", limit >> 20))
}
