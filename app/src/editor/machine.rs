//! The changes that drawing a machine makes to its file.

use std::collections::BTreeMap;

use mien_model::unstable::json::{self, Edit, Member, Node, Pointer};
use mien_model::unstable::machine::Machine;
use mien_model::unstable::project::Document;
use serde_json::json;

use super::Change;
use super::sheet::{PartSort, Parts, Position, Sheet, put, removal, unpack};

/// Gives a new transition a fair chance beside others that already have weights.
const NEW_BASE: f64 = 0.5;

/// The sorts of thing on a machine's canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    State,
    Transition,
    Note,
}

pub type Part = (Sort, String);

/// A machine's file, and where its states are drawn.
pub struct Drawing<'a> {
    pub document: &'a Document,
    pub machine: &'a Machine,
    /// One for each state.
    pub positions: Vec<Position>,
}

impl PartSort for Sort {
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

impl Drawing<'_> {
    pub fn add_state(&self, name: &str, at: Position, is_end: bool, from: Option<&str>) -> Change {
        let state = if is_end { json!({"end": true}) } else { json!({}) };
        let mut edits = vec![Edit::Set(Sort::State.pointer(name), state)];
        edits.extend(put(Sort::State, name, at));
        edits.extend(self.machine.states.is_empty().then(|| Edit::Set(Pointer::to(["start"]), json!(name))));
        edits.extend(from.map(|from| self.new_transition(from, name).1));
        self.placing("Add a state", edits)
    }

    pub fn connect(&self, from: &str, to: &str) -> (Change, Part) {
        let (name, edit) = self.new_transition(from, to);
        (self.change("Add a transition", [edit]), (Sort::Transition, name))
    }

    fn new_transition(&self, from: &str, to: &str) -> (String, Edit) {
        let name = self.free(Sort::Transition, &format!("to {to}"), &Parts::new());
        let mut transition = json!({"from": from, "to": to});
        let exits = self.machine.states.get(from).map_or(&[][..], |state| &state.exits);
        if exits.iter().any(|&exit| !self.machine.transitions[exit].choice.weight.is_zero()) {
            transition["base"] = json!(NEW_BASE);
        }
        let edit = Edit::Set(Sort::Transition.pointer(&name), transition);
        (name, edit)
    }

    /// The names of the transitions whose two ends `belongs` accepts.
    fn transitions_where(&self, parts: &Parts<Sort>, belongs: fn(bool, bool) -> bool) -> Vec<Part> {
        let is_chosen = |entry: &Member, end: &str| {
            entry
                .value
                .get(end)
                .and_then(Node::text)
                .is_some_and(|state| parts.contains(&(Sort::State, state.to_owned())))
        };
        let entries = Sort::Transition.entries(self.document.root());
        let entries = entries.filter(|entry| belongs(is_chosen(entry, "from"), is_chosen(entry, "to")));
        entries.map(|entry| (Sort::Transition, entry.key.to_string())).collect()
    }
}

impl Sheet for Drawing<'_> {
    type Sort = Sort;
    const PASTE_ADVICE: &'static str = "Copy states, or transitions whose states this machine has.";

    fn document(&self) -> &Document {
        self.document
    }

    fn places(&self) -> impl Iterator<Item = (Sort, &str, Position)> {
        self.machine.states.names().zip(&self.positions).map(|(name, &at)| (Sort::State, name, at))
    }

    /// A state takes its transitions with it. If it was the start, the first state left becomes that.
    fn delete(&self, parts: &Parts<Sort>) -> Change {
        let attached = self.transitions_where(parts, |from, to| from || to);
        let mut edits: Vec<_> = parts.iter().chain(&attached).flat_map(|(sort, name)| removal(*sort, name)).collect();
        let is_deleted = |name: &str| parts.contains(&(Sort::State, name.to_owned()));
        if self.machine.start.is_some_and(|start| is_deleted(self.machine.states.name(start))) {
            let heir = self.machine.states.names().find(|name| !is_deleted(name));
            edits.extend(heir.map(|heir| Edit::Set(Pointer::to(["start"]), json!(heir))));
        }
        self.change("Delete", edits)
    }

    /// The transitions between the states go with them.
    fn copy(&self, parts: &Parts<Sort>) -> String {
        self.fragment(&parts.iter().cloned().chain(self.transitions_where(parts, |from, to| from && to)).collect())
    }

    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, Parts<Sort>)> {
        let fragment = json::parse(text, &mut Vec::new())?;
        let (mut edits, mut pasted, mut states) = (Vec::new(), Parts::new(), BTreeMap::new());
        for (sort, entry, at) in unpack(&fragment, at) {
            let (name, mut value) = (self.free(sort, &entry.key, &pasted), entry.value.to_value());
            match sort {
                _ if !value.is_object() => continue,
                Sort::State => {
                    let is_first = self.machine.states.is_empty() && states.is_empty();
                    edits.extend(is_first.then(|| Edit::Set(Pointer::to(["start"]), json!(name))));
                    states.insert(&*entry.key, name.clone());
                }
                Sort::Note => {}
                Sort::Transition => {
                    // An end that was not copied stays on the state of that name, if this machine has one.
                    let end = |key: &str| {
                        let old = entry.value.get(key)?.text()?;
                        states.get(old).cloned().or_else(|| self.machine.states.id(old).map(|_| old.to_owned()))
                    };
                    let Some((from, to)) = end("from").zip(end("to")) else { continue };
                    (value["from"], value["to"]) = (json!(from), json!(to));
                }
            }
            edits.push(Edit::Set(sort.pointer(&name), value));
            edits.extend(put(sort, &name, at));
            pasted.insert((sort, name));
        }
        (!pasted.is_empty()).then(|| (self.placing(label, edits), pasted))
    }
}
