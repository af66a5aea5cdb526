//! A machine's targets in plain words and, beside them, the weights that would meet them.

use std::cell::RefCell;

use egui::Ui;
use mien_base::ids::MachineId;
use mien_editor::targets;
use mien_json::Pointer;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, empty_state, heading};
use mien_widgets::theme::space;

use super::columns::side_by_side;
use super::proposal::TuningPanel;
use super::{card, scene};
use crate::window::context::Cx;
use crate::window::editors::forms::JsonForm;

pub fn show(ui: &mut Ui, cx: Cx<'_>, document: &Document, tuning_panel: &mut TuningPanel) {
    let form = JsonForm::new(cx, document, Pointer::default());
    let machine = targets::machine_of(document).and_then(|name| cx.draft().machines.id(name));
    let proposed = machine.filter(|_| !form.at("targets").items().is_empty());
    proposed.into_iter().for_each(|machine| tuning_panel.follow(ui.ctx(), cx, document, machine));
    let panel = &RefCell::new(tuning_panel);
    let side = proposed.map(|machine| move |ui: &mut Ui| panel.borrow_mut().show(ui, cx, document, machine));
    side_by_side(ui, side, |ui| list(ui, &form, machine, &panel.borrow()));
}

fn list(ui: &mut Ui, form: &JsonForm<'_>, machine: Option<MachineId>, tuning_panel: &TuningPanel) {
    let (draft, list) = (form.cx.draft(), form.at("targets"));
    ui.spacing_mut().item_spacing.y = space::S;
    heading(ui, "What should happen to whom", &form.document.path().to_string_lossy());
    let implied = draft.machines.id(form.document.name()).map(|_| &**form.document.name());
    form.asset(ui, "machine", "In the machine", Kind::Machine, implied);
    let Some(machine) = machine else {
        let choice = "Choose the machine that these targets are for, or say what a whole scene should do.";
        if empty_state(ui, Icon::Machine, choice, Some("Add a target for a scene")) {
            list.push(scene::template(form.cx));
        }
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
