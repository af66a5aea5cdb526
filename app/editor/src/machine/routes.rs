//! The bends and label places that a machine's `routes` gives its transitions.

use mien_json::{Edit, Pointer};

use super::{MachineDocument, MachinePartKind};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, Position, point};

pub(super) const KEY: &str = "routes";

pub(super) fn pointer(transition: &str) -> Pointer {
    Pointer::to([KEY, transition])
}

/// The edits, and those that remove or rename a route along with its transition.
pub(super) fn following(edits: impl IntoIterator<Item = Edit>) -> Vec<Edit> {
    let route_of = |entry: &Pointer| {
        entry.key_at(1).filter(|name| *entry == MachinePartKind::Transition.pointer(name)).map(pointer)
    };
    let with_route = |edit: Edit| {
        let also = match &edit {
            Edit::Remove(entry) => route_of(entry).map(Edit::Remove),
            Edit::RenameKey(entry, name) => route_of(entry).map(|route| Edit::RenameKey(route, name.clone())),
            Edit::Set(..) | Edit::MoveUp(_) => None,
        };
        [edit].into_iter().chain(also)
    };
    edits.into_iter().flat_map(with_route).collect()
}

impl MachineDocument<'_> {
    pub fn bend(&self, transition: &str, offset: Position) -> Change {
        self.change("Bend a transition", [Edit::Set(pointer(transition).key("bend"), point(offset))])
    }

    pub fn move_label(&self, transition: &str, offset: Position) -> Change {
        self.change("Move a label", [Edit::Set(pointer(transition).key("label"), point(offset))])
    }

    pub fn has_route(&self, transition: &str) -> bool {
        self.node(&pointer(transition)).is_some()
    }

    pub fn reset_routes(&self, transitions: &[&str]) -> Change {
        self.change("Reset the curve and label", transitions.iter().map(|name| Edit::Remove(pointer(name))))
    }
}
