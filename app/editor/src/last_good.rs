use std::sync::Arc;

use mien_program::compile::{Compiled, affects_runs, compile};
use mien_program::defs::{Program, Renames};
use mien_program::files::project::ProjectFiles;
use mien_sim::simulation::Input;

/// The version of the project that runs. A file with new errors stays at its last good version, and the rest move on.
pub(super) struct LastGoodProgram {
    project: ProjectFiles,
    program: Arc<Program>,
    /// The error count of `program`. It is above zero if the project was opened with errors, and so has no good
    /// version.
    errors: usize,
    /// Renames made in the draft that are not yet in `program`.
    pending_renames: Renames,
    /// Renames in `program` that have not been sent to the simulation. `None` if no reload is due.
    unsent: Option<Renames>,
}

impl LastGoodProgram {
    pub fn new(project: &ProjectFiles, compiled: &Compiled) -> Self {
        let (program, errors) = (compiled.program.clone(), blocking_errors(compiled));
        Self { project: project.clone(), program, errors, pending_renames: Renames::default(), unsent: None }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn follow(&mut self, draft: &ProjectFiles, compiled: &Compiled, renames: &Renames) {
        self.pending_renames.extend(renames.clone());
        if !self.accept(draft, compiled) {
            let with_last_good = self.with_last_good(draft, compiled);
            let is_unchanged =
                with_last_good.documents().map(Arc::as_ptr).eq(self.project.documents().map(Arc::as_ptr));
            if !is_unchanged {
                self.accept(&with_last_good, &compile(&with_last_good));
            }
        }
    }

    /// The draft, with each faulty or deleted file replaced by the version that last ran.
    fn with_last_good(&self, draft: &ProjectFiles, compiled: &Compiled) -> ProjectFiles {
        let mut with_last_good = draft.clone();
        compiled.errors().for_each(|error| with_last_good.remove(&error.file));
        for document in self.project.documents() {
            if with_last_good.get(document.path()).is_none() {
                with_last_good.insert(document.clone());
            }
        }
        with_last_good
    }

    fn accept(&mut self, project: &ProjectFiles, compiled: &Compiled) -> bool {
        let errors = blocking_errors(compiled);
        let unreadable =
            |project: &ProjectFiles| project.documents().filter(|document| document.root().is_none()).count();
        // A file that does not parse hides its other errors, so the error count alone is not enough.
        if errors > self.errors || unreadable(project) > unreadable(&self.project) {
            return false;
        }
        let renames = std::mem::take(&mut self.pending_renames).with_guesses(&self.program, &compiled.program);
        self.unsent.get_or_insert_default().extend(renames);
        (self.project, self.program, self.errors) = (project.clone(), compiled.program.clone(), errors);
        true
    }

    pub fn take_reload(&mut self) -> Option<Input> {
        self.unsent.take().map(|renames| Input::Reload { program: self.program.clone(), renames })
    }
}

fn blocking_errors(compiled: &Compiled) -> usize {
    compiled.errors().filter(|error| affects_runs(&error.file)).count()
}
