use std::path::{Path, PathBuf};

use mien_json::Edit;
use mien_program::defs::Renames;

/// One transaction, over as many files as it needs. Each file may appear once.
#[derive(Clone, Debug)]
#[must_use]
pub struct Change {
    /// Follows "Undo" in the menu.
    pub(super) label: String,
    pub(super) files: Vec<(PathBuf, FileOperation)>,
    pub(super) renames: Renames,
}

#[derive(Clone, Debug)]
pub(super) enum FileOperation {
    Edit(Vec<Edit>),
    Write(String),
    Delete,
}

impl Change {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), files: Vec::new(), renames: Renames::default() }
    }

    pub fn edit(self, path: &Path, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.with(path, FileOperation::Edit(edits.into_iter().collect()))
    }

    /// Creates a file, or replaces its text.
    pub fn write(self, path: &Path, text: String) -> Self {
        self.with(path, FileOperation::Write(text))
    }

    pub fn delete(self, path: &Path) -> Self {
        self.with(path, FileOperation::Delete)
    }

    /// Tells selections and the running simulation to follow a name.
    pub fn renaming(self, renames: Renames) -> Self {
        Self { renames, ..self }
    }

    fn with(mut self, path: &Path, operation: FileOperation) -> Self {
        self.files.push((path.to_owned(), operation));
        self
    }
}
