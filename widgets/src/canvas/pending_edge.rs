//! An edge that is being connected, by dragging or by search.

use egui::Pos2;

use super::{EdgeEnd, PortRef};

/// An edge with one end following the pointer: a new edge, or an existing one being reconnected.
#[derive(Clone, Copy, PartialEq)]
pub struct PendingEdge {
    pub fixed: PortRef,
    pub loose_end: EdgeEnd,
    pub pos: Pos2,
    pub rewires: Option<u64>,
}

impl PendingEdge {
    /// Orders the fixed end and the loose end as (source, target).
    pub fn ends<T>(&self, fixed: T, loose: T) -> (T, T) {
        if self.loose_end == EdgeEnd::To { (fixed, loose) } else { (loose, fixed) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SearchPurpose {
    /// Add a node or a note, or jump to a node.
    Add,
    /// The edge was dropped on empty space, so new nodes are listed first.
    Extend(PendingEdge),
    /// Attach the edge. Existing nodes are listed first.
    Connect(PendingEdge),
}

impl SearchPurpose {
    pub fn wire(self) -> Option<PendingEdge> {
        match self {
            Self::Add => None,
            Self::Extend(wire) | Self::Connect(wire) => Some(wire),
        }
    }
}
