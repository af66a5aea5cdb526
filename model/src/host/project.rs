use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_program::compile::{affects_runs, compile};
use mien_program::defs::Program;
use mien_program::files::project::{Location, ProjectFiles};

use super::{Error, ErrorKind};

/// A project's files, checked and ready to run. It is cheap to clone, and can be loaded on any thread.
#[derive(Clone, Debug)]
pub struct Project {
    pub(super) program: Arc<Program>,
    pub(super) folder: Option<PathBuf>,
    warnings: Vec<String>,
}

impl Project {
    /// Reads the project in a folder. One with errors is refused, with a line for each.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let location =
            Location::of(folder.as_ref()).map_err(|error| Error::new(ErrorKind::Project, error.to_string()))?;
        let unread: Vec<_> = location.unreadable_folders().iter().map(ToString::to_string).collect();
        if !unread.is_empty() {
            return Err(Error::new(ErrorKind::Project, unread.join("\n")));
        }
        Self::checked(&location.load(), Some(location.root))
    }

    /// Like [`load`](Self::load), from the paths and texts of the files, for a game that packs its assets. Files that
    /// are not Mien's are ignored.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        let files = ProjectFiles::from_texts(files);
        if files.manifest().is_none() {
            return Err(Error::new(ErrorKind::Project, "None of the files is a mien.json. Give the whole project."));
        }
        Self::checked(&files, None)
    }

    fn checked(files: &ProjectFiles, folder: Option<PathBuf>) -> Result<Self, Error> {
        let compiled = compile(files);
        let errors = compiled.errors().filter(|error| affects_runs(&error.file)).map(ToString::to_string);
        let errors: Vec<_> = errors.collect();
        if !errors.is_empty() {
            return Err(Error::new(ErrorKind::Project, errors.join("\n")));
        }
        Ok(Self {
            warnings: compiled.diagnostics.iter().map(ToString::to_string).collect(),
            program: compiled.program,
            folder,
        })
    }

    /// The problems that do not keep it from running, each with its file and line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
