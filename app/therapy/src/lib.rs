//! Clients, the records of their visits, and reports. Nothing here knows egui.
//!
//! ```text
//! clients/client-1/client.json
//! clients/client-1/visit-3/record.jsonl
//! clients/client-1/visit-3/round-1.mienrec
//! ```

mod chart;
mod client;
mod export;
mod journal;
mod private;
mod purge;
mod record;
mod report;
mod round;
mod round_recorder;
mod spreadsheet;
mod start;
mod visit;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

pub use chart::Chart;
pub use client::{Client, Clients, Level, Plan};
pub use export::{export_client, export_report, write_report};
pub use journal::Journal;
use mien_base::ids::Name;
pub use record::{Entry, Event, Heading, Record, Scale, number};
pub use report::report;
pub use round::SceneHost;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use spreadsheet::csv;
pub use start::Start;
pub use visit::{Act, Visit};

/// A value for each control, by name.
pub type Values = BTreeMap<Name, f64>;

/// Of a client's file and of a visit's record.
const FORMAT: u64 = 1;

pub const DISCLAIMER: &str =
    "Mien is a tool for a clinician's own judgement. It gives no advice, and makes no claim about treatment.";

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("Cannot use {}: {}. Check that the disk has room, and that you may write there.", .0.display(), .1)]
    Disk(PathBuf, io::Error),
    #[error("{} was written by a newer Mien (format {}), and is left as it is. Update Mien to open it.", .0.display(), .1)]
    Newer(PathBuf, u64),
    #[error("{} is damaged or missing, and is left as it is. Restore it from a backup.", .0.display())]
    Damaged(PathBuf),
    #[error("This visit is open in another Mien window. Close it there first.")]
    InUse,
    #[error("{0}")]
    Refused(String),
}

fn at(path: &Path) -> impl Fn(io::Error) -> RecordError {
    move |error| RecordError::Disk(path.to_owned(), error)
}

/// The version is looked at first, since a newer file may have any shape.
fn versioned<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, RecordError> {
    let damaged = || RecordError::Damaged(path.to_owned());
    let json: Value = serde_json::from_slice(bytes).map_err(|_| damaged())?;
    match json["format"].as_u64() {
        Some(FORMAT) => serde_json::from_value(json).map_err(|_| damaged()),
        Some(format) if format > FORMAT => Err(RecordError::Newer(path.to_owned(), format)),
        _ => Err(damaged()),
    }
}
