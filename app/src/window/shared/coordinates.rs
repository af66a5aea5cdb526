//! The model's positions and shapes, as the stage from above takes them.

use egui::Pos2;
use glam::DVec2;
use mien_base::geometry::{Shape, angle_of};
use mien_widgets::stage2d::ShapeTransform;

pub fn point(point: DVec2) -> Pos2 {
    Pos2::new(point.x as f32, point.y as f32)
}

pub fn placement(shape: Shape) -> ShapeTransform {
    ShapeTransform {
        center_m: point(shape.centre),
        size_m: point(shape.half_size * 2.0).to_vec2(),
        rotation_rad: angle_of(shape.axis) as f32,
    }
}
