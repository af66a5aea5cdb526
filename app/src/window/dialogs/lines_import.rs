use std::path::PathBuf;
use std::task::Poll;

use egui::{Context, Label, RichText, ScrollArea, Ui};
use mien_editor::{ProjectEditor, lines};
use mien_interop::lines::{ImportOptions, ImportedLines, LinesError};
use mien_interop::table::{TableIssue, TableQuestion};
use mien_program::files::project::read_regular;
use mien_widgets::Theme;
use mien_widgets::controls::{Button, MessageLevel, banner, hint, section};

use super::table_form::in_words;
use super::{DialogResult, buttons, encoding};
use crate::window::context::Request;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers::title;

/// The height that the rest of the dialog needs.
const AROUND_THE_LIST: f32 = 400.0;

/// The outer error says why the file cannot be read.
type Reading = Result<Result<ImportedLines, LinesError>, String>;

/// Shows what a sheet of lines would change, before all of it is applied as one step.
pub struct LinesImportDialog {
    source: PathBuf,
    options: ImportOptions,
    /// The project's revision that the sheet is compared with. Files can be reloaded while the dialog is open.
    revision: u64,
    reading: Option<BackgroundTask<Reading>>,
    result: Option<Reading>,
}

impl LinesImportDialog {
    pub fn new(ctx: &Context, editor: &ProjectEditor, source: PathBuf) -> Self {
        let mut dialog = Self { source, options: ImportOptions::default(), revision: 0, reading: None, result: None };
        dialog.start_reading(ctx, editor);
        dialog
    }

    /// The text that is shown, which may need fonts that the project does not.
    pub fn previewed_text(&self) -> impl Iterator<Item = &str> {
        self.result.iter().flatten().flatten().map(|imported| imported.sample.as_str())
    }

    fn start_reading(&mut self, ctx: &Context, editor: &ProjectEditor) {
        let (project, path, options) = (editor.project().clone(), self.source.clone(), self.options.clone());
        let read = move || match read_regular(&path) {
            Ok(bytes) => Ok(lines::import(&project, &bytes, &options)),
            Err(error) => Err(format!("{} cannot be read: {error}. Check the path.", path.display())),
        };
        (self.revision, self.result) = (editor.revision(), None);
        self.reading = Some(BackgroundTask::start(ctx, move |_| Some(read())));
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &ProjectEditor) -> Option<DialogResult> {
        if let Some(Poll::Ready(result)) = self.reading.as_ref().map(BackgroundTask::poll) {
            (self.reading, self.result) = (None, result);
        }
        title(ui, &format!("Import lines from {}", self.source.file_name().unwrap_or_default().to_string_lossy()));
        let asks_for_encoding = self.options.encoding.is_some()
            || matches!(&self.result, Some(Ok(Err(LinesError::Sheet(it)))) if it.question == Some(TableQuestion::Encoding));
        if asks_for_encoding && encoding::choose(ui, &mut self.options.encoding) || self.revision != editor.revision() {
            self.start_reading(ui.ctx(), editor);
        }
        let close = |ui: &mut Ui| buttons(ui, [Button::primary("Close")]).map(|_| DialogResult::Dismissed);
        let error = match &self.result {
            None => {
                let is_cancelled = self.reading.as_ref().is_none_or(|task| task.show(ui, "Reading"));
                return is_cancelled.then_some(DialogResult::Dismissed);
            }
            Some(Err(why)) => {
                banner(ui, MessageLevel::Error, why, &[]);
                return close(ui);
            }
            Some(Ok(Ok(imported))) => return preview(ui, imported),
            Some(Ok(Err(error))) => error,
        };
        banner(ui, MessageLevel::Error, &error.to_string(), &[]);
        if let LinesError::Sheet(faults) | LinesError::Conflicts(faults) = error {
            list(ui, &faults.issues);
        }
        if !matches!(error, LinesError::Conflicts(_)) {
            return close(ui);
        }
        if buttons(ui, [Button::primary("Cancel"), Button::secondary("Use the sheet's texts")])? == 0 {
            return Some(DialogResult::Dismissed);
        }
        self.options.overwrites = true;
        self.start_reading(ui.ctx(), editor);
        None
    }
}

fn preview(ui: &mut Ui, imported: &ImportedLines) -> Option<DialogResult> {
    let nothing = imported.files.is_empty().then_some("The sheet changes nothing.");
    ui.add(Label::new(nothing.map_or_else(|| format!("{}.", imported.summary()), str::to_owned)).wrap());
    if !imported.sample.is_empty() {
        let sample = format!("Such as: {}", imported.sample.replace('\n', " "));
        ui.add(Label::new(RichText::new(sample).color(Theme::of(ui.ctx()).muted)).truncate());
    }
    if !imported.warnings.is_empty() {
        section(ui, "To check");
        list(ui, &imported.warnings);
    } else if nothing.is_none() {
        hint(ui, "Undo takes all of it back.");
    }
    if buttons(ui, [Button::primary("Import").disabled(nothing), Button::secondary("Cancel")])? != 0 {
        return Some(DialogResult::Dismissed);
    }
    Some(DialogResult::Requests(vec![Request::Status(imported.summary()), Request::Apply(Ok(lines::change(imported)))]))
}

fn list(ui: &mut Ui, issues: &[TableIssue]) {
    let most = ui.ctx().content_rect().height() - AROUND_THE_LIST;
    let area = ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]);
    area.show(ui, |ui| issues.iter().for_each(|issue| _ = ui.add(Label::new(in_words(issue, true)).wrap())));
}
