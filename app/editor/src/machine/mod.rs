//! Edits to a machine's file, as made on the canvas.

mod clipboard;
mod naming;
mod nesting;
mod routes;
mod triggers;

use mien_base::ids::{Id, StateId};
use mien_json::{Edit, JsonNode, Member, Pointer};
use mien_program::defs::machine::Machine;
use mien_program::files::project::Document;
use serde_json::json;
pub use triggers::assumption_key;

use super::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet, Position, removal_edits, set_position};

/// The base weight of a new transition whose siblings have weights, so that its chance is not zero.
const NEW_BASE: f64 = 0.5;
/// The name of the marker for transitions from anywhere, which is also its key in `layout`.
pub const ANYWHERE: &str = "(anywhere)";

/// The kinds of item on a machine's canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MachinePartKind {
    State,
    Transition,
    Note,
    Anywhere,
}

pub type MachinePart = (MachinePartKind, String);

/// A machine's file, and where its states are drawn.
pub struct MachineDocument<'a> {
    pub document: &'a Document,
    pub machine: &'a Machine,
    /// One for each state.
    pub positions: Vec<Position>,
    /// The marker's position, if it is shown.
    pub anywhere: Option<Position>,
}

impl PartKind for MachinePartKind {
    const NOTE: Self = Self::Note;
    const LISTED: [Self; 3] = [Self::State, Self::Transition, Self::Note];

    fn key(self) -> &'static str {
        match self {
            Self::State => "states",
            Self::Transition => "transitions",
            Self::Note => "notes",
            Self::Anywhere => "layout",
        }
    }

    fn layout_key(self, name: &str) -> Option<String> {
        matches!(self, Self::State | Self::Anywhere).then(|| name.to_owned())
    }
}

impl MachineDocument<'_> {
    /// `from` is a state, or the marker for anywhere.
    pub fn add_state(
        &self,
        name: &str,
        at: Position,
        is_end: bool,
        from: Option<&MachinePart>,
        parent: Option<&str>,
    ) -> Change {
        let mut state = if is_end { json!({"end": true}) } else { json!({}) };
        if let Some(parent) = parent {
            state["in"] = json!(parent);
        }
        let mut edits = vec![Edit::Set(MachinePartKind::State.pointer(name), state)];
        edits.extend(set_position(MachinePartKind::State, name, at));
        edits.extend(self.machine.states.is_empty().then(|| Edit::Set(Pointer::to(["start"]), json!(name))));
        edits.extend(from.map(|from| self.new_transition(from, name).1));
        self.change_with_layout("Add a state", edits)
    }

    pub fn add_anywhere(&self, at: Position) -> Change {
        self.change_with_layout("Add the marker for anywhere", set_position(MachinePartKind::Anywhere, ANYWHERE, at))
    }

    pub fn connect(&self, from: &MachinePart, to: &str) -> (Change, MachinePart) {
        let (name, edit) = self.new_transition(from, to);
        let edits = [edit].into_iter().chain(self.ensure_start(to));
        (self.change("Add a transition", edits), (MachinePartKind::Transition, name))
    }

    /// With no state, they leave from anywhere.
    pub fn set_sources(&self, transitions: &[&str], state: Option<&str>) -> Change {
        let (new, old, value) = match state {
            Some(state) => ("from", "anywhere", json!(state)),
            None => ("anywhere", "from", json!(true)),
        };
        let edits = transitions.iter().flat_map(|name| {
            let (entry, value) = (MachinePartKind::Transition.pointer(name), value.clone());
            // The new key takes the old one's place in the file.
            let edits = match [old, new].map(|key| self.node(&entry.key(key)).is_some()) {
                [true, false] => [Edit::Set(entry.key(old), value), Edit::RenameKey(entry.key(old), new.to_owned())],
                _ => [Edit::Set(entry.key(new), value), Edit::Remove(entry.key(old))],
            };
            edits.into_iter().chain([Edit::Remove(routes::pointer(name))])
        });
        self.change("Reconnect", edits)
    }

    pub fn set_destination(&self, transition: &str, state: &str) -> Change {
        self.set_destinations(&[transition], state)
    }

    pub fn set_destinations(&self, transitions: &[&str], state: &str) -> Change {
        let edits = transitions.iter().flat_map(|name| {
            let to = MachinePartKind::Transition.pointer(name).key("to");
            [Edit::Set(to, json!(state)), Edit::Remove(routes::pointer(name))]
        });
        self.change("Reconnect", edits.chain(self.ensure_start(state)))
    }

    fn new_transition(&self, (kind, from): &MachinePart, to: &str) -> (String, Edit) {
        let name = self.new_transition_name((*kind == MachinePartKind::State).then_some(from.as_str()), to);
        let (machine, is_anywhere) = (self.machine, *kind == MachinePartKind::Anywhere);
        let mut transition =
            if is_anywhere { json!({"anywhere": true, "to": to}) } else { json!({"from": from, "to": to}) };
        let source = machine.states.id(from);
        let offering = machine
            .states
            .ids()
            .filter(|&id| is_anywhere || source.is_some_and(|source| machine.is_within(id, source)));
        if offering
            .flat_map(|id| &machine.states[id].exits)
            .any(|&exit| !machine.transitions[exit].choice.weight.is_zero())
        {
            transition["base"] = json!(NEW_BASE);
        }
        let edit = Edit::Set(MachinePartKind::Transition.pointer(&name), transition);
        (name, edit)
    }

    fn name(&self, state: StateId) -> &str {
        self.machine.states.name(state)
    }

    /// For each state, whether it is among `parts` or lies within one that is.
    fn covered_by(&self, parts: &PartSet<MachinePartKind>) -> Vec<bool> {
        let states = &self.machine.states;
        let own: Vec<_> =
            states.names().map(|name| parts.contains(&(MachinePartKind::State, name.to_owned()))).collect();
        states.ids().map(|id| self.machine.lineage(id).any(|each| own[each.index()])).collect()
    }

    /// `parts`, and the states within them.
    fn with_contents(&self, parts: &PartSet<MachinePartKind>) -> PartSet<MachinePartKind> {
        let covered = self.machine.states.names().zip(self.covered_by(parts)).filter(|(_, is_covered)| *is_covered);
        covered.map(|(name, _)| (MachinePartKind::State, name.to_owned())).chain(parts.iter().cloned()).collect()
    }

    /// The transitions for which `belongs(from is in parts, to is in parts)` holds.
    fn transitions_where(&self, parts: &PartSet<MachinePartKind>, belongs: fn(bool, bool) -> bool) -> Vec<MachinePart> {
        let has_marker = parts.iter().any(|(kind, _)| *kind == MachinePartKind::Anywhere);
        let is_chosen = |entry: &Member, end: &str| match entry.value.get(end).and_then(JsonNode::text) {
            Some(state) => parts.contains(&(MachinePartKind::State, state.to_owned())),
            None => end == "from" && has_marker && leaves_anywhere(&entry.value),
        };
        let entries = MachinePartKind::Transition.entries(self.document.root());
        let entries = entries.filter(|entry| belongs(is_chosen(entry, "from"), is_chosen(entry, "to")));
        entries.map(|entry| (MachinePartKind::Transition, entry.key.to_string())).collect()
    }
}

