//! Pasting states, transitions and notes into a machine.

use std::collections::BTreeMap;

use mien_json::{Content, Edit, JsonNode, Pointer};
use serde_json::{Value, json};

use super::{MachineDocument, MachinePartKind, leaves_anywhere, routes};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet, Position, set_position, unpack};

impl MachineDocument<'_> {
    pub(super) fn paste_fragment(
        &self,
        label: &str,
        fragment: &JsonNode,
        at: Option<Position>,
    ) -> Option<(Change, PartSet<MachinePartKind>)> {
        let mut parts = unpack::<MachinePartKind>(fragment, at);
        parts.retain(|(_, entry, _)| matches!(entry.value.content, Content::Object(_)));
        // States can name each other in any order, so they all get their names first.
        let (mut pasted, mut states) = (PartSet::new(), BTreeMap::new());
        for (kind, entry, _) in parts.iter().filter(|(kind, ..)| *kind == MachinePartKind::State) {
            let name = self.unused_name(*kind, &entry.key, &pasted);
            pasted.insert((*kind, name.clone()));
            states.insert(&*entry.key, name);
        }
        let (mut edits, mut first_leaf) = (Vec::new(), None);
        for (kind, entry, at) in parts {
            let mut value = entry.value.to_value();
            let named = |key: &str| entry.value.get(key)?.text();
            let copied = |key: &str| states.get(named(key)?).cloned();
            // A state that was not copied stands for the one of that name, if this machine has one.
            let own = |key: &str| self.machine.states.id(named(key)?);
            let name = match kind {
                MachinePartKind::State => {
                    let kept =
                        || own("in").filter(|&id| self.machine.states[id].is_parent).map(|id| self.name(id).to_owned());
                    set_or_remove(&mut value, "in", copied("in").or_else(kept));
                    set_or_remove(&mut value, "start", copied("start"));
                    first_leaf = first_leaf.or(named("start").is_none().then(|| states[&*entry.key].clone()));
                    states[&*entry.key].clone()
                }
                MachinePartKind::Transition => {
                    let [from, to] =
                        ["from", "to"].map(|key| copied(key).or_else(|| Some(self.name(own(key)?).to_owned())));
                    if to.is_none() || from.is_none() && !leaves_anywhere(&entry.value) {
                        continue;
                    }
                    set_or_remove(&mut value, "from", from);
                    set_or_remove(&mut value, "to", to);
                    let name = self.unused_name(kind, &entry.key, &pasted);
                    // With an end left behind, the copy would lie on its original or bend the wrong way.
                    let has_both_ends = copied("from").is_some() && copied("to").is_some();
                    let route = fragment.at(&routes::pointer(&entry.key)).filter(|_| has_both_ends);
                    edits.extend(route.map(|route| Edit::Set(routes::pointer(&name), route.to_value())));
                    name
                }
                MachinePartKind::Note | MachinePartKind::Anywhere => self.unused_name(kind, &entry.key, &pasted),
            };
            edits.push(Edit::Set(kind.pointer(&name), value));
            edits.extend(set_position(kind, &name, at));
            pasted.insert((kind, name));
        }
        let start = first_leaf.filter(|_| self.machine.states.is_empty());
        edits.extend(start.map(|start| Edit::Set(Pointer::to(["start"]), json!(start))));
        (!pasted.is_empty()).then(|| (self.change_with_layout(label, edits), pasted))
    }
}

fn set_or_remove(entry: &mut Value, key: &str, name: Option<String>) {
    let Value::Object(fields) = entry else { return };
    match name {
        Some(name) => fields.insert(key.to_owned(), json!(name)),
        None => fields.shift_remove(key),
    };
}
