//! An open project: its documents, their undo history, and how they stand against the disk. It knows no window.

pub mod assets;
pub mod cast;
mod change;
pub mod controller;
mod disk;
mod history;
pub mod machine;
pub mod rescue;
mod runnable;
pub mod sheet;
pub mod targets;
pub mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use change::Change;
use change::Operation;
pub use disk::Side;
use history::{History, Step, Version};
use mien_model::unstable::compile::{Compiled, compile};
use mien_model::unstable::diagnostic::Diagnostic;
use mien_model::unstable::output::OutputGuard;
use mien_model::unstable::program::{Program, Renames};
use mien_model::unstable::project::{Document, Location, Project};
use mien_model::unstable::simulation::Input;
use runnable::Runnable;

pub struct Editor {
    location: Location,
    project: Project,
    compiled: Compiled,
    /// About files whose names are a little off, and folders that cannot be read.
    unread: Vec<Diagnostic>,
    /// Counts the changes to `project`, so that what is derived from it knows when it is stale.
    revision: u64,
    /// The files as they were last read or written.
    on_disk: Project,
    /// For each file that changed on disk under unsaved edits, the disk's version.
    conflicts: BTreeMap<PathBuf, Version>,
    history: History,
    runnable: Runnable,
    renames: Renames,
    /// Its files came from a run, and are on no disk.
    is_detached: bool,
}

/// What an undo or a redo did.
pub struct Replayed {
    pub label: String,
    pub files: Vec<PathBuf>,
}

impl Editor {
    pub fn open(location: Location) -> Self {
        // What a save that was cut short had yet to write shows as unsaved.
        let on_disk = location.read_all();
        Self { on_disk: on_disk.clone(), ..Self::of(location.with_cut_save(on_disk), unread_in(&location), location) }
    }

    /// For the files of a recording, or of a moment in the past.
    pub fn detached(location: Location, project: Project) -> Self {
        // What was derived from another editor must not pass for this one's.
        static MADE: AtomicU64 = AtomicU64::new(1);
        Self {
            is_detached: true,
            revision: MADE.fetch_add(1, Ordering::Relaxed) << 32,
            ..Self::of(project, Vec::new(), location)
        }
    }

    fn of(project: Project, unread: Vec<Diagnostic>, location: Location) -> Self {
        let compiled = checked(&project, &unread);
        Self {
            runnable: Runnable::new(&project, &compiled),
            on_disk: project.clone(),
            revision: 0,
            is_detached: false,
            conflicts: BTreeMap::new(),
            history: History::default(),
            renames: Renames::default(),
            location,
            project,
            compiled,
            unread,
        }
    }

    pub fn is_detached(&self) -> bool {
        self.is_detached
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Keeps outputs off the project's files, or off the recording that they came from.
    pub fn output_guard(&self) -> OutputGuard {
        let mut guard = OutputGuard::default();
        guard.protect(&self.location.root);
        guard.protect_project(&self.location, &self.on_disk);
        guard
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The files as they stand, errors and all.
    pub fn draft(&self) -> &Program {
        &self.compiled.program
    }

    /// The same, for work on another thread.
    pub fn shared_draft(&self) -> &Arc<Program> {
        &self.compiled.program
    }

    /// The last good version, which is what runs.
    pub fn runnable(&self) -> &Arc<Program> {
        self.runnable.program()
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.compiled.diagnostics
    }

    pub fn diagnostics_in(&self, path: &Path) -> &[Diagnostic] {
        let all = self.diagnostics();
        &all[all.partition_point(|found| found.file < path)..all.partition_point(|found| found.file <= path)]
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes a change as one undo step, or as the end of the gesture under way. Fails whole, and says why.
    pub fn apply(&mut self, change: Change) -> Result<(), String> {
        let result = self.preview(change);
        self.finish_gesture();
        result
    }

    /// Makes a change that is part of a gesture, such as a drag. All its parts become one undo step.
    pub fn preview(&mut self, change: Change) -> Result<(), String> {
        let mut versions = Vec::new();
        for (path, operation) in change.files {
            let old = self.project.get(&path);
            if old.is_some_and(|old| old.is_locked()) {
                return Err(format!("{} cannot be read, so it is left as it is. See Problems.", path.display()));
            }
            let text =
                match operation {
                    Operation::Delete => None,
                    Operation::Write(text) => Some(text),
                    Operation::Edit(edits) => Some(old.and_then(|old| old.edited(&edits)).ok_or_else(|| {
                        format!("{} is missing, or too broken to edit. See Problems.", path.display())
                    })?),
                };
            let storage = old.map(|old| old.storage().after_edit()).unwrap_or_default();
            versions.push((path, text.map_or(Version::Absent, |text| Version::Text(text.into(), storage))));
        }
        self.commit(Step::new(change.label, change.renames), versions);
        Ok(())
    }

    pub fn finish_gesture(&mut self) {
        self.history.close();
    }

    /// Puts back what the gesture under way has changed.
    pub fn abort_gesture(&mut self) {
        if let Some(step) = self.history.take_open() {
            self.install(&step.reversed());
        }
    }

    pub fn undo(&mut self) -> Option<Replayed> {
        let step = self.history.undo()?;
        self.conflicts.extend(step.settled.clone());
        Some(self.install(&step))
    }

    pub fn redo(&mut self) -> Option<Replayed> {
        let step = self.history.redo()?;
        self.conflicts.retain(|path, _| step.settled.as_ref().is_none_or(|(settled, _)| settled != path));
        Some(self.install(&step))
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo_label()
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo_label()
    }

    /// What was renamed since this was last asked, for whatever holds on to names.
    pub fn take_renames(&mut self) -> Renames {
        std::mem::take(&mut self.renames)
    }

    /// The input that brings a simulation up to date, if it is not.
    pub fn take_reload(&mut self) -> Option<Input> {
        self.runnable.take_reload()
    }

    fn commit(&mut self, mut step: Step, versions: Vec<(PathBuf, Version)>) {
        for (path, after) in versions {
            let before = Version::of(self.project.get(&path));
            step.add(path, before, after);
        }
        self.install(&step);
        self.history.extend_open(step);
    }

    fn install(&mut self, step: &Step) -> Replayed {
        for (path, _, version) in &step.files {
            match version.document(path) {
                Some(document) => self.project.insert(document),
                None => self.project.remove(path),
            }
        }
        if !step.files.is_empty() {
            let old = std::mem::replace(&mut self.compiled, checked(&self.project, &self.unread));
            self.renames.extend(step.renames.clone());
            self.renames.extend(Renames::inferred(&old.program, &self.compiled.program));
            self.runnable.follow(&self.project, &self.compiled, &step.renames);
            self.revision += 1;
        }
        let files = step.files.iter().map(|(path, ..)| path).chain(step.settled.iter().map(|(path, _)| path));
        Replayed { label: step.label.clone(), files: files.cloned().collect() }
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        self.project.get(path).map(|document| &**document)
    }
}

fn unread_in(location: &Location) -> Vec<Diagnostic> {
    [location.misnamed(), location.unreadable_folders()].concat()
}

fn checked(project: &Project, unread: &[Diagnostic]) -> Compiled {
    let mut compiled = compile(project);
    compiled.diagnostics.extend_from_slice(unread);
    compiled.diagnostics.sort_by(|a, b| a.file.cmp(&b.file));
    compiled
}
