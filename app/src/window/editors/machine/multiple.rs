//! The inspector's fields for several states and transitions at once.

use std::collections::BTreeSet;

use egui::Ui;
use mien_editor::graph_document::PartKind;
use mien_editor::machine::{MachinePart, MachinePartKind};
use mien_program::files::format::Kind;
use mien_widgets::controls::{MIXED, Pick, section};
use serde_json::json;

use super::inspector::MachineInspector;
use super::transition::{EVENT, TIMER, trigger_kind};
use crate::window::context::command::CanvasCommand;
use crate::window::editors::forms::MultiForm;
use crate::window::editors::graph::{command_link, names_of};
use crate::window::shared::display::counted;

impl MachineInspector<'_> {
    pub fn multiple(&self, ui: &mut Ui, parts: &[MachinePart]) {
        let [states, transitions] =
            [MachinePartKind::State, MachinePartKind::Transition].map(|kind| names_of(parts, kind));
        if !states.is_empty() {
            ui.push_id("states", |ui| self.states(ui, &states));
        }
        if !transitions.is_empty() {
            ui.push_id("transitions", |ui| self.transitions(ui, &transitions));
        }
    }

    fn form_of(&self, kind: MachinePartKind, names: &[&str]) -> MultiForm<'_> {
        MultiForm::new(self.cx, self.document, names.iter().map(|name| kind.pointer(name)))
    }

    fn states(&self, ui: &mut Ui, names: &[&str]) {
        let (states, form) = (&self.machine.states, self.form_of(MachinePartKind::State, names));
        section(ui, &counted(names.len(), "state", "states"));
        if names.iter().filter_map(|name| states.get(name)).all(|state| !state.is_parent) {
            form.switch(ui, "end", "End state");
        }
        let ids: Vec<_> = names.iter().filter_map(|name| states.id(name)).collect();
        let parents = self.graph_doc.possible_parents(&ids);
        if let Some(pick) = form.picker(ui, "in", "Parent", &parents, Some("No other state")) {
            self.cx.apply(self.graph_doc.nest(&ids, pick.into_name().and_then(|parent| states.id(&parent))));
        }
        let tags: BTreeSet<_> = states.values().flat_map(|state| &state.tags).map(|tag| &**tag).collect();
        form.tags(ui, &Vec::from_iter(tags));
        form.note(ui);
        command_link(ui, self.cx, CanvasCommand::Group, "Group in a parent state");
    }

    fn transitions(&self, ui: &mut Ui, names: &[&str]) {
        let form = self.form_of(MachinePartKind::Transition, names);
        section(ui, &counted(names.len(), "transition", "transitions"));
        let context = form.shared(|each| self.context_of(each)).unwrap_or(self.context());
        self.triggers(ui, &form, names);
        form.action(ui, "Does");
        form.formula(ui, "when", "Only when", context, "always");
        form.weights(ui, context);
        let states: Vec<_> = self.machine.states.names().collect();
        if let Some(pick) = form.picker(ui, "from", "From", &states, Some("Anywhere")) {
            self.cx.apply(self.graph_doc.set_sources(names, pick.into_name().as_deref()));
        }
        if let Some(state) = form.picker(ui, "to", "To", &states, None).and_then(Pick::into_name) {
            self.cx.apply(self.graph_doc.set_destinations(names, &state));
        }
        form.asset(ui, "run", "Submachine", Kind::Machine, "None");
        form.switch(ui, "locked", "Locked");
        form.note(ui);
        self.offer_route_reset(ui, names);
    }

    fn triggers(&self, ui: &mut Ui, form: &MultiForm<'_>, names: &[&str]) {
        let kind = form.shared(trigger_kind).unwrap_or(Some(MIXED));
        self.pick_trigger_kind(ui, names, kind);
        if kind == Some(EVENT)
            && let Some(event) = form.event_picker(ui, "on", "On")
        {
            self.set_triggers(names, Some(("on", json!(event))), None);
        }
        if kind == Some(TIMER) {
            form.formula_with(ui, "after", "Delay (s)", self.context(), "", |delay| match delay {
                Some(delay) => form.set_or_clear("after", "the delay", Some(delay)),
                None => self.set_triggers(names, None, None),
            });
        }
    }
}