impl GraphDocument for MachineDocument<'_> {
    type Kind = MachinePartKind;
    const PASTE_ADVICE: &'static str = "Copy states, or transitions whose states this machine has.";

    fn document(&self) -> &Document {
        self.document
    }

    fn places(&self) -> impl Iterator<Item = (MachinePartKind, &str, Position)> {
        let states =
            self.machine.states.names().zip(&self.positions).map(|(name, &at)| (MachinePartKind::State, name, at));
        states.chain(self.anywhere.map(|at| (MachinePartKind::Anywhere, ANYWHERE, at)))
    }

    fn change(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        Change::new(label).edit(self.document.path(), routes::following(edits))
    }

    fn arrange(&self, label: &str, moves: impl IntoIterator<Item = (MachinePart, Position)>) -> Change {
        let moves = moves.into_iter().filter_map(|((kind, name), at)| set_position(kind, &name, at));
        self.change_with_layout(label, moves.chain([Edit::Remove(Pointer::to([routes::KEY]))]))
    }

    /// Deleting a state deletes the states within it, and their transitions. A start that goes passes to another state.
    fn delete(&self, parts: &PartSet<MachinePartKind>) -> Change {
        let mut gone = self.with_contents(parts);
        gone.extend(self.transitions_where(&gone, |from, to| from || to));
        let mut edits: Vec<_> = gone.iter().flat_map(|(kind, name)| removal_edits(*kind, name)).collect();
        edits.extend(self.starts_without(&self.covered_by(parts)));
        let is_gone = |name: &str| gone.contains(&(MachinePartKind::Transition, name.to_owned()));
        edits.extend(self.unused_assumptions(is_gone));
        self.change("Delete", edits)
    }

    /// Also copies the states within the copied ones, and the transitions between all of them.
    fn copy(&self, parts: &PartSet<MachinePartKind>) -> String {
        let mut copied = self.with_contents(parts);
        copied.extend(self.transitions_where(&copied, |from, to| from && to));
        let mut fragment = self.fragment(&copied);
        for (_, name) in copied.iter().filter(|(kind, _)| *kind == MachinePartKind::Transition) {
            if let Some(route) = self.node(&routes::pointer(name)) {
                fragment[routes::KEY][name] = route.to_value();
            }
        }
        mien_json::pretty(&fragment)
    }

    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, PartSet<MachinePartKind>)> {
        self.paste_fragment(label, &mien_json::parse(text, &mut Vec::new())?, at)
    }
}

fn leaves_anywhere(transition: &JsonNode) -> bool {
    transition.get("anywhere").and_then(JsonNode::number).is_some_and(|flag| flag != 0.0)
}
