//! Paints states.

use egui::{Align2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::measure::{CAPTION_HEIGHT, START_MARKER_LENGTH};
use super::{MachineDiagram, StateNode};
use crate::canvas::geometry::MIN_HANDLE_ZOOM;
use crate::canvas::hit::CanvasHit;
use crate::canvas::measure::{self, font_size};
use crate::canvas::paint_context::PaintContext;
use crate::canvas::{CanvasFrame, CanvasItem};
use crate::paint::batch::ShapeBatch;
use crate::text;
use crate::theme::font;

impl CanvasFrame<'_, MachineDiagram<'_>> {
    pub(super) fn paint_nodes(&self, paint_cx: &PaintContext) {
        let mut far = ShapeBatch::new(&paint_cx.painter);
        let visible = self.camera.visible().expand(140.0);
        for (node, &rect) in self.graph.nodes.iter().zip(&self.state.geometry.nodes) {
            if !rect.intersects(visible) {
                continue;
            }
            let (rect, item) = (self.camera.project_rect(rect), CanvasItem::Node(node.id));
            if paint_cx.detail.has_names {
                paint_cx.node(node, rect, self.outline(paint_cx, item, paint_cx.theme.border_strong));
                continue;
            }
            let color = match &node.problem {
                _ if !node.badge.is_empty() || self.state.selection.contains(&item) => paint_cx.theme.accent,
                _ if node.breakpoint == Some(true) => paint_cx.theme.error,
                Some((severity, _)) => severity.color(paint_cx.theme),
                None => paint_cx.theme.border_strong.lerp_to_gamma(paint_cx.theme.muted, 0.4),
            };
            far.rect_at_least(rect, 2.0, color);
        }
        far.paint(&paint_cx.painter);
    }

    pub(super) fn paint_handles(&self, paint_cx: &PaintContext) {
        if self.state.is_busy() || paint_cx.zoom < MIN_HANDLE_ZOOM {
            return;
        }
        let (geometry, theme) = (&self.state.geometry, paint_cx.theme);
        let handle = |pos| paint_cx.painter.circle(pos, 4.5, theme.knob, Stroke::new(2.0, theme.accent));
        let selected = self.state.sole_selection();
        if let Some(CanvasItem::Edge(id)) = selected
            && let Some(route) = geometry.route_of(id)
        {
            handle(self.camera.project(route.curve.start()));
            paint_cx.painter.circle_stroke(self.camera.project(route.curve.end()), 5.5, Stroke::new(2.0, theme.accent));
        }
        for item in
            [selected, paint_cx.hovered].into_iter().flatten().filter(|item| matches!(item, CanvasItem::Node(_)))
        {
            let Some(rect) = geometry.rect_of(item).map(|rect| self.camera.project_rect(rect)) else { continue };
            handle(match paint_cx.pointed {
                Some((hit @ CanvasHit::Socket(..), pos)) if hit.item() == item => rect.clamp(pos),
                _ => rect.right_center(),
            });
        }
    }

    pub(super) fn tooltip(&self, hit: CanvasHit, paint_cx: &PaintContext) -> Option<String> {
        let index = self.state.geometry.index_of(hit.item())?;
        match hit {
            CanvasHit::Item(CanvasItem::Node(_)) => {
                let node = &self.graph.nodes[index];
                let is_unreadable = !paint_cx.detail.has_names || node.name.chars().count() > 24;
                node.problem.as_ref().map(|(_, message)| message).or(is_unreadable.then_some(&node.name)).cloned()
            }
            CanvasHit::Item(CanvasItem::Edge(_)) => {
                let edge = &self.graph.edges[index];
                let title = format!("{}  {}", edge.name, edge.value);
                let lines = [title.as_str(), edge.blocked.as_deref().unwrap_or_default(), &edge.tooltip];
                let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
                (lines.len() > 1 || !paint_cx.detail.has_labels).then(|| lines.join("\n"))
            }
            _ => None,
        }
    }
}

impl PaintContext {
    pub(super) fn breakpoint(&self, center: egui::Pos2, breakpoint: Option<bool>) {
        let Some(is_enabled) = breakpoint else { return };
        let (theme, radius) = (self.theme, (5.5 * self.zoom).max(3.5));
        self.painter.circle_filled(center, radius + 2.0, theme.canvas);
        self.painter.circle(
            center,
            radius,
            if is_enabled { theme.error } else { theme.canvas },
            Stroke::new(1.5, theme.error),
        );
    }

    fn node(&self, node: &StateNode, rect: Rect, mut outline: Stroke) {
        let Self { painter, theme, zoom, .. } = self;
        let (zoom, radius) = (*zoom, 10.0 * zoom);
        if !node.badge.is_empty() {
            for (spread, opacity) in [(9.0, 0.08), (5.0, 0.18)] {
                let glow = theme.accent.gamma_multiply(opacity);
                painter.rect_filled(rect.expand(spread * zoom), radius + spread * zoom, glow);
            }
            outline.color = theme.accent;
        }
        if node.is_start {
            let dot = rect.left_center() - vec2((START_MARKER_LENGTH - 6.0) * zoom, 0.0);
            painter.line_segment([dot, rect.left_center()], Stroke::new(2.0 * zoom, theme.text));
            painter.circle_filled(dot, 5.5 * zoom, theme.text);
        }
        painter.rect(rect, radius, theme.raised, outline, StrokeKind::Inside);
        if node.is_end {
            let inner = Stroke::new(1.0, theme.border_strong);
            painter.rect_stroke(rect.shrink(4.0 * zoom), radius * 0.65, inner, StrokeKind::Inside);
        }

        let fine = font::regular(font_size(measure::FINE_FONT, zoom));
        let mut room = rect.shrink2(vec2(10.0 * zoom, 0.0));
        if !node.tags.is_empty() {
            let below = room.translate(vec2(0.0, 9.5 * zoom));
            text::paint(painter, below, Align2::CENTER_CENTER, &node.tags.join(" · "), fine, theme.muted);
            room = room.translate(vec2(0.0, -6.0 * zoom));
        }
        let name_font = font::semibold(font_size(measure::NODE_FONT, zoom));
        text::paint(painter, room, Align2::CENTER_CENTER, &node.name, name_font, theme.text);
        if !node.caption.is_empty() {
            let font = font::regular(font_size(measure::LABEL_FONT, zoom));
            let galley = text::line(painter, &node.caption, font, rect.width() + 60.0 * zoom);
            let center = rect.center_bottom() + vec2(0.0, (CAPTION_HEIGHT / 2.0 + 3.0) * zoom);
            let backing = Rect::from_center_size(center, galley.size()).expand(2.0 * zoom);
            painter.rect_filled(backing, 4.0 * zoom, theme.canvas.gamma_multiply(0.85));
            text::place(painter, center, Align2::CENTER_CENTER, galley, theme.muted);
        }
        if !node.badge.is_empty() {
            let galley = text::line(painter, &node.badge, font::semibold(font_size(11.0, zoom)), 110.0 * zoom);
            let size = vec2(galley.size().x + 16.0 * zoom, 19.0 * zoom);
            let pill = Rect::from_min_size(pos2(rect.right() - 36.0 * zoom, rect.top() - 16.0 * zoom), size);
            painter.rect_filled(pill, size.y / 2.0, theme.accent);
            text::place(painter, pill.center(), Align2::CENTER_CENTER, galley, theme.on_accent);
        }
        self.breakpoint(rect.left_top(), node.breakpoint);
        if let Some((severity, _)) = node.problem {
            let center = rect.left_top() + Vec2::splat(12.0 * zoom);
            painter.circle_filled(center, 7.5 * zoom, theme.raised);
            severity.icon().paint(painter, center, font_size(14.0, zoom), severity.color(theme));
        }
    }
}
