//! Machines in the formats of other tools.

mod exact;
mod export;
mod import;
mod read;
mod widths;
mod write;

use exact::ExportMetadata;
pub use export::{ExportFormat, ExportRefusal, Exported, export};
pub use import::{IMPORT_EXTENSIONS, ImportError, ImportOptions, holds_a_machine, import, import_bytes};
pub use read::{Imported, LabelMeaning};
