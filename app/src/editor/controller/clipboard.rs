//! Pasting nodes, so that the copies read each other and not their originals.

use std::collections::{BTreeMap, BTreeSet};

use mien_model::unstable::json::{self, Edit, Node};
use serde_json::json;

use super::{Drawing, NodeType, Sort, Unit, node_of};
use crate::editor::Change;
use crate::editor::sheet::{PartSort, Parts, Position, Sheet, put, unpack};

impl Drawing<'_> {
    /// An output that is already here is left out, since a channel can have only one.
    pub(super) fn paste_fragment(
        &self,
        label: &str,
        text: &str,
        at: Option<Position>,
    ) -> Option<(Change, Parts<Sort>)> {
        let fragment = json::parse(text, &mut Vec::new())?;
        let (mut pasted, mut new_names, mut copies) = (Parts::new(), BTreeMap::new(), Vec::new());
        for (sort, entry, at) in unpack(&fragment, at) {
            let name = self.free(sort, &entry.key, &pasted);
            let is_wanted = if sort == Sort::Output { name == *entry.key } else { !entry.value.members().is_empty() };
            if is_wanted {
                new_names.extend((sort == Sort::Node).then(|| (&*entry.key, name.clone())));
                pasted.insert((sort, name.clone()));
                copies.push((sort, entry, name, at));
            }
        }
        let copied =
            |source: &str| Some(format!("{}{}", new_names.get(node_of(source))?, &source[node_of(source).len()..]));
        let present: BTreeSet<_> = self.units.iter().flat_map(Unit::sources).collect();
        let mut edits = Vec::new();
        for (sort, entry, name, at) in copies {
            edits.push(Edit::Set(sort.pointer(&name), entry.value.to_value()));
            edits.extend(put(sort, &name, at));
            let unit = Unit::read(&fragment, sort, &entry.key, self.editor.draft());
            for mut inlet in unit.inlets {
                inlet.pointer.0[..2].clone_from_slice(&sort.pointer(&name).0);
                // What was not copied is still read, if this controller has something of that name.
                edits.extend(inlet.source.as_deref().and_then(|source| match copied(source) {
                    Some(copy) => Some(inlet.set(json!(copy))),
                    None => (!present.contains(source)).then(|| inlet.unwire()),
                }));
            }
            let echoed = entry.value.get("node").filter(|_| unit.node_type == Some(NodeType::Other));
            let echoed = echoed.and_then(Node::text).and_then(copied);
            edits.extend(echoed.map(|copy| Edit::Set(sort.pointer(&name).key("node"), json!(copy))));
        }
        (!pasted.is_empty()).then(|| (self.placing(label, edits), pasted))
    }
}
