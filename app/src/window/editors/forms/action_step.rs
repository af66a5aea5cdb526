//! The fields of a step that asks a game for one of its actions.

use egui::Ui;
use mien_json::{Edit, Pointer};
use mien_program::compile::ExprContext;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, hint};
use mien_widgets::theme::space;
use serde_json::json;

use super::target_names::TargetKinds;
use super::{JsonForm, source};
use crate::window::context::Request;

const HERE: ExprContext = ExprContext::Step;

pub(super) fn show(ui: &mut Ui, step: &JsonForm<'_>) {
    let Some(manifest) = step.cx.editor.project().manifest() else {
        hint(ui, "A game's actions are declared in mien.json, and this file is in no project.");
        return step.at("action").problems_within(ui);
    };
    let actions = JsonForm::new(step.cx, manifest, Pointer::to(["game", "actions"]));
    let action = step.text_of("action").map(|name| actions.at(name)).filter(|action| action.node().is_some());
    if let Some(pick) = step.field(ui, "action", "Action", |ui| picker(ui, step, action.as_ref())) {
        choose(step, &actions, pick);
    }
    step.target_picker(ui, "target", "Target", HERE, TargetKinds::Positions, "target, if there is one");

    let (with, arguments) = (step.at("with"), action.map(|action| action.at("arguments")));
    for argument in arguments.iter().flat_map(JsonForm::members) {
        let (name, default) = (&*argument.key, source(&argument.value));
        match argument.value.text() {
            Some(_) => with.text(ui, name, &format!("with {name}"), &default),
            None => with.formula(ui, name, &format!("with {name}"), HERE, &default),
        }
    }
    let is_stray = |name: &&str| arguments.as_ref().is_none_or(|arguments| arguments.get(name).is_none());
    for stray in with.members().map(|member| &*member.key).filter(is_stray) {
        with.at(stray).removable(ui, stray, |ui| hint(ui, &format!("with {stray}")));
    }
}

/// With a button that opens the action, if it is declared.
fn picker(ui: &mut Ui, step: &JsonForm<'_>, action: Option<&JsonForm<'_>>) -> Option<Pick> {
    let names: Vec<_> = step.cx.draft().vocabulary.contract.actions.names().collect();
    let width = ui.available_width() - action.map_or(0.0, |_| space::CONTROL + ui.spacing().item_spacing.x);
    let picker = NamePicker::new("Action", step.text_of("action")).placeholder("Choose or type…").allow_new();
    let pick = picker.width(width).show(ui, &names);
    if let Some(action) = action
        && ui.add(Button::icon(Icon::ChevronRight, &format!("Open the action {}", action.name()))).clicked()
    {
        step.cx.ask(Request::Reveal(action.document.path().to_owned(), action.pointer.clone()));
    }
    pick
}

/// A new name declares the action. Values for arguments that it lacks are dropped.
fn choose(step: &JsonForm<'_>, actions: &JsonForm<'_>, pick: Pick) {
    let Some(name) = pick.into_name() else { return };
    let (action, with) = (actions.at(name.trim()), step.at("with"));
    let (kept, dropped): (Vec<_>, Vec<_>) =
        with.members().partition(|member| action.at("arguments").get(&member.key).is_some());
    let removed = match kept.is_empty() {
        true => vec![with.pointer.clone()],
        false => dropped.iter().map(|member| with.pointer.key(&member.key)).collect(),
    };
    let edits =
        removed.into_iter().map(Edit::Remove).chain([Edit::Set(step.pointer.key("action"), json!(name.trim()))]);
    let change = step.at("action").change("Change", edits);
    step.cx.apply(match action.node() {
        Some(_) => change,
        None => change.edit(actions.document.path(), [Edit::Set(action.pointer.clone(), json!({}))]),
    });
}
