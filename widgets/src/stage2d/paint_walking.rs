//! Paints the ground that can be walked on, and the selected figure's route.

use std::ops::ControlFlow;

use egui::{Align2, Mesh, Painter, Pos2, Rect, Stroke, Vec2};

use super::Stage2dFrame;
use crate::theme::{font, space};
use crate::{Theme, text};

/// More pieces than this would be too small to see, and slow to draw.
const MOST_PIECES: usize = 40_000;

impl Stage2dFrame<'_> {
    pub(super) fn paint_walkable(&self, painter: &Painter, theme: &Theme) {
        let Some(walkable) = self.scene.walkable else { return };
        let screen = self.camera.screen;
        let seen_m = Rect::from_two_pos(self.camera.unproject(screen.min), self.camera.unproject(screen.max));
        // One mesh with hard edges, since feathered ones would show as seams between the pieces.
        let (mut mesh, mut count) = (Mesh::default(), 0);
        let flow = walkable.visit_pieces(seen_m.intersect(self.ground_m), &mut |corners_m, is_costly| {
            let (first, color) = (mesh.vertices.len() as u32, if is_costly { theme.warning } else { theme.ok });
            corners_m
                .iter()
                .for_each(|&corner| mesh.colored_vertex(self.camera.project(corner), color.gamma_multiply(0.25)));
            (2..corners_m.len() as u32).for_each(|corner| mesh.add_triangle(first, first + corner - 1, first + corner));
            count += 1;
            if count > MOST_PIECES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if flow.is_continue() {
            painter.add(mesh);
        } else {
            let advice = text::line(painter, "Zoom in to see the walkable ground", font::small(), screen.width());
            text::place(painter, screen.center_top() + Vec2::DOWN * space::XS, Align2::CENTER_TOP, advice, theme.text);
        }
    }

    pub(super) fn route_on_screen(&self) -> Vec<Pos2> {
        self.scene.route_m.iter().map(|&point| self.camera.project(point)).collect()
    }

    pub(super) fn paint_route(&self, painter: &Painter, theme: &Theme) {
        let (points, stroke) = (self.route_on_screen(), Stroke::new(2.0, theme.accent));
        let [_, .., end] = points[..] else { return };
        points.windows(2).for_each(|leg| _ = painter.line_segment([leg[0], leg[1]], stroke));
        painter.circle(end, 3.5, theme.knob, stroke);
    }
}
