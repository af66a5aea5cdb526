use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use egui::{Context, Grid, Label, RichText, ScrollArea, Ui};
use mien_base::limits;
use mien_editor::cast;
use mien_interop::table::{Column, Table};
use mien_json::diagnostic::capitalised;
use mien_program::defs::personality::BIG_FIVE;
use mien_widgets::Theme;
use mien_widgets::controls::{Button, MessageLevel, NumberEdit, NumberField, banner, hint, row, section, toggle};
use mien_widgets::theme::{font, space};

use super::table_form::{TableAnswers, TableForm, TableRefusal, in_words};
use super::{DialogResult, buttons};
use crate::window::context::Request;
use crate::window::platform::FileDialogs;
use crate::window::session::ProjectSession;
use crate::window::shared::display;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers::title;

const MAX_MESSAGES: usize = 6;
const NAMES_SHOWN: usize = 8;
/// The height that the rest of the dialog needs.
const AROUND_THE_FINDINGS: f32 = 380.0;
/// How many people of a large table are staged by default. More are hard to follow.
const EASY_CROWD: usize = 30;
/// For more people than this, the ground grows unless the user says otherwise.
const LARGE_CROWD: usize = 100;

/// Shows what was found in a personality table, before it becomes the crowd.
pub struct CastDialog {
    path: PathBuf,
    form: TableForm,
    reading: TableStatus,
    on_stage: Option<usize>,
    grows_ground: Option<bool>,
}

enum TableStatus {
    UnderWay(BackgroundTask<Result<Table, TableRefusal>>),
    Done(Box<Table>),
    Failed(TableRefusal),
}

impl CastDialog {
    pub fn new(ctx: &Context, path: PathBuf, dialogs: Arc<dyn FileDialogs>) -> Self {
        let reading = read(ctx, path.clone(), TableAnswers::default());
        Self { reading, path, form: TableForm::new(dialogs), on_stage: None, grows_ground: None }
    }

    /// What is shown of the file, which may need fonts that the project does not.
    pub fn previewed_text(&self) -> Vec<&str> {
        let mut texts = Vec::from_iter(self.path.file_name().and_then(|name| name.to_str()));
        match &self.reading {
            TableStatus::UnderWay(_) => {}
            TableStatus::Failed(refusal) => texts.extend(refusal.messages.iter().map(String::as_str)),
            TableStatus::Done(table) => {
                let columns = table.columns.traits.iter().flatten().chain(&table.columns.name);
                texts.extend(shown_names(table).chain(columns.map(|column| column.header.as_str())));
                texts.extend(table.warnings.iter().take(MAX_MESSAGES).map(|warning| warning.cause.as_str()));
                texts.extend(table.skipped.iter().take(MAX_MESSAGES).map(|skipped| skipped.why.as_str()));
            }
        }
        texts
    }

    pub fn show(&mut self, ui: &mut Ui, session: &ProjectSession) -> Option<DialogResult> {
        if let TableStatus::UnderWay(task) = &self.reading
            && let Poll::Ready(Some(result)) = task.poll()
        {
            self.reading = result.map_or_else(TableStatus::Failed, |table| TableStatus::Done(Box::new(table)));
        }
        let source = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let was_idle = ui.memory(|memory| memory.focused().is_none());
        title(ui, &format!("Import {source}"));
        let answers = self.form.answers.clone();
        let most = (ui.ctx().content_rect().height() - AROUND_THE_FINDINGS).max(space::CONTROL * 3.0);
        let area = ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]);
        area.show(ui, |ui| match &self.reading {
            TableStatus::UnderWay(_) => {
                _ = ui.add(egui::ProgressBar::new(0.0).animate(true).text("Reading the table…"))
            }
            TableStatus::Failed(refusal) => self.form.ask(ui, refusal),
            TableStatus::Done(table) => findings(ui, table),
        });
        let table = if let TableStatus::Done(table) = &self.reading { Some(&**table) } else { None };
        self.form.show(ui, table);
        if self.form.answers != answers {
            self.reading = read(ui.ctx(), self.path.clone(), self.form.answers.clone());
        }
        let TableStatus::Done(table) = &self.reading else {
            return buttons(ui, [Button::secondary("Cancel")]).map(|_| DialogResult::Dismissed);
        };
        let most = table.people.len().min(limits::CHARACTERS - session.view.scene.scenario.placements.len());
        let on_stage = self.on_stage.unwrap_or(EASY_CROWD).min(most);
        row(ui, "On the stage", |ui| {
            if let Some(NumberEdit::Finished(count)) =
                NumberField::new("On the stage", on_stage as f64).range(0.0..=most as f64).step(1.0).show(ui)
            {
                self.on_stage = Some(count as usize);
            }
            if on_stage < most && ui.add(Button::link(&format!("All {most}"))).clicked() {
                self.on_stage = Some(most);
            }
        });
        let count = self.on_stage.unwrap_or(on_stage).min(most);
        let grows_ground = self.grows_ground.unwrap_or(count > LARGE_CROWD);
        row(ui, "Grow the ground", |ui| {
            self.grows_ground = toggle(ui, "Grow the ground", grows_ground).or(self.grows_ground);
            ui.horizontal_centered(|ui| hint(ui, "Repeats the scene, so that it is no more crowded."));
        });
        let is_entered = was_idle && ui.input(|input| input.key_pressed(egui::Key::Enter));
        match buttons(ui, [Button::primary("Use as the crowd"), Button::secondary("Cancel")])
            .or(is_entered.then_some(0))?
        {
            0 => {
                let (scenario, staging) =
                    (session.view.scene.scenario_name.as_deref(), cast::CrowdOptions { count, grows_ground });
                Some(DialogResult::Requests(vec![Request::Apply(cast::import(
                    &session.editor,
                    &source,
                    table,
                    scenario,
                    staging,
                ))]))
            }
            _ => Some(DialogResult::Dismissed),
        }
    }
}

