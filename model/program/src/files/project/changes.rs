use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use mien_base::random::hash;
use serde::{Deserialize, Serialize};

use super::{Document, Location, ProjectFiles, Storage, write_atomically};

const FORMAT: u64 = 1;

/// Changes to several files, stored as one file, so that a crash loses either all of them or none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Changes {
    format: u64,
    files: Vec<FileChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FileChange {
    path: PathBuf,
    /// A hash of the text that the change replaces. `None` for a new file.
    was: Option<u64>,
    /// `None` for a deleted file.
    text: Option<Arc<str>>,
    encoding: StoredEncoding,
}

/// A [`Storage`], as format 1 writes it. With no byte-order mark, the text is saved as UTF-8 whatever `units` says.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredEncoding {
    units: String,
    has_mark: bool,
}

impl StoredEncoding {
    fn of(storage: Storage) -> Self {
        let units = match storage {
            Storage::Marked(encoding) if encoding == UTF_16LE => "utf16_little",
            Storage::Marked(encoding) if encoding == UTF_16BE => "utf16_big",
            _ => "utf8",
        };
        Self { units: units.to_owned(), has_mark: matches!(storage, Storage::Marked(_)) }
    }

    fn storage(&self) -> Storage {
        match &*self.units {
            _ if !self.has_mark => Storage::Plain,
            "utf16_little" => Storage::Marked(UTF_16LE),
            "utf16_big" => Storage::Marked(UTF_16BE),
            _ => Storage::Marked(UTF_8),
        }
    }
}

/// One file after some [`Changes`].
pub struct ChangedFile {
    pub path: PathBuf,
    pub document: Option<Document>,
    /// Whether something else has modified the file since the changes were made.
    pub is_overtaken: bool,
}

impl Changes {
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>, old: &ProjectFiles, new: &ProjectFiles) -> Self {
        let change = |path: &Path| FileChange {
            path: path.to_owned(),
            was: digest(old, path),
            text: new.get(path).map(|document| document.text().clone()),
            encoding: StoredEncoding::of(new.get(path).map(|document| document.storage()).unwrap_or_default()),
        };
        Self { format: FORMAT, files: paths.into_iter().map(change).collect() }
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|file| &*file.path)
    }

    /// The changes that `on_disk` does not have yet. Paths that lead out of the project are skipped.
    pub fn against(&self, on_disk: &ProjectFiles, location: &Location) -> Vec<ChangedFile> {
        let is_inside = |path: &Path| {
            path.components()
                .all(|part| matches!(part, Component::Normal(name) if !name.to_string_lossy().starts_with('.')))
                && !path
                    .ancestors()
                    .skip(1)
                    .any(|folder| location.root.join(folder).is_symlink() && folder != Path::new(""))
        };
        let is_due = |file: &&FileChange| on_disk.get(&file.path).map(|document| document.text()) != file.text.as_ref();
        let due = self.files.iter().filter(|file| self.format <= FORMAT && is_inside(&file.path)).filter(is_due);
        let changed = |file: &FileChange| ChangedFile {
            path: file.path.clone(),
            document: file.text.clone().and_then(|text| Document::from_text(&file.path, text, file.encoding.storage())),
            is_overtaken: digest(on_disk, &file.path) != file.was,
        };
        due.map(changed).collect()
    }
}

fn digest(project: &ProjectFiles, path: &Path) -> Option<u64> {
    project.get(path).map(|document| hash(&[document.text()]))
}

impl Location {
    fn journal(&self) -> PathBuf {
        self.root.join(".mien-saving")
    }

    /// Writes the journal of a save before any file is touched. From then on, the project loads as if the save had
    /// finished.
    pub fn begin_save(&self, changes: &Changes) -> io::Result<()> {
        // A symlink that came with the project must not redirect this write.
        if self.journal().is_symlink() {
            self.end_save();
        }
        write_atomically(&self.journal(), &serde_json::to_vec(changes)?)
    }

    pub fn end_save(&self) {
        _ = std::fs::remove_file(self.journal());
    }

    /// Applies what remains in the journal of an interrupted save to the loaded files.
    pub fn with_cut_save(&self, mut project: ProjectFiles) -> ProjectFiles {
        // The journal holds several files, so the size limit for one file does not apply.
        let journal = self.journal().is_file().then(|| File::open(self.journal()).ok()).flatten();
        let changes = journal.and_then(|file| serde_json::from_reader::<_, Changes>(BufReader::new(file)).ok());
        for changed in changes.map(|changes| changes.against(&project, self)).unwrap_or_default() {
            match changed.document {
                _ if changed.is_overtaken => {}
                Some(document) => project.insert(document),
                None => project.remove(&changed.path),
            }
        }
        project
    }
}
