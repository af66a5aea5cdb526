//! The therapist's own projects, whose scenes are offered without the project being open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_program::compile::{Compiled, compile};
use mien_program::defs::Program;
use mien_program::files::project::{Location, read_limited, write_atomically};

pub struct OwnProjects {
    /// A JSON list of the folders.
    file: PathBuf,
    pub folders: Vec<PathBuf>,
}

impl OwnProjects {
    pub fn load(config_folder: &Path) -> Self {
        let file = config_folder.join("therapy-projects.json");
        let folders =
            read_limited(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { file, folders }
    }

    pub fn add(&mut self, folder: &Path) -> Result<(), String> {
        let folder = folder.canonicalize().unwrap_or(folder.to_owned());
        if self.folders.contains(&folder) {
            return Ok(());
        }
        self.folders.push(folder);
        self.save()
    }

    pub fn remove(&mut self, index: usize) -> Result<(), String> {
        self.folders.remove(index);
        self.save()
    }

    fn save(&self) -> Result<(), String> {
        let saved = serde_json::to_vec_pretty(&self.folders)
            .map_err(Into::into)
            .and_then(|bytes| write_atomically(&self.file, &bytes));
        saved.map_err(|error| format!("The list of projects cannot be kept in {}: {error}.", self.file.display()))
    }
}

/// Gives the project's folder and its program. One with an error is refused, as it might not do what its designer meant.
pub fn read(path: &Path) -> Result<(PathBuf, Arc<Program>), String> {
    let location = Location::of(path).map_err(|error| error.to_string())?;
    let Compiled { program, diagnostics } = compile(&location.load());
    if diagnostics.iter().any(|problem| problem.is_error()) {
        return Err(format!(
            "{} has errors, so its scenes are not offered. Open it under Design to see them.",
            location.root.display()
        ));
    }
    Ok((location.root, program))
}