fn read(ctx: &Context, path: PathBuf, answers: TableAnswers) -> TableStatus {
    TableStatus::UnderWay(BackgroundTask::start(ctx, move |_| Some(answers.read(&path))))
}

fn findings(ui: &mut Ui, table: &Table) {
    let theme = Theme::of(ui.ctx());
    let names =
        table.columns.name.as_ref().map_or("their line".to_owned(), |column| format!("the column “{}”", column.header));
    ui.label(format!(
        "{} from {}, named by {names}.",
        display::counted(table.people.len(), "person", "people"),
        table.form
    ));
    if table.columns.name.is_some() {
        let shown: Vec<_> = shown_names(table).collect();
        let more = if table.people.len() > NAMES_SHOWN { ", …" } else { "" };
        ui.add(Label::new(RichText::new(shown.join(", ") + more).color(theme.muted)).truncate());
    }
    Grid::new("columns").num_columns(3).spacing([space::XL, space::XS]).min_row_height(18.0).show(ui, |ui| {
        for heading in ["Trait", "Mean of 100", "Read from"] {
            ui.label(RichText::new(heading).font(font::small()).color(theme.muted));
        }
        ui.end_row();
        for (((name, _), mean), columns) in BIG_FIVE.iter().zip(table.means()).zip(&table.columns.traits) {
            ui.label(capitalised(name));
            ui.label(RichText::new(format!("{mean:.1}")).font(font::strong()));
            ui.add(Label::new(RichText::new(listed(columns)).color(theme.muted)).truncate());
            ui.end_row();
        }
    });
    for warning in table.warnings.iter().take(MAX_MESSAGES) {
        banner(ui, MessageLevel::Warning, &in_words(warning, true), &[]);
    }
    if table.people.len() > limits::CHARACTERS {
        banner(
            ui,
            MessageLevel::Warning,
            &format!("Only the first {} people are kept, which is the most that can be simulated.", limits::CHARACTERS),
            &[],
        );
    }
    if !table.skipped.is_empty() {
        section(ui, &format!("{} skipped", display::counted(table.skipped.len(), "row", "rows")));
        let first = table
            .skipped
            .iter()
            .take(MAX_MESSAGES / 2)
            .map(|skipped| format!("Line {}: {}", skipped.line, skipped.why));
        hint(
            ui,
            &first
                .chain((table.skipped.len() > MAX_MESSAGES / 2).then(|| "…".to_owned()))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
}

/// Names beyond ASCII come first, since they show whether the encoding is right.
fn shown_names(table: &Table) -> impl Iterator<Item = &str> {
    let names = |is_ascii| table.people.iter().map(|it| it.name.as_str()).filter(move |it| it.is_ascii() == is_ascii);
    names(false).chain(names(true)).take(NAMES_SHOWN)
}

fn listed(columns: &[Column]) -> String {
    let headers = |is_reversed: bool| {
        columns
            .iter()
            .filter(|column| column.reversed == is_reversed)
            .map(|column| column.header.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    match (headers(false), headers(true)) {
        (plain, reversed) if reversed.is_empty() => plain,
        (plain, reversed) => format!("{plain} (reversed: {reversed})").trim_start().to_owned(),
    }
}
