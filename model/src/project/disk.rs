//! Finding, reading and writing the files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Document, Project};
use crate::format::Kind;
use crate::limits;

const MANIFEST: &str = "mien.json";

/// Where a project is on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub root: PathBuf,
    /// Whether there is no `mien.json`, so that only the files directly in `root` count.
    pub stands_alone: bool,
    /// The asset that was asked for, relative to `root`.
    pub file: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("Cannot open {}: {}. Check the path and its permissions.", .0.display(), .1)]
    Unreachable(PathBuf, io::Error),
    #[error(
        "{} is not named like a file that Mien reads. Name it NAME.KIND.json, where KIND is one of {}.",
        .0.display(),
        Kind::ASSETS.iter().map(|kind| kind.word()).collect::<Vec<_>>().join(", ")
    )]
    NotAnAsset(PathBuf),
    #[error("{} holds no mien.json and no assets. Start a project with `mien new`, or open another folder.", .0.display())]
    NotAProject(PathBuf),
}

impl Location {
    /// Finds the project at or above a folder or a file.
    pub fn of(path: &Path) -> Result<Self, OpenError> {
        let unreachable = |error| OpenError::Unreachable(path.to_owned(), error);
        let is_folder = fs::metadata(path).map_err(unreachable)?.is_dir();
        let file_name = path.file_name().filter(|_| !is_folder);
        if !is_folder && file_name.and_then(|name| Kind::of_file(name.to_str()?)).is_none() {
            return Err(OpenError::NotAnAsset(path.to_owned()));
        }
        let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
        let folder = Path::new(".").join(folder).canonicalize().map_err(unreachable)?;
        let above = folder.ancestors().find(|ancestor| ancestor.join(MANIFEST).is_file());
        let root = above.unwrap_or(&folder).to_owned();
        let file = file_name.map(|name| folder.strip_prefix(&root).unwrap_or(&folder).join(name));
        let location = Self { stands_alone: above.is_none(), root, file };
        if is_folder && location.stands_alone && location.asset_paths().is_empty() && location.misnamed().is_empty() {
            return Err(OpenError::NotAProject(path.to_owned()));
        }
        Ok(location)
    }

    /// The project as it was last saved.
    pub fn load(&self) -> Project {
        self.with_cut_save(self.read_all())
    }

    /// Reads every asset. One that cannot be read becomes a document that says why.
    pub fn read_all(&self) -> Project {
        let paths = self.asset_paths();
        // The file that was asked for counts even where it is hidden.
        let hidden = self.file.as_ref().filter(|file| !paths.contains(file));
        paths.iter().chain(hidden).filter_map(|path| self.read(path)).collect()
    }

    /// Reads one asset. Gives nothing where there is no such file.
    pub fn read(&self, path: &Path) -> Option<Document> {
        match read_limited(&self.root.join(path)) {
            Ok(bytes) => Document::from_bytes(path, &bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => {
                let too_large = error.kind() == io::ErrorKind::FileTooLarge;
                let way_out = if too_large { "Split it into smaller files." } else { "Check its permissions." };
                Document::unreadable(path, &format!("The file cannot be read: {error}"), way_out)
            }
        }
    }

    /// The files that are named like assets.
    pub fn asset_paths(&self) -> Vec<PathBuf> {
        self.paths_named(|name| Kind::of_file(name).is_some())
    }

    /// Hidden files, linked folders and projects within are passed over.
    pub(super) fn paths_named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else { continue };
                if !entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                    paths.extend(is_wanted(name).then(|| folder.join(name)));
                } else if !self.stands_alone && !entry.path().join(MANIFEST).exists() {
                    folders.push(folder.join(name));
                }
            }
        }
        paths.sort();
        paths
    }
}

/// Reads a whole file, unless it is over the size limit.
pub fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || {
        let limit_mb = limits::FILE_BYTES / (1024 * 1024);
        io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit_mb} MB"))
    };
    let file = File::open(path)?;
    if file.metadata()?.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    // A pipe has no length to check first.
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Writing through a link keeps the link.
    let path = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // A temporary file is private by default; this one gets the permissions of any new file.
    let mut draft = tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}
