//! Small files that much depends on, such as keys, are stored twice. So one damaged file loses nothing.

use std::path::{Path, PathBuf};

use super::private;
use super::root::Root;
use crate::error::RecordError;

pub fn both(path: &Path) -> [PathBuf; 2] {
    [path.to_owned(), path.with_added_extension("spare")]
}

pub fn exists(path: &Path) -> bool {
    both(path).iter().any(|path| path.exists())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), RecordError> {
    both(path).iter().try_for_each(|path| private::write(path, bytes))
}

/// Gives the first copy that `open` accepts, and repairs the other with a warning.
pub fn read<T>(root: &Root, path: &Path, open: impl Fn(&[u8]) -> Result<T, RecordError>) -> Result<T, RecordError> {
    let [path, spare_path] = both(path);
    let repair = |broken: &Path, bytes: &[u8]| {
        let outcome = if private::write(broken, bytes).is_ok() { "It is repaired from" } else { "Mien uses" };
        let cause = "was damaged, changed or swapped for another file";
        root.warn(format!("{} {cause}. {outcome} its second copy, and nothing is lost.", broken.display()));
    };
    let spare = private::read(&spare_path).ok();
    match private::read(&path).and_then(|bytes| Ok((open(&bytes)?, bytes))) {
        Ok((value, bytes)) => {
            match spare {
                Some(spare) if spare == bytes => {}
                Some(spare) if open(&spare).is_err() => repair(&spare_path, &bytes),
                // A crash came between the two writes.
                _ => _ = private::write(&spare_path, &bytes),
            }
            Ok(value)
        }
        Err(error @ RecordError::Newer(..)) => Err(error),
        Err(error) => {
            let differing = spare.filter(|spare| private::read(&path).ok().as_ref() != Some(spare));
            let (value, bytes) = differing.and_then(|spare| Some((open(&spare).ok()?, spare))).ok_or(error)?;
            repair(&path, &bytes);
            Ok(value)
        }
    }
}
