//! Paints wires. Width and brightness show the signal's magnitude, and negative signals are dashed.

use egui::Stroke;

use super::Circuit;
use super::measure::wire_curve;
use crate::canvas::arrows::{ArrowBatch, ArrowStyle};
use crate::canvas::gesture::CanvasGesture;
use crate::canvas::paint_context::PaintContext;
use crate::canvas::{CanvasFrame, CanvasGraph, CanvasItem, PortRef};

/// With more wires than this in view, dashes are too small to see and too slow to draw.
const MAX_DASHED: usize = 400;

impl CanvasFrame<'_, Circuit<'_>> {
    pub(super) fn paint_wires(&self, paint_cx: &PaintContext) {
        let (visible, cards) = (self.camera.visible().expand(20.0), self.graph.cards);
        let mut arrows = ArrowBatch::new(paint_cx, paint_cx.detail.visible_edges);
        let rewired = self.pending_edge().and_then(|wire| wire.rewires);
        let focus =
            self.state.sole_selection().filter(|item| matches!(item, CanvasItem::Node(_)) && !self.state.is_busy());
        for (wire, route) in self.graph.wires.iter().zip(&self.state.geometry.routes) {
            let Some(route) = route.as_ref().filter(|route| route.bounds.intersects(visible)) else { continue };
            let (curve, item) = (route.curve.map(|pos| self.camera.project(pos)), CanvasItem::Edge(wire.id));
            let strength = self.graph.strength(wire).unwrap_or_default().clamp(-1.0, 1.0) as f32;
            let width = ((1.5 + 3.5 * strength.abs()) * paint_cx.zoom.sqrt()).max(1.0);
            let is_aside = focus
                .is_some_and(|item| [wire.from, wire.to].iter().all(|end| CanvasItem::Node(cards[end.0].id) != item));
            let opacity = if rewired == Some(wire.id) {
                0.2
            } else if is_aside {
                0.45
            } else {
                1.0
            };
            let color = paint_cx.theme.signal(strength).gamma_multiply(opacity);
            let line = ArrowStyle { color, width, is_dashed: false, arrow_length: 0.0 };
            let is_selected = self.state.selection.contains(&item);
            if is_selected || paint_cx.hovered == Some(item) {
                let color = paint_cx.theme.accent.gamma_multiply(if is_selected { 0.5 } else { 0.25 });
                arrows.add(curve, ArrowStyle { color, width: width + 6.0, ..line });
            }
            arrows.add(
                curve,
                ArrowStyle { is_dashed: strength <= -0.005 && paint_cx.detail.visible_edges <= MAX_DASHED, ..line },
            );
        }
        arrows.batch.paint(&paint_cx.painter);
    }

    pub(super) fn paint_pending_edge(&self, paint_cx: &PaintContext) {
        let Some(wire) = self.pending_edge() else { return };
        let port_pos = |socket: PortRef, end| {
            let index = self.index_of_node(socket.node)?;
            let card = &self.graph.cards[index];
            card.ports(end).next().map(|_| card.port_pos(self.state.geometry.nodes[index], socket.port, end))
        };
        let Some(fixed) = port_pos(wire.fixed, wire.loose_end.opposite()) else { return };
        let target = Circuit::drop_target(self, &wire).filter(|_| matches!(self.state.gesture, CanvasGesture::Wire(_)));
        // No error is shown until the wire has been dragged away from its own node.
        let refusal = target.and_then(|target| self.refusal(&wire, target)).filter(|_| fixed.distance(wire.pos) > 30.0);
        let loose =
            target.filter(|target| target.node != wire.fixed.node).and_then(|target| port_pos(target, wire.loose_end));
        let (from, to) = wire.ends(fixed, loose.unwrap_or(wire.pos));
        let color = if refusal.is_some() { paint_cx.theme.error } else { paint_cx.theme.accent };
        let mut arrows = ArrowBatch::new(paint_cx, 1);
        let line = ArrowStyle { color, width: 2.0, is_dashed: refusal.is_some(), arrow_length: 0.0 };
        arrows.add(wire_curve(from, to).map(|pos| self.camera.project(pos)), line);
        arrows.batch.paint(&paint_cx.painter);
        if let Some(port) = loose {
            paint_cx.painter.circle(self.camera.project(port), 5.5, paint_cx.theme.knob, Stroke::new(2.0, color));
        }
        if let Some(reason) = refusal {
            self.paint_refusal(paint_cx, wire.pos, &reason);
        }
    }
}
