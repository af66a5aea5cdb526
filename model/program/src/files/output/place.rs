//! Where a path leads, and whether there is room there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// The most symlinks that are followed in one path, as on Linux.
const MAX_LINKS: usize = 40;
/// A disk with less free space than this counts as full.
const MIN_ROOM_BYTES: usize = 64 * 1024;

/// The absolute path with no links in it. Unlike [`fs::canonicalize`], it also works for a file that is not there yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    follow(path, &mut 0)
}

fn follow(path: &Path, links: &mut usize) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if let Ok(target) = fs::read_link(&real) {
            *links += 1;
            if *links > MAX_LINKS {
                return Err(io::Error::other("its links go round in a circle"));
            }
            real.pop();
            real = follow(&real.join(target), links)?;
        }
    }
    Ok(real)
}

/// Whether two resolved paths are one file, which need not exist.
pub fn is_one_file(a: &Path, b: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    // These systems ignore case by default.
    a == b || cfg!(any(windows, target_os = "macos")) && folded(a) == folded(b) || is_one_regular_file(a, b)
}

/// Whether both are the same regular file. Pipes are left out, since opening one to compare it could block.
pub fn is_one_regular_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// The folder itself or, where it has yet to be made, the nearest one above it.
pub fn nearest_existing(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder)
}

/// Writes a file and removes it. Permissions and free space do not tell of quotas or read-only mounts.
pub fn try_writing_in(folder: &Path) -> io::Result<()> {
    let mut trial = tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| File::create_new(path))?;
    trial.as_file_mut().write_all(&vec![0; MIN_ROOM_BYTES])
}
