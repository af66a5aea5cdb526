use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use egui::Ui;
use mien_editor::{ProjectEditor, lines};
use mien_program::files::format::Kind;
use mien_program::files::output::OutputKind;
use mien_widgets::controls::{Button, MessageLevel, banner, hint, row};

use super::path::{OutputPathField, refusal_of};
use super::{DialogResult, buttons, line};
use crate::window::platform::{FileDialogs, PathKind};
use crate::window::shared::display;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers::title;

/// Saves the project's lines as a sheet for writers and translators.
pub struct LinesExportDialog {
    new_language: String,
    destination: OutputPathField,
    /// Its result is a status message, or an error message.
    writing: Option<BackgroundTask<Result<String, String>>>,
    failure: Option<String>,
}

impl LinesExportDialog {
    pub fn new(editor: &ProjectEditor, dialogs: Arc<dyn FileDialogs>) -> Self {
        let destination = OutputPathField::new(editor, "lines.csv", dialogs);
        Self { new_language: String::new(), destination, writing: None, failure: None }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &ProjectEditor) -> Option<DialogResult> {
        match self.writing.as_ref().map(BackgroundTask::poll) {
            Some(Poll::Ready(Some(Ok(done)))) => return Some(DialogResult::Done(done)),
            Some(Poll::Ready(failed)) => (self.writing, self.failure) = (None, failed.and_then(Result::err)),
            _ => {}
        }
        title(ui, PathKind::NewLines.title());
        let languages: Vec<_> = editor.project().of_kind(Kind::Translation).map(|file| &**file.name()).collect();
        let columns = if languages.is_empty() { String::new() } else { format!(", also in {}", languages.join(", ")) };
        hint(
            ui,
            &format!("A CSV sheet with a row for each line{columns}. Import lines brings it back once it is edited."),
        );
        let is_entered = row(ui, "Add a language", |ui| line(ui, "Language", &mut self.new_language, &mut false))
            | self.destination.show(ui);
        if let Some(task) = &self.writing {
            self.writing = if task.show(ui, "Exporting") { None } else { self.writing.take() };
            return None;
        }

        let path = self.destination.path();
        // Writing to a pipe would never end unless somebody read it.
        let is_special = path.exists() && !path.is_file();
        let refusal = refusal_of(&self.destination.guard, &path, OutputKind::Lines);
        let refusal = refusal.as_deref().or(is_special.then_some("Type the name of an ordinary file."));
        if let Some(message) = refusal.or(self.failure.as_deref()) {
            banner(ui, MessageLevel::Error, message, &[]);
        }
        let save =
            Button::primary(if path.is_file() && refusal.is_none() { "Replace" } else { "Save" }).disabled(refusal);
        let clicked = buttons(ui, [save, Button::secondary("Browse…"), Button::secondary("Cancel")]);
        match clicked.or((is_entered && refusal.is_none()).then_some(0))? {
            0 => self.writing = Some(self.write(ui, editor, path)),
            1 => self.destination.browse(ui.ctx(), PathKind::NewLines),
            _ => return Some(DialogResult::Dismissed),
        }
        None
    }

    fn write(&self, ui: &Ui, editor: &ProjectEditor, path: PathBuf) -> BackgroundTask<Result<String, String>> {
        let (project, mut guard) = (editor.project().clone(), self.destination.guard.clone());
        let new_languages = Vec::from_iter(Some(self.new_language.trim().to_owned()).filter(|name| !name.is_empty()));
        BackgroundTask::start(ui.ctx(), move |progress| {
            let sheet = match lines::export(&project, &new_languages) {
                Ok(sheet) => sheet,
                Err(error) => return Some(Err(error.to_string())),
            };
            if lines::holds_unimported_work(&project, &path) {
                let why = "That sheet has edits that the project lacks. Import it first, or choose another path.";
                return Some(Err(why.to_owned()));
            }
            let done = format!("Exported {} to {}", display::counted(sheet.lines, "line", "lines"), path.display());
            let written = progress(1.0).then(|| guard.claim(&path, OutputKind::Lines)?.write(&sheet.bytes))?;
            Some(written.map(|()| done).map_err(|error| format!("{error} Choose another path.")))
        })
    }
}
