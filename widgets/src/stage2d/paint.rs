//! Paints the ground, the shapes and the editing handles.

use std::f32::consts::TAU;

use egui::emath::Rot2;
use egui::{Align2, Color32, CursorIcon, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2};

use super::gesture::{DragHandle, StageGesture};
use super::transform::CORNERS;
use super::{Outline, ShapeKind, ShapeTransform, Stage2dFrame, StageItem, StageMode, StageShape};
use crate::paint::batch::ShapeBatch;
use crate::theme::{font, space};
use crate::{Theme, text};

/// With more shapes than this in view, the small ones are only filled.
const MAX_DETAILED: usize = 500;
/// The longer side of a small shape, in points.
const SMALL: f32 = 40.0;
/// A thin wall stays visible from far away: this is its least width, in points.
const THINNEST: f32 = 1.5;

impl Stage2dFrame<'_> {
    pub(super) fn paint(&self) {
        let (theme, painter) = (Theme::of(self.ui.ctx()), self.ui.painter_at(self.camera.screen));
        let pointer = self.response.hover_pos().filter(|_| self.state.gesture.is_none());
        let hovered = pointer.filter(|_| !matches!(self.mode, StageMode::Place(_))).and_then(|pos| self.item_at(pos));
        self.paint_ground(&painter, theme);
        self.paint_shapes(&painter, theme, hovered);
        self.paint_walkable(&painter, theme);
        self.paint_route(&painter, theme);
        self.paint_queues(&painter, theme);
        let mut seen = Vec::with_capacity(self.scene.figures.len());
        seen.extend(self.figures_in_view());
        self.paint_figures(&painter, theme, &seen, hovered);
        self.paint_names(&painter, theme, &seen, hovered);
        self.paint_handles(&painter, theme);
        if let (Some(StageGesture::Draw { from_m, to_m }), StageMode::Place(outline)) = (self.state.gesture, self.mode)
        {
            self.paint_draft(&painter, theme, outline, Rect::from_two_pos(from_m, to_m));
        }
        self.set_cursor(pointer, hovered);
    }

    fn paint_ground(&self, painter: &Painter, theme: &Theme) {
        painter.rect_filled(self.camera.screen, space::RADIUS_LARGE, theme.canvas);
        let ground = self.camera.project_rect(self.ground_m);
        painter.rect_filled(ground, space::XS, theme.ground);
        let step_m = [1.0, 5.0, 10.0, 50.0, 100.0].into_iter().find(|step_m| step_m * self.camera.zoom() >= 22.0);
        let (Some(step_m), seen) = (step_m, ground.intersect(self.camera.screen)) else { return };
        if !seen.is_positive() {
            return;
        }
        let stroke = Stroke::new(1.0, theme.ground.lerp_to_gamma(theme.text, 0.04));
        let first = self.camera.project((self.camera.unproject(seen.min) / step_m + Vec2::splat(0.01)).ceil() * step_m);
        let offsets = (0..800).map(|line| line as f32 * step_m * self.camera.zoom());
        for x in offsets.clone().map(|offset| first.x + offset).take_while(|&x| x < seen.right() - 1.0) {
            painter.vline(x, seen.y_range(), stroke);
        }
        for y in offsets.map(|offset| first.y + offset).take_while(|&y| y < seen.bottom() - 1.0) {
            painter.hline(seen.x_range(), y, stroke);
        }
    }

    pub(super) fn perimeter_on_screen(&self, placement: ShapeTransform, outline: Outline) -> Vec<Pos2> {
        let size_m = placement.size_m.max(Vec2::splat(THINNEST / self.camera.zoom()));
        ShapeTransform { size_m, ..placement }
            .perimeter(outline)
            .into_iter()
            .map(|pos| self.camera.project(pos))
            .collect()
    }

    fn paint_shapes(&self, painter: &Painter, theme: &Theme, hovered: Option<StageItem>) {
        let zoom = self.camera.zoom();
        let is_singled_out =
            |shape: &StageShape<'_>| [self.state.selection, hovered].contains(&Some(StageItem::Shape(shape.id)));
        let may_show = |shape: &&StageShape<'_>| {
            let ShapeTransform { center_m, size_m, .. } = self.shown(StageItem::Shape(shape.id), shape.placement);
            self.camera
                .screen
                .expand((size_m.max_elem() + 1.0) * zoom + THINNEST)
                .contains(self.camera.project(center_m))
        };
        let mut shapes: Vec<_> = self.scene.shapes.iter().filter(may_show).collect();
        shapes.sort_by_key(|shape| shape.kind);
        let circle: [Vec2; 12] = std::array::from_fn(|step| Vec2::angled(step as f32 * TAU / 12.0));
        let (is_detailed, mut batch) = (shapes.len() <= MAX_DETAILED, ShapeBatch::new(painter));
        for shape in shapes {
            let ShapeTransform { center_m, size_m, rotation_rad } = shape.placement.sanitized();
            if is_detailed || size_m.max_elem() * zoom > SMALL || is_singled_out(shape) {
                std::mem::replace(&mut batch, ShapeBatch::new(painter)).paint(painter);
                self.paint_shape(painter, theme, shape, hovered);
                continue;
            }
            let (center, half) = (self.camera.project(center_m), (size_m * zoom).max(Vec2::splat(THINNEST)) / 2.0);
            let (rotation, (color, opacity)) = (Rot2::from_angle(rotation_rad), fill_of(shape, theme));
            let spokes = if shape.outline == Outline::Ellipse { &circle[..] } else { &CORNERS };
            let corners = spokes.iter().map(|&spoke| center + rotation * (spoke * half));
            batch.convex(center, corners, color.gamma_multiply(opacity));
        }
        batch.paint(painter);
    }

    fn paint_shape(&self, painter: &Painter, theme: &Theme, shape: &StageShape<'_>, hovered: Option<StageItem>) {
        let item = StageItem::Shape(shape.id);
        let placement = self.shown(item, shape.placement);
        let perimeter = self.perimeter_on_screen(placement, shape.outline);
        if !Rect::from_points(&perimeter).expand(self.camera.zoom()).intersects(self.camera.screen) {
            return;
        }
        let (color, opacity) = fill_of(shape, theme);
        let is_area = matches!(shape.kind, ShapeKind::Crowd | ShapeKind::Zone);
        let stroke = match shape.kind {
            _ if self.mode != StageMode::Live && self.state.selection == Some(item) => Stroke::new(2.0, theme.accent),
            _ if hovered == Some(item) => Stroke::new(1.5, theme.accent.gamma_multiply(0.6)),
            ShapeKind::Wall | ShapeKind::Object => Stroke::new(1.0, color.lerp_to_gamma(theme.text, 0.15)),
            _ => Stroke::NONE,
        };
        if is_area && stroke.is_empty() {
            let mut batch = ShapeBatch::new(painter);
            batch.dashed_line(&[&perimeter[..], &perimeter[..1]].concat(), 1.0, color.gamma_multiply(0.7));
            batch.paint(painter);
        }
        painter.add(egui::Shape::convex_polygon(perimeter, color.gamma_multiply(opacity), stroke));
        let seat_radius = 0.2 * self.camera.zoom();
        for seat_m in shape.seats_m.iter().filter(|seat_m| seat_m.is_finite() && seat_radius >= 1.5) {
            let outline = Stroke::new(1.0, color.lerp_to_gamma(theme.text, 0.4));
            painter.circle(self.camera.project(placement.locate(*seat_m)), seat_radius, color, outline);
        }
    }

    fn paint_handles(&self, painter: &Painter, theme: &Theme) {
        let stroke = Stroke::new(1.5, theme.accent);
        for (handle_kind, pos) in self.handles() {
            if handle_kind != DragHandle::Turn {
                painter.rect(
                    Rect::from_center_size(pos, Vec2::splat(8.0)),
                    2.0,
                    theme.knob,
                    stroke,
                    StrokeKind::Middle,
                );
            } else if let Some(item) = self.state.selection
                && let Some(placement) = self.scene.placement_of(item)
            {
                let facing = Vec2::angled(self.shown(item, placement).rotation_rad);
                painter.line_segment([pos - facing * 19.0, pos], stroke);
                painter.circle(pos, 4.5, theme.knob, stroke);
            }
        }
    }

    fn paint_draft(&self, painter: &Painter, theme: &Theme, outline: Outline, rect_m: Rect) {
        let placement = ShapeTransform { center_m: rect_m.center(), size_m: rect_m.size(), rotation_rad: 0.0 };
        let (fill, stroke) = (theme.accent.gamma_multiply(0.15), Stroke::new(1.5, theme.accent));
        painter.add(egui::Shape::convex_polygon(self.perimeter_on_screen(placement, outline), fill, stroke));
        let size = format!("{:.1} × {:.1} m", rect_m.width(), rect_m.height());
        let below = self.camera.project(rect_m.center_bottom()) + Vec2::DOWN * space::XS;
        text::place(painter, below, Align2::CENTER_TOP, text::line(painter, &size, font::small(), 200.0), theme.text);
    }

    fn set_cursor(&self, pointer: Option<Pos2>, hovered: Option<StageItem>) {
        let cursor = match (self.state.gesture, self.mode, hovered) {
            (Some(StageGesture::Pan { .. } | StageGesture::Adjust { .. }), ..) => CursorIcon::Grabbing,
            (_, StageMode::Place(_), _) if self.response.hovered() => CursorIcon::Crosshair,
            _ if pointer.is_some_and(|pos| self.handle_at(pos).is_some()) => CursorIcon::Grab,
            (_, StageMode::Live, Some(StageItem::Figure(id))) if !self.is_user(id) => CursorIcon::PointingHand,
            (.., Some(_)) => CursorIcon::Grab,
            _ => return,
        };
        self.ui.ctx().set_cursor_icon(cursor);
    }
}

/// A shape's colour, and how opaque it is filled with it.
fn fill_of(shape: &StageShape<'_>, theme: &Theme) -> (Color32, f32) {
    let (color, opacity) = match shape.kind {
        ShapeKind::Ground => (theme.category(7), 0.22),
        ShapeKind::Crowd => (theme.category(3), 0.08),
        ShapeKind::Zone => (theme.category(6), 0.12),
        ShapeKind::Point => (theme.accent, 0.8),
        ShapeKind::Wall => (theme.wall, 1.0),
        ShapeKind::Object => (theme.ground.lerp_to_gamma(theme.category(1), 0.5), 1.0),
    };
    (shape.color.unwrap_or(color), opacity)
}
