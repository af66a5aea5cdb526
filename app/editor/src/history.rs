use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_program::defs::Renames;
use mien_program::files::project::{Document, Storage};

/// Past this much text, the oldest steps are forgotten.
const MAX_BYTES: usize = 512 * 1024 * 1024;

/// One undo history for the whole project, since one step can span files.
#[derive(Default)]
pub(super) struct UndoHistory {
    done: VecDeque<UndoStep>,
    undone: Vec<UndoStep>,
    /// The gesture under way.
    open: Option<UndoStep>,
}

#[derive(Clone)]
pub(super) struct UndoStep {
    pub label: String,
    /// Each file before and after.
    pub files: Vec<(PathBuf, FileVersion, FileVersion)>,
    pub renames: Renames,
    /// The conflict that this step resolved, with the disk's version.
    pub resolved_conflict: Option<(PathBuf, FileVersion)>,
}

/// One version of a file. Only its text is kept, which is far smaller than its parsed tree.
#[derive(Clone)]
pub(super) enum FileVersion {
    Absent,
    Text(Arc<str>, Storage),
    /// A file that this version of Mien cannot read, so the document itself is kept.
    Locked(Arc<Document>),
}

impl UndoHistory {
    pub fn extend_open(&mut self, step: UndoStep) {
        match &mut self.open {
            Some(open) if open.label == step.label => {
                step.files.into_iter().for_each(|(path, before, after)| open.add(path, before, after));
                open.renames.extend(step.renames);
            }
            _ => {
                self.close();
                self.open = Some(step);
            }
        }
    }

    /// Ends the open gesture, and pushes it as an undo step unless it changed nothing.
    pub fn close(&mut self) {
        let Some(step) = self.open.take().filter(|step| !step.files.is_empty() || step.resolved_conflict.is_some())
        else {
            return;
        };
        self.undone.clear();
        self.done.push_back(step);
        while self.done.len() > 1 && self.done.iter().map(UndoStep::bytes).sum::<usize>() > MAX_BYTES {
            self.done.pop_front();
        }
    }

    pub fn take_open(&mut self) -> Option<UndoStep> {
        self.open.take()
    }

    /// Returns the inverse of the last step.
    pub fn undo(&mut self) -> Option<UndoStep> {
        self.close();
        let step = self.done.pop_back()?;
        Some(self.undone.push_mut(step).reversed())
    }

    pub fn redo(&mut self) -> Option<UndoStep> {
        self.close();
        let step = self.undone.pop()?;
        Some(self.done.push_back_mut(step).clone())
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.done.back().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }
}

impl UndoStep {
    pub fn new(label: String, renames: Renames) -> Self {
        Self { label, files: Vec::new(), renames, resolved_conflict: None }
    }

    pub fn add(&mut self, path: PathBuf, before: FileVersion, after: FileVersion) {
        let earlier =
            self.files.iter().position(|(changed, ..)| *changed == path).map(|index| self.files.remove(index));
        let before = earlier.map_or(before, |(_, first, _)| first);
        if before != after {
            self.files.push((path, before, after));
        }
    }

    pub fn reversed(&self) -> Self {
        let files = self.files.iter().cloned().map(|(path, before, after)| (path, after, before)).collect();
        Self {
            label: self.label.clone(),
            files,
            renames: self.renames.reversed(),
            resolved_conflict: self.resolved_conflict.clone(),
        }
    }

    fn bytes(&self) -> usize {
        self.files
            .iter()
            .map(|(_, before, _)| if let FileVersion::Text(text, _) = before { text.len() } else { 0 })
            .sum()
    }
}

impl FileVersion {
    pub fn of(document: Option<&Arc<Document>>) -> Self {
        match document {
            None => Self::Absent,
            Some(document) if document.is_locked() => Self::Locked(document.clone()),
            Some(document) => Self::Text(document.text().clone(), document.storage()),
        }
    }

    pub fn document(&self, path: &Path) -> Option<Arc<Document>> {
        match self {
            Self::Absent => None,
            Self::Text(text, storage) => Document::from_text(path, text.clone(), *storage).map(Arc::new),
            Self::Locked(document) => Some(document.clone()),
        }
    }
}

impl PartialEq for FileVersion {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Absent, Self::Absent) => true,
            (Self::Text(a, a_storage), Self::Text(b, b_storage)) => {
                a_storage == b_storage && (Arc::ptr_eq(a, b) || a == b)
            }
            (Self::Locked(a), Self::Locked(b)) => a.text() == b.text() && a.problems() == b.problems(),
            _ => false,
        }
    }
}
