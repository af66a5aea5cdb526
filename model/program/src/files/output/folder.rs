//! Outputs that are a folder of files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::place::{nearest_existing, resolve, try_writing_in};
use crate::files::format::Kind;

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("{} is already there, and is not an empty folder. Choose a new or an empty one.", .0.display())]
    NotEmpty(PathBuf),
    #[error("Cannot write {}: {}. Choose a folder that you may write to, on a disk with room.", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
}

/// Makes sure that files can be added to a folder, which need not exist yet and is not made.
pub fn check_folder(folder: &Path) -> io::Result<()> {
    try_writing_in(nearest_existing(&resolve(folder)?))
}

/// Makes sure that [`create_folder`] would accept a folder.
pub fn check_new_folder(folder: &Path) -> Result<(), FolderError> {
    require_empty(folder)?;
    check_folder(&Path::new(".").join(folder)).map_err(|error| FolderError::Unwritable(folder.to_owned(), error))
}

/// Returns its real path.
fn require_empty(folder: &Path) -> Result<PathBuf, FolderError> {
    let unwritable = |error| FolderError::Unwritable(folder.to_owned(), error);
    let real = resolve(folder).map_err(unwritable)?;
    let is_visible = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    if real.exists() && (!real.is_dir() || real.read_dir().map_err(unwritable)?.flatten().any(is_visible)) {
        return Err(FolderError::NotEmpty(folder.to_owned()));
    }
    Ok(real)
}

/// Fills a new or empty folder with all of `files`, or leaves it as it was. Hidden files, such as those of version
/// control, may be there already, and are kept.
pub fn create_folder(folder: &Path, files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Result<(), FolderError> {
    let unwritable = |error| FolderError::Unwritable(folder.to_owned(), error);
    let real = require_empty(folder)?;
    // The files go into a hidden folder first, so that a kill while writing leaves no partial project.
    let draft = tempfile::Builder::new().prefix(".saving-").tempdir_in(nearest_existing(&real));
    // Keeps only the error's kind, since its message would name the hidden folder.
    let draft = draft.map_err(|error| unwritable(error.kind().into()))?;
    let content = draft.path().join("content");
    let write = |(path, bytes): (PathBuf, Vec<u8>)| {
        let path = content.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&content))?;
        File::create_new(path)?.write_all(&bytes)
    };
    fs::create_dir(&content).and_then(|()| files.into_iter().try_for_each(write)).map_err(unwritable)?;

    let mut moved = Vec::new();
    let placed = real.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| move_in(&content, &real, &mut moved));
    if placed.is_err() {
        moved.into_iter().for_each(|(from, to)| _ = fs::rename(to, from));
    }
    placed.map_err(unwritable)
}

/// Moves whatever `to` does not have, and lists each move in `moved`.
fn move_in(from: &Path, to: &Path, moved: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
    if to.symlink_metadata().is_err() {
        fs::rename(from, to)?;
        moved.push((from.to_owned(), to.to_owned()));
    } else if from.is_dir() && to.is_dir() {
        let mut names = from.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        // The manifest is what makes a folder a project, so it goes last.
        names.sort_by_key(|name| *name == *Kind::Manifest.file_name(""));
        names.iter().try_for_each(|name| move_in(&from.join(name), &to.join(name), moved))?;
    }
    Ok(())
}
