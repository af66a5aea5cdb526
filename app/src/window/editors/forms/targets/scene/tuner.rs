//! Tunes the project to all of its targets, so that meeting one file's cannot undo another's, and offers the result as one edit.

use std::sync::mpsc::{self, Receiver};
use std::task::Poll;

use egui::{Label, RichText, Ui};
use mien_analysis::scenes::CheckOptions;
use mien_analysis::suite::{InterimFigure, NumberChange, Suite, SuiteTuner, SuiteTuning};
use mien_editor::Change;
use mien_json::Edit;
use mien_json::diagnostic::Diagnostic;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::controls::{Button, MessageLevel, banner, heading, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::checker::Inputs;
use crate::window::context::Cx;
use crate::window::editors::forms::targets::change_row::change_row;
use crate::window::shared::task::{BackgroundTask, in_own_pool};

const MAX_LISTED: usize = 100;

#[derive(Default)]
pub struct SceneTuner {
    /// What the task or the tuning is for. Neither is of use after an edit.
    inputs: Inputs,
    task: Option<BackgroundTask<SuiteTuning>>,
    interim: Option<Receiver<Vec<InterimFigure>>>,
    best: Vec<InterimFigure>,
    tuning: Option<SuiteTuning>,
}

impl SceneTuner {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, targets: &Document, inputs: Inputs) {
        if self.inputs != inputs {
            *self = Self { inputs, ..Self::default() };
        }
        if let Some(Poll::Ready(tuning)) = self.task.as_ref().map(BackgroundTask::poll) {
            (self.task, self.tuning) = (None, tuning);
        }
        if let Some(best) = self.interim.as_ref().and_then(|interim| interim.try_iter().last()) {
            self.best = best;
        }
        ui.spacing_mut().item_spacing.y = space::S;
        heading(ui, "Tuning", "");
        match (&self.task, &self.tuning) {
            (Some(task), _) if task.show(ui, "Tuning") => self.task = None,
            (Some(_), _) => best_so_far(ui, &self.best),
            (_, Some(tuning)) => proposal(ui, cx, targets, tuning),
            _ => self.offer(ui, cx),
        }
    }

    fn offer(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let refusal =
            cx.editor.diagnostics().iter().any(Diagnostic::is_error).then_some("Mend the project's errors first.");
        if ui.add(Button::primary("Tune the project").disabled(refusal).min_width(ui.available_width())).clicked() {
            let (program, (sender, receiver)) = (cx.editor.shared_draft().clone(), mpsc::channel());
            (self.interim, self.best) = (Some(receiver), Vec::new());
            self.task = Some(BackgroundTask::start(ui.ctx(), move |report| {
                let (mut suite, options) = (Suite::default(), CheckOptions::default());
                program.source.of_kind(Kind::Targets).for_each(|file| _ = suite.add(&program, file, None));
                let suite = &suite;
                in_own_pool(|| {
                    let tuner = SuiteTuner { program: &program, suite, only: None, may_add: false, options };
                    tuner.tune_with_interim(&|best| _ = sender.send(best), report)
                })
            }));
        }
        hint(
            ui,
            "Mien looks for numbers near yours that meet all of the project's targets. You see them before anything changes.",
        );
    }
}

fn best_so_far(ui: &mut Ui, best: &[InterimFigure]) {
    if !best.is_empty() {
        hint(ui, "The best so far:");
    }
    for InterimFigure { description, unit, value } in best {
        ui.add(Label::new(format!("{description}: about {}", unit.show(*value))).wrap());
    }
}

fn proposal(ui: &mut Ui, cx: Cx<'_>, shown: &Document, tuning: &SuiteTuning) {
    let theme = Theme::of(ui.ctx());
    if !tuning.meets_all() {
        let remedy = "No numbers were found that meet every target. Ease one, unlock a transition, give one a weight above 0, or add a number below.";
        banner(ui, MessageLevel::Warning, remedy, &[]);
    } else if tuning.changes.is_empty() {
        ui.add(Label::new("The project meets every target as it is.").wrap());
    }
    if tuning.changes.is_empty() {
        return;
    }
    for report in &tuning.after {
        let (icon, color) = if report.passed { (Icon::Check, theme.ok) } else { (Icon::Error, theme.error) };
        ui.horizontal_top(|ui| {
            icon.show(ui, space::ICON, color);
            let other = cx.editor.project().get(&report.file).filter(|file| file.path() != shown.path());
            let whose = other.map(|file| format!(" of {}", file.name())).unwrap_or_default();
            ui.add(Label::new(format!("Target {}{whose} becomes {}", report.index + 1, report.observed_text())).wrap());
        });
    }
    let label = if tuning.meets_all() { "Apply these numbers" } else { "Apply the nearest numbers" };
    if ui.add(Button::primary(label).min_width(ui.available_width())).clicked() {
        let edit = |all: Change, changes: &[NumberChange]| {
            all.edit(
                &changes[0].file,
                changes.iter().map(|it| Edit::Set(it.pointer.clone(), mien_json::number(it.after))),
            )
        };
        cx.apply(tuning.changes.chunk_by(|a, b| a.file == b.file).fold(Change::new("Tune the project"), edit));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let listed = &tuning.changes[..tuning.changes.len().min(MAX_LISTED)];
    for group in listed.chunk_by(|a, b| (&a.file, a.owner()) == (&b.file, b.owner())) {
        let file = cx.editor.project().get(&group[0].file).map_or("", |document| document.name());
        let owner = [file, &group[0].owner()].join(": ");
        let owner = owner.trim_end_matches(": ");
        ui.add_space(space::XS);
        ui.add(Label::new(RichText::new(owner).font(font::strong())).truncate());
        group.iter().for_each(|change| change_row(ui, owner, &change.name(), change.before, change.after));
    }
    if tuning.changes.len() > MAX_LISTED {
        hint(ui, &format!("And {} more.", tuning.changes.len() - MAX_LISTED));
    }
    ui.spacing_mut().item_spacing.y = space::S;
}
