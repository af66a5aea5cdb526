//! Paints wires: wider and brighter the stronger they are, and dashed below zero.

use egui::Stroke;

use super::Circuit;
use super::measure::wire_curve;
use crate::canvas::arrows::{Arrows, Line};
use crate::canvas::gesture::Gesture;
use crate::canvas::paint::Brush;
use crate::canvas::{Diagram, Item, Pass, Socket};

/// With more in view, dashes are too small to see and too many to draw.
const MOST_DASHED: usize = 400;

impl Pass<'_, Circuit<'_>> {
    pub(super) fn paint_wires(&self, brush: &Brush) {
        let (visible, cards) = (self.camera.visible().expand(20.0), self.graph.cards);
        let mut arrows = Arrows::new(brush, brush.detail.visible_edges);
        let rewired = self.loose_wire().and_then(|wire| wire.rewires);
        let focus = self.state.sole_selection().filter(|item| matches!(item, Item::Node(_)) && !self.state.is_busy());
        for (wire, route) in self.graph.wires.iter().zip(&self.state.geometry.routes) {
            let Some(route) = route.as_ref().filter(|route| route.bounds.intersects(visible)) else { continue };
            let (curve, item) = (route.curve.map(|pos| self.camera.project(pos)), Item::Edge(wire.id));
            let strength = self.graph.strength(wire).unwrap_or_default().clamp(-1.0, 1.0) as f32;
            let width = ((1.5 + 3.5 * strength.abs()) * brush.zoom.sqrt()).max(1.0);
            let is_aside =
                focus.is_some_and(|item| [wire.from, wire.to].iter().all(|end| Item::Node(cards[end.0].id) != item));
            let opacity = if rewired == Some(wire.id) {
                0.2
            } else if is_aside {
                0.45
            } else {
                1.0
            };
            let color = brush.theme.signal(strength).gamma_multiply(opacity);
            let line = Line { color, width, is_dashed: false, arrow_length: 0.0 };
            let is_selected = self.state.selection.contains(&item);
            if is_selected || brush.hovered == Some(item) {
                let color = brush.theme.accent.gamma_multiply(if is_selected { 0.5 } else { 0.25 });
                arrows.add(curve, Line { color, width: width + 6.0, ..line });
            }
            arrows.add(
                curve,
                Line { is_dashed: strength <= -0.005 && brush.detail.visible_edges <= MOST_DASHED, ..line },
            );
        }
        arrows.ink.paint(&brush.painter);
    }

    pub(super) fn paint_loose_wire(&self, brush: &Brush) {
        let Some(wire) = self.loose_wire() else { return };
        let port_pos = |socket: Socket, end| {
            let index = self.index_of_node(socket.node)?;
            let card = &self.graph.cards[index];
            card.ports(end).next().map(|_| card.port_pos(self.state.geometry.nodes[index], socket.port, end))
        };
        let Some(fixed) = port_pos(wire.fixed, wire.loose_end.opposite()) else { return };
        let target = Circuit::drop_target(self, &wire).filter(|_| matches!(self.state.gesture, Gesture::Wire(_)));
        // A wire that has not yet left its own node is not being refused anything.
        let refusal = target.and_then(|target| self.refusal(&wire, target)).filter(|_| fixed.distance(wire.pos) > 30.0);
        let loose =
            target.filter(|target| target.node != wire.fixed.node).and_then(|target| port_pos(target, wire.loose_end));
        let (from, to) = wire.ends(fixed, loose.unwrap_or(wire.pos));
        let color = if refusal.is_some() { brush.theme.error } else { brush.theme.accent };
        let mut arrows = Arrows::new(brush, 1);
        let line = Line { color, width: 2.0, is_dashed: refusal.is_some(), arrow_length: 0.0 };
        arrows.add(wire_curve(from, to).map(|pos| self.camera.project(pos)), line);
        arrows.ink.paint(&brush.painter);
        if let Some(port) = loose {
            brush.painter.circle(self.camera.project(port), 5.5, brush.theme.knob, Stroke::new(2.0, color));
        }
        if let Some(reason) = refusal {
            self.paint_refusal(brush, wire.pos, &reason);
        }
    }
}
