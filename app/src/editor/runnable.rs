use std::sync::Arc;

use mien_model::unstable::compile::{Compiled, affects_runs, compile};
use mien_model::unstable::program::{Program, Renames};
use mien_model::unstable::project::Project;
use mien_model::unstable::simulation::Input;

/// The version of the project that runs. A file with new errors stays at its last good version, and the rest move on.
pub(super) struct Runnable {
    project: Project,
    program: Arc<Program>,
    /// A project that was opened with errors has no good version, and runs as well as it can.
    errors: usize,
    /// Made in the draft, and not yet in `program`.
    held_back: Renames,
    /// Made in `program`, if the simulation has yet to hear of it.
    unsent: Option<Renames>,
}

impl Runnable {
    pub fn new(project: &Project, compiled: &Compiled) -> Self {
        let (program, errors) = (compiled.program.clone(), obstacles(compiled));
        Self { project: project.clone(), program, errors, held_back: Renames::default(), unsent: None }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn follow(&mut self, draft: &Project, compiled: &Compiled, renames: &Renames) {
        self.held_back.extend(renames.clone());
        if !self.accept(draft, compiled) {
            let mended = self.mended(draft, compiled);
            let is_unchanged = mended.documents().map(Arc::as_ptr).eq(self.project.documents().map(Arc::as_ptr));
            if !is_unchanged {
                self.accept(&mended, &compile(&mended));
            }
        }
    }

    /// The draft, with each file that has errors or has gone as it last ran.
    fn mended(&self, draft: &Project, compiled: &Compiled) -> Project {
        let mut mended = draft.clone();
        compiled.errors().for_each(|error| mended.remove(&error.file));
        for document in self.project.documents() {
            if mended.get(document.path()).is_none() {
                mended.insert(document.clone());
            }
        }
        mended
    }

    fn accept(&mut self, project: &Project, compiled: &Compiled) -> bool {
        let errors = obstacles(compiled);
        let unreadable = |project: &Project| project.documents().filter(|document| document.root().is_none()).count();
        // A half-written file hides its own errors, so the count alone could let it pass.
        if errors > self.errors || unreadable(project) > unreadable(&self.project) {
            return false;
        }
        let unsent = self.unsent.get_or_insert_default();
        unsent.extend(std::mem::take(&mut self.held_back));
        unsent.extend(Renames::inferred(&self.program, &compiled.program));
        (self.project, self.program, self.errors) = (project.clone(), compiled.program.clone(), errors);
        true
    }

    pub fn take_reload(&mut self) -> Option<Input> {
        self.unsent.take().map(|renames| Input::Reload { program: self.program.clone(), renames })
    }
}

fn obstacles(compiled: &Compiled) -> usize {
    compiled.errors().filter(|error| affects_runs(&error.file)).count()
}
