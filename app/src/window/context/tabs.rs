use std::path::{Path, PathBuf};

use mien_program::defs::{Namespace, Renames};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, ProjectFiles};
use serde::{Deserialize, Serialize};

/// The files that are open in the editor. A tab whose file is gone is hidden, and comes back with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tabs {
    open: Vec<PathBuf>,
    /// The tabs in the order in which they were last looked at.
    visited: Vec<PathBuf>,
}

impl Tabs {
    pub fn open(&mut self, path: &Path) {
        if !self.open.iter().any(|open| open == path) {
            self.open.push(path.to_owned());
        }
        self.visited.retain(|visited| visited != path);
        self.visited.push(path.to_owned());
    }

    pub fn close(&mut self, path: &Path) {
        self.open.retain(|open| open != path);
        self.visited.retain(|visited| visited != path);
    }

    pub fn shown<'p>(&self, project: &'p ProjectFiles) -> Vec<&'p Document> {
        self.open.iter().filter_map(|path| project.get(path)).map(|document| &**document).collect()
    }

    pub fn current<'p>(&self, project: &'p ProjectFiles) -> Option<&'p Document> {
        self.visited.iter().rev().find_map(|path| project.get(path)).map(|document| &**document)
    }

    pub fn go_to_next(&mut self, project: &ProjectFiles) {
        let (shown, current) = (self.shown(project), self.current(project).map(Document::path));
        if let Some(index) = shown.iter().position(|document| Some(document.path()) == current) {
            self.open(shown[(index + 1) % shown.len()].path());
        }
    }

    pub fn follow(&mut self, renames: &Renames) {
        for path in self.open.iter_mut().chain(&mut self.visited) {
            *path = renamed(path, renames);
        }
    }
}

/// The kind and name of an asset, from its file name.
pub fn asset_at(path: &Path) -> Option<(Kind, &str)> {
    Kind::of_file(path.file_name()?.to_str()?)
}

/// Where an asset's file is after `renames`.
pub fn renamed(path: &Path, renames: &Renames) -> PathBuf {
    let Some((kind, name)) = asset_at(path) else { return path.to_owned() };
    let new_name = renames.follow(Namespace::Asset(kind).of(name)).name;
    if *new_name == *name { path.to_owned() } else { path.with_file_name(kind.file_name(&new_name)) }
}
