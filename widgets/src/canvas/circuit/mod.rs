//! A controller on the canvas: nodes with ports, inline numbers and live values.

mod graph;
mod measure;
mod paint;
mod paint_wires;
mod search;
mod words;

use std::hash::{DefaultHasher, Hash};

use egui::{Context, Pos2, Rect, Ui, Vec2, vec2};

pub use graph::{Card, Circuit, CircuitAction, Feed, Input, Offer, Output, Place, Readings, Wire};
pub use measure::Inputs;

use super::diagram::{EdgeFacts, NodeFacts};
use super::geometry::{Hit, LEAST_HANDLE_ZOOM, NumberBox, REACH, Route, Shapes};
use super::gesture::LooseWire;
use super::measure::Ruler;
use super::paint::Brush;
use super::prompt::{Choice, Purpose};
use super::{Action, CanvasState, Diagram, EdgeEnd, Item, Note, Pass, Socket};
use crate::controls::Edit;
use crate::controls::search::Row;

/// Shows a controller in all the space that is left, labelled "Canvas".
pub fn show(ui: &mut Ui, state: &mut CanvasState, circuit: Circuit<'_>) -> Vec<Action<CircuitAction>> {
    super::show_diagram(ui, state, circuit)
}

impl Diagram for Circuit<'_> {
    type Action = CircuitAction;
    const NOUN: &'static str = "node";
    const OPENS_READABLE: bool = true;
    const NEW_NODE_SIZE: Vec2 = vec2(220.0, 120.0);

    fn node_count(&self) -> usize {
        self.cards.len()
    }

    fn edge_count(&self) -> usize {
        self.wires.len()
    }

    fn node(&self, index: usize) -> NodeFacts<'_> {
        let card = &self.cards[index];
        NodeFacts { id: card.id, name: &card.name, pos: card.pos, is_lit: false }
    }

    fn edge(&self, index: usize) -> EdgeFacts<'_> {
        let Wire { id, from, to } = self.wires[index];
        EdgeFacts { id, from, to, name: None }
    }

    fn notes(&self) -> &[Note] {
        self.notes
    }

    fn hash_shapes(&self, hasher: &mut DefaultHasher) {
        for card in self.cards {
            (card.caption.is_empty(), card.inputs.len(), card.outputs.len()).hash(hasher);
            card.inputs.iter().for_each(|input| input.place.hash(hasher));
        }
    }

    fn shapes(&self, _: &Context, _: &mut Ruler, centres: &[Pos2], _: &[Rect]) -> Shapes {
        let rect = |(card, &centre): (&Card, _)| Rect::from_center_size(centre, card.size());
        let nodes: Vec<_> = self.cards.iter().zip(centres).map(rect).collect();
        let port = |(card, port): (usize, usize), end| Some(self.cards.get(card)?.port_pos(nodes[card], port, end));
        let route = |wire: &Wire| {
            let curve = measure::wire_curve(port(wire.from, EdgeEnd::From)?, port(wire.to, EdgeEnd::To)?);
            let anchor = curve.at(0.5);
            Some(Route {
                curve,
                anchor,
                label: Rect::from_center_size(anchor, Vec2::splat(12.0)),
                bounds: curve.hull(),
            })
        };
        let bounds = nodes.iter().map(|rect| rect.expand(6.0)).reduce(Rect::union);
        Shapes { routes: self.wires.iter().map(route).collect(), nodes, bounds }
    }

    fn least_zooms(is_large: bool) -> (f32, f32) {
        if is_large { (0.7, 0.35) } else { (0.6, 0.19) }
    }

    fn hit(pass: &Pass<'_, Self>, pos: Pos2) -> Option<Hit> {
        let (geometry, zoom) = (&pass.state.geometry, pass.camera.zoom());
        let index = geometry.node_at(pos, REACH / zoom)?;
        let (card, rect) = (&pass.graph.cards[index], geometry.nodes[index]);
        let socket = |port| Socket { node: card.id, port };
        let number = || {
            let port = (0..card.inputs.len()).find(|&port| card.number_rect(rect, port).contains(pos))?;
            let (rect, value) = (card.number_rect(rect, port), card.inputs[port].number()?);
            geometry
                .detail(&pass.camera)
                .has_labels
                .then(|| Hit::Number(NumberBox { input: socket(port), rect, value }))
        };
        let port = || {
            let ports =
                [EdgeEnd::From, EdgeEnd::To].into_iter().flat_map(|end| card.ports(end).map(move |port| (port, end)));
            let (distance, port, end) = ports
                .map(|(port, end)| (card.port_pos(rect, port, end).distance(pos), port, end))
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            (zoom >= LEAST_HANDLE_ZOOM && distance <= (REACH / zoom).clamp(7.0, 16.0)).then(|| {
                let wire = pass.graph.wires.iter().find(|wire| end == EdgeEnd::To && wire.to == (index, port));
                wire.map_or(Hit::Socket(socket(port), end), |wire| Hit::EdgeEnd(wire.id, end))
            })
        };
        number().or_else(port).or_else(|| rect.contains(pos).then_some(Hit::Item(Item::Node(card.id))))
    }

    /// The port in the row under the wire's end. On the header, that is the first free input, or the node's own output.
    fn drop_target(pass: &Pass<'_, Self>, wire: &LooseWire) -> Option<Socket> {
        let index = pass.state.geometry.node_at(wire.pos, 10.0 / pass.camera.zoom())?;
        let (card, rect, end) = (&pass.graph.cards[index], pass.state.geometry.nodes[index], wire.loose_end);
        let is_free = |&port: &usize| {
            card.inputs[port].place != Place::Beside && !matches!(card.inputs[port].feed, Feed::Wired(_))
        };
        let is_on_header = wire.pos.y < rect.top() + measure::HEADER_HEIGHT;
        let free = card.ports(end).filter(|_| end == EdgeEnd::To && is_on_header).find(is_free);
        let distance = |&port: &usize| {
            let offset = wire.pos - card.port_pos(rect, port, end);
            // Of two in one row, the second takes whatever is dropped on it or beyond it.
            offset.y.abs() + if offset.x < -REACH { 1.0 } else { offset.x.abs() * 0.001 }
        };
        let port = free.or_else(|| card.ports(end).min_by(|a, b| distance(a).total_cmp(&distance(b))));
        Some(Socket { node: card.id, port: port.unwrap_or_default() })
    }

    fn attach(pass: &mut Pass<'_, Self>, wire: &LooseWire, target: Option<Socket>) {
        let current = wire.rewires.and_then(|id| pass.socket_at_end(id, wire.loose_end));
        match (target, wire.rewires) {
            (None, Some(id)) => pass.ask(CircuitAction::Disconnect(id)),
            (Some(target), moved) if Some(target) != current => match pass.refusal(wire, target) {
                Some(reason) => {
                    pass.state.refusal = Some((wire.pos, reason));
                    pass.ui.ctx().request_repaint();
                }
                None => {
                    let (from, to) = wire.ends(wire.fixed, target);
                    pass.ask(CircuitAction::Connect { from, to, moved });
                }
            },
            _ => {}
        }
    }

    fn find(pass: &Pass<'_, Self>, purpose: Purpose, pos: Pos2, query: &str) -> Vec<(Choice<Self>, Row<'static>)> {
        pass.find(purpose, pos, query)
    }

    fn open(&self, index: usize) -> Option<CircuitAction> {
        self.cards[index].opens.then(|| CircuitAction::Open(self.cards[index].id))
    }

    fn edit_number(input: Socket, edit: Edit) -> Option<CircuitAction> {
        Some(CircuitAction::Number(input, edit))
    }

    fn paint(pass: &Pass<'_, Self>, brush: &Brush) {
        pass.paint_wires(brush);
        pass.paint_cards(brush);
        if !pass.graph.wires.is_empty() {
            pass.paint_legend(brush, "Strength", ["−1, dashed", "+1"], |share| brush.theme.signal(2.0 * share - 1.0));
        }
        pass.paint_loose_wire(brush);
    }

    fn tooltip(pass: &Pass<'_, Self>, hit: Hit, brush: &Brush) -> Option<String> {
        pass.graph.tooltip(hit, pass.state.geometry.index_of(hit.item())?, brush.detail.has_labels)
    }

    fn words_for(&self, item: Item, index: usize) -> (String, String) {
        if let Item::Node(_) = item { self.card_words(&self.cards[index]) } else { self.wire_words(&self.wires[index]) }
    }

    fn handles(pass: &Pass<'_, Self>, index: usize, _: bool) -> Vec<(String, Pos2)> {
        if pass.camera.zoom() < LEAST_HANDLE_ZOOM {
            return Vec::new();
        }
        let (card, rect) = (&pass.graph.cards[index], pass.state.geometry.nodes[index]);
        let ports =
            |end| card.ports(end).map(move |port| (words::port(card, port, end), card.port_pos(rect, port, end)));
        let numbers = card.inputs.iter().enumerate().filter(|(_, input)| input.number().is_some());
        let numbers = numbers.map(|(port, input)| (words::number(card, input), card.number_rect(rect, port).center()));
        ports(EdgeEnd::To).chain(ports(EdgeEnd::From)).chain(numbers).collect()
    }
}

impl Pass<'_, Circuit<'_>> {
    /// Why the wire cannot end at `target`.
    fn refusal(&self, wire: &LooseWire, target: Socket) -> Option<String> {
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
