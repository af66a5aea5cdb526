//! The fields of whatever is selected on a machine's canvas.

use egui::Ui;
use mien_base::ids::{MachineId, StateId};
use mien_editor::assets;
use mien_editor::graph_document::PartKind;
use mien_editor::machine::{MachineDocument, MachinePartKind, assumption_key};
use mien_json::Pointer;
use mien_program::compile::{ExprContext, parse_setting};
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::machine::{Machine, Transition, Weighing};
use mien_program::files::project::Document;
use mien_widgets::controls::{MessageLevel, banner, chance_bar, heading, hint, row, section, toggle};
use serde_json::json;

use super::chances::rivals;
use super::{MachineEditor, labels};
use crate::window::context::command::CanvasCommand;
use crate::window::context::{Cx, Request};
use crate::window::editors::forms::JsonForm;
use crate::window::editors::graph::{CanvasPartKind, command_link, name_field};
use crate::window::shared::display;

/// The inspector's view of a machine, with the selected character's values.
#[derive(Clone, Copy)]
pub(super) struct MachineInspector<'a> {
    pub cx: Cx<'a>,
    pub document: &'a Document,
    pub graph_doc: &'a MachineDocument<'a>,
    pub id: MachineId,
    pub machine: &'a Machine,
    pub scope: AssumedScope<'a>,
}

