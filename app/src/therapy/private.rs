//! Files and folders that only their owner can read. On Windows the user's data folder already is so.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::{RecordError, at};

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

/// Fails where the file is already there.
pub fn create(path: &Path) -> io::Result<File> {
    let file = options().write(true).create_new(true).open(path)?;
    sync_name(path);
    Ok(file)
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), RecordError> {
    let draft = path.with_added_extension("saving");
    let mut file = options().write(true).create(true).truncate(true).open(&draft).map_err(at(path))?;
    file.write_all(bytes).and_then(|()| file.sync_all()).and_then(|()| fs::rename(&draft, path)).map_err(at(path))?;
    sync_name(path);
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
