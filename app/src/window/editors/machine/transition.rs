//! The inspector's fields for a transition, and why it has its chance.

use egui::{RichText, Ui};
use mien_base::ids::TransitionId;
use mien_editor::Change;
use mien_editor::graph_document::{GraphDocument, PartKind, PartSet};
use mien_editor::machine::MachinePartKind;
use mien_program::compile::ExprContext;
use mien_program::defs::machine::{Weighing, vars_of};
use mien_program::files::format::Kind;
use mien_widgets::controls::{Button, NamePicker, Pick, card, heading, hint, row, section};
use mien_widgets::numbers::fixed;
use mien_widgets::theme::font;
use serde_json::{Value, json};

use super::chances::{state_for, varies, weigh_in};
use super::heat::{blocker, current_state, in_full, observer};
use super::inspector::MachineInspector;
use crate::window::editors::forms::JsonForm;
use crate::window::shared::display::{number, percent};

pub(super) const EVENT: &str = "An event";
pub(super) const TIMER: &str = "A time in the state";
const FAILURE: &str = "A failed step";
const FAILED: &str = "failed";
const NEW_DELAY_S: u8 = 3;
/// Two rows of a hint.
const OBSERVATION_HEIGHT: f32 = 30.0;

pub(super) fn trigger_kind(transition: &JsonForm<'_>) -> Option<&'static str> {
    match transition.text_of("on") {
        Some(FAILED) => Some(FAILURE),
        Some(_) => Some(EVENT),
        None => transition.get("after").map(|_| TIMER),
    }
}

impl MachineInspector<'_> {
    pub fn transition(&self, ui: &mut Ui, form: &JsonForm<'_>, name: &str) {
        let (machine, id) = (self.machine, self.machine.transitions.id(name));
        let is_from_anywhere = form.number_of("anywhere").is_some_and(|flag| flag != 0.0);
        let from = form.text_of("from").unwrap_or(if is_from_anywhere { "anywhere" } else { "?" });
        heading(ui, name, &format!("{from} → {}", form.text_of("to").unwrap_or("?")));
        form.own_problems(ui);
        let context = self.context_of(form);
        self.trigger(ui, form, name, self.context());
        form.action_with(ui, "Does", Some("Nothing"), |change, edits, behaviour| {
            self.graph_doc.edit_and_name(self.cx.editor.project(), change, name, edits, behaviour)
        });
        form.condition(ui, "when", "Only when", context, Some(&self.scope));
        form.weights(ui, context);
        if let Some(id) = id {
            let transition = &machine.transitions[id];
            self.assumptions(ui, &vars_of([&transition.choice].into_iter()), [transition].into_iter());
            card(ui, |ui| self.explain(ui, id));
        }
        form.steps_in_place(ui);
        if !form.at("do").items().is_empty() || form.get("interruptible").is_some() {
            form.switch(ui, "interruptible", "Interruptible", true);
        }
        section(ui, "More");
        self.name_field(ui, MachinePartKind::Transition, name);
        let states: Vec<_> = machine.states.names().collect();
        let source =
            NamePicker::new("From", form.text_of("from").or((!is_from_anywhere).then_some("?"))).allow_none("Anywhere");
        if let Some(pick) = row(ui, "From", |ui| source.show(ui, &states)) {
            self.cx.apply(self.graph_doc.set_sources(&[name], pick.into_name().as_deref()));
        }
        ["from", "anywhere"].into_iter().for_each(|key| form.at(key).problems_within(ui));
        if let Some(state) = form.picker(ui, "to", "To", &states, None).and_then(Pick::into_name) {
            self.cx.apply(self.graph_doc.set_destination(name, &state));
        }
        form.asset(ui, "run", "Submachine", Kind::Machine, Some("None"));
        form.switch(ui, "locked", "Locked", false);
        form.note(ui);
        self.offer_route_reset(ui, &[name]);
        if ui.add(Button::link("Delete this transition")).clicked() {
            self.cx.apply(self.graph_doc.delete(&PartSet::from([(MachinePartKind::Transition, name.to_owned())])));
        }
    }

    /// What the expressions of a transition without an event can read.
    pub fn context(&self) -> ExprContext {
        if self.machine.awaited.is_empty() { ExprContext::Goal } else { ExprContext::Step }
    }

    pub fn context_of(&self, transition: &JsonForm<'_>) -> ExprContext {
        if transition.text_of("on").is_some_and(|event| event != FAILED) {
            ExprContext::Reaction
        } else {
            self.context()
        }
    }

    pub fn offer_route_reset(&self, ui: &mut Ui, transitions: &[&str]) {
        if transitions.iter().any(|name| self.graph_doc.has_route(name))
            && ui.add(Button::link("Reset the curve and label")).clicked()
        {
            self.cx.apply(self.graph_doc.reset_routes(transitions));
        }
    }

    fn trigger(&self, ui: &mut Ui, form: &JsonForm<'_>, name: &str, context: ExprContext) {
        let current = trigger_kind(form);
        self.pick_trigger_kind(ui, &[name], current);
        if current == Some(EVENT)
            && let Some(event) = form.event_picker(ui, "on", "On", None).and_then(Pick::into_name)
        {
            self.set_triggers(&[name], Some(("on", json!(event))), Some(&format!("on {event}")));
        }
        if current == Some(TIMER) {
            form.formula_with(ui, "after", "Delay (s)", context, |delay| match delay {
                Some(delay) => form.set("after", delay),
                None => self.set_triggers(&[name], None, None),
            });
        } else {
            form.at("after").problems_within(ui);
        }
    }

    pub fn pick_trigger_kind(&self, ui: &mut Ui, names: &[&str], current: Option<&str>) {
        let picker = NamePicker::new("Trigger", current).allow_none("Nothing");
        let Some(pick) = row(ui, "Trigger", |ui| picker.show(ui, &[EVENT, TIMER, FAILURE])) else { return };
        let vocabulary = &self.cx.draft().vocabulary;
        let own_event = vocabulary.events.iter().find(|&(id, ..)| !vocabulary.is_built_in_event(id));
        let kind = pick.into_name();
        let (trigger, purpose) = match kind.as_deref() {
            None => (None, None),
            Some(TIMER) => (Some(("after", json!(NEW_DELAY_S))), Some("time out")),
            Some(FAILURE) => (Some(("on", json!(FAILED))), Some("on failure")),
            // This event only stands in until one is chosen, so it names nothing.
            Some(_) => (Some(("on", json!(own_event.map_or("touched", |(_, name, _)| name)))), None),
        };
        // Those that have such a trigger keep their own.
        let form = |name: &str| JsonForm::new(self.cx, self.document, MachinePartKind::Transition.pointer(name));
        let others: Vec<_> =
            names.iter().copied().filter(|name| trigger_kind(&form(name)) != kind.as_deref()).collect();
        self.set_triggers(&others, trigger, purpose);
    }

    /// Replaces the `on` or `after` of transitions by this key and value. `purpose` may become the name of a single one.
    pub fn set_triggers(&self, names: &[&str], trigger: Option<(&str, Value)>, purpose: Option<&str>) {
        let (change, edits) = (Change::new("Change the trigger"), self.graph_doc.trigger_edits(names, trigger));
        self.cx.apply(match names {
            [name] => self.graph_doc.edit_and_name(self.cx.editor.project(), change, name, edits, purpose),
            _ => change.edit(self.document.path(), edits),
        });
    }

    /// The chance term by term, and then what the run has seen.
    fn explain(&self, ui: &mut Ui, id: TransitionId) {
        let (machine, transition) = (self.machine, &self.machine.transitions[id]);
        let (mut weighing, state) = (Weighing::default(), state_for(machine, id, current_state(self.cx, self.id)));
        let (weight, chance) = state.and_then(|state| weigh_in(machine, state, id, &self.scope, &mut weighing)).unzip();
        let place = state.filter(|&state| varies(machine, id, state, &self.scope));
        let place = place.map(|state| format!(" in “{}”", machine.states.name(state))).unwrap_or_default();
        ui.label(RichText::new(format!("Why {}{place}?", percent(chance.unwrap_or_default()))).font(font::strong()));
        let parts = &transition.choice.weight;
        let base = (parts.base() > 0.0).then(|| format!("{} base", number(parts.base())));
        let terms = parts
            .terms()
            .iter()
            .map(|term| format!("{} × {} {}", number(term.weight), fixed(term.level(&self.scope), 2), term.pole));
        let mut sum = base.into_iter().chain(terms).collect::<Vec<_>>().join(" + ");
        if transition.choice.times.is_some() && !sum.is_empty() {
            sum = format!("({sum}) × {}", number(transition.choice.factor(&self.scope)));
        }
        let total = fixed(weighing.total(), 2);
        let rivals = if transition.trigger.is_some() { "way out on this trigger" } else { "way out of its state" };
        hint(
            ui,
            &match weight {
                None => format!("It is blocked: it {}.", blocker(machine, transition, &self.scope)),
                Some(_) if weighing.weights().iter().flatten().count() == 1 => format!("It is the only open {rivals}."),
                Some(_) if weighing.total() == 0.0 => {
                    format!("No open {rivals} has any weight, so they are equally likely.")
                }
                Some(_) if sum.is_empty() => format!("It has no weight, of {total} in all."),
                Some(weight) => format!("{sum} = {}, of {total} in all", fixed(weight, 2)),
            },
        );
        let observation = observer(self.cx, self.document.name())(machine.transitions.name(id));
        // It is there before the first draw too, so that the fields under it do not move as the run plays.
        ui.label(RichText::new("Observed in this run").font(font::strong()));
        ui.scope(|ui| {
            ui.set_min_height(OBSERVATION_HEIGHT);
            hint(ui, &in_full(observation));
        });
    }
}
