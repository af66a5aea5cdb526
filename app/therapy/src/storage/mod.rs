//! How records lie on the disk: private files, encrypted lines, spare copies and keys.

mod cipher;
mod folder;
mod keys;
pub mod private;
mod root;
pub mod spare;
mod version;

pub use cipher::random_id;
pub use folder::{Lines, RecordFolder, StreamWriter, chunks};
pub use keys::{Clinician, Keyring};
pub use root::{FileLock, Root};
pub use version::{FORMAT, versioned};
