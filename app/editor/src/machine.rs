//! Edits to a machine's file, as made on the canvas.

use std::collections::BTreeMap;

use mien_json::{Edit, JsonNode, Member, Pointer};
use mien_program::defs::machine::Machine;
use mien_program::files::project::Document;
use serde_json::json;

use super::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet, Position, removal_edits, set_position, unpack};

/// The base weight of a new transition whose siblings have weights, so that its chance is not zero.
const NEW_BASE: f64 = 0.5;

/// The kinds of item on a machine's canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MachinePartKind {
    State,
    Transition,
    Note,
}

pub type MachinePart = (MachinePartKind, String);

/// A machine's file, and where its states are drawn.
pub struct MachineDocument<'a> {
    pub document: &'a Document,
    pub machine: &'a Machine,
    /// One for each state.
    pub positions: Vec<Position>,
}

impl PartKind for MachinePartKind {
    const NOTE: Self = Self::Note;
    const LISTED: [Self; 3] = [Self::State, Self::Transition, Self::Note];

    fn key(self) -> &'static str {
        match self {
            Self::State => "states",
            Self::Transition => "transitions",
            Self::Note => "notes",
        }
    }

    fn layout_key(self, name: &str) -> Option<String> {
        (self == Self::State).then(|| name.to_owned())
    }
}

impl MachineDocument<'_> {
    pub fn add_state(&self, name: &str, at: Position, is_end: bool, from: Option<&str>) -> Change {
        let state = if is_end { json!({"end": true}) } else { json!({}) };
        let mut edits = vec![Edit::Set(MachinePartKind::State.pointer(name), state)];
        edits.extend(set_position(MachinePartKind::State, name, at));
        edits.extend(self.machine.states.is_empty().then(|| Edit::Set(Pointer::to(["start"]), json!(name))));
        edits.extend(from.map(|from| self.new_transition(from, name).1));
        self.change_with_layout("Add a state", edits)
    }

    pub fn connect(&self, from: &str, to: &str) -> (Change, MachinePart) {
        let (name, edit) = self.new_transition(from, to);
        (self.change("Add a transition", [edit]), (MachinePartKind::Transition, name))
    }

    fn new_transition(&self, from: &str, to: &str) -> (String, Edit) {
        let name = self.unused_name(MachinePartKind::Transition, &format!("to {to}"), &PartSet::new());
        let mut transition = json!({"from": from, "to": to});
        let exits = self.machine.states.get(from).map_or(&[][..], |state| &state.exits);
        if exits.iter().any(|&exit| !self.machine.transitions[exit].choice.weight.is_zero()) {
            transition["base"] = json!(NEW_BASE);
        }
        let edit = Edit::Set(MachinePartKind::Transition.pointer(&name), transition);
        (name, edit)
    }

    /// The transitions for which `belongs(from is in parts, to is in parts)` holds.
    fn transitions_where(&self, parts: &PartSet<MachinePartKind>, belongs: fn(bool, bool) -> bool) -> Vec<MachinePart> {
        let is_chosen = |entry: &Member, end: &str| {
            entry
                .value
                .get(end)
                .and_then(JsonNode::text)
                .is_some_and(|state| parts.contains(&(MachinePartKind::State, state.to_owned())))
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
        self.machine.states.names().zip(&self.positions).map(|(name, &at)| (MachinePartKind::State, name, at))
    }

    /// Deleting a state deletes its transitions. If it was the start, the first remaining state becomes the start.
    fn delete(&self, parts: &PartSet<MachinePartKind>) -> Change {
        let attached = self.transitions_where(parts, |from, to| from || to);
        let mut edits: Vec<_> =
            parts.iter().chain(&attached).flat_map(|(kind, name)| removal_edits(*kind, name)).collect();
        let is_deleted = |name: &str| parts.contains(&(MachinePartKind::State, name.to_owned()));
        if self.machine.start.is_some_and(|start| is_deleted(self.machine.states.name(start))) {
            let heir = self.machine.states.names().find(|name| !is_deleted(name));
            edits.extend(heir.map(|heir| Edit::Set(Pointer::to(["start"]), json!(heir))));
        }
        self.change("Delete", edits)
    }

    /// Also copies the transitions between the copied states.
    fn copy(&self, parts: &PartSet<MachinePartKind>) -> String {
        self.fragment(&parts.iter().cloned().chain(self.transitions_where(parts, |from, to| from && to)).collect())
    }

    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, PartSet<MachinePartKind>)> {
        let fragment = mien_json::parse(text, &mut Vec::new())?;
        let (mut edits, mut pasted, mut states) = (Vec::new(), PartSet::new(), BTreeMap::new());
        for (kind, entry, at) in unpack(&fragment, at) {
            let (name, mut value) = (self.unused_name(kind, &entry.key, &pasted), entry.value.to_value());
            match kind {
                _ if !value.is_object() => continue,
                MachinePartKind::State => {
                    let is_first = self.machine.states.is_empty() && states.is_empty();
                    edits.extend(is_first.then(|| Edit::Set(Pointer::to(["start"]), json!(name))));
                    states.insert(&*entry.key, name.clone());
                }
                MachinePartKind::Note => {}
                MachinePartKind::Transition => {
                    // An end that was not copied stays on the state of that name, if this machine has one.
                    let end = |key: &str| {
                        let old = entry.value.get(key)?.text()?;
                        states.get(old).cloned().or_else(|| self.machine.states.id(old).map(|_| old.to_owned()))
                    };
                    let Some((from, to)) = end("from").zip(end("to")) else { continue };
                    (value["from"], value["to"]) = (json!(from), json!(to));
                }
            }
            edits.push(Edit::Set(kind.pointer(&name), value));
            edits.extend(set_position(kind, &name, at));
            pasted.insert((kind, name));
        }
        (!pasted.is_empty()).then(|| (self.change_with_layout(label, edits), pasted))
    }
}
