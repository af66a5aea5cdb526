//! The tuner: a machine's targets in plain words and, beside them, the weights that would meet them.

mod card;
mod proposal;

use egui::{Frame, Margin, Panel, Ui};
use mien_base::ids::MachineId;
use mien_editor::targets;
use mien_json::Pointer;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::controls::{Button, empty_state, heading, scrolling};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};
pub use proposal::TuningPanel;

use super::JsonForm;
use crate::window::context::Cx;

/// Narrower than this, the proposal goes under the targets.
const SIDE_BY_SIDE: f32 = 660.0;

pub fn show(ui: &mut Ui, cx: Cx<'_>, document: &Document, tuning_panel: &mut TuningPanel) {
    let form = JsonForm::new(cx, document, Pointer::default());
    let machine = targets::machine_of(document).and_then(|name| cx.draft().machines.id(name));
    let proposed = machine.filter(|_| !form.at("targets").items().is_empty());
    let frame = Frame::new().inner_margin(Margin::symmetric(space::L as i8, space::M as i8));
    let is_wide = ui.available_width() >= SIDE_BY_SIDE;
    if let Some(machine) = proposed {
        tuning_panel.follow(ui.ctx(), cx, document, machine);
        if is_wide {
            let side = Panel::right("proposal").resizable(false).exact_size((ui.available_width() * 0.38).min(420.0));
            let frame = frame.fill(Theme::of(ui.ctx()).panel);
            side.frame(frame).show(ui, |ui| scrolling(ui, |ui| tuning_panel.show(ui, cx, document, machine)));
        }
    }
    frame.show(ui, |ui| {
        scrolling(ui, |ui| {
            list(ui, &form, machine, tuning_panel);
            proposed.filter(|_| !is_wide).into_iter().for_each(|machine| tuning_panel.show(ui, cx, document, machine));
        });
    });
}

fn list(ui: &mut Ui, form: &JsonForm<'_>, machine: Option<MachineId>, tuning_panel: &TuningPanel) {
    let (draft, list) = (form.cx.draft(), form.at("targets"));
    ui.spacing_mut().item_spacing.y = space::S;
    heading(ui, "What should happen to whom", &form.document.path().to_string_lossy());
    let implied = draft.machines.id(form.document.name()).map(|_| &**form.document.name());
    form.asset(ui, "machine", "In the machine", Kind::Machine, implied);
    let Some(machine) = machine else {
        empty_state(ui, Icon::Machine, "Choose the machine that these targets are for.", None);
        return;
    };
    let count = list.items().len();
    for index in 0..count {
        let outcome = tuning_panel.outcome(form.document, index, count);
        ui.push_id(index, |ui| card::show(ui, &list.nth(index), index + 1, machine, outcome));
    }
    let invitation = "Say who should reach what, and how often. Mien finds the weights that make it so.";
    let is_added = match count {
        0 => empty_state(ui, Icon::Targets, invitation, Some("Add a target")),
        _ => ui.add(Button::link("Add a target").with_icon(Icon::Plus)).clicked(),
    };
    if is_added {
        list.push(card::template(form.cx, machine));
    }
    if count > 0 {
        form.note(ui);
    }
}
