//! The one rule for every file that a user asks Mien to write: an output may replace an earlier output of its own kind,
//! and never an input or anything else, by any spelling or link.
//!
//! An [`OutputGuard`] applies the rule before the work begins, and gives an [`Output`] to write once it is done.

mod error;
mod file;
mod folder;
mod guard;
mod kind;
mod place;

pub use error::{OutputError, OutputFault};
pub use file::{Output, OutputFile};
pub use folder::{FolderError, check_folder, check_new_folder, create_folder};
pub use guard::OutputGuard;
pub use kind::OutputKind;
