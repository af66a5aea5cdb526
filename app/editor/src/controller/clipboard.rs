//! Pasting nodes, so that the copies read each other and not their originals.

use std::collections::{BTreeMap, BTreeSet};

use mien_json::{Edit, JsonNode};
use serde_json::json;

use super::{ControllerDocument, ControllerPartKind, ControllerUnit, NodeType, groups, node_of};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet, Position, set_position, unpack};

impl ControllerDocument<'_> {
    /// An output that is already here is left out, since a channel can have only one.
    pub(super) fn paste_fragment(
        &self,
        label: &str,
        text: &str,
        at: Option<Position>,
    ) -> Option<(Change, PartSet<ControllerPartKind>)> {
        let fragment = mien_json::parse(text, &mut Vec::new())?;
        let (mut pasted, mut new_names, mut copies) = (PartSet::new(), BTreeMap::new(), Vec::new());
        for (kind, entry, at) in unpack(&fragment, at) {
            let name = self.unused_name(kind, &entry.key, &pasted);
            let is_wanted =
                if kind == ControllerPartKind::Output { name == *entry.key } else { !entry.value.members().is_empty() };
            if is_wanted {
                new_names.extend((kind == ControllerPartKind::Node).then(|| (&*entry.key, name.clone())));
                pasted.insert((kind, name.clone()));
                copies.push((kind, entry, name, at));
            }
        }
        let copied =
            |source: &str| Some(format!("{}{}", new_names.get(node_of(source))?, &source[node_of(source).len()..]));
        let present: BTreeSet<_> = self.units.iter().flat_map(ControllerUnit::sources).collect();
        let mut edits = Vec::new();
        for (kind, entry, name, at) in copies {
            edits.push(Edit::Set(kind.pointer(&name), entry.value.to_value()));
            edits.extend(set_position(kind, &name, at));
            let unit = ControllerUnit::read(&fragment, kind, &entry.key, self.editor.draft());
            for mut inlet in unit.inlets {
                inlet.pointer.0[..2].clone_from_slice(&kind.pointer(&name).0);
                // A source that was not copied stays connected, if this controller has a node of that name.
                edits.extend(inlet.source.as_deref().and_then(|source| match copied(source) {
                    Some(copy) => Some(inlet.set(json!(copy))),
                    None => (!present.contains(source)).then(|| inlet.unwire()),
                }));
            }
            let echoed = entry.value.get("node").filter(|_| unit.node_type == Some(NodeType::Other));
            let echoed = echoed.and_then(JsonNode::text).and_then(copied);
            edits.extend(echoed.map(|copy| Edit::Set(kind.pointer(&name).key("node"), json!(copy))));
        }
        for entry in ControllerPartKind::Group.entries(Some(&fragment)) {
            let copy = |(kind, name): (ControllerPartKind, String)| match kind {
                ControllerPartKind::Node => Some((kind, new_names.get(&*name)?.clone())),
                _ => Some((kind, name)).filter(|part| pasted.contains(part)),
            };
            let members: PartSet<_> = entry.value.items().iter().filter_map(groups::member).filter_map(copy).collect();
            if !members.is_empty() {
                let name = self.unused_name(ControllerPartKind::Group, &entry.key, &pasted);
                edits.push(Edit::Set(ControllerPartKind::Group.pointer(&name), groups::listed(&members)));
                pasted.insert((ControllerPartKind::Group, name));
            }
        }
        (!pasted.is_empty()).then(|| (self.change_with_layout(label, edits), pasted))
    }
}
