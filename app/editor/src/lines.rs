//! Sends a project's lines out as a sheet, and takes them back.

use std::path::Path;

use mien_interop::lines::{self, ExportedLines, ImportOptions, ImportedLines, LinesError};
use mien_json::diagnostic::quoted;
use mien_program::files::format::Kind;
use mien_program::files::project::{ProjectFiles, read_regular};

use super::Change;
use super::assets::new_path;

/// What the undo step of an import is called.
pub const LABEL: &str = "Import lines";

/// Refuses a new language whose column could not come back, since no file can have its name.
pub fn export(project: &ProjectFiles, new_languages: &[String]) -> Result<ExportedLines, LinesError> {
    for name in new_languages {
        new_path(&ProjectFiles::default(), Kind::Translation, name)
            .map_err(|why| LinesError::Language(format!("{} cannot name a language. {why}", quoted(name))))?;
    }
    lines::export(project, new_languages)
}

/// Whether there is a sheet at `path` into which someone has typed what the project does not have.
pub fn holds_unimported_work(project: &ProjectFiles, path: &Path) -> bool {
    read_regular(path).is_ok_and(|bytes| lines::holds_unimported_work(project, &bytes))
}

pub fn import(project: &ProjectFiles, bytes: &[u8], options: &ImportOptions) -> Result<ImportedLines, LinesError> {
    lines::import(project, bytes, options, |language| new_path(project, Kind::Translation, language))
}

pub fn change(imported: &ImportedLines) -> Change {
    imported.files.iter().fold(Change::new(LABEL), |change, (path, text)| change.write(path, text.clone()))
}
