//! What lies over the graph and does not move with it: the minimap and the legend.

use egui::{Align2, CursorIcon, Mesh, Painter, Rangef, Rect, Sense, Stroke, StrokeKind, Vec2, WidgetType, pos2, vec2};

use super::{Item, Pass};
use crate::ink::Ink;
use crate::theme::{font, space};
use crate::view::Camera;
use crate::{Theme, View, access, text};

const MINIMAP_SIZE: Vec2 = vec2(150.0, 96.0);
const LEGEND_SIZE: Vec2 = vec2(176.0, 22.0);

impl Pass<'_> {
    /// The minimap's own camera. There is one only when there is room, and something is out of sight.
    fn minimap(&self) -> Option<Camera> {
        let (screen, bounds) = (self.camera.screen, self.state.geometry.bounds?);
        let is_held = self.ui.ctx().is_being_dragged(self.response.id.with("minimap"));
        if screen.width() < 380.0
            || screen.height() < 220.0
            || (self.camera.visible().contains_rect(bounds) && !is_held)
        {
            return None;
        }
        let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(MINIMAP_SIZE, screen.shrink(space::M));
        let mut camera = Camera::new(View::default(), rect, Rangef::new(1.0e-6, 1.0));
        camera.fit(bounds, Vec2::splat(space::S), 0.2);
        Some(camera)
    }

    pub(super) fn show_minimap_handle(&mut self) {
        let Some(minimap) = self.minimap() else { return };
        let response = self.ui.interact(minimap.screen, self.response.id.with("minimap"), Sense::CLICK | Sense::DRAG);
        access::label(&response, WidgetType::Other, "Minimap");
        if let Some(pos) = response.on_hover_cursor(CursorIcon::PointingHand).interact_pointer_pos() {
            self.camera.view.center = minimap.unproject(minimap.screen.clamp(pos));
        }
    }

    pub(super) fn paint_minimap(&self, painter: &Painter, theme: &Theme) {
        let Some(minimap) = self.minimap() else { return };
        painter.rect(minimap.screen, space::RADIUS, theme.panel, Stroke::new(1.0, theme.border), StrokeKind::Inside);
        let painter = painter.with_clip_rect(minimap.screen.shrink(2.0));
        let mut ink = Ink::new(&painter);
        for (node, &rect) in self.graph.nodes.iter().zip(&self.state.geometry.nodes) {
            let stands_out = !node.badge.is_empty() || self.state.selection.contains(&Item::Node(node.id));
            let rect = minimap.project_rect(rect);
            let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(1.5)));
            ink.rect(rect, if stands_out { theme.accent } else { theme.border_strong });
        }
        ink.paint(&painter);
        let window = minimap.project_rect(self.camera.visible()).intersect(minimap.screen.shrink(2.0));
        if window.is_positive() {
            let fill = theme.accent.gamma_multiply(0.1);
            painter.rect(window, 3.0, fill, Stroke::new(1.0, theme.accent), StrokeKind::Inside);
        }
    }

    pub(super) fn paint_legend(&self, painter: &Painter, theme: &Theme) {
        let screen = self.camera.screen;
        if screen.width() < 220.0 || screen.height() < 120.0 || self.graph.edges.iter().all(|edge| edge.heat.is_none())
        {
            return;
        }
        let rect = Align2::LEFT_BOTTOM.align_size_within_rect(LEGEND_SIZE, screen.shrink(space::S));
        painter.rect_filled(rect, space::RADIUS, theme.canvas.gamma_multiply(0.9));
        let inner = rect.shrink2(vec2(6.0, 0.0));
        let left = text::paint(painter, inner, Align2::LEFT_CENTER, "0", font::small(), theme.muted).right();
        let right = text::paint(painter, inner, Align2::RIGHT_CENTER, "100%", font::small(), theme.muted).left();
        let mut scale = Mesh::default();
        for step in 0..=16 {
            let chance = step as f32 / 16.0;
            for y in [-3.5, 3.5] {
                let pos = pos2(egui::lerp(left + 6.0..=right - 6.0, chance), rect.center().y + y);
                scale.colored_vertex(pos, theme.heat(chance));
            }
            if step > 0 {
                scale.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
                scale.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
            }
        }
        painter.add(scale);
        let response = self.ui.interact(rect, self.response.id.with("legend"), Sense::hover());
        access::label(&response, WidgetType::Image, "Heat legend, from 0 to 100%");
    }
}
