use std::f32::consts::TAU;

use egui::emath::Rot2;
use egui::{Pos2, Vec2, vec2};

use crate::input::pan_zoom::sanitize_pos;

pub(super) const MIN_SIZE_M: f32 = 0.1;
/// The directions from the centre to the corners, clockwise on screen.
pub(super) const CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];

/// Where a shape is, how large, and how it is turned about its centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShapeTransform {
    pub center_m: Pos2,
    pub size_m: Vec2,
    pub rotation_rad: f32,
}

impl ShapeTransform {
    /// A copy with every number finite and in range.
    pub(super) fn sanitized(self) -> Self {
        Self {
            center_m: sanitize_pos(self.center_m),
            size_m: sanitize_pos(self.size_m.to_pos2()).to_vec2().abs(),
            rotation_rad: if self.rotation_rad.is_finite() { self.rotation_rad } else { 0.0 },
        }
    }

    /// Converts an offset in the shape's own space to a position on the ground.
    pub(super) fn locate(&self, offset_m: Vec2) -> Pos2 {
        self.center_m + Rot2::from_angle(self.rotation_rad) * offset_m
    }

    pub(super) fn corner(&self, direction: Vec2) -> Pos2 {
        self.locate(direction * self.size_m / 2.0)
    }

    pub(super) fn contains(&self, outline: Outline, pos_m: Pos2, margin_m: f32) -> bool {
        let offset_m = Rot2::from_angle(-self.rotation_rad) * (pos_m - self.center_m);
        let fraction = offset_m / (self.size_m / 2.0 + Vec2::splat(margin_m));
        match outline {
            Outline::Rectangle => fraction.abs().max_elem() <= 1.0,
            Outline::Ellipse => fraction.length_sq() <= 1.0,
        }
    }

    /// The points round the edge, clockwise on screen.
    pub(super) fn perimeter(&self, outline: Outline) -> Vec<Pos2> {
        match outline {
            Outline::Rectangle => CORNERS.map(|direction| self.corner(direction)).into(),
            Outline::Ellipse => (0..48).map(|step| self.corner(Vec2::angled(step as f32 * TAU / 48.0))).collect(),
        }
    }

    /// Drags one corner to `pos_m`, while the opposite one stays where it is.
    pub(super) fn resized(&self, direction: Vec2, pos_m: Pos2, round: impl Fn(f32) -> f32) -> Self {
        let (fixed_m, rotation) = (self.corner(-direction), Rot2::from_angle(self.rotation_rad));
        let span_m = (rotation.inverse() * (pos_m - fixed_m)) * direction;
        let size_m = vec2(round(span_m.x), round(span_m.y)).max(Vec2::splat(MIN_SIZE_M));
        let center_m = fixed_m + rotation * (size_m * direction / 2.0);
        Self { center_m: (center_m * 1000.0).round() / 1000.0, size_m, ..*self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outline {
    #[default]
    Rectangle,
    Ellipse,
}
