use std::path::PathBuf;
use std::task::Poll;

use egui::{Context, Grid, Label, RichText, Ui};
use mien_model::unstable::diagnostic::capitalised;
use mien_model::unstable::limits;
use mien_model::unstable::personality::BIG_FIVE;
use mien_model::unstable::project::read_limited;
use mien_model::unstable::table::{self, Column, Scale, ScaleSource, Table};
use mien_widgets::Theme;
use mien_widgets::controls::{Button, Edit, NamePicker, NumberField, Severity, banner, hint, row, section, toggle};
use mien_widgets::theme::{font, space};

use super::{Answer, body, buttons};
use crate::editor::cast;
use crate::window::pieces::title;
use crate::window::session::Session;
use crate::window::task::Task;
use crate::window::{Request, words};

const MOST_MESSAGES: usize = 6;
/// More than this many at once are hard to follow, so it is what a large table starts with.
const EASY_CROWD: usize = 30;
/// For more people than this, the ground grows unless the user says otherwise.
const LARGE_CROWD: usize = 100;

/// Shows what was found in a personality table, before it becomes the crowd.
pub struct CastPrompt {
    path: PathBuf,
    scale: Option<Scale>,
    reading: Reading,
    on_stage: Option<usize>,
    grows_ground: Option<bool>,
}

enum Reading {
    UnderWay(Task<Result<Table, Vec<String>>>),
    Done(Box<Table>),
    Failed(Vec<String>),
}

impl CastPrompt {
    pub fn new(ctx: &Context, path: PathBuf) -> Self {
        Self { reading: read(ctx, path.clone(), None), path, scale: None, on_stage: None, grows_ground: None }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<Answer> {
        if let Reading::UnderWay(task) = &self.reading
            && let Poll::Ready(Some(result)) = task.poll()
        {
            self.reading = result.map_or_else(Reading::Failed, |table| Reading::Done(Box::new(table)));
        }
        let source = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let was_idle = ui.memory(|memory| memory.focused().is_none());
        title(ui, &format!("Import {source}"));
        body(ui, |ui| match &self.reading {
            Reading::UnderWay(_) => _ = ui.add(egui::ProgressBar::new(0.0).animate(true).text("Reading the table…")),
            Reading::Failed(messages) => {
                messages.iter().take(MOST_MESSAGES).for_each(|message| _ = banner(ui, Severity::Error, message, &[]))
            }
            Reading::Done(table) => findings(ui, table),
        });
        self.choose_scale(ui);
        let Reading::Done(table) = &self.reading else {
            return buttons(ui, [Button::secondary("Cancel")]).map(|_| Answer::Dismissed);
        };
        let most = table.people.len().min(limits::CHARACTERS - session.view.scene.scenario.placements.len());
        let on_stage = self.on_stage.unwrap_or(EASY_CROWD).min(most);
        row(ui, "On the stage", |ui| {
            if let Some(Edit::Finished(count)) =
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
                    (session.view.scene.scenario_name.as_deref(), cast::Staging { count, grows_ground });
                Some(Answer::Requests(vec![Request::Apply(cast::import(
                    &session.editor,
                    &source,
                    table,
                    scenario,
                    staging,
                ))]))
            }
            _ => Some(Answer::Dismissed),
        }
    }

    fn choose_scale(&mut self, ui: &mut Ui) {
        let found =
            if let Reading::Done(table) = &self.reading { Some((table.scale, table.scale_source)) } else { None };
        let (names, current) = (
            Scale::USUAL.map(|scale| scale.to_string()),
            self.scale.or(found.map(|(scale, _)| scale)).map(|scale| scale.to_string()),
        );
        let picked = row(ui, "Scale", |ui| {
            let picker = NamePicker::new("Scale", current.as_deref())
                .allow_new()
                .allow_none("Find it from the values")
                .width(190.0);
            let picked = picker.show(ui, &names);
            ui.horizontal_centered(|ui| match found {
                Some((_, ScaleSource::Guessed)) => _ = hint(ui, "Guessed from the values."),
                Some((_, ScaleSource::Questionnaire)) => _ = hint(ui, "The questionnaire's own."),
                _ => {}
            });
            picked
        });
        match picked.map(|pick| pick.into_name().map(|name| name.parse::<Scale>()).transpose()) {
            Some(Ok(scale)) => (self.scale, self.reading) = (scale, read(ui.ctx(), self.path.clone(), scale)),
            Some(Err(error)) => self.reading = Reading::Failed(vec![capitalised(&error.to_string())]),
            None => {}
        }
    }
}

fn read(ctx: &Context, path: PathBuf, scale: Option<Scale>) -> Reading {
    Reading::UnderWay(Task::start(ctx, move |_| {
        let bytes = read_limited(&path)
            .map_err(|error| vec![format!("{} cannot be read: {error}. Check the path.", path.display())]);
        let messages =
            |error: table::TableError| error.issues.iter().map(|issue| capitalised(&issue.to_string())).collect();
        Some(bytes.and_then(|bytes| table::read(&bytes, scale).map_err(messages)))
    }))
}

fn findings(ui: &mut Ui, table: &Table) {
    let theme = Theme::of(ui.ctx());
    let names =
        table.columns.name.as_ref().map_or("their line".to_owned(), |column| format!("the column “{}”", column.header));
    ui.label(format!(
        "{} from {}, named by {names}.",
        words::counted(table.people.len(), "person", "people"),
        table.form
    ));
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
    for warning in table.warnings.iter().take(MOST_MESSAGES) {
        banner(ui, Severity::Warning, &capitalised(&warning.to_string()), &[]);
    }
    if table.people.len() > limits::CHARACTERS {
        banner(
            ui,
            Severity::Warning,
            &format!("Only the first {} people are kept, which is the most that can be simulated.", limits::CHARACTERS),
            &[],
        );
    }
    if !table.skipped.is_empty() {
        section(ui, &format!("{} skipped", words::counted(table.skipped.len(), "row", "rows")));
        let first = table
            .skipped
            .iter()
            .take(MOST_MESSAGES / 2)
            .map(|skipped| format!("Line {}: {}", skipped.line, skipped.why));
        hint(
            ui,
            &first
                .chain((table.skipped.len() > MOST_MESSAGES / 2).then(|| "…".to_owned()))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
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
