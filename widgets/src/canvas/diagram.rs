//! The trait that each kind of graph implements to be shown on the canvas.

use std::collections::BTreeSet;
use std::hash::DefaultHasher;

use egui::{Context, Pos2, Rect, Vec2};

use super::hit::CanvasHit;
use super::item::{CanvasItem, Note, PortRef, RouteEdit, RoutePart};
use super::measure::TextMeasurer;
use super::paint_context::PaintContext;
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::shapes::GraphShapes;
use super::{CanvasAction, CanvasFrame};
use crate::controls::NumberEdit;
use crate::controls::search::SearchRow;

pub(super) struct NodeInfo<'a> {
    pub id: u64,
    pub name: &'a str,
    pub pos: Pos2,
    /// Whether it is highlighted on the minimap.
    pub is_lit: bool,
}

pub(super) struct EdgeInfo<'a> {
    pub id: u64,
    /// Each is a node's index, and a port.
    pub from: (usize, usize),
    pub to: (usize, usize),
    /// `None` for a controller's wires.
    pub name: Option<&'a str>,
}

/// A graph that the canvas can show and edit. Nodes and edges are addressed by index.
pub(super) trait CanvasGraph: Copy {
    type Action;
    /// The word for a node in messages, such as "state".
    const NOUN: &'static str;
    /// The room that a new node needs.
    const NEW_NODE_SIZE: Vec2;

    /// Whether a graph too large to read when fitted opens zoomed in.
    fn opens_readable(&self) -> bool;
    /// The node that it then opens on. With `None`, it is the most connected one.
    fn start_node(&self) -> Option<usize> {
        None
    }
    fn node_count(&self) -> usize;
    fn edge_count(&self) -> usize;
    fn node(&self, index: usize) -> NodeInfo<'_>;
    fn edge(&self, index: usize) -> EdgeInfo<'_>;
    fn notes(&self) -> &[Note];

    /// The nodes that this one lies within, and moves with.
    fn holders(&self, _index: usize) -> impl Iterator<Item = usize> {
        std::iter::empty()
    }

    /// The action for a click on a node's fold button.
    fn fold(_node: u64) -> Option<Self::Action> {
        None
    }

    /// Whether a node moves when `selection` does.
    fn is_carried(&self, index: usize, selection: &BTreeSet<CanvasItem>) -> bool {
        let mut nodes = [index].into_iter().chain(self.holders(index));
        nodes.any(|each| selection.contains(&CanvasItem::Node(self.node(each).id)))
    }

    /// Hashes everything that [`Self::shapes`] reads, except ids, names, positions and edge ends, which the canvas
    /// hashes.
    fn hash_shapes(&self, hasher: &mut DefaultHasher);
    fn shapes(&self, ctx: &Context, measurer: &mut TextMeasurer, centres: &[Pos2], notes: &[Rect]) -> GraphShapes;
    /// The minimum zoom at which all labels are drawn, and the minimum for node names.
    fn min_zooms(is_large: bool) -> (f32, f32);

    /// The node, port or label at a point in canvas units.
    fn hit(frame: &CanvasFrame<'_, Self>, pos: Pos2) -> Option<CanvasHit>;
    /// Where the wire would attach, if it were dropped now.
    fn drop_target(frame: &CanvasFrame<'_, Self>, wire: &PendingEdge) -> Option<PortRef>;
    /// Attaches the free end of a dragged edge. `target` is `None` if an existing edge was dropped on empty space.
    fn attach(frame: &mut CanvasFrame<'_, Self>, wire: &PendingEdge, target: Option<PortRef>);
    /// The search results, best first. `pos` is where a new item would go.
    fn find(
        frame: &CanvasFrame<'_, Self>,
        purpose: SearchPurpose,
        pos: Pos2,
        query: &str,
    ) -> Vec<(SearchChoice<Self>, SearchRow<'static>)>;

    /// The action for a double click on a node. With `None`, the double click renames it.
    fn open(&self, _index: usize) -> Option<Self::Action> {
        None
    }

    fn edit_number(_input: PortRef, _edit: NumberEdit) -> Option<Self::Action> {
        None
    }

    /// The action for a drag of an edge.
    fn edit_route(edge: u64, part: RoutePart, edit: RouteEdit) -> Self::Action;

    /// Paints what lies under the notes.
    fn paint_backdrop(_frame: &CanvasFrame<'_, Self>, _paint_cx: &PaintContext) {}
    /// Paints the edges, the nodes and the legend.
    fn paint(frame: &CanvasFrame<'_, Self>, paint_cx: &PaintContext);
    fn tooltip(frame: &CanvasFrame<'_, Self>, hit: CanvasHit, paint_cx: &PaintContext) -> Option<String>;
    /// The accessible label and description of a node or an edge.
    fn accessible_text(&self, item: CanvasItem, index: usize) -> (String, String);
    /// The parts of a node that can be pointed at, in canvas units, with their labels.
    fn handles(frame: &CanvasFrame<'_, Self>, index: usize, is_selected: bool) -> Vec<(String, Pos2)>;

    fn nodes(&self) -> impl Iterator<Item = NodeInfo<'_>> {
        (0..self.node_count()).map(|index| self.node(index))
    }

    fn edges(&self) -> impl Iterator<Item = EdgeInfo<'_>> {
        (0..self.edge_count()).map(|index| self.edge(index))
    }

    fn items(&self) -> impl Iterator<Item = CanvasItem> {
        let (nodes, edges) =
            (self.nodes().map(|node| CanvasItem::Node(node.id)), self.edges().map(|edge| CanvasItem::Edge(edge.id)));
        nodes.chain(edges).chain(self.notes().iter().map(|note| CanvasItem::Note(note.id)))
    }
}

pub(super) enum SearchChoice<D: CanvasGraph> {
    Act(CanvasAction<D::Action>),
    Attach(PendingEdge, PortRef),
    GoTo(u64),
}
