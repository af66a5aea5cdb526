//! The weights that the tuner proposes. They are worked out again whenever the project changes.

use std::path::PathBuf;

use egui::{Context, RichText, Ui};
use mien_analysis::forecasts::{HeldStill, files_behind};
use mien_analysis::tune::{TargetResult, Tuner, Tuning, WeightChange};
use mien_base::ids::MachineId;
use mien_base::progress::Progress;
use mien_editor::Change;
use mien_json::diagnostic::Diagnostic;
use mien_program::compile::compile_targets;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::controls::{Button, MessageLevel, banner, caption, heading, hint, toggle};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::change_row::change_row;
use crate::window::context::Cx;
use crate::window::shared::display;
use crate::window::shared::task::LatestTask;

/// The most weight changes listed. A large machine may have thousands.
const MAX_LISTED: usize = 200;
const MAY_ADD: &str = "Add weights where needed";

#[derive(Default)]
pub struct TuningPanel {
    latest: LatestTask<TuningQuery, (TuningQuery, Option<Tuning>)>,
    may_add: bool,
    /// Whether the banner says what can change each value that is held still.
    shows_causes: bool,
}

#[derive(Clone, PartialEq)]
struct TuningQuery {
    targets: PathBuf,
    revision: u64,
    may_add: bool,
}

impl TuningPanel {
    fn question(&self, cx: Cx<'_>, targets: &Document) -> TuningQuery {
        TuningQuery { targets: targets.path().to_owned(), revision: cx.editor.revision(), may_add: self.may_add }
    }

    pub(super) fn follow(&mut self, ctx: &Context, cx: Cx<'_>, targets: &Document, machine: MachineId) {
        let question = self.question(cx, targets);
        self.latest.follow(ctx, question.clone(), || {
            let (program, is_sound) = (cx.editor.shared_draft().clone(), obstacle(cx, targets, machine).is_none());
            move |report: Progress<'_>| {
                let Some(document) = program.source.get(&question.targets).filter(|_| is_sound) else {
                    return Some((question, None));
                };
                let targets = &compile_targets(&program, document, machine).0;
                let tuning = Tuner { program: &program, machine, targets, may_add: question.may_add }.tune(report)?;
                Some((question, Some(tuning)))
            }
        });
    }

    /// The latest result for this file. It is kept while the next is computed.
    fn tuning(&self, targets: &Document) -> Option<&Tuning> {
        self.latest.answer().filter(|(question, _)| question.targets == targets.path())?.1.as_ref()
    }

    pub(super) fn outcome(&self, targets: &Document, index: usize, count: usize) -> Option<&TargetResult> {
        self.tuning(targets).filter(|tuning| tuning.outcomes.len() == count)?.outcomes.get(index)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, targets: &Document, machine: MachineId) {
        ui.spacing_mut().item_spacing.y = space::S;
        heading(ui, "Proposed weights", "");
        if let Some(broken) = obstacle(cx, targets, machine) {
            let message = format!("Mend the errors in {} first.", broken.path().display());
            let actions: &[&str] = if broken.path() == targets.path() { &[] } else { &["Open it"] };
            if banner(ui, MessageLevel::Error, &message, actions).is_some() {
                cx.open(broken.path());
            }
            return;
        }
        self.latest.show_progress(ui, "Tuning");
        let is_current = self.latest.answer().is_some_and(|(question, _)| *question == self.question(cx, targets));
        let name = cx.draft().machines.name(machine);
        let Some((tuning, document)) = self.tuning(targets).zip(cx.editor.project().find(Kind::Machine, name)) else {
            return;
        };
        let is_toggled = remarks(ui, tuning, self.shows_causes);
        verdict(ui, tuning, self.may_add);
        let refusal = match (is_current, tuning.changes.is_empty()) {
            (false, _) => Some("The weights are still being worked out."),
            (_, true) => Some("There is nothing to change."),
            _ => None,
        };
        let label = if tuning.misses_any() { "Apply the nearest weights" } else { "Apply these weights" };
        if ui.add(Button::primary(label).disabled(refusal).min_width(ui.available_width())).clicked() {
            cx.apply(Change::new(format!("Tune {name}")).edit(document.path(), tuning.edits()));
        }
        changes(ui, &tuning.changes);
        self.shows_causes ^= is_toggled;
        ui.separator();
        ui.horizontal(|ui| {
            self.may_add =
                toggle(ui, MAY_ADD, self.may_add).inspect(|_| ui.ctx().request_repaint()).unwrap_or(self.may_add);
            caption(ui, MAY_ADD);
        });
        hint(ui, "Otherwise only the numbers that transitions already have will change. Locked transitions never do.");
    }
}

/// A file whose errors would skew the odds.
fn obstacle<'a>(cx: Cx<'a>, targets: &'a Document, machine: MachineId) -> Option<&'a Document> {
    let has_errors = |file: &&Document| cx.editor.diagnostics_in(file.path()).iter().any(Diagnostic::is_error);
    files_behind(cx.draft(), machine).into_iter().chain([targets]).find(has_errors)
}

/// Why the figures are not exact. Returns whether the causes were asked for, or dismissed.
fn remarks(ui: &mut Ui, tuning: &Tuning, shows_causes: bool) -> bool {
    let mut lines = tuning.remarks();
    let action = match (&tuning.held[..], shows_causes) {
        ([], _) => None,
        (held, true) => {
            lines.extend(held.iter().map(HeldStill::sentence));
            Some("Hide the causes")
        }
        (held, false) => {
            lines.push(format!("Held still: {}.", Vec::from_iter(held.iter().map(|held| &*held.name)).join(", ")));
            Some("What can change that?")
        }
    };
    !lines.is_empty() && banner(ui, MessageLevel::Info, &lines.join("\n"), action.as_slice()).is_some()
}

fn verdict(ui: &mut Ui, tuning: &Tuning, may_add: bool) {
    if !tuning.meets_all() {
        let (mut lines, adding) = (tuning.shortfalls(), if may_add { "" } else { "let weights be added, " });
        lines.extend(tuning.misses_any().then(|| format!("Ease a target, {adding}or unlock a transition.")));
        banner(ui, MessageLevel::Warning, &lines.join("\n"), &[]);
        return;
    }
    let proviso = if tuning.held.is_empty() { "" } else { ", while those values are as assumed" };
    let message = match tuning.changes.len() {
        0 => format!("The machine meets every target as it is{proviso}."),
        count => format!("Changing {} meets every target{proviso}.", display::counted(count, "weight", "weights")),
    };
    ui.horizontal_top(|ui| {
        Icon::Check.show(ui, space::ICON, Theme::of(ui.ctx()).ok);
        ui.add(egui::Label::new(message).wrap());
    });
}

fn changes(ui: &mut Ui, changes: &[WeightChange]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for group in changes[..changes.len().min(MAX_LISTED)].chunk_by(|a, b| a.transition == b.transition) {
            ui.add_space(space::XS);
            ui.add(egui::Label::new(RichText::new(&*group[0].transition).font(font::strong())).truncate());
            for WeightChange { transition, pole, before, after } in group {
                change_row(ui, transition, pole.as_deref().unwrap_or("base"), *before, *after);
            }
        }
    });
    if changes.len() > MAX_LISTED {
        hint(ui, &format!("And {} more.", changes.len() - MAX_LISTED));
    }
}
