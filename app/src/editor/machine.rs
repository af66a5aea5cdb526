//! The changes that drawing a machine makes to its file.

use std::collections::{BTreeMap, BTreeSet};

use mien_model::unstable::ids::free_name;
use mien_model::unstable::json::{self, Edit, Member, Node, Pointer};
use mien_model::unstable::machine::Machine;
use mien_model::unstable::project::Document;
use serde_json::{Map, Value, json};

use super::Change;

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
pub type Position = [f32; 2];

/// A machine's file, and where its states are drawn.
pub struct Drawing<'a> {
    pub document: &'a Document,
    pub machine: &'a Machine,
    /// One for each state.
    pub positions: Vec<Position>,
}

impl Sort {
    pub fn key(self) -> &'static str {
        match self {
            Self::State => "states",
            Self::Transition => "transitions",
            Self::Note => "notes",
        }
    }

    pub fn pointer(self, name: &str) -> Pointer {
        Pointer::to([self.key(), name])
    }
}

impl Drawing<'_> {
    fn node(&self, pointer: &Pointer) -> Option<&Node> {
        self.document.root()?.at(pointer)
    }

    fn entries(&self, sort: Sort) -> &[Member] {
        self.node(&Pointer::to([sort.key()])).map_or(&[], Node::members)
    }

    fn free(&self, sort: Sort, wanted: &str, also_taken: &BTreeSet<Part>) -> String {
        free_name(wanted, |name| {
            self.node(&sort.pointer(name)).is_some() || also_taken.contains(&(sort, name.to_owned()))
        })
    }

    fn change(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        Change::new(label).edit(self.document.path(), edits)
    }

    /// States that the file does not place are written down too, so that it opens as it looks now.
    fn placing(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        let unplaced =
            self.machine.states.names().zip(&self.positions).filter(|(name, _)| self.node(&layout(name)).is_none());
        self.change(label, unplaced.map(|(name, &at)| Edit::Set(layout(name), point(at))).chain(edits))
    }

    pub fn move_parts(&self, label: &str, moves: impl IntoIterator<Item = (Part, Position)>) -> Change {
        let edits = moves.into_iter().map(|((sort, name), at)| match sort {
            Sort::Note => Edit::Set(sort.pointer(&name).key("at"), point(at)),
            _ => Edit::Set(layout(&name), point(at)),
        });
        self.placing(label, edits)
    }

    pub fn add_state(&self, name: &str, at: Position, is_end: bool, from: Option<&str>) -> Change {
        let state = if is_end { json!({"end": true}) } else { json!({}) };
        let mut edits = vec![Edit::Set(Sort::State.pointer(name), state), Edit::Set(layout(name), point(at))];
        edits.extend(self.machine.states.is_empty().then(|| Edit::Set(Pointer::to(["start"]), json!(name))));
        edits.extend(from.map(|from| self.new_transition(from, name).1));
        self.placing("Add a state", edits)
    }

    pub fn add_note(&self, text: &str, at: Position) -> (Change, Part) {
        let name = self.free(Sort::Note, "note 1", &BTreeSet::new());
        (
            self.change("Add a note", [Edit::Set(Sort::Note.pointer(&name), json!({"text": text, "at": point(at)}))]),
            (Sort::Note, name),
        )
    }

    pub fn connect(&self, from: &str, to: &str) -> (Change, Part) {
        let (name, edit) = self.new_transition(from, to);
        (self.change("Add a transition", [edit]), (Sort::Transition, name))
    }

    fn new_transition(&self, from: &str, to: &str) -> (String, Edit) {
        let name = self.free(Sort::Transition, &format!("to {to}"), &BTreeSet::new());
        let mut transition = json!({"from": from, "to": to});
        let exits = self.machine.states.get(from).map_or(&[][..], |state| &state.exits);
        if exits.iter().any(|&exit| !self.machine.transitions[exit].choice.weight.is_zero()) {
            transition["base"] = json!(NEW_BASE);
        }
        let edit = Edit::Set(Sort::Transition.pointer(&name), transition);
        (name, edit)
    }

    pub fn set(&self, label: &str, (sort, name): &Part, key: &str, value: &str) -> Change {
        self.change(label, [Edit::Set(sort.pointer(name).key(key), json!(value))])
    }

    /// The names of the transitions whose two ends `belongs` accepts.
    fn transitions_where(&self, parts: &BTreeSet<Part>, belongs: fn(bool, bool) -> bool) -> Vec<Part> {
        let is_chosen = |entry: &Member, end: &str| {
            entry
                .value
                .get(end)
                .and_then(Node::text)
                .is_some_and(|state| parts.contains(&(Sort::State, state.to_owned())))
        };
        let entries = self
            .entries(Sort::Transition)
            .iter()
            .filter(|entry| belongs(is_chosen(entry, "from"), is_chosen(entry, "to")));
        entries.map(|entry| (Sort::Transition, entry.key.to_string())).collect()
    }

    /// A state takes its transitions with it. If it was the start, the first state left becomes that.
    pub fn delete(&self, parts: &BTreeSet<Part>) -> Change {
        let attached = self.transitions_where(parts, |from, to| from || to);
        let mut edits: Vec<_> =
            parts.iter().chain(&attached).map(|(sort, name)| Edit::Remove(sort.pointer(name))).collect();
        edits.extend(parts.iter().filter(|(sort, _)| *sort == Sort::State).map(|(_, name)| Edit::Remove(layout(name))));
        let is_deleted = |name: &str| parts.contains(&(Sort::State, name.to_owned()));
        if self.machine.start.is_some_and(|start| is_deleted(self.machine.states.name(start))) {
            let heir = self.machine.states.names().find(|name| !is_deleted(name));
            edits.extend(heir.map(|heir| Edit::Set(Pointer::to(["start"]), json!(heir))));
        }
        self.change("Delete", edits)
    }

    /// The parts, and the transitions between the states among them, as a fragment of a machine file.
    pub fn copy(&self, parts: &BTreeSet<Part>) -> String {
        let parts: BTreeSet<_> =
            parts.iter().cloned().chain(self.transitions_where(parts, |from, to| from && to)).collect();
        let mut fragment = Map::new();
        for sort in [Sort::State, Sort::Transition, Sort::Note] {
            let chosen = self.entries(sort).iter().filter(|entry| parts.contains(&(sort, entry.key.to_string())));
            fragment.insert(sort.key().to_owned(), chosen.map(|entry| (&*entry.key, entry.value.to_value())).collect());
        }
        let placed = self
            .machine
            .states
            .names()
            .zip(&self.positions)
            .filter(|(name, _)| parts.contains(&(Sort::State, (*name).to_owned())));
        fragment.insert("layout".to_owned(), placed.map(|(name, &at)| (name, point(at))).collect());
        json::pretty(&fragment.into())
    }

    /// Adds a fragment under free names, with its top left at `at`, or else beside where it was copied from.
    pub fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, BTreeSet<Part>)> {
        let fragment = json::parse(text, &mut Vec::new())?;
        let entries = |sort: Sort| {
            fragment
                .get(sort.key())
                .map_or(&[][..], Node::members)
                .iter()
                .filter(|entry| entry.value.to_value().is_object())
        };
        let position = |sort: Sort, entry: &Member| {
            let pair = if sort == Sort::Note { entry.value.get("at") } else { fragment.at(&layout(&entry.key)) };
            [0, 1].map(|axis| pair.and_then(|pair| pair.items().get(axis)?.number()).unwrap_or_default() as f32)
        };
        let placed = [Sort::State, Sort::Note]
            .into_iter()
            .flat_map(|sort| entries(sort).map(move |entry| position(sort, entry)));
        let corner = placed.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default();
        let shift = at.map_or([40.0, 80.0], |at| [at[0] - corner[0], at[1] - corner[1]]);

        let (mut edits, mut pasted, mut states) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
        for (sort, entry) in [Sort::State, Sort::Transition, Sort::Note]
            .into_iter()
            .flat_map(|sort| entries(sort).map(move |entry| (sort, entry)))
        {
            let (name, mut value) = (self.free(sort, &entry.key, &pasted), entry.value.to_value());
            let [x, y] = position(sort, entry);
            match sort {
                Sort::State => {
                    edits.push(Edit::Set(layout(&name), point([x + shift[0], y + shift[1]])));
                    states.insert(&*entry.key, name.clone());
                }
                Sort::Note => value["at"] = point([x + shift[0], y + shift[1]]),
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
            pasted.insert((sort, name));
        }
        let first_state = entries(Sort::State).next().filter(|_| self.machine.states.is_empty());
        edits.extend(first_state.map(|entry| Edit::Set(Pointer::to(["start"]), json!(states.get(&*entry.key)))));
        (!pasted.is_empty()).then(|| (self.placing(label, edits), pasted))
    }
}

fn layout(state: &str) -> Pointer {
    Pointer::to(["layout", state])
}

fn point(at: Position) -> Value {
    at.iter().map(|&coordinate| json::number(f64::from(coordinate.round()))).collect()
}
