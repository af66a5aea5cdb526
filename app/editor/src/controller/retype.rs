//! Turns a node into one of another type, under the same name.

use mien_json::{Edit, number};
use serde_json::json;

use super::parts::redirect;
use super::{ControllerDocument, ControllerPartKind, ControllerUnit, InletRole, NodeType};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind};

impl ControllerDocument<'_> {
    /// A sum or a product keeps all the node's wires, and any other type the first. References to its parts become
    /// references to the node.
    pub fn retype(&self, unit: &ControllerUnit, node_type: NodeType) -> Change {
        let fed = unit.inlets.iter().filter(|inlet| inlet.role != InletRole::Weight);
        let sources: Vec<&str> = fed.clone().filter_map(|inlet| inlet.source.as_deref()).collect();
        let mut node = node_type.template(sources.first().copied(), &unit.name);
        match (node_type, fed.filter_map(|inlet| inlet.number).next().filter(|_| sources.is_empty())) {
            (NodeType::Sum, _) => node["terms"] = sources.iter().map(|source| json!({"of": source})).collect(),
            (NodeType::Product, _) => node["of"] = json!(sources),
            (_, Some(value)) if node.get("of").is_some() => node["of"] = number(value),
            _ => {}
        }

        let pointer = ControllerPartKind::Node.pointer(&unit.name);
        let old_keys = unit.node_type.into_iter().flat_map(NodeType::keys).filter(|key| node.get(key).is_none());
        let mut edits: Vec<_> = old_keys.map(|key| Edit::Remove(pointer.key(key))).collect();
        let fields = node.as_object().into_iter().flatten();
        edits.extend(fields.map(|(key, value)| Edit::Set(pointer.key(key), value.clone())));
        for part in unit.sources().skip(1) {
            edits.extend(redirect(self.document.root(), self.units, &part, &unit.name));
        }
        self.change_with_layout(&format!("Change the type of {}", unit.name), edits)
    }
}
