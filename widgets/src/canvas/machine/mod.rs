//! A state machine on the canvas.

mod graph;
mod measure;
mod paint;
mod paint_edges;
mod route;

use std::hash::{DefaultHasher, Hash};

use egui::{Context, Pos2, Rect, Vec2, vec2};
pub use graph::{MachineAction, MachineDiagram, StateNode, TransitionEdge};

use super::accessibility::joined;
use super::diagram::{EdgeInfo, NodeInfo, SearchChoice};
use super::geometry::{MIN_HANDLE_ZOOM, REACH};
use super::hit::CanvasHit;
use super::measure::TextMeasurer;
use super::paint_context::PaintContext;
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::shapes::GraphShapes;
use super::{CanvasAction, CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, Note, PortRef};
use crate::Icon;
use crate::controls::search::SearchRow;
use crate::paint::occupancy::Occupancy;

impl CanvasGraph for MachineDiagram<'_> {
    type Action = MachineAction;
    const NOUN: &'static str = "state";
    const OPENS_READABLE: bool = false;
    const NEW_NODE_SIZE: Vec2 = vec2(140.0, 64.0);

    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn edge_count(&self) -> usize {
        self.edges.len()
    }

    fn node(&self, index: usize) -> NodeInfo<'_> {
        let node = &self.nodes[index];
        NodeInfo { id: node.id, name: &node.name, pos: node.pos, is_lit: !node.badge.is_empty() }
    }

    fn edge(&self, index: usize) -> EdgeInfo<'_> {
        let edge = &self.edges[index];
        EdgeInfo { id: edge.id, from: (edge.from, 0), to: (edge.to, 0), name: Some(&edge.name) }
    }

    fn notes(&self) -> &[Note] {
        self.notes
    }

    fn hash_shapes(&self, hasher: &mut DefaultHasher) {
        self.nodes.iter().for_each(|node| (node.is_start, node.caption.is_empty()).hash(hasher));
        for edge in self.edges {
            let widths = [measure::value_width(&edge.value), measure::detail_width(&edge.detail)].map(f32::to_bits);
            (widths, &edge.blocked).hash(hasher);
        }
    }

    fn shapes(&self, ctx: &Context, measurer: &mut TextMeasurer, centres: &[Pos2], notes: &[Rect]) -> GraphShapes {
        let rect = |(node, &centre)| Rect::from_center_size(centre, measurer.node(ctx, node));
        let nodes: Vec<_> = self.nodes.iter().zip(centres).map(rect).collect();
        let label_sizes: Vec<_> = self.edges.iter().map(|edge| measurer.label(ctx, edge)).collect();
        let footprints = self.nodes.iter().zip(&nodes).map(|(node, &(mut rect))| {
            rect.min.x -= if node.is_start { measure::START_MARKER_LENGTH } else { 0.0 };
            rect.max.y += if node.caption.is_empty() { 0.0 } else { measure::CAPTION_HEIGHT };
            rect
        });
        let mut taken = Occupancy::default();
        footprints.clone().chain(notes.iter().copied()).for_each(|rect| taken.insert(rect));
        let routes = route::route_all(self.edges, &label_sizes, &nodes, taken);
        let bounds = footprints.chain(routes.iter().flatten().map(|route| route.label)).reduce(Rect::union);
        GraphShapes { nodes, routes, bounds }
    }

    fn min_zooms(is_large: bool) -> (f32, f32) {
        if is_large { (0.75, 0.4) } else { (0.4, 0.33) }
    }

    fn hit(frame: &CanvasFrame<'_, Self>, pos: Pos2) -> Option<CanvasHit> {
        let (geometry, graph, zoom) = (&frame.state.geometry, frame.graph, frame.camera.zoom());
        let has_handles = zoom >= MIN_HANDLE_ZOOM;
        let rim_of = |index: usize| CanvasHit::Socket(PortRef { node: graph.nodes[index].id, port: 0 }, EdgeEnd::From);
        let body = geometry.node_at(pos, 0.0).map(|index| {
            let is_on_rim = has_handles && !geometry.nodes[index].shrink(4.0).contains(pos);
            if is_on_rim { rim_of(index) } else { CanvasHit::Item(CanvasItem::Node(graph.nodes[index].id)) }
        });
        let label = || {
            let index =
                geometry.routes.iter().rposition(|route| route.is_some_and(|route| route.label.contains(pos)))?;
            geometry.detail(&frame.camera).has_labels.then(|| CanvasHit::Item(CanvasItem::Edge(graph.edges[index].id)))
        };
        body.or_else(label).or_else(|| geometry.node_at(pos, REACH / zoom).filter(|_| has_handles).map(rim_of))
    }

    fn drop_target(frame: &CanvasFrame<'_, Self>, wire: &PendingEdge) -> Option<PortRef> {
        frame.state_near(wire.pos).map(|index| PortRef { node: frame.graph.nodes[index].id, port: 0 })
    }

    fn attach(frame: &mut CanvasFrame<'_, Self>, wire: &PendingEdge, target: Option<PortRef>) {
        let Some(target) = target else { return };
        let (from, to) = wire.ends(wire.fixed.node, target.node);
        match wire.rewires {
            None => frame.emit(MachineAction::Connect { from, to }),
            Some(edge) if frame.socket_at_end(edge, wire.loose_end).is_some_and(|current| current != target) => {
                frame.emit(MachineAction::Reconnect { edge, end: wire.loose_end, node: target.node });
            }
            Some(_) => {}
        }
    }

    fn find(
        frame: &CanvasFrame<'_, Self>,
        purpose: SearchPurpose,
        pos: Pos2,
        query: &str,
    ) -> Vec<(SearchChoice<Self>, SearchRow<'static>)> {
        let (nodes, wire) = (frame.graph.nodes, purpose.wire());
        let is_taken = |name: &str| nodes.iter().any(|node| node.name == name);
        let mut fresh = Vec::new();
        if wire.is_none_or(|wire| wire.rewires.is_none() && wire.loose_end == EdgeEnd::To) && !is_taken(query) {
            let numbered = || (nodes.len() + 1..).map(|number| format!("state {number}")).find(|name| !is_taken(name));
            let name = if query.is_empty() { numbered().unwrap_or_default() } else { query.to_owned() };
            for (kind, icon, is_end) in [("state", Icon::State, false), ("end state", Icon::EndState, true)] {
                let from = wire.map(|wire| wire.fixed.node);
                let action = MachineAction::AddState { name: name.clone(), pos, is_end, from };
                fresh.push((
                    SearchChoice::Act(CanvasAction::Own(action)),
                    SearchRow::new(format!("New {kind} “{name}”"), Some(icon)),
                ));
            }
        }
        fresh.extend(wire.is_none().then(|| frame.offer_note(pos, query)));
        let existing = frame.offer_nodes(wire, query);
        let prefers_existing = is_taken(query) || matches!(purpose, SearchPurpose::Connect(_));
        if prefers_existing { [existing, fresh] } else { [fresh, existing] }.into_iter().flatten().collect()
    }

    fn paint(frame: &CanvasFrame<'_, Self>, paint_cx: &PaintContext) {
        frame.paint_edges(paint_cx);
        frame.paint_labels(paint_cx);
        frame.paint_nodes(paint_cx);
        frame.paint_pending_edge(paint_cx);
        frame.paint_handles(paint_cx);
        if frame.graph.edges.iter().any(|edge| edge.heat.is_some()) {
            frame.paint_legend(paint_cx, "Heat", ["0", frame.graph.hottest.unwrap_or("100%")], |chance| {
                paint_cx.theme.heat(chance)
            });
        }
    }

    fn tooltip(frame: &CanvasFrame<'_, Self>, hit: CanvasHit, paint_cx: &PaintContext) -> Option<String> {
        frame.tooltip(hit, paint_cx)
    }

    fn accessible_text(&self, item: CanvasItem, index: usize) -> (String, String) {
        let stop = |breakpoint| if breakpoint == Some(true) { "Has a breakpoint" } else { "" };
        if let CanvasItem::Node(_) = item {
            let node = &self.nodes[index];
            let start = if node.is_start { "Start" } else { "" };
            let end = if node.is_end { "End" } else { "" };
            let problem = node.problem.as_ref().map_or("", |(_, message)| message);
            let description = joined(
                ". ",
                &[start, end, &node.tags.join(", "), &node.caption, &node.badge, problem, stop(node.breakpoint)],
            );
            return (format!("State {}", node.name), description);
        }
        let (edge, name) = (&self.edges[index], |index: usize| self.nodes.get(index).map_or("", |node| &node.name));
        let comma = if edge.value.is_empty() { "" } else { ", " };
        let ends = format!("From {} to {}", name(edge.from), name(edge.to));
        (
            format!("Transition {}{comma}{}", edge.name, edge.value),
            joined(". ", &[&ends, edge.second_row(), stop(edge.breakpoint)]),
        )
    }

    fn handles(frame: &CanvasFrame<'_, Self>, index: usize, is_selected: bool) -> Vec<(String, Pos2)> {
        let handle = || ("Connection handle".to_owned(), frame.state.geometry.nodes[index].right_center());
        is_selected.then(handle).into_iter().collect()
    }
}

impl CanvasFrame<'_, MachineDiagram<'_>> {
    /// The index of the state that a wire dropped at `pos` would attach to.
    fn state_near(&self, pos: Pos2) -> Option<usize> {
        self.state.geometry.node_at(pos, 10.0 / self.camera.zoom())
    }
}
