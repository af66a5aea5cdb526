//! A controller on the canvas: nodes with ports, inline numbers and live values.

mod graph;
mod groups;
mod labels;
mod measure;
mod paint;
mod paint_wires;
mod search;

use std::hash::{DefaultHasher, Hash};

use egui::{Context, Pos2, Rect, Ui, Vec2, vec2};
pub use graph::{
    Circuit, CircuitAction, CircuitWire, InputPort, InputPorts, InputSource, NodeCard, NodeGroup, NodeOffer,
    OutputPort, PortPlacement, SignalReadings,
};

use super::diagram::{EdgeInfo, NodeInfo, SearchChoice};
use super::geometry::{MIN_HANDLE_ZOOM, REACH};
use super::hit::{CanvasHit, NumberBox};
use super::measure::TextMeasurer;
use super::paint_context::PaintContext;
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::shapes::{EdgeRoute, GraphShapes};
use super::{
    CanvasAction, CanvasFrame, CanvasGraph, CanvasItem, CanvasState, EdgeEnd, Note, PortRef, RouteEdit, RoutePart,
};
use crate::controls::NumberEdit;
use crate::controls::search::SearchRow;

/// Shows a controller in all the space that is left, labelled "Canvas".
pub fn show(ui: &mut Ui, state: &mut CanvasState, circuit: Circuit<'_>) -> Vec<CanvasAction<CircuitAction>> {
    super::show_diagram(ui, state, circuit)
}

