//! Paints transitions and their labels.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::measure::{LABEL_HEIGHT, LABEL_PADDING, ROW_HEIGHT, ROW_ICON_WIDTH};
use super::{MachineDiagram, TransitionEdge, loops};
use crate::canvas::arrows::{ArrowBatch, ArrowStyle};
use crate::canvas::curve::Curve;
use crate::canvas::measure::{self, font_size};
use crate::canvas::paint_context::PaintContext;
use crate::canvas::{CanvasFrame, CanvasItem};
use crate::paint::batch::unit;
use crate::theme::font;
use crate::{Icon, text};

impl CanvasFrame<'_, MachineDiagram<'_>> {
    pub(super) fn paint_edges(&self, paint_cx: &PaintContext) {
        let visible = self.camera.visible().expand(20.0);
        let mut arrows = ArrowBatch::new(paint_cx, paint_cx.detail.visible_edges);
        let rewired = self.pending_edge().and_then(|wire| wire.rewires);
        for (edge, route) in self.graph.edges.iter().zip(&self.state.geometry.routes) {
            let Some(route) = route.as_ref().filter(|route| route.bounds.intersects(visible)) else { continue };
            let (curve, item) = (route.curve.map(|pos| self.camera.project(pos)), CanvasItem::Edge(edge.id));
            let mut line = paint_cx.line_for(edge);
            if rewired == Some(edge.id) {
                line.color = line.color.gamma_multiply(0.25);
            }
            let is_selected = self.state.selection.contains(&item);
            let pulse = if edge.pulse > 0.0 { edge.pulse.min(1.0) } else { 0.0 };
            if is_selected || paint_cx.hovered == Some(item) || pulse > 0.0 {
                let color = if is_selected { paint_cx.theme.accent } else { line.color };
                let (color, width) =
                    (color.gamma_multiply(0.22 + 0.2 * pulse), line.width + 6.0 * paint_cx.zoom.min(1.0));
                arrows.add(curve, ArrowStyle { color, width, is_dashed: false, arrow_length: 0.0 });
            }
            arrows.add(curve, line);
            if edge.trigger.is_some() && paint_cx.detail.has_names {
                let center = curve.start() + unit(curve.velocity(0.0)) * 7.0 * paint_cx.zoom;
                arrows.batch.disc(center, 7.5 * paint_cx.zoom, 4, paint_cx.trigger_color());
            }
            if pulse > 0.0 && paint_cx.detail.has_names {
                let (center, radius) = (curve.at(1.0 - pulse), line.width / 2.0 + 2.5 * paint_cx.zoom);
                arrows.batch.disc(center, radius, 12, paint_cx.theme.text);
            }
            if paint_cx.detail.has_labels && !route.label.contains(route.anchor) {
                let leader = [route.anchor, route.label.center()].map(|pos| self.camera.project(pos));
                arrows.batch.line(&leader, 1.0, line.color.gamma_multiply(0.7));
            }
        }
        arrows.batch.paint(&paint_cx.painter);
    }

    pub(super) fn paint_labels(&self, paint_cx: &PaintContext) {
        if !paint_cx.detail.has_labels {
            return;
        }
        let visible = self.camera.visible();
        for (edge, route) in self.graph.edges.iter().zip(&self.state.geometry.routes) {
            if let Some(route) = route.as_ref().filter(|route| route.label.intersects(visible)) {
                let at_rest = if edge.trigger.is_some() {
                    paint_cx.trigger_color().gamma_multiply(0.6)
                } else {
                    paint_cx.theme.border
                };
                let outline = self.outline(paint_cx, CanvasItem::Edge(edge.id), at_rest);
                paint_cx.label(edge, self.camera.project_rect(route.label), outline);
            }
        }
    }

