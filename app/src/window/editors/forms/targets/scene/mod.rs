//! The Scene page: targets for whole scenes, checked in the background, and beside them the tuner.

mod card;
mod causes;
mod checker;
mod histogram;
mod numbers;
mod tuner;

use causes::CausesPanel;
use checker::SceneChecker;
use egui::{Context, Ui, vec2};
use mien_analysis::suite::TargetReport;
use mien_analysis::tune::{TargetResult, Verdict};
use mien_base::ids::MachineId;
use mien_editor::targets;
use mien_json::Pointer;
use mien_program::files::format::{Asset, Kind};
use mien_program::files::project::Document;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, MessageLevel, banner, caption, empty_state, heading, hint, toggle};
use mien_widgets::theme::space;
use numbers::NumbersPanel;
use tuner::SceneTuner;

pub(super) use card::template;

use super::card as machine_card;
use super::columns::side_by_side;
use crate::window::context::Cx;
use crate::window::editors::forms::JsonForm;

const PIN: &str = "Keep comparing with the same figures";

#[derive(Default)]
pub struct ScenePage {
    checker: SceneChecker,
    tuner: SceneTuner,
    numbers: NumbersPanel,
    causes: CausesPanel,
}

impl ScenePage {
    /// Call this in every frame. The page's targets are run again after an edit, while its tab is among `open`.
    pub fn keep_up(&mut self, ctx: &Context, cx: Cx<'_>, open: &[&Document], current: Option<&Document>) {
        self.checker.follow(ctx, cx, open, current.filter(|document| targets::has_scenes(document)));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Self { checker, tuner, numbers, causes } = self;
        let (form, inputs) = (JsonForm::new(cx, document, Pointer::default()), checker.inputs());
        let side = |ui: &mut Ui| {
            tuner.show(ui, cx, document, inputs);
            numbers.show(ui, cx);
        };
        let has_targets = !form.at("targets").items().is_empty();
        side_by_side(ui, has_targets.then_some(side), |ui| list(ui, &form, checker, causes));
    }
}

fn list(ui: &mut Ui, form: &JsonForm<'_>, checker: &mut SceneChecker, causes: &mut CausesPanel) {
    let (cx, list) = (form.cx, form.at("targets"));
    ui.spacing_mut().item_spacing.y = space::S;
    heading(ui, "What should happen in the scene", &form.document.path().to_string_lossy());
    let Some(Asset::Targets(file)) = form.document.asset() else { return };
    if cx.editor.project().of_kind(Kind::Scenario).count() > 1 || !form.at("scenario").diagnostics().is_empty() {
        let usual = cx.draft().default_scenario.map(|id| &**cx.draft().scenarios.name(id));
        form.asset(ui, "scenario", "Scenario", Kind::Scenario, usual);
    }
    if file.targets.is_empty() {
        let invitation =
            "Say what should happen, and how often. Mien finds the weights, and checks it after every edit.";
        if empty_state(ui, Icon::Targets, invitation, Some("Add a target")) {
            list.push(template(cx));
        }
        return;
    }
    status(ui, cx, checker);
    let machine = targets::machine_of(form.document).and_then(|name| cx.draft().machines.id(name));
    for (index, entry) in file.targets.iter().enumerate() {
        let (target, figures) = (list.nth(index), checker.figures(index));
        ui.push_id(index, |ui| match machine.filter(|_| !entry.is_for_scene()) {
            Some(machine) => of_machine(ui, &target, index, machine, figures.map(|figures| figures.now)),
            None => card::show(ui, &target, index + 1, entry, figures, |ui, figures| causes.show(ui, cx, figures)),
        });
    }
    ui.horizontal(|ui| {
        if ui.add(Button::link("Add a target").with_icon(Icon::Plus)).clicked() {
            list.push(template(cx));
        }
        if let Some(machine) = machine
            && ui.add(Button::link("Add one for the machine").with_icon(Icon::Plus)).clicked()
        {
            list.push(machine_card::template(cx, machine));
        }
    });
    if checker.has_before() {
        comparison(ui, checker);
    }
    form.note(ui);
}

fn status(ui: &mut Ui, cx: Cx<'_>, checker: &mut SceneChecker) {
    if let Some(broken) = checker::broken_file(cx) {
        let message = format!("Mend the errors in {} first.", broken.display());
        banner(ui, MessageLevel::Error, &message, &["Open it"]).into_iter().for_each(|_| cx.open(broken));
    }
    // The row is always there, so that the targets do not move when a check starts or ends.
    ui.allocate_ui(vec2(ui.available_width(), space::CONTROL), |ui| {
        ui.set_min_height(space::CONTROL);
        if !checker.show_progress(ui) {
            ui.horizontal(|ui| caption(ui, &checker.summary()));
        }
    });
}

fn comparison(ui: &mut Ui, checker: &mut SceneChecker) {
    ui.horizontal_wrapped(|ui| {
        checker.is_pinned = toggle(ui, PIN, checker.is_pinned).unwrap_or(checker.is_pinned);
        caption(ui, PIN);
    });
    hint(ui, "Outlines show the runs from before the last edit.");
}

fn of_machine(ui: &mut Ui, target: &JsonForm<'_>, index: usize, machine: MachineId, report: Option<&TargetReport>) {
    let outcome = report.and_then(|report| {
        let (chance, verdict) = (report.observed?, if report.passed { Verdict::Met } else { Verdict::Missed });
        let interval = report.interval.filter(|[low, high]| low < high);
        Some(TargetResult { index, wanted: report.wanted, before: chance, after: chance, interval, verdict })
    });
    machine_card::show(ui, target, index + 1, machine, outcome.as_ref());
}
