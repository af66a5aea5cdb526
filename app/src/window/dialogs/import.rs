use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::{Context, Label, RichText, ScrollArea, Ui};
use mien_editor::{Change, ProjectEditor, assets};
use mien_interop::diagrams::{ImportError, ImportOptions, Imported, LabelMeaning, holds_a_machine, import};
use mien_json::diagnostic::Diagnostic;
use mien_program::files::format::Kind;
use mien_widgets::Theme;
use mien_widgets::controls::{Button, MessageLevel, banner, hint, row, section, segmented};
use mien_widgets::theme::space;

use super::table_form::without_flags;
use super::{DialogResult, buttons, encoding, line};
use crate::window::context::Request;
use crate::window::shared::display;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers::title;

/// The height that the rest of the dialog needs.
const AROUND_THE_LIST: f32 = 400.0;

/// Shows what a diagram, a matrix or a chain would become, and what it would lose, before it is added to the project.
pub struct ImportDialog {
    source: PathBuf,
    options: ImportOptions,
    reading: Option<BackgroundTask<Result<Imported, ImportError>>>,
    result: Option<Result<Imported, ImportError>>,
    name: String,
    is_new: bool,
}

impl ImportDialog {
    /// Whether a file can be imported as a machine, or is named like the labels of one.
    pub fn takes(path: &Path) -> bool {
        holds_a_machine(path) || !path.is_dir() && has_extension(path, "lab")
    }

    pub fn new(ctx: &Context, editor: &ProjectEditor, path: PathBuf) -> Self {
        let source = if has_extension(&path, "lab") { path.with_extension("tra") } else { path };
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let name = assets::free_asset_name(editor.project(), Kind::Machine, &stem);
        let mut dialog =
            Self { source, options: ImportOptions::default(), reading: None, result: None, name, is_new: true };
        dialog.start_reading(ctx);
        dialog
    }

    /// The names that are shown, which may need fonts that the project does not.
    pub fn previewed_names(&self) -> impl Iterator<Item = &str> {
        self.result.iter().flatten().flat_map(|imported| &imported.first_states).map(String::as_str)
    }

    fn start_reading(&mut self, ctx: &Context) {
        let (path, options) = (self.source.clone(), self.options);
        (self.reading, self.result) = (Some(BackgroundTask::start(ctx, move |_| Some(import(&path, options)))), None);
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &ProjectEditor) -> Option<DialogResult> {
        if let Some(Poll::Ready(result)) = self.reading.as_ref().map(BackgroundTask::poll) {
            (self.reading, self.result) = (None, result);
        }
        title(ui, &format!("Import {}", self.source.file_name().unwrap_or_default().to_string_lossy()));
        let asks_for_encoding =
            self.options.encoding.is_some() || matches!(self.result, Some(Err(ImportError::Encoding(..))));
        if asks_for_encoding && encoding::choose(ui, &mut self.options.encoding) {
            self.start_reading(ui.ctx());
        }
        let shown = self.options.labels.or_else(|| self.result.as_ref()?.as_ref().ok()?.labels);
        if let Some(meaning) = shown.and_then(|shown| choose_labels(ui, shown)) {
            self.options.labels = Some(meaning);
            self.start_reading(ui.ctx());
        }
        let imported = match &self.result {
            None => {
                return self
                    .reading
                    .as_ref()
                    .is_none_or(|it| it.show(ui, "Reading"))
                    .then_some(DialogResult::Dismissed);
            }
            Some(Ok(imported)) => imported,
            Some(Err(ImportError::Encoding(file, error))) => {
                let name = file.file_name().unwrap_or_default().display();
                let message =
                    format!("In {name}, {error}. Choose the encoding that it was saved in, and check the names.");
                banner(ui, MessageLevel::Error, &message, &[]);
                return buttons(ui, [Button::secondary("Cancel")]).map(|_| DialogResult::Dismissed);
            }
            Some(Err(error)) => {
                banner(ui, MessageLevel::Error, &error.to_string(), &[]);
                if let ImportError::Faulty(problems) = error {
                    list(ui, problems, &self.source);
                }
                return buttons(ui, [Button::primary("Close")]).map(|_| DialogResult::Dismissed);
            }
        };
        let states = display::counted(imported.states, "state", "states");
        let transitions = display::counted(imported.transitions, "transition", "transitions");
        ui.label(format!("{states} and {transitions}, laid out automatically."));
        let more = if imported.states > imported.first_states.len() { ", …" } else { "" };
        let names = format!("States: {}{more}", imported.first_states.join(", "));
        ui.add(Label::new(RichText::new(names).color(Theme::of(ui.ctx()).muted)).truncate());
        let is_entered = row(ui, "Name of the machine", |ui| line(ui, "Name", &mut self.name, &mut self.is_new));
        let path = assets::new_path(editor.project(), Kind::Machine, self.name.trim());
        if let Err(refusal) = &path {
            banner(ui, MessageLevel::Error, refusal, &[]);
        }
        if imported.warnings.is_empty() {
            hint(ui, "Everything was carried over.");
        } else {
            section(ui, "Guessed, or not carried over as it stood");
            list(ui, &imported.warnings, &self.source);
        }
        let add = Button::primary("Add to the project").disabled(path.as_ref().err().map(String::as_str));
        if buttons(ui, [add, Button::secondary("Cancel")]).or(is_entered.then_some(0))? != 0 {
            return Some(DialogResult::Dismissed);
        }
        let path = path.ok()?;
        let change = Change::new(format!("Import {}", self.name.trim())).write(&path, imported.text.clone());
        Some(DialogResult::Requests(vec![Request::Apply(Ok(change)), Request::Open(path)]))
    }
}

/// Returns the other meaning, once that is chosen.
fn choose_labels(ui: &mut Ui, shown: LabelMeaning) -> Option<LabelMeaning> {
    let meanings = [LabelMeaning::Events, LabelMeaning::Names];
    let selected = usize::from(shown == LabelMeaning::Names);
    let chosen = row(ui, "The labels are", |ui| segmented(ui, &["Events to wait for", "Only names"], selected))?;
    Some(meanings[chosen]).filter(|&meaning| meaning != shown)
}

fn has_extension(path: &Path, known: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known))
}

fn list(ui: &mut Ui, problems: &[Diagnostic], source: &Path) {
    let theme = Theme::of(ui.ctx());
    let entry = |ui: &mut Ui, problem: &Diagnostic| {
        let (severity, name) = (display::severity(problem), problem.file.file_name().unwrap_or_default());
        let place = if problem.file == source { "Line".to_owned() } else { format!("{}, line", name.display()) };
        severity.icon().show(ui, space::ICON, severity.color(theme));
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(format!("{place} {}: {}.", problem.line, problem.cause)).wrap());
            if !problem.highlight.is_empty() {
                ui.add(Label::new(RichText::new(problem.excerpt.trim()).monospace().color(theme.muted)).truncate());
            }
            hint(ui, &without_flags(&problem.remedy));
        });
    };
    let most = ui.ctx().content_rect().height() - AROUND_THE_LIST;
    let area = ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]);
    area.show(ui, |ui| problems.iter().for_each(|problem| _ = ui.horizontal_top(|ui| entry(ui, problem))));
}
