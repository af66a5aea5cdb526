//! How the canvas and its caller refer to nodes, edges, notes and ports.

use egui::{Pos2, Vec2};

/// Something that can be selected, by its id. Ids need only be unique within their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CanvasItem {
    Node(u64),
    Edge(u64),
    Note(u64),
}

/// A sticky note.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub id: u64,
    pub text: String,
    /// The centre, in canvas units.
    pub pos: Pos2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeEnd {
    From,
    To,
}

impl EdgeEnd {
    #[must_use]
    pub fn opposite(self) -> Self {
        if self == Self::From { Self::To } else { Self::From }
    }
}

/// What of an edge can be dragged into place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutePart {
    Bend,
    Label,
}

/// One step of a drag of a [`RoutePart`], with its new offset. Every drag ends in `Dropped` or `Cancelled`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouteEdit {
    Dragged(Vec2),
    Dropped(Vec2),
    Cancelled,
}

/// A node's id and the index of one of its ports. A state has only port 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PortRef {
    pub node: u64,
    pub port: usize,
}

/// The item and position for which a context menu was opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MenuRequest {
    /// The item under the pointer, which is also selected.
    pub item: Option<CanvasItem>,
    pub pos_in_canvas: Pos2,
}