    pub(super) fn paint_pending_edge(&self, paint_cx: &PaintContext) {
        let Some(wire) = self.pending_edge() else { return };
        let outline_of = |index| self.state.geometry.outline_of(self.graph.drawn_for(index));
        let Some(fixed) = self.index_of_node(wire.fixed.node).map(outline_of) else { return };
        let loose = self.state_under(&wire).map_or(Rect::from_pos(wire.pos), outline_of);
        let (from, to) = wire.ends(fixed, loose);
        let curve = if from == to {
            loops::self_loop(from, Vec2::UP, 0.0, 44.0)
        } else {
            Curve::arc(from.center(), to.center(), Vec2::ZERO).between(from, to)
        };
        let mut arrows = ArrowBatch::new(paint_cx, 1);
        let line = ArrowStyle { color: paint_cx.theme.accent, width: 2.0, is_dashed: false, arrow_length: 12.0 };
        arrows.add(curve.map(|pos| self.camera.project(pos)), line);
        arrows.batch.paint(&paint_cx.painter);
    }
}

impl PaintContext {
    fn trigger_color(&self) -> Color32 {
        self.theme.ok
    }

    fn line_for(&self, edge: &TransitionEdge) -> ArrowStyle {
        let (color, width) = match edge.heat.filter(|heat| !heat.is_nan()) {
            _ if edge.blocked.is_some() => (self.theme.border_strong.lerp_to_gamma(self.theme.muted, 0.5), 1.5),
            Some(heat) => (self.theme.heat(heat), 1.6 + 4.4 * heat.clamp(0.0, 1.0)),
            None => (self.theme.muted, 1.8),
        };
        let is_crowded = self.detail.visible_edges > 1200;
        ArrowStyle {
            color,
            width: (width * self.zoom).max(1.0),
            is_dashed: edge.blocked.is_some() && self.detail.visible_edges < 600,
            arrow_length: if is_crowded { 0.0 } else { (9.0 + 1.3 * width) * self.zoom },
        }
    }

    fn label(&self, edge: &TransitionEdge, rect: Rect, outline: Stroke) {
        let Self { painter, theme, zoom, .. } = self;
        let radius = if edge.trigger.is_some() { 4.0 } else { LABEL_HEIGHT / 2.0 };
        painter.rect(rect, radius * zoom, theme.panel, outline, StrokeKind::Inside);
        self.breakpoint(rect.left_top() + Vec2::splat(2.0 * zoom), edge.breakpoint);
        let inner = rect.shrink2(vec2((LABEL_PADDING - 1.0) * zoom, 0.0));
        let mut first_row = inner.with_max_y(rect.top() + LABEL_HEIGHT * zoom);
        let size = font_size(measure::LABEL_FONT, *zoom);
        let color = if edge.blocked.is_some() { theme.muted } else { theme.text };
        let mut align = Align2::CENTER_CENTER;
        if !edge.value.is_empty() {
            let value = text::paint(painter, first_row, Align2::RIGHT_CENTER, &edge.value, font::semibold(size), color);
            first_row.max.x = value.left() - 2.0 * zoom;
            align = Align2::LEFT_CENTER;
        }
        text::paint(painter, first_row, align, &edge.name, font::regular(size), color);

        let fine = font_size(measure::FINE_FONT, *zoom);
        let trigger = edge.trigger.as_ref().map(|trigger| {
            let icon = if trigger.is_timer { Icon::Timer } else { Icon::Event };
            (&*trigger.text, Some(icon), font::semibold(fine), self.trigger_color())
        });
        let action = (&*edge.action, Some(Icon::Behaviour), font::regular(fine), theme.muted);
        let remark = (
            edge.remark(),
            None,
            font::regular(fine),
            if edge.blocked.is_some() { theme.warning } else { theme.muted },
        );
        let rows = trigger.into_iter().chain([action, remark]).filter(|(words, ..)| !words.is_empty());
        for (index, (words, icon, font, color)) in rows.enumerate() {
            let top = first_row.bottom() + (index as f32 * ROW_HEIGHT - 3.5) * zoom;
            let mut row = inner.with_min_y(top).with_max_y(top + ROW_HEIGHT * zoom);
            if let Some(icon) = icon {
                icon.paint(painter, row.left_center() + vec2(5.0 * zoom, 0.0), font_size(12.0, *zoom), color);
                row.min.x += ROW_ICON_WIDTH * zoom;
            }
            text::paint(painter, row, Align2::LEFT_CENTER, words, font, color);
        }
    }
}
