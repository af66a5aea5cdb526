//! Files and folders that only their owner can read. On Windows the user's data folder already is so.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::{RecordError, at};

pub fn options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options
}

fn folders() -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder
}

/// Begins the name of a file or folder that is half written or half removed. A crash can leave one behind.
const LEFTOVER: &str = ".leftover-";

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), RecordError> {
    replace(path, |file| file.write_all(bytes))
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
pub fn replace<T>(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, RecordError> {
    let steps = || {
        let mut draft = tempfile::Builder::new().prefix(LEFTOVER).tempfile_in(path.parent().unwrap_or(path))?;
        let result = fill(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        sync_name(path);
        Ok(result)
    };
    steps().map_err(at(path))
}

/// Renames the folder first, so that a crash never leaves a part of it in use.
pub fn remove_folder(folder: &Path) -> Result<(), RecordError> {
    let bin = tempfile::Builder::new().prefix(LEFTOVER).tempdir_in(folder.parent().unwrap_or(folder));
    let bin = bin.map_err(at(folder))?;
    fs::rename(folder, bin.path().join("removed")).map_err(at(folder))?;
    sync_name(folder);
    bin.close().map_err(at(folder))
}

/// Removes what `is_unwanted` picks by name, and whatever a crash left in the folder.
pub fn clean(folder: &Path, is_unwanted: impl Fn(&str) -> bool) -> Result<(), RecordError> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        // The first release named its drafts `NAME.saving`.
        if name.starts_with(LEFTOVER) || name.ends_with(".saving") || is_unwanted(&name) {
            if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) }.map_err(at(&path))?;
        }
    }
    Ok(())
}

/// A new name is not on the disk until its folder is. Not every system can open a folder to ask for that.
fn sync_name(path: &Path) {
    path.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
}

/// What is in `parent` and is named `PREFIX-N`, in the order of N.
pub fn numbered(parent: &Path, prefix: &str) -> Vec<(u32, PathBuf)> {
    let with_number = |path: PathBuf| {
        let number = path.file_stem()?.to_str()?.strip_prefix(prefix)?.strip_prefix('-')?.parse().ok()?;
        Some((number, path))
    };
    let mut found: Vec<_> =
        fs::read_dir(parent).into_iter().flatten().flatten().filter_map(|entry| with_number(entry.path())).collect();
    found.sort();
    found
}

pub fn next_number(parent: &Path, prefix: &str) -> u32 {
    numbered(parent, prefix).last().map_or(1, |(last, _)| last.saturating_add(1))
}

/// Makes the next folder of a series. It is never one that was there before.
pub fn next_folder(parent: &Path, prefix: &str) -> Result<(u32, PathBuf), RecordError> {
    folders().recursive(true).create(parent).map_err(at(parent))?;
    let number = next_number(parent, prefix);
    let folder = parent.join(format!("{prefix}-{number}"));
    create_folder(&folder).map(|()| (number, folder))
}

pub fn create_folder(folder: &Path) -> Result<(), RecordError> {
    folders().create(folder).map_err(at(folder))?;
    sync_name(folder);
    Ok(())
}