impl MachineEditor {
    pub fn inspect(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(id) = cx.draft().machines.id(document.name()) else { return };
        let (machine, values) = (&cx.draft().machines[id], cx.subject.variable_values(cx.view, cx.draft(), id));
        let scope = AssumedScope { program: cx.draft(), personality: &cx.subject.personality, values: &values };
        let Some(graph_doc) = &self.graph.graph_doc(cx, document, &mut self.graph_editor.ids) else { return };
        let inspector = MachineInspector { cx, document, graph_doc, id, machine, scope };
        self.graph_editor
            .undrawn_selection
            .take_if(|(kind, name)| *kind != MachinePartKind::Transition || machine.transitions.id(name).is_some());
        self.graph_editor.inspect(ui, cx, document, |ui, parts| {
            let (kind, name) = match parts {
                [] => return inspector.whole(ui),
                [part] => part,
                _ => return inspector.multiple(ui, parts),
            };
            let form = JsonForm::new(cx, document, kind.pointer(name));
            match kind {
                MachinePartKind::State => inspector.state(ui, &form, name),
                MachinePartKind::Anywhere => inspector.anywhere(ui),
                _ => inspector.transition(ui, &form, name),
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
        form.pick(ui, "start", "Initial state", &machine.states.names().collect::<Vec<_>>(), None);
        self.assumptions(ui, &machine.reads, machine.transitions.values());
        form.note(ui);
        hint(
            ui,
            "Double-click the canvas to add a state, and drag from a state's rim to connect it. Click a transition to weigh it.",
        );
    }

    /// Offers to give this machine to the selected character, if nothing runs it.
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
        let message = format!("Nobody runs this machine yet. When should {}?", cx.subject.name);
        if let Some(choice) = banner(ui, MessageLevel::Info, &message, &["On noticing someone", "From the start"]) {
            let add = [assets::add_goal_and_rule, assets::add_standing_goal][choice];
            cx.ask(Request::Apply(add(cx.editor.project(), self.document.name(), character)));
        }
    }

    /// The fields for the values that are assumed while the character is not running this machine, and for the
    /// chances of the transitions' triggers.
    pub fn assumptions<'t>(&self, ui: &mut Ui, reads: &[Var], transitions: impl Iterator<Item = &'t Transition>) {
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
        let chances = transitions.filter_map(|transition| Some(transition.trigger.as_ref()?.chance));
        let triggers: std::collections::BTreeSet<_> =
            chances.filter_map(|var| if let Var::Chance(id) = var { Some(id) } else { None }).collect();
        if !triggers.is_empty() {
            section(ui, "Chance of happening, for odds");
        }
        for id in triggers {
            let name = &**vocabulary.triggers.name(id);
            // A bare name would be read as the fact or the feeling of that name.
            let is_bare =
                parse_setting(vocabulary, ExprContext::Step, name, 0.0).is_ok_and(|(var, _)| var == Var::Chance(id));
            let key = if is_bare { assumption_key(self.document, name) } else { None };
            let key = key.unwrap_or_else(|| if is_bare { name.to_owned() } else { vocabulary.spell(Var::Chance(id)) });
            form.optional_chance(ui, &key, name);
        }
        form.problems_within(ui);
    }

    pub fn name_field(&self, ui: &mut Ui, kind: MachinePartKind, name: &str) {
        if let Some(new) = name_field(ui, name)
            && let Some(space) = kind.space(self.document.name())
        {
            self.cx.ask(Request::Rename(space.of(name), new));
        }
    }

    fn anywhere(&self, ui: &mut Ui) {
        heading(ui, "Anywhere", "");
        hint(ui, "A transition from here is offered in every state but the ends. Drag from its rim to draw one.");
    }

    fn state(&self, ui: &mut Ui, form: &JsonForm<'_>, name: &str) {
        let machine = self.machine;
        let Some(id) = machine.states.id(name) else { return };
        let (state, is_start) = (&machine.states[id], self.root().text_of("start") == Some(name));
        heading(
            ui,
            name,
            if is_start {
                "the start"
            } else if state.is_parent {
                "parent state"
            } else {
                "state"
            },
        );
        form.own_problems(ui);
        self.name_field(ui, MachinePartKind::State, name);
        if !state.is_parent || form.get("end").is_some() {
            form.switch(ui, "end", "End state", false);
        }
        if !is_start && row(ui, "Start state", |ui| toggle(ui, "Start state", false)).is_some() {
            self.root().set("start", json!(name));
        }
        let parents = self.graph_doc.possible_parents(&[id]);
        if let Some(pick) = form.picker(ui, "in", "Parent", &parents, Some("No other state")) {
            self.cx.apply(self.graph_doc.nest(&[id], pick.into_name().and_then(|parent| machine.states.id(&parent))));
        }
        if state.is_parent || form.get("start").is_some() {
            let within = machine.states.iter().filter(|&(each, ..)| each != id && machine.is_within(each, id));
            let within: Vec<_> = within.map(|(_, name, _)| name).collect();
            form.pick(ui, "start", "Initial state", &within, within.is_empty().then_some("Nothing"));
        }
        let tags: std::collections::BTreeSet<_> =
            machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag).collect();
        form.name_list(ui, "tags", "Tags", &tags.into_iter().collect::<Vec<_>>(), true);
        form.note(ui);
        if state.is_parent {
            hint(ui, "Its transitions are offered in every state within it.");
            for command in [CanvasCommand::Fold, CanvasCommand::Ungroup] {
                command_link(ui, self.cx, command, command.label());
            }
        }
        self.draws(ui, id);
    }

    /// The chances of each draw that can be made in a state.
    fn draws(&self, ui: &mut Ui, id: StateId) {
        let (machine, mut weighing) = (self.machine, Weighing::default());
        for first in machine.states[id].exits.first().into_iter().chain(&machine.states[id].reactions) {
            let options = rivals(machine, id, *first, &self.scope);
            if options.first() != Some(first) {
                continue;
            }
            let entry = self.root().get("transitions").and_then(|all| all.get(machine.transitions.name(*first)));
            let title = entry.and_then(labels::trigger).map(|trigger| trigger.text);
            section(ui, &title.unwrap_or_else(|| format!("Where {} goes from here", self.cx.subject.name)));
            weighing.weigh(options.iter().map(|&option| &machine.transitions[option].choice), &self.scope);
            for (&option, chance) in options.iter().zip(weighing.chances()) {
                chance_bar(ui, machine.transitions.name(option), chance.unwrap_or_default() as f32);
            }
        }
    }
}
