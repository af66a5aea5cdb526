//! The fields of whatever is selected on a machine's canvas.

use egui::{RichText, Ui};
use mien_model::unstable::compile::Context;
use mien_model::unstable::expr::{Role, Scope, Var};
use mien_model::unstable::format::Kind;
use mien_model::unstable::ids::{MachineId, TransitionId};
use mien_model::unstable::json::Pointer;
use mien_model::unstable::machine::{Machine, Weighing, vars_of};
use mien_model::unstable::program::Assumed;
use mien_model::unstable::project::Document;
use mien_widgets::controls::{Button, Severity, banner, card, chance_bar, heading, hint, row, section, toggle};
use mien_widgets::theme::font;
use serde_json::json;

use super::MachineEditor;
use super::heat::{blocker, in_full, observer};
use crate::editor::assets;
use crate::editor::machine::Sort;
use crate::editor::sheet::PartSort;
use crate::window::board::{Drawn, name_field};
use crate::window::forms::Form;
use crate::window::words::{self, number, percent};
use crate::window::{Cx, Request};

/// The machine, as it stands for the selected character.
#[derive(Clone, Copy)]
struct Inspected<'a> {
    cx: Cx<'a>,
    document: &'a Document,
    id: MachineId,
    machine: &'a Machine,
    scope: Assumed<'a>,
}

impl MachineEditor {
    pub fn inspect(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(id) = cx.draft().machines.id(document.name()) else { return };
        let (machine, values) = (&cx.draft().machines[id], cx.subject.circumstances(cx.view, cx.draft(), id));
        let scope = Assumed { program: cx.draft(), personality: &cx.subject.personality, values: &values };
        let inspected = Inspected { cx, document, id, machine, scope };
        self.board.stray.take_if(|(sort, name)| *sort != Sort::Transition || machine.transitions.id(name).is_some());
        self.board.inspect(ui, cx, document, |ui, part| {
            let Some((sort, name)) = part else { return inspected.whole(ui) };
            let form = Form::new(cx, document, sort.pointer(name));
            if *sort == Sort::State { inspected.state(ui, &form, name) } else { inspected.transition(ui, &form, name) }
        });
    }
}

impl Inspected<'_> {
    fn root(&self) -> Form<'_> {
        Form::new(self.cx, self.document, Pointer::default())
    }

    fn whole(&self, ui: &mut Ui) {
        let (machine, form) = (self.machine, self.root());
        let size = [
            words::counted(machine.states.len(), "state", "states"),
            words::counted(machine.transitions.len(), "transition", "transitions"),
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

    /// A machine does nothing until a goal names it.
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
        if banner(ui, Severity::Info, &message, &["Add them for me"]).is_some() {
            cx.ask(Request::Apply(assets::put_to_use(cx.editor.project(), self.document.name(), character)));
        }
    }

    /// What the chances take for granted while the character is not in this machine.
    fn assumptions(&self, ui: &mut Ui, reads: &[Var]) {
        let (words, form) = (&self.cx.draft().vocabulary, self.root().at("assume"));
        let values = self.cx.draft().assumptions_of(self.id);
        let assumed = Assumed { values: &values, ..self.scope };
        let open: Vec<_> = reads.iter().filter(|var| !matches!(var, Var::Trait(Role::Me, _))).collect();
        if !open.is_empty() {
            section(ui, "Assume, outside a run");
        }
        for &var in open {
            let spelled = words.spell(var);
            let key =
                if spelled.starts_with('`') && spelled.ends_with('`') { spelled.trim_matches('`') } else { &spelled };
            form.amount(ui, key, assumed.value(var), words.is_truth(var), words.range(var));
        }
        form.problems_within(ui);
    }

    fn name_field(&self, ui: &mut Ui, sort: Sort, name: &str) {
        if let Some(new) = name_field(ui, name)
            && let Some(space) = sort.space(self.document.name())
        {
            self.cx.ask(Request::Rename(space.of(name), new));
        }
    }

    fn state(&self, ui: &mut Ui, form: &Form<'_>, name: &str) {
        let machine = self.machine;
        let Some(id) = machine.states.id(name) else { return };
        heading(ui, name, if machine.start == Some(id) { "the start" } else { "state" });
        form.own_problems(ui);
        self.name_field(ui, Sort::State, name);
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

    fn transition(&self, ui: &mut Ui, form: &Form<'_>, name: &str) {
        let (machine, id) = (self.machine, self.machine.transitions.id(name));
        heading(ui, name, &format!("{} → {}", form.text_of("from").unwrap_or("?"), form.text_of("to").unwrap_or("?")));
        form.own_problems(ui);
        form.asset(ui, "do", "Does", Kind::Behaviour, Some("Nothing"));
        form.condition(ui, "when", "Only when", Context::Goal, Some(&self.scope));
        form.weights(ui, Context::Goal);
        if let Some(id) = id {
            card(ui, |ui| self.explain(ui, id));
            self.assumptions(ui, &vars_of([&machine.transitions[id].choice].into_iter()));
        }
        section(ui, "More");
        self.name_field(ui, Sort::Transition, name);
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
