use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("Cannot use {}: {}. Check that the disk has room, and that you may write there.", .0.display(), .1)]
    Disk(PathBuf, io::Error),
    #[error("{} was written by a newer Mien (format {}), and is left as it is. Update Mien to open it.", .0.display(), .1)]
    Newer(PathBuf, u64),
    #[error(
        "{} is damaged or missing, or was changed or swapped for another file. It is left as it is. Restore it from a backup.",
        .0.display()
    )]
    Damaged(PathBuf),
    #[error("Wrong passphrase. Type it again, or give the recovery key in its place.")]
    WrongPassphrase,
    #[error("Wrong recovery key. Check it letter by letter, and that it is this clinician's.")]
    WrongRecoveryKey,
    #[error("This visit is open in another Mien window. Close it there first.")]
    InUse,
    #[error("{0}")]
    Refused(String),
}

/// For `map_err`: says which path an error is about.
pub fn at(path: &Path) -> impl Fn(io::Error) -> RecordError {
    move |error| RecordError::Disk(path.to_owned(), error)
}

pub fn refused<T>(why: impl Into<String>) -> Result<T, RecordError> {
    Err(RecordError::Refused(why.into()))
}
