//! Paints states.

use egui::{Align2, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::measure::{CAPTION_HEIGHT, START_MARKER_LENGTH};
use super::{MachineDiagram, StateKind, StateNode};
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
        let hidden: Vec<_> = self.graph.marked_and_hidden().collect();
        for (index, &rect) in self.state.geometry.nodes.iter().enumerate().filter(|(_, rect)| rect.intersects(visible))
        {
            let node = &*self.graph.with_hidden_marks(index, hidden.iter().copied());
            let (rect, item) = (self.camera.project_rect(rect), CanvasItem::Node(node.id));
            if paint_cx.detail.has_names {
                let outline = self.outline(paint_cx, item, paint_cx.theme.border_strong);
                match node.kind {
                    StateKind::Plain | StateKind::Folded => paint_cx.node(node, rect, outline),
                    StateKind::Open => paint_cx.box_title(node, rect),
                    StateKind::Anywhere => paint_cx.anywhere(node, rect, outline),
                }
                self.paint_caption(paint_cx, index, &node.caption);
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

    /// It goes under its state or, if a transition is in the way there, on a side that is free.
    fn paint_caption(&self, paint_cx: &PaintContext, index: usize, caption: &str) {
        if caption.is_empty() {
            return;
        }
        let (&PaintContext { ref painter, theme, zoom, .. }, geometry) = (paint_cx, &self.state.geometry);
        let (state, font) = (geometry.nodes[index], font::regular(font_size(measure::LABEL_FONT, zoom)));
        let galley = text::line(painter, caption, font, (state.width() + 60.0) * zoom);
        let size = galley.size() / zoom + Vec2::splat(4.0);
        let (down, across) = (vec2(0.0, CAPTION_HEIGHT / 2.0 + 3.0), vec2(size.x / 2.0 + 6.0, 0.0));
        let places = [
            state.center_bottom() + down,
            state.center_top() - down,
            state.right_center() + across,
            state.left_center() - across,
        ];
        let is_free = |&centre: &Pos2| {
            let place = Rect::from_center_size(centre, size + Vec2::splat(8.0));
            let mut near = geometry.routes.iter().flatten().filter(|route| route.bounds.expand(1.0).intersects(place));
            !near.any(|route| route.label.intersects(place) || route.curve.passes_through(place))
                && !geometry.nodes.iter().any(|node| node.intersects(place))
        };
        let centre = self.camera.project(places.into_iter().find(is_free).unwrap_or(places[0]));
        painter.rect_filled(Rect::from_center_size(centre, size * zoom), 4.0 * zoom, theme.canvas.gamma_multiply(0.85));
        text::place(painter, centre, Align2::CENTER_CENTER, galley, theme.muted);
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
            if let Some(pos) = route.bend_handle() {
                paint_cx.painter.circle_filled(self.camera.project(pos), 4.5, theme.accent);
            }
            paint_cx.painter.circle_stroke(self.camera.project(route.curve.end()), 5.5, Stroke::new(2.0, theme.accent));
        }
        for item in
            [selected, paint_cx.hovered].into_iter().flatten().filter(|item| matches!(item, CanvasItem::Node(_)))
        {
            let Some(index) = geometry.rect_of(item).and(geometry.index_of(item)) else { continue };
            let rect = self.camera.project_rect(geometry.outline_of(index));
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
                let node = self.graph.with_hidden_marks(index, self.graph.marked_and_hidden());
                let is_unreadable = !paint_cx.detail.has_names || node.name.chars().count() > 24;
                node.problem.as_ref().map(|(_, message)| message).or(is_unreadable.then_some(&node.name)).cloned()
            }
            CanvasHit::Item(CanvasItem::Edge(_)) => {
                let edge = &self.graph.edges[index];
                let title = format!("{}  {}", edge.name, edge.value);
                let lines = [
                    title.as_str(),
                    edge.trigger_text(),
                    &edge.action,
                    edge.blocked.as_deref().unwrap_or_default(),
                    &edge.tooltip,
                ];
                let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
                (lines.len() > 1 || !paint_cx.detail.has_labels).then(|| lines.join("\n"))
            }
            _ => None,
        }
    }
}

impl PaintContext {
    pub(super) fn breakpoint(&self, center: Pos2, breakpoint: Option<bool>) {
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
        self.start_marker(node, rect);
        if node.kind == StateKind::Folded {
            let (behind, edge) = (rect.translate(Vec2::splat(4.0 * zoom)), Stroke::new(1.0, theme.border_strong));
            painter.rect(behind, radius, theme.panel, edge, StrokeKind::Inside);
        }
        painter.rect(rect, radius, theme.raised, outline, StrokeKind::Inside);
        if node.is_end {
            let inner = Stroke::new(1.0, theme.border_strong);
            painter.rect_stroke(rect.shrink(4.0 * zoom), radius * 0.65, inner, StrokeKind::Inside);
        }

        let fine = font::regular(font_size(measure::FINE_FONT, zoom));
        let mut room = rect.shrink2(vec2(10.0 * zoom, 0.0));
        if node.kind == StateKind::Folded {
            room.min.x = self.fold_button(node, rect).left();
        }
        if !node.tags.is_empty() {
            let below = room.translate(vec2(0.0, 9.5 * zoom));
            text::paint(painter, below, Align2::CENTER_CENTER, &node.tags.join(" · "), fine, theme.muted);
            room = room.translate(vec2(0.0, -6.0 * zoom));
        }
        let name_font = font::semibold(font_size(measure::NODE_FONT, zoom));
        text::paint(painter, room, Align2::CENTER_CENTER, &node.name, name_font, theme.text);
        if !node.badge.is_empty() {
            let galley = text::line(painter, &node.badge, font::semibold(font_size(11.0, zoom)), 160.0 * zoom);
            let size = vec2(galley.size().x + 16.0 * zoom, 19.0 * zoom);
            let pill = Rect::from_min_size(pos2(rect.right() - 36.0 * zoom, rect.top() - 16.0 * zoom), size);
            painter.rect_filled(pill, size.y / 2.0, theme.accent);
            text::place(painter, pill.center(), Align2::CENTER_CENTER, galley, theme.on_accent);
        }
        let corner = if node.is_parent() {
            rect.right_bottom() - Vec2::splat(12.0 * zoom)
        } else {
            rect.left_top() + Vec2::splat(12.0 * zoom)
        };
        self.marks(node, rect, corner);
    }

    /// A full dot for the machine's start, and a ring for a parent's.
    pub(super) fn start_marker(&self, node: &StateNode, rect: Rect) {
        let Self { painter, theme, zoom, .. } = self;
        if node.is_start || node.is_inner_start {
            let dot = rect.left_center() - vec2((START_MARKER_LENGTH - 6.0) * zoom, 0.0);
            let stroke = Stroke::new(2.0 * zoom, theme.text);
            painter.line_segment([dot, rect.left_center()], stroke);
            painter.circle(dot, 3.5 * zoom, if node.is_start { theme.text } else { theme.canvas }, stroke);
        }
    }

    /// The breakpoint, and the problem's icon at `center`.
    pub(super) fn marks(&self, node: &StateNode, rect: Rect, center: Pos2) {
        let Self { painter, theme, zoom, .. } = self;
        let zoom = *zoom;
        self.breakpoint(rect.left_top(), node.breakpoint);
        if let Some((severity, _)) = node.problem {
            painter.circle_filled(center, 7.5 * zoom, theme.raised);
            severity.icon().paint(painter, center, font_size(14.0, zoom), severity.color(theme));
        }
    }
}
