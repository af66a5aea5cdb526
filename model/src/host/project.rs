use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_program::compile::{affects_runs, compile};
use mien_program::defs::{BehaviourOrigin, Dimension, Pole, Program};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, Location, ProjectFiles};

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

    /// Like [`load`](Self::load), from the paths and texts of the files, for a game that packs its assets. A path may have
    /// slashes or backslashes. Files that are not Mien's are ignored.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        Self::from_bytes(files.into_iter().map(|(path, text)| (path, text.as_bytes())))
    }

    /// Like [`from_files`](Self::from_files), from the bytes of the files as they are on a disk.
    pub fn from_bytes<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Self, Error> {
        let refusal = |message: &str| Error::new(ErrorKind::Project, message);
        let files: Vec<_> = files.into_iter().map(|(path, bytes)| (plain_path(path), bytes)).collect();
        let manifests = files.iter().map(|(path, _)| path).filter(|path| path.ends_with(Kind::Manifest.file_name("")));
        let root = manifests.filter_map(|path| path.parent()).min_by_key(|folder| folder.iter().count());
        let root = root.ok_or_else(|| refusal("None of the files is a mien.json. Give the whole project."))?;
        let mut project = ProjectFiles::default();
        for (path, bytes) in &files {
            let Some(document) = Document::from_bytes(path.strip_prefix(root).unwrap_or(path), bytes) else { continue };
            if project.get(document.path()).is_some_and(|first| first.text() != document.text()) {
                return Err(refusal(&format!("Two different files have the path {}. Give each once.", path.display())));
            }
            project.insert(document);
        }
        Self::checked(&project, None)
    }

    /// Names the folder that the files came from, which an attached editor then opens.
    #[must_use]
    pub fn with_folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: std::path::absolute(folder).ok(), ..self }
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

    /// The names of its character files.
    pub fn characters(&self) -> impl Iterator<Item = &str> {
        self.program.characters.names()
    }

    /// The names of its scenarios.
    pub fn scenarios(&self) -> impl Iterator<Item = &str> {
        self.program.scenarios.names()
    }

    /// The names of its behaviour files.
    pub fn behaviours(&self) -> impl Iterator<Item = &str> {
        behaviour_files(&self.program)
    }

    /// The names of its goals.
    pub fn goals(&self) -> impl Iterator<Item = &str> {
        self.program.goals.names()
    }

    /// The names of its events, the built-in ones included.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        self.program.vocabulary.events.names()
    }

    /// The names and tags of its places.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        self.program.vocabulary.places.names()
    }

    /// `view`, `attention`, and the senses that it declares.
    pub fn senses(&self) -> impl Iterator<Item = &str> {
        self.program.vocabulary.senses.names()
    }

    /// The actions that its contract asks of the game.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.program.vocabulary.contract.actions.names()
    }

    /// The results with which an action can end.
    pub fn results<'a>(&'a self, action: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>, Error> {
        let found = self.program.vocabulary.contract.actions.get(action);
        Ok(found.ok_or_else(|| Error::unknown("action", action, self.actions()))?.results.names())
    }

    /// The Big Five, and the traits that it declares.
    pub fn traits(&self) -> impl Iterator<Item = &str> {
        self.program.vocabulary.traits.names()
    }

    /// The value from 0 to 100 that a character file gives a trait, by either of its poles.
    pub fn trait_of(&self, character: &str, pole: &str) -> Result<f64, Error> {
        let (words, own) = (&self.program.vocabulary, self.program.characters.get(character));
        let own = own.ok_or_else(|| Error::unknown("character", character, self.characters()))?;
        match words.pole(pole) {
            Some(found @ &Pole { dimension: Dimension::Trait(id), .. }) => Ok(found.oriented(own.personality.get(id))),
            _ => Err(Error::unknown("trait", pole, self.traits())),
        }
    }
}

pub(super) fn behaviour_files(program: &Program) -> impl Iterator<Item = &str> {
    program.behaviours.iter().filter(|(.., it)| it.origin == BehaviourOrigin::File).map(|(_, name, _)| &**name)
}

/// Only the names of the folders and the file: no root, drive, scheme or dots.
fn plain_path(path: &str) -> PathBuf {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..") && !part.ends_with(':')).collect()
}
