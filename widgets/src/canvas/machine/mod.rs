//! A state machine on the canvas.

mod graph;
mod measure;
mod paint;
mod paint_edges;
mod route;

use std::hash::{DefaultHasher, Hash};

use egui::{Context, Pos2, Rect, Vec2, vec2};

pub use graph::{Edge, Graph, MachineAction, Node};

use super::accessibility::joined;
use super::diagram::{EdgeFacts, NodeFacts};
use super::geometry::{Hit, LEAST_HANDLE_ZOOM, REACH, Shapes};
use super::gesture::LooseWire;
use super::measure::Ruler;
use super::paint::Brush;
use super::prompt::{Choice, Purpose};
use super::{Action, Diagram, EdgeEnd, Item, Note, Pass, Socket};
use crate::Icon;
use crate::controls::search::Row;
use crate::occupancy::Occupancy;

impl Diagram for Graph<'_> {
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

    fn node(&self, index: usize) -> NodeFacts<'_> {
        let node = &self.nodes[index];
        NodeFacts { id: node.id, name: &node.name, pos: node.pos, is_lit: !node.badge.is_empty() }
    }

    fn edge(&self, index: usize) -> EdgeFacts<'_> {
        let edge = &self.edges[index];
        EdgeFacts { id: edge.id, from: (edge.from, 0), to: (edge.to, 0), name: Some(&edge.name) }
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

    fn shapes(&self, ctx: &Context, ruler: &mut Ruler, centres: &[Pos2], notes: &[Rect]) -> Shapes {
        let rect = |(node, &centre)| Rect::from_center_size(centre, ruler.node(ctx, node));
        let nodes: Vec<_> = self.nodes.iter().zip(centres).map(rect).collect();
        let label_sizes: Vec<_> = self.edges.iter().map(|edge| ruler.label(ctx, edge)).collect();
        let footprints = self.nodes.iter().zip(&nodes).map(|(node, &(mut rect))| {
            rect.min.x -= if node.is_start { measure::START_MARKER_LENGTH } else { 0.0 };
            rect.max.y += if node.caption.is_empty() { 0.0 } else { measure::CAPTION_HEIGHT };
            rect
        });
        let mut taken = Occupancy::default();
        footprints.clone().chain(notes.iter().copied()).for_each(|rect| taken.insert(rect));
        let routes = route::route_all(self.edges, &label_sizes, &nodes, taken);
        let bounds = footprints.chain(routes.iter().flatten().map(|route| route.label)).reduce(Rect::union);
        Shapes { nodes, routes, bounds }
    }

    fn least_zooms(is_large: bool) -> (f32, f32) {
        if is_large { (0.75, 0.4) } else { (0.4, 0.33) }
    }

    fn hit(pass: &Pass<'_, Self>, pos: Pos2) -> Option<Hit> {
        let (geometry, graph, zoom) = (&pass.state.geometry, pass.graph, pass.camera.zoom());
        let has_handles = zoom >= LEAST_HANDLE_ZOOM;
        let rim_of = |index: usize| Hit::Socket(Socket { node: graph.nodes[index].id, port: 0 }, EdgeEnd::From);
        let body = geometry.node_at(pos, 0.0).map(|index| {
            let is_on_rim = has_handles && !geometry.nodes[index].shrink(4.0).contains(pos);
            if is_on_rim { rim_of(index) } else { Hit::Item(Item::Node(graph.nodes[index].id)) }
        });
        let label = || {
            let index =
                geometry.routes.iter().rposition(|route| route.is_some_and(|route| route.label.contains(pos)))?;
            geometry.detail(&pass.camera).has_labels.then(|| Hit::Item(Item::Edge(graph.edges[index].id)))
        };
        body.or_else(label).or_else(|| geometry.node_at(pos, REACH / zoom).filter(|_| has_handles).map(rim_of))
    }

    fn drop_target(pass: &Pass<'_, Self>, wire: &LooseWire) -> Option<Socket> {
        pass.state_near(wire.pos).map(|index| Socket { node: pass.graph.nodes[index].id, port: 0 })
    }

    fn attach(pass: &mut Pass<'_, Self>, wire: &LooseWire, target: Option<Socket>) {
        let Some(target) = target else { return };
        let (from, to) = wire.ends(wire.fixed.node, target.node);
        match wire.rewires {
            None => pass.ask(MachineAction::Connect { from, to }),
            Some(edge) if pass.socket_at_end(edge, wire.loose_end).is_some_and(|current| current != target) => {
                pass.ask(MachineAction::Reconnect { edge, end: wire.loose_end, node: target.node });
            }
            Some(_) => {}
        }
    }

    fn find(pass: &Pass<'_, Self>, purpose: Purpose, pos: Pos2, query: &str) -> Vec<(Choice<Self>, Row<'static>)> {
        let (nodes, wire) = (pass.graph.nodes, purpose.wire());
        let is_taken = |name: &str| nodes.iter().any(|node| node.name == name);
        let mut fresh = Vec::new();
        if wire.is_none_or(|wire| wire.rewires.is_none() && wire.loose_end == EdgeEnd::To) && !is_taken(query) {
            let numbered = || (nodes.len() + 1..).map(|number| format!("state {number}")).find(|name| !is_taken(name));
            let name = if query.is_empty() { numbered().unwrap_or_default() } else { query.to_owned() };
            for (kind, icon, is_end) in [("state", Icon::State, false), ("end state", Icon::EndState, true)] {
                let from = wire.map(|wire| wire.fixed.node);
                let action = MachineAction::AddState { name: name.clone(), pos, is_end, from };
                fresh.push((Choice::Act(Action::Own(action)), Row::new(format!("New {kind} “{name}”"), Some(icon))));
            }
        }
        fresh.extend(wire.is_none().then(|| pass.offer_note(pos, query)));
        let existing = pass.offer_nodes(wire, query);
        let prefers_existing = is_taken(query) || matches!(purpose, Purpose::Connect(_));
        if prefers_existing { [existing, fresh] } else { [fresh, existing] }.into_iter().flatten().collect()
    }

    fn paint(pass: &Pass<'_, Self>, brush: &Brush) {
        pass.paint_edges(brush);
        pass.paint_labels(brush);
        pass.paint_nodes(brush);
        pass.paint_loose_wire(brush);
        pass.paint_handles(brush);
        if pass.graph.edges.iter().any(|edge| edge.heat.is_some()) {
            pass.paint_legend(brush, "Heat", ["0", pass.graph.hottest.unwrap_or("100%")], |chance| {
                brush.theme.heat(chance)
            });
        }
    }

    fn tooltip(pass: &Pass<'_, Self>, hit: Hit, brush: &Brush) -> Option<String> {
        pass.tooltip(hit, brush)
    }

    fn words_for(&self, item: Item, index: usize) -> (String, String) {
        let stop = |breakpoint| if breakpoint == Some(true) { "Has a breakpoint" } else { "" };
        if let Item::Node(_) = item {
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

    fn handles(pass: &Pass<'_, Self>, index: usize, is_selected: bool) -> Vec<(String, Pos2)> {
        let handle = || ("Connection handle".to_owned(), pass.state.geometry.nodes[index].right_center());
        is_selected.then(handle).into_iter().collect()
    }
}

impl Pass<'_, Graph<'_>> {
    /// The index of the state that a wire dropped at `pos` would attach to.
    fn state_near(&self, pos: Pos2) -> Option<usize> {
        self.state.geometry.node_at(pos, 10.0 / self.camera.zoom())
    }
}
