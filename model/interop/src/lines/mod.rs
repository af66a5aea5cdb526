//! A project's lines as a CSV sheet, out to writers and translators and back.
//!
//! Each row has a `version`: a hash of each of its texts as they were exported. So an import can tell whether the
//! sheet or the project has changed a text, and never overwrites one that both have.

mod cell;
mod export;
mod import;
mod merge;
mod project_lines;
mod rewrite;
mod sheet;

pub use export::{ExportedLines, export, holds_unimported_work};
pub use import::{ImportOptions, ImportedLines, import};
use mien_json::diagnostic::Diagnostic;

use crate::table::TableError;

#[derive(Debug, thiserror::Error)]
pub enum LinesError {
    /// The project's errors. The lines of a faulty file would be missing.
    #[error("The project has errors. Mend them, then try again.")]
    Project(Vec<Diagnostic>),
    #[error("{0}")]
    Language(String),
    #[error("Nothing was changed. Mend the sheet, then import it again.")]
    Sheet(TableError),
    /// The only faults are texts that both sides have changed, which [`ImportOptions::overwrites`] allows.
    #[error("Nothing was changed, since the sheet would overwrite texts that may be newer.")]
    Conflicts(TableError),
}
