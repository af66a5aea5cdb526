//! The lines and the translations that a project has.

use std::collections::BTreeMap;
use std::sync::Arc;

use mien_json::JsonNode;
use mien_json::diagnostic::Diagnostic;
use mien_program::compile::{Compiled, compile};
use mien_program::defs::{LineDef, Program};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, ProjectFiles};

use super::LinesError;

pub struct ProjectLines<'a> {
    pub files: &'a ProjectFiles,
    pub program: Arc<Program>,
    pub warnings: Vec<Diagnostic>,
    /// By language.
    pub translations: BTreeMap<&'a str, &'a Document>,
}

impl<'a> ProjectLines<'a> {
    pub fn of(files: &'a ProjectFiles) -> Result<Self, LinesError> {
        let Compiled { program, diagnostics } = compile(files);
        let (errors, warnings): (Vec<_>, _) = diagnostics.into_iter().partition(Diagnostic::is_error);
        if !errors.is_empty() {
            return Err(LinesError::Project(errors));
        }
        let translations = files.of_kind(Kind::Translation).map(|file| (&**file.name(), &**file)).collect();
        Ok(Self { files, program, warnings, translations })
    }

    /// A built-in line stands in no file, and is left out.
    pub fn line(&self, id: &str) -> Option<&LineDef> {
        self.program.lines.get(id).filter(|line| !line.sites.is_empty())
    }

    /// The project's own spelling of a language. File systems may ignore case.
    pub fn language(&self, name: &str) -> Option<&'a str> {
        let exact = self.translations.get_key_value(name).map(|(known, _)| known);
        exact.or_else(|| self.translations.keys().find(|known| known.to_lowercase() == name.to_lowercase())).copied()
    }

    /// Empty where there is none.
    pub fn translated(&self, language: &str, id: &str) -> &'a str {
        self.translations.get(language).and_then(|file| translation_in(file, id)?.text()).unwrap_or_default()
    }
}

pub fn translation_in<'a>(file: &'a Document, id: &str) -> Option<&'a JsonNode> {
    file.root()?.get("lines")?.get(id)
}
