//! Files and folders that only their owner can read. On Windows the user's data folder already is so.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use mien_program::files::project::{PendingFile, read_limited};
use tempfile::TempDir;

use crate::error::{RecordError, at};

/// Begins the name of a file or folder that is half written or half removed. A crash can leave one behind.
const LEFTOVER: &str = ".leftover-";

pub fn options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options
}

fn folder_builder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder
}

pub fn read(path: &Path) -> Result<Vec<u8>, RecordError> {
    read_limited(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => RecordError::Damaged(path.to_owned()),
        _ => at(path)(error),
    })
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), RecordError> {
    replace(path, |file| file.write_all(bytes))
}

/// Replaces a file in one step, without waiting for the disk. It outlasts a kill, but perhaps not a power cut.
pub fn write_unsynced(path: &Path, bytes: &[u8]) -> Result<(), RecordError> {
    let mut pending = PendingFile::private(parent(path), LEFTOVER).map_err(at(path))?;
    pending.file().write_all(bytes).map_err(at(path))?;
    pending.replace_unsynced(path).map_err(at(path))
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
pub fn replace<T>(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, RecordError> {
    write_whole(path, fill, PendingFile::replace)
}

/// Like [`replace`], but fails if anything is at `path`.
pub fn create<T>(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, RecordError> {
    write_whole(path, fill, PendingFile::create)
}

fn write_whole<T>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<T>,
    finish: fn(PendingFile, &Path) -> io::Result<()>,
) -> Result<T, RecordError> {
    let mut pending = PendingFile::private(parent(path), LEFTOVER).map_err(at(path))?;
    let result = fill(pending.file()).map_err(at(path))?;
    finish(pending, path).map_err(at(path))?;
    sync_name(path);
    Ok(result)
}

/// A place to build a folder in, before [`rename`] puts it to use in one step.
pub fn draft_folder(parent: &Path) -> Result<TempDir, RecordError> {
    create_folders(parent)?;
    tempfile::Builder::new().prefix(LEFTOVER).tempdir_in(parent).map_err(at(parent))
}

pub fn rename(from: &Path, to: &Path) -> Result<(), RecordError> {
    fs::rename(from, to).map_err(at(to))?;
    [from, to].into_iter().for_each(sync_name);
    Ok(())
}

/// Renames the folder first, so that a crash never leaves a part of it in use.
pub fn remove_folder(folder: &Path) -> Result<(), RecordError> {
    let bin = draft_folder(parent(folder))?;
    rename(folder, &bin.path().join("removed"))?;
    bin.close().map_err(at(folder))
}

/// A file that is not there is no error.
pub fn remove_file(path: &Path) -> Result<(), RecordError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(at(path)(error)),
        _ => Ok(()),
    }
}

/// Format 1 named its drafts `NAME.saving`.
pub fn is_leftover(path: &Path) -> bool {
    name_of(path).starts_with(LEFTOVER) || name_of(path).ends_with(".saving")
}

/// Removes whatever a crash left in the folder.
pub fn clean(folder: &Path) -> Result<(), RecordError> {
    for path in entries(folder).into_iter().filter(|path| is_leftover(path)) {
        if path.is_dir() { fs::remove_dir_all(&path).map_err(at(&path)) } else { remove_file(&path) }?;
    }
    Ok(())
}

/// A new name is not on the disk until its folder is. Not every system can open a folder to ask for that.
fn sync_name(path: &Path) {
    File::open(parent(path)).and_then(|folder| folder.sync_all()).ok();
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Sorted by name. A folder that is not there has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// What is in `parent` and is named `PREFIX-N`, with any id or extension after it, in the order of N.
pub fn numbered(parent: &Path, prefix: &str) -> Vec<(u32, PathBuf)> {
    let with_number = |path: PathBuf| {
        let rest = name_of(&path).strip_prefix(prefix)?.strip_prefix('-')?;
        let number = rest.split(['-', '.']).next()?.parse().ok()?;
        (!is_leftover(&path)).then_some((number, path))
    };
    let mut found: Vec<_> = entries(parent).into_iter().filter_map(with_number).collect();
    found.sort();
    found
}

pub fn next_number(parent: &Path, prefix: &str) -> u32 {
    numbered(parent, prefix).last().map_or(1, |(last, _)| last.saturating_add(1))
}

/// Fails where the folder is already there.
pub fn create_folder(folder: &Path) -> Result<(), RecordError> {
    folder_builder().create(folder).map_err(at(folder))?;
    sync_name(folder);
    Ok(())
}

/// Creates the folder and those above it, as far as they are missing.
pub fn create_folders(folder: &Path) -> Result<(), RecordError> {
    let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    folder_builder().recursive(true).create(folder).map_err(at(folder))?;
    missing.into_iter().for_each(sync_name);
    Ok(())
}
