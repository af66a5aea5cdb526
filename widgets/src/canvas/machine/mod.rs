//! A state machine on the canvas.

mod graph;
mod label_places;
mod layout;
mod loops;
mod measure;
mod nesting;
mod paint;
mod paint_boxes;
mod paint_edges;
mod route;

use std::hash::{DefaultHasher, Hash};

use egui::{Context, Pos2, Rect, Vec2, vec2};
pub use graph::{EdgeTrigger, MachineAction, MachineDiagram, StateKind, StateNode, TransitionEdge};

use super::accessibility::joined;
use super::diagram::{EdgeInfo, NodeInfo, SearchChoice};
use super::geometry::{MIN_HANDLE_ZOOM, REACH};
use super::hit::CanvasHit;
use super::measure::TextMeasurer;
use super::paint_context::PaintContext;
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::shapes::GraphShapes;
use super::{CanvasAction, CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, Note, PortRef, RouteEdit, RoutePart};
use crate::Icon;
use crate::controls::search::SearchRow;

const MAX_OPENED_READABLE: usize = 40;
const ANYWHERE: &str = "anywhere";

impl CanvasGraph for MachineDiagram<'_> {
    type Action = MachineAction;
    const NOUN: &'static str = "state";
    const NEW_NODE_SIZE: Vec2 = vec2(140.0, 64.0);

    /// A large machine is better seen whole at first.
    fn opens_readable(&self) -> bool {
        self.nodes.len() <= MAX_OPENED_READABLE
    }

    fn start_node(&self) -> Option<usize> {
        self.nodes.iter().position(|node| node.is_start).map(|start| self.drawn_for(start))
    }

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

    fn holders(&self, index: usize) -> impl Iterator<Item = usize> {
        self.lineage(index).skip(1)
    }

    fn fold(node: u64) -> Option<MachineAction> {
        Some(MachineAction::SwitchFold(node))
    }

    fn edit_route(edge: u64, part: RoutePart, edit: RouteEdit) -> MachineAction {
        MachineAction::Route { edge, part, edit }
    }

    fn notes(&self) -> &[Note] {
        self.notes
    }

    fn hash_shapes(&self, hasher: &mut DefaultHasher) {
        self.nodes.iter().for_each(|node| {
            (node.kind, node.parent, node.is_start || node.is_inner_start, node.caption.is_empty()).hash(hasher)
        });
        for edge in self.edges {
            let widths = [measure::value_width(&edge.value), measure::detail_width(&edge.detail)].map(f32::to_bits);
            (widths, &edge.blocked, &edge.trigger, &edge.action).hash(hasher);
            [edge.bend, edge.label_offset].map(|offset| offset.map(|by| [by.x, by.y].map(f32::to_bits))).hash(hasher);
        }
    }

    fn shapes(&self, ctx: &Context, measurer: &mut TextMeasurer, centres: &[Pos2], notes: &[Rect]) -> GraphShapes {
        layout::shapes(self, ctx, measurer, centres, notes)
    }

    fn min_zooms(is_large: bool) -> (f32, f32) {
        if is_large { (0.75, 0.4) } else { (0.4, 0.33) }
    }

    fn hit(frame: &CanvasFrame<'_, Self>, pos: Pos2) -> Option<CanvasHit> {
        let (geometry, graph, zoom) = (&frame.state.geometry, frame.graph, frame.camera.zoom());
        let has_handles = zoom >= MIN_HANDLE_ZOOM;
        let rim_of = |index: usize| CanvasHit::Socket(PortRef { node: graph.nodes[index].id, port: 0 }, EdgeEnd::From);
        let body = geometry.node_at(pos, 0.0).map(|index| {
            let node = &graph.nodes[index];
            if has_handles && !geometry.outline_of(index).shrink(4.0).contains(pos) {
                rim_of(index)
            } else if node.is_parent() && measure::fold_button(geometry.nodes[index], 1.0).contains(pos) {
                CanvasHit::Fold(node.id)
            } else {
                CanvasHit::Item(CanvasItem::Node(node.id))
            }
        });
        let label = || {
            let index =
                geometry.routes.iter().rposition(|route| route.is_some_and(|route| route.label.contains(pos)))?;
            geometry.detail(&frame.camera).has_labels.then(|| CanvasHit::Item(CanvasItem::Edge(graph.edges[index].id)))
        };
        let near = || geometry.node_at(pos, REACH / zoom).or_else(|| geometry.box_rim_at(pos, 0.75 * REACH / zoom));
        body.or_else(label).or_else(|| near().filter(|_| has_handles).map(rim_of))
    }

    fn drop_target(frame: &CanvasFrame<'_, Self>, wire: &PendingEdge) -> Option<PortRef> {
        frame.state_under(wire).map(|index| PortRef { node: frame.graph.nodes[index].id, port: 0 })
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
        let parent = frame.state.geometry.boxes_at(pos).next().map(|index| nodes[index].id);
        let mut fresh = Vec::new();
        if wire.is_none_or(|wire| wire.rewires.is_none() && wire.loose_end == EdgeEnd::To) && !is_taken(query) {
            let numbered = || (nodes.len() + 1..).map(|number| format!("state {number}")).find(|name| !is_taken(name));
            let name = if query.is_empty() { numbered().unwrap_or_default() } else { query.to_owned() };
            for (kind, icon, is_end) in [("state", Icon::State, false), ("end state", Icon::EndState, true)] {
                let from = wire.map(|wire| wire.fixed.node);
                let action = MachineAction::AddState { name: name.clone(), pos, is_end, from, parent };
                fresh.push((
                    SearchChoice::Act(CanvasAction::Own(action)),
                    SearchRow::new(format!("New {kind} “{name}”"), Some(icon)),
                ));
            }
        }
        fresh.extend(wire.is_none().then(|| frame.offer_note(pos, query)));
        if wire.is_none() && ANYWHERE.starts_with(query) && nodes.iter().all(|node| node.kind != StateKind::Anywhere) {
            let choice = SearchChoice::Act(CanvasAction::Own(MachineAction::AddAnywhere { pos }));
            let row = SearchRow::new("New marker for transitions from anywhere", Some(Icon::Transition));
            fresh.insert(if query == ANYWHERE { 0 } else { fresh.len() }, (choice, row));
        }
        let mut existing = frame.offer_nodes(wire, query);
        existing.retain(|(choice, _)| match choice {
            SearchChoice::Attach(wire, target) => {
                frame.index_of_node(target.node).is_some_and(|index| frame.accepts(wire, index))
            }
            _ => true,
        });
        let prefers_existing = is_taken(query) || matches!(purpose, SearchPurpose::Connect(_));
        if prefers_existing { [existing, fresh] } else { [fresh, existing] }.into_iter().flatten().collect()
    }

    fn paint_backdrop(frame: &CanvasFrame<'_, Self>, paint_cx: &PaintContext) {
        frame.paint_boxes(paint_cx);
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
            let node = &*self.with_hidden_marks(index, self.marked_and_hidden());
            if node.kind == StateKind::Anywhere {
                return ("Marker for anywhere".to_owned(), String::new());
            }
            let start = if node.is_start { "Start" } else { "" };
            let inside = if node.is_inner_start { "Starts" } else { "In" };
            let parent = self.holders(index).next().map(|parent| format!("{inside} {}", self.nodes[parent].name));
            let end = if node.is_end { "End" } else { "" };
            let problem = node.problem.as_ref().map_or("", |(_, message)| message);
            let description = joined(
                ". ",
                &[
                    start,
                    end,
                    &parent.unwrap_or_default(),
                    &node.tags.join(", "),
                    &node.caption,
                    &node.badge,
                    problem,
                    stop(node.breakpoint),
                ],
            );
            return (format!("State {}", node.name), description);
        }
        let (edge, name) = (&self.edges[index], |index: usize| self.nodes.get(index).map_or("", |node| &node.name));
        let comma = if edge.value.is_empty() { "" } else { ", " };
        let ends = format!("From {} to {}", name(edge.from), name(edge.to));
        (
            format!("Transition {}{comma}{}", edge.name, edge.value),
            joined(". ", &[&ends, edge.trigger_text(), &edge.action, edge.remark(), stop(edge.breakpoint)]),
        )
    }

    fn handles(frame: &CanvasFrame<'_, Self>, index: usize, is_selected: bool) -> Vec<(String, Pos2)> {
        let (node, geometry) = (&frame.graph.nodes[index], &frame.state.geometry);
        let handle = || ("Connection handle".to_owned(), geometry.outline_of(index).right_center());
        let verb = if node.kind == StateKind::Open { "Fold" } else { "Unfold" };
        let fold = || (format!("{verb} {}", node.name), measure::fold_button(geometry.nodes[index], 1.0).center());
        is_selected.then(handle).into_iter().chain(node.is_parent().then(fold)).collect()
    }
}

impl CanvasFrame<'_, MachineDiagram<'_>> {
    /// The index of the state that a wire would attach to, if it were dropped now. Empty space in the box that it
    /// comes from is for a new state, and in any other box it stands for that box.
    fn state_under(&self, wire: &PendingEdge) -> Option<usize> {
        let (geometry, reach) = (&self.state.geometry, 10.0 / self.camera.zoom());
        let fixed = self.index_of_node(wire.fixed.node)?;
        let other_box = || geometry.boxes_at(wire.pos).next().filter(|&outer| !self.graph.is_within(fixed, outer));
        let found =
            geometry.node_at(wire.pos, reach).or_else(|| geometry.box_rim_at(wire.pos, reach)).or_else(other_box);
        found.filter(|&index| self.accepts(wire, index))
    }

    /// No transition leads to anywhere.
    fn accepts(&self, wire: &PendingEdge, index: usize) -> bool {
        wire.loose_end == EdgeEnd::From || self.graph.nodes[index].kind != StateKind::Anywhere
    }
}
