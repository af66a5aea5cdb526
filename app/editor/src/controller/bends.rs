//! The bends of a controller's wires. Each is kept in `layout` as `SOURCE → READER.bend`, which no node or output is called.

use std::collections::BTreeSet;

use mien_json::{Edit, JsonNode, Pointer};

use super::{ControllerDocument, ControllerPart, ControllerUnit};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, Position, point};

const ARROW: &str = " → ";
const SUFFIX: &str = ".bend";

fn key([source, reader]: &[String; 2]) -> String {
    format!("{source}{ARROW}{reader}{SUFFIX}")
}

fn pointer(key: &str) -> Pointer {
    Pointer::to(["layout", key])
}

impl ControllerUnit {
    /// What the wire into an inlet leaves, and this unit's key in `layout`.
    fn wire_ends(&self, inlet: usize) -> Option<[String; 2]> {
        Some([self.inlets[inlet].source.clone()?, self.kind.layout_key(&self.name)?])
    }

    /// The key in `layout` of the bend of the wire into an inlet.
    pub fn bend_key(&self, inlet: usize) -> Option<String> {
        self.wire_ends(inlet).as_ref().map(key)
    }
}

/// The edits that keep the bends with their wires, when a node, a `node.part` or an `.output` gets a new name.
pub(crate) fn renamed_bends(root: Option<&JsonNode>, units: &[ControllerUnit], old: &str, new: &str) -> Vec<Edit> {
    let renamed = |end: &String| match end.strip_prefix(old) {
        Some(rest) if rest.is_empty() || rest.starts_with('.') => format!("{new}{rest}"),
        _ => end.clone(),
    };
    let wires = units.iter().flat_map(|unit| (0..unit.inlets.len()).filter_map(|inlet| unit.wire_ends(inlet)));
    let keys: BTreeSet<_> = wires.map(|ends| [key(&ends), key(&ends.each_ref().map(renamed))]).collect();
    let moved = keys.into_iter().filter(|[old, new]| old != new).filter_map(|[old, new]| {
        let bend = root?.at(&pointer(&old))?.to_value();
        Some([Edit::Set(pointer(&new), bend), Edit::Remove(pointer(&old))])
    });
    moved.flatten().collect()
}

impl ControllerDocument<'_> {
    /// With no offset, the wire takes its own curve again.
    pub fn bend(&self, wire: &ControllerPart, offset: Option<Position>) -> Option<Change> {
        let place = pointer(&self.bend_key(wire)?);
        Some(match offset {
            Some(offset) => self.change("Bend a wire", [Edit::Set(place, point(offset))]),
            None => self.change("Reset the curve", [Edit::Remove(place)]),
        })
    }

    pub fn is_bent(&self, wire: &ControllerPart) -> bool {
        self.bend_key(wire).is_some_and(|key| self.node(&pointer(&key)).is_some())
    }

    fn bend_key(&self, wire: &ControllerPart) -> Option<String> {
        self.wires().find(|(part, ..)| part == wire).and_then(|(_, unit, inlet)| unit.bend_key(inlet))
    }

    /// The edits that remove every bend but those of the wires that `stays` passes.
    pub(super) fn without_bends(&self, stays: impl Fn(&ControllerUnit, usize) -> bool) -> Vec<Edit> {
        let staying = self.wires().filter(|&(_, unit, inlet)| stays(unit, inlet));
        let kept: BTreeSet<_> = staying.filter_map(|(_, unit, inlet)| unit.bend_key(inlet)).collect();
        let keys =
            self.node(&Pointer::to(["layout"])).map_or(&[][..], JsonNode::members).iter().map(|entry| &*entry.key);
        let bends = keys.filter(|key| key.ends_with(SUFFIX) && key.contains(ARROW) && !key.starts_with('.'));
        bends.filter(|key| !kept.contains(*key)).map(|key| Edit::Remove(pointer(key))).collect()
    }
}
