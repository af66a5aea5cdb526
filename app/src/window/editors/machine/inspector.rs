//! The fields of whatever is selected on a machine's canvas.

use egui::{RichText, Ui};
use mien_base::ids::{MachineId, TransitionId};
use mien_editor::assets;
use mien_editor::graph_document::PartKind;
use mien_editor::machine::MachinePartKind;
use mien_json::Pointer;
use mien_program::compile::ExprContext;
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::machine::{Machine, Weighing, vars_of};
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::controls::{Button, MessageLevel, banner, card, chance_bar, heading, hint, row, section, toggle};
use mien_widgets::theme::font;
use serde_json::json;

use super::MachineEditor;
use super::heat::{blocker, in_full, observer};
use crate::window::context::{Cx, Request};
use crate::window::editors::forms::JsonForm;
use crate::window::editors::graph::{CanvasPartKind, name_field};
use crate::window::shared::display::{self, number, percent};

/// The inspector's view of a machine, with the selected character's values.
#[derive(Clone, Copy)]
struct MachineInspector<'a> {
    cx: Cx<'a>,
    document: &'a Document,
    id: MachineId,
    machine: &'a Machine,
    scope: AssumedScope<'a>,
}

impl MachineEditor {
    pub fn inspect(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(id) = cx.draft().machines.id(document.name()) else { return };
        let (machine, values) = (&cx.draft().machines[id], cx.subject.variable_values(cx.view, cx.draft(), id));
        let scope = AssumedScope { program: cx.draft(), personality: &cx.subject.personality, values: &values };
        let inspector = MachineInspector { cx, document, id, machine, scope };
        self.graph_editor
            .undrawn_selection
            .take_if(|(kind, name)| *kind != MachinePartKind::Transition || machine.transitions.id(name).is_some());
        self.graph_editor.inspect(ui, cx, document, |ui, part| {
            let Some((kind, name)) = part else { return inspector.whole(ui) };
            let form = JsonForm::new(cx, document, kind.pointer(name));
            if *kind == MachinePartKind::State {
                inspector.state(ui, &form, name)
            } else {
                inspector.transition(ui, &form, name)
            }
        });
    }
}

