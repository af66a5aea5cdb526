//! The result of hit testing.

use egui::Rect;

use super::{CanvasItem, EdgeEnd, PortRef};

/// What lies under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CanvasHit {
    Item(CanvasItem),
    /// A port or a state's border, from which this end of a new edge can be dragged.
    Socket(PortRef, EdgeEnd),
    /// An end of an existing edge, which can be detached.
    EdgeEnd(u64, EdgeEnd),
    Number(NumberBox),
    /// The button that folds or unfolds a node.
    Fold(u64),
}

/// A number on a node, which can be dragged or typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberBox {
    pub input: PortRef,
    pub rect: Rect,
    pub value: f64,
}

impl CanvasHit {
    pub fn item(self) -> CanvasItem {
        match self {
            Self::Item(item) => item,
            Self::Socket(socket, _) | Self::Number(NumberBox { input: socket, .. }) => CanvasItem::Node(socket.node),
            Self::Fold(id) => CanvasItem::Node(id),
            Self::EdgeEnd(id, _) => CanvasItem::Edge(id),
        }
    }
}