impl CanvasGraph for Circuit<'_> {
    type Action = CircuitAction;
    const NOUN: &'static str = "node";
    const NEW_NODE_SIZE: Vec2 = vec2(220.0, 120.0);

    fn opens_readable(&self) -> bool {
        true
    }

    fn node_count(&self) -> usize {
        self.cards.len() + self.groups.len()
    }

    fn edge_count(&self) -> usize {
        self.wires.len()
    }

    fn node(&self, index: usize) -> NodeInfo<'_> {
        if let Some(group) = self.group_at(index) {
            return NodeInfo { id: group.id, name: &group.name, pos: group.pos, is_lit: false };
        }
        let card = &self.cards[index];
        NodeInfo { id: card.id, name: &card.name, pos: card.pos, is_lit: false }
    }

    fn edge(&self, index: usize) -> EdgeInfo<'_> {
        let CircuitWire { id, from, to, .. } = self.wires[index];
        EdgeInfo { id, from, to, name: None }
    }

    fn holders(&self, index: usize) -> impl Iterator<Item = usize> {
        let group = self.cards.get(index).and_then(|card| card.group).filter(|&group| group < self.groups.len());
        group.map(|group| self.cards.len() + group).into_iter()
    }

    fn notes(&self) -> &[Note] {
        self.notes
    }

    fn hash_shapes(&self, hasher: &mut DefaultHasher) {
        for card in self.cards {
            (card.caption.is_empty(), card.inputs.len(), card.outputs.len(), card.group).hash(hasher);
            card.inputs.iter().for_each(|input| input.place.hash(hasher));
        }
        self.wires.iter().for_each(|wire| [wire.bend.x, wire.bend.y].map(f32::to_bits).hash(hasher));
    }

    fn shapes(&self, _: &Context, _: &mut TextMeasurer, centres: &[Pos2], _: &[Rect]) -> GraphShapes {
        let rect = |(card, &centre): (&NodeCard, _)| Rect::from_center_size(centre, card.size());
        let nodes: Vec<_> = self.cards.iter().zip(centres).map(rect).collect();
        let port = |(card, port): (usize, usize), end| Some(self.cards.get(card)?.port_pos(nodes[card], port, end));
        let route = |wire: &CircuitWire| {
            let curve =
                measure::wire_curve(port(wire.from, EdgeEnd::From)?, port(wire.to, EdgeEnd::To)?).bent(wire.bend);
            let anchor = curve.at(0.5);
            Some(EdgeRoute {
                curve,
                bend: wire.bend,
                anchor,
                label: Rect::from_center_size(anchor, Vec2::splat(12.0)),
                bounds: curve.hull(),
            })
        };
        let (routes, frames) = (self.wires.iter().map(route).collect(), self.frames(&nodes));
        let bounds = nodes.iter().chain(&frames).map(|rect| rect.expand(6.0)).reduce(Rect::union);
        let boxes = (nodes.len()..).zip(frames.iter().copied()).filter(|(_, frame)| frame.is_finite()).collect();
        let nodes = nodes.into_iter().chain(frames.into_iter().map(groups::title)).collect();
        GraphShapes { routes, nodes, boxes, bounds: bounds.filter(Rect::is_finite) }
    }

    fn min_zooms(is_large: bool) -> (f32, f32) {
        if is_large { (0.7, 0.35) } else { (0.6, 0.19) }
    }

    fn hit(frame: &CanvasFrame<'_, Self>, pos: Pos2) -> Option<CanvasHit> {
        let (geometry, zoom) = (&frame.state.geometry, frame.camera.zoom());
        let Some(index) = frame.card_at(pos, REACH / zoom) else {
            return Some(CanvasHit::Item(CanvasItem::Node(frame.graph.group_at(geometry.node_at(pos, 0.0)?)?.id)));
        };
        let (card, rect) = (&frame.graph.cards[index], geometry.nodes[index]);
        let socket = |port| PortRef { node: card.id, port };
        let number = || {
            let port = (0..card.inputs.len()).find(|&port| card.number_rect(rect, port).contains(pos))?;
            let (rect, value) = (card.number_rect(rect, port), card.inputs[port].number()?);
            geometry
                .detail(&frame.camera)
                .has_labels
                .then(|| CanvasHit::Number(NumberBox { input: socket(port), rect, value }))
        };
        let port = || {
            let ports =
                [EdgeEnd::From, EdgeEnd::To].into_iter().flat_map(|end| card.ports(end).map(move |port| (port, end)));
            let (distance, port, end) = ports
                .map(|(port, end)| (card.port_pos(rect, port, end).distance(pos), port, end))
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            (zoom >= MIN_HANDLE_ZOOM && distance <= (REACH / zoom).clamp(7.0, 16.0)).then(|| {
                let wire = frame.graph.wires.iter().find(|wire| end == EdgeEnd::To && wire.to == (index, port));
                wire.map_or(CanvasHit::Socket(socket(port), end), |wire| CanvasHit::EdgeEnd(wire.id, end))
            })
        };
        number().or_else(port).or_else(|| rect.contains(pos).then_some(CanvasHit::Item(CanvasItem::Node(card.id))))
    }

    /// The port in the row under the wire's end. Over the header, it is the first free input or the main output.
    fn drop_target(frame: &CanvasFrame<'_, Self>, wire: &PendingEdge) -> Option<PortRef> {
        let index = frame.card_at(wire.pos, 10.0 / frame.camera.zoom())?;
        let (card, rect, end) = (&frame.graph.cards[index], frame.state.geometry.nodes[index], wire.loose_end);
        let is_free = |&port: &usize| {
            card.inputs[port].place != PortPlacement::Beside
                && !matches!(card.inputs[port].source, InputSource::Wired(_))
        };
        let is_on_header = wire.pos.y < rect.top() + measure::HEADER_HEIGHT;
        let free = card.ports(end).filter(|_| end == EdgeEnd::To && is_on_header).find(is_free);
        let distance = |&port: &usize| {
            let offset = wire.pos - card.port_pos(rect, port, end);
            // Of two ports in one row, the second gets drops on it or to its right.
            offset.y.abs() + if offset.x < -REACH { 1.0 } else { offset.x.abs() * 0.001 }
        };
        let port = free.or_else(|| card.ports(end).min_by(|a, b| distance(a).total_cmp(&distance(b))));
        Some(PortRef { node: card.id, port: port.unwrap_or_default() })
    }

    fn attach(frame: &mut CanvasFrame<'_, Self>, wire: &PendingEdge, target: Option<PortRef>) {
        let current = wire.rewires.and_then(|id| frame.socket_at_end(id, wire.loose_end));
        match (target, wire.rewires) {
            (None, Some(id)) => frame.emit(CircuitAction::Disconnect(id)),
            (Some(target), moved) if Some(target) != current => match frame.refusal(wire, target) {
                Some(reason) => {
                    frame.state.refusal = Some((wire.pos, reason));
                    frame.ui.ctx().request_repaint();
                }
                None => {
                    let (from, to) = wire.ends(wire.fixed, target);
                    frame.emit(CircuitAction::Connect { from, to, moved });
                }
            },
            _ => {}
        }
    }

    fn find(
        frame: &CanvasFrame<'_, Self>,
        purpose: SearchPurpose,
        pos: Pos2,
        query: &str,
    ) -> Vec<(SearchChoice<Self>, SearchRow<'static>)> {
        frame.find(purpose, pos, query)
    }

    fn open(&self, index: usize) -> Option<CircuitAction> {
        self.cards.get(index).filter(|card| card.opens).map(|card| CircuitAction::Open(card.id))
    }

    fn edit_number(input: PortRef, edit: NumberEdit) -> Option<CircuitAction> {
        Some(CircuitAction::Number(input, edit))
    }

    fn edit_route(wire: u64, _: RoutePart, edit: RouteEdit) -> CircuitAction {
        CircuitAction::Bend(wire, edit)
    }

    fn paint_backdrop(frame: &CanvasFrame<'_, Self>, paint_cx: &PaintContext) {
        frame.paint_groups(paint_cx);
    }

    fn paint(frame: &CanvasFrame<'_, Self>, paint_cx: &PaintContext) {
        frame.paint_wires(paint_cx);
        frame.paint_cards(paint_cx);
        if !frame.graph.wires.is_empty() {
            frame.paint_legend(paint_cx, "Strength", ["−1, dashed", "+1"], |share| {
                paint_cx.theme.signal(2.0 * share - 1.0)
            });
        }
        frame.paint_pending_edge(paint_cx);
    }

    fn tooltip(frame: &CanvasFrame<'_, Self>, hit: CanvasHit, paint_cx: &PaintContext) -> Option<String> {
        frame.graph.tooltip(hit, frame.state.geometry.index_of(hit.item())?, paint_cx.detail.has_labels)
    }

    fn accessible_text(&self, item: CanvasItem, index: usize) -> (String, String) {
        if let CanvasItem::Node(_) = item {
            let group_text = |group: &NodeGroup| (format!("Group {}", group.name), String::new());
            self.group_at(index).map_or_else(|| self.card_text(&self.cards[index]), group_text)
        } else {
            self.wire_text(&self.wires[index])
        }
    }

    fn handles(frame: &CanvasFrame<'_, Self>, index: usize, _: bool) -> Vec<(String, Pos2)> {
        if frame.camera.zoom() < MIN_HANDLE_ZOOM || frame.graph.group_at(index).is_some() {
            return Vec::new();
        }
        let (card, rect) = (&frame.graph.cards[index], frame.state.geometry.nodes[index]);
        let ports =
            |end| card.ports(end).map(move |port| (labels::port(card, port, end), card.port_pos(rect, port, end)));
        let numbers = card.inputs.iter().enumerate().filter(|(_, input)| input.number().is_some());
        let numbers = numbers.map(|(port, input)| (labels::number(card, input), card.number_rect(rect, port).center()));
        ports(EdgeEnd::To).chain(ports(EdgeEnd::From)).chain(numbers).collect()
    }
}

impl CanvasFrame<'_, Circuit<'_>> {
    /// The index of the topmost card within `margin` of a point.
    fn card_at(&self, pos: Pos2, margin: f32) -> Option<usize> {
        let cards = &self.state.geometry.nodes[..self.graph.cards.len()];
        [0.0, margin].into_iter().find_map(|margin| cards.iter().rposition(|rect| rect.expand(margin).contains(pos)))
    }

    /// Why the wire cannot end at `target`.
    fn refusal(&self, wire: &PendingEdge, target: PortRef) -> Option<String> {
        let (fixed, loose) = (self.index_of_node(wire.fixed.node)?, self.index_of_node(target.node)?);
        let card = &self.graph.cards[loose];
        if card.ports(wire.loose_end).next().is_none() {
            let missing = if wire.loose_end == EdgeEnd::To { "takes no input" } else { "gives no value to read" };
            return Some(format!("“{}” {missing}. Drop the wire on another node.", card.name));
        }
        let (from, to) = wire.ends(fixed, loose);
        self.graph.refusal(from, to)
    }
}