impl MachineInspector<'_> {
    fn root(&self) -> JsonForm<'_> {
        JsonForm::new(self.cx, self.document, Pointer::default())
    }

    fn whole(&self, ui: &mut Ui) {
        let (machine, form) = (self.machine, self.root());
        let size = [
            display::counted(machine.states.len(), "state", "states"),
            display::counted(machine.transitions.len(), "transition", "transitions"),
        ];
        heading(ui, self.document.name(), &size.join(", "));
        self.offer_use(ui);
        form.pick(ui, "start", "Starts in", &machine.states.names().collect::<Vec<_>>(), None);
        self.assumptions(ui, &machine.reads);
        form.note(ui);
        hint(
            ui,
            "Double-click the canvas to add a state, and drag from a state's rim to connect it. Click a transition to weigh it.",
        );
    }

    /// Offers to add a goal and a rule if nothing runs this machine.
    fn offer_use(&self, ui: &mut Ui) {
        let (cx, draft) = (self.cx, self.cx.draft());
        let is_run = draft
            .machines
            .values()
            .flat_map(|machine| machine.transitions.values())
            .any(|transition| transition.inner == Some(self.id));
        let character = cx.subject.file.as_deref().and_then(|path| cx.editor.document(path));
        let Some(character) =
            character.filter(|_| !is_run && draft.goals.values().all(|goal| goal.machine != Some(self.id)))
        else {
            return;
        };
        let message = format!(
            "Nobody runs this machine yet. {} can run it on noticing someone: that takes a goal and a rule.",
            cx.subject.name
        );
        if banner(ui, MessageLevel::Info, &message, &["Add them for me"]).is_some() {
            cx.ask(Request::Apply(assets::add_goal_and_rule(cx.editor.project(), self.document.name(), character)));
        }
    }

    /// The fields for the values that are assumed while the character is not running this machine.
    fn assumptions(&self, ui: &mut Ui, reads: &[Var]) {
        let (vocabulary, form) = (&self.cx.draft().vocabulary, self.root().at("assume"));
        let values = self.cx.draft().assumptions_of(self.id);
        let assumed = AssumedScope { values: &values, ..self.scope };
        let open: Vec<_> = reads.iter().filter(|var| !matches!(var, Var::Trait(ExprRole::Me, _))).collect();
        if !open.is_empty() {
            section(ui, "Assume, outside a run");
        }
        for &var in open {
            let spelled = vocabulary.spell(var);
            let key =
                if spelled.starts_with('`') && spelled.ends_with('`') { spelled.trim_matches('`') } else { &spelled };
            form.amount(ui, key, assumed.value(var), vocabulary.is_truth(var), vocabulary.range(var));
        }
        form.problems_within(ui);
    }

    fn name_field(&self, ui: &mut Ui, kind: MachinePartKind, name: &str) {
        if let Some(new) = name_field(ui, name)
            && let Some(space) = kind.space(self.document.name())
        {
            self.cx.ask(Request::Rename(space.of(name), new));
        }
    }

    fn state(&self, ui: &mut Ui, form: &JsonForm<'_>, name: &str) {
        let machine = self.machine;
        let Some(id) = machine.states.id(name) else { return };
        heading(ui, name, if machine.start == Some(id) { "the start" } else { "state" });
        form.own_problems(ui);
        self.name_field(ui, MachinePartKind::State, name);
        form.switch(ui, "end", "Is an end", false);
        if machine.start != Some(id) && row(ui, "Is the start", |ui| toggle(ui, "Is the start", false)).is_some() {
            self.root().set("start", json!(name));
        }
        let tags: std::collections::BTreeSet<_> =
            machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag).collect();
        form.name_list(ui, "tags", "Tags", &tags.into_iter().collect::<Vec<_>>(), true);
        form.note(ui);
        let mut weighing = Weighing::default();
        machine.weigh(id, &self.scope, &mut weighing);
        if !weighing.weights().is_empty() {
            section(ui, &format!("Where {} goes from here", self.cx.subject.name));
        }
        for (&exit, chance) in machine.states[id].exits.iter().zip(weighing.chances()) {
            chance_bar(ui, machine.transitions.name(exit), chance.unwrap_or_default() as f32);
        }
    }

    fn transition(&self, ui: &mut Ui, form: &JsonForm<'_>, name: &str) {
        let (machine, id) = (self.machine, self.machine.transitions.id(name));
        heading(ui, name, &format!("{} → {}", form.text_of("from").unwrap_or("?"), form.text_of("to").unwrap_or("?")));
        form.own_problems(ui);
        form.asset(ui, "do", "Does", Kind::Behaviour, Some("Nothing"));
        form.condition(ui, "when", "Only when", ExprContext::Goal, Some(&self.scope));
        form.weights(ui, ExprContext::Goal);
        if let Some(id) = id {
            card(ui, |ui| self.explain(ui, id));
            self.assumptions(ui, &vars_of([&machine.transitions[id].choice].into_iter()));
        }
        section(ui, "More");
        self.name_field(ui, MachinePartKind::Transition, name);
        let states: Vec<_> = machine.states.names().collect();
        form.pick(ui, "from", "From", &states, None);
        form.pick(ui, "to", "To", &states, None);
        form.asset(ui, "run", "Then runs", Kind::Machine, Some("No other machine"));
        form.switch(ui, "locked", "Locked", false);
        form.note(ui);
        if ui.add(Button::link("Delete this transition")).clicked() {
            form.remove();
        }
    }

    /// The chance term by term, and then what the run has seen.
    fn explain(&self, ui: &mut Ui, id: TransitionId) {
        let (machine, transition) = (self.machine, &self.machine.transitions[id]);
        let mut weighing = Weighing::default();
        let (weight, chance) = machine.weigh_one(id, &self.scope, &mut weighing).unzip();
        ui.label(RichText::new(format!("Why {}?", percent(chance.unwrap_or_default()))).font(font::strong()));
        let parts = &transition.choice.weight;
        let base = (parts.base() > 0.0).then(|| format!("{} base", number(parts.base())));
        let terms = parts
            .terms()
            .iter()
            .map(|term| format!("{} × {:.2} {}", number(term.weight), term.level(&self.scope), term.pole));
        let sum = base.into_iter().chain(terms).collect::<Vec<_>>().join(" + ");
        hint(
            ui,
            &match weight {
                None => format!("It is blocked: it {}.", blocker(machine, transition, &self.scope)),
                Some(_) if weighing.weights().iter().flatten().count() == 1 => {
                    "It is the only open way out of its state.".to_owned()
                }
                Some(_) if weighing.total() == 0.0 => {
                    "No open way out of its state has any weight, so they are equally likely.".to_owned()
                }
                Some(_) if sum.is_empty() => format!("It has no weight, of {:.2} in all.", weighing.total()),
                Some(weight) => format!("{sum} = {weight:.2}, of {:.2} in all", weighing.total()),
            },
        );
        let observation = observer(self.cx, self.document.name())(machine.transitions.name(id));
        if observation.draws > 0 {
            ui.label(RichText::new("Observed in this run").font(font::strong()));
            hint(ui, &in_full(observation));
        }
    }
}
