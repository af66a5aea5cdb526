//! Overlays that do not move with the graph: the minimap, the legend, and connection errors.

use egui::{
    Align2, Color32, CursorIcon, Mesh, Painter, Pos2, Rangef, Rect, Sense, Stroke, StrokeKind, Vec2, WidgetType, pos2,
    vec2,
};

use super::paint_context::PaintContext;
use super::{CanvasFrame, CanvasGraph, CanvasItem};
use crate::input::accessibility;
use crate::input::pan_zoom::Camera2d;
use crate::paint::batch::ShapeBatch;
use crate::theme::{font, space};
use crate::{PanZoom, Theme, text};

const MINIMAP_SIZE: Vec2 = vec2(150.0, 96.0);
const LEGEND_SIZE: Vec2 = vec2(176.0, 22.0);

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    /// The minimap's camera. `None` if the canvas is too small for a minimap, or the whole graph is visible.
    fn minimap(&self) -> Option<Camera2d> {
        let (screen, bounds) = (self.camera.screen, self.state.geometry.bounds?);
        let is_held = self.ui.ctx().is_being_dragged(self.response.id.with("minimap"));
        if screen.width() < 380.0
            || screen.height() < 220.0
            || (self.camera.visible().contains_rect(bounds) && !is_held)
        {
            return None;
        }
        let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(MINIMAP_SIZE, screen.shrink(space::M));
        let mut camera = Camera2d::new(PanZoom::default(), rect, Rangef::new(1.0e-6, 1.0));
        camera.fit(bounds, Vec2::splat(space::S), 0.2);
        Some(camera)
    }

    pub(super) fn show_minimap_handle(&mut self) {
        let Some(minimap) = self.minimap() else { return };
        let response = self.ui.interact(minimap.screen, self.response.id.with("minimap"), Sense::CLICK | Sense::DRAG);
        accessibility::label(&response, WidgetType::Other, "Minimap");
        if let Some(pos) = response.on_hover_cursor(CursorIcon::PointingHand).interact_pointer_pos() {
            self.camera.view.center = minimap.unproject(minimap.screen.clamp(pos));
        }
    }

    pub(super) fn paint_minimap(&self, painter: &Painter, theme: &Theme) {
        let Some(minimap) = self.minimap() else { return };
        painter.rect(minimap.screen, space::RADIUS, theme.panel, Stroke::new(1.0, theme.border), StrokeKind::Inside);
        let painter = painter.with_clip_rect(minimap.screen.shrink(2.0));
        let mut batch = ShapeBatch::new(&painter);
        for (node, &rect) in self.graph.nodes().zip(&self.state.geometry.nodes).filter(|(_, rect)| rect.is_finite()) {
            let stands_out = node.is_lit || self.state.selection.contains(&CanvasItem::Node(node.id));
            batch.rect_at_least(
                minimap.project_rect(rect),
                1.5,
                if stands_out { theme.accent } else { theme.border_strong },
            );
        }
        batch.paint(&painter);
        let window = minimap.project_rect(self.camera.visible()).intersect(minimap.screen.shrink(2.0));
        if window.is_positive() {
            let fill = theme.accent.gamma_multiply(0.1);
            painter.rect(window, 3.0, fill, Stroke::new(1.0, theme.accent), StrokeKind::Inside);
        }
    }

    /// Paints a connection error beside a point, kept inside the canvas.
    pub(super) fn paint_refusal(&self, PaintContext { painter, theme, .. }: &PaintContext, pos: Pos2, reason: &str) {
        let room = self.camera.screen.shrink(space::S);
        let galley = text::wrapped(painter, reason, font::body(), (room.width() - space::XL).min(340.0), 6);
        let size = galley.size() + vec2(space::XL, space::L);
        let corner = (self.camera.project(pos) + Vec2::splat(space::L)).min(room.max - size).max(room.min);
        let rect = Rect::from_min_size(corner, size);
        painter.rect(
            rect,
            space::RADIUS,
            theme.tint(theme.error, 0.12),
            Stroke::new(1.0, theme.error),
            StrokeKind::Inside,
        );
        text::place(painter, rect.center(), Align2::CENTER_CENTER, galley, theme.text);
        let response = self.ui.interact(rect, self.response.id.with("refusal"), Sense::hover());
        accessibility::label(&response, WidgetType::Label, reason);
        self.ui.ctx().accesskit_node_builder(response.id, |node| node.set_live(egui::accesskit::Live::Polite));
    }

    pub(super) fn legend_rect(&self) -> Rect {
        Align2::LEFT_BOTTOM.align_size_within_rect(LEGEND_SIZE, self.camera.screen.shrink(space::S))
    }

    /// A scale between two labels. `color` gives its colours from 0 to 1.
    pub(super) fn paint_legend(
        &self,
        paint_cx: &PaintContext,
        title: &str,
        [low, high]: [&str; 2],
        color: impl Fn(f32) -> Color32,
    ) {
        let PaintContext { painter, theme, .. } = paint_cx;
        let screen = self.camera.screen;
        if screen.width() < 220.0 || screen.height() < 120.0 {
            return;
        }
        let rect = self.legend_rect();
        painter.rect(rect, space::RADIUS, theme.panel, Stroke::new(1.0, theme.border), StrokeKind::Inside);
        let inner = rect.shrink2(vec2(6.0, 0.0));
        let left = text::paint(painter, inner, Align2::LEFT_CENTER, low, font::small(), theme.muted).right();
        let right = text::paint(painter, inner, Align2::RIGHT_CENTER, high, font::small(), theme.muted).left();
        let mut scale = Mesh::default();
        for step in 0..=16 {
            let share = step as f32 / 16.0;
            for y in [-3.5, 3.5] {
                let pos = pos2(egui::lerp(left + 6.0..=right - 6.0, share), rect.center().y + y);
                scale.colored_vertex(pos, color(share));
            }
            if step > 0 {
                scale.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
                scale.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
            }
        }
        painter.add(scale);
        let response = self.ui.interact(rect, self.response.id.with("legend"), Sense::hover());
        accessibility::label(&response, WidgetType::Image, &format!("{title} legend, from {low} to {high}"));
    }
}
