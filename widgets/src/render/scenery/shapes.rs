//! Flat-sided solids, standing on outlines. An outline goes anticlockwise, as seen from above.

use egui::Color32;
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::render::camera::at_height;
use crate::render::mesh::{Mesh, VertexStyle, turn};

/// Where the shadow of something a metre high ends. It matches `SUN` in `scene.wgsl`.
const SHADOW_M: Vec2 = vec2(0.42, -0.5);
const SHADOW_LIFT_M: f32 = 0.018;

/// In the order of the tables in `scene.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Paving,
    Boards,
    Tiles,
    Turf,
}

impl Pattern {
    pub fn of(self, color: Color32) -> VertexStyle {
        VertexStyle { kind: self as u8, ..color.into() }
    }
}

pub fn outline(half_m: Vec2, is_round: bool) -> Vec<Vec2> {
    if !is_round {
        return [vec2(-1.0, 1.0), Vec2::ONE, vec2(1.0, -1.0), Vec2::NEG_ONE].map(|corner| corner * half_m).to_vec();
    }
    let sides = (12.0 + half_m.max_element() * 12.0).min(36.0) as usize;
    (0..sides).map(|side| Vec2::from_angle(-turn(side, sides)) * half_m).collect()
}

pub fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..outline.len()).map(|index| (outline[index], outline[(index + 1) % outline.len()]))
}

/// The transform that puts the origin at a point of the ground, with +z along `facing`.
pub fn placed_at(at_m: Vec2, facing: Vec2) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(facing.x.atan2(facing.y)), at_height(at_m, 0.0))
}

impl Mesh {
    pub(crate) fn top_face(&mut self, outline: &[Vec2], height_m: f32, style: impl Into<VertexStyle>) {
        self.face(&outline.iter().map(|&corner| at_height(corner, height_m)).collect::<Vec<_>>(), style);
    }

    /// The faces between two outlines with equally many corners.
    pub(crate) fn side_faces(
        &mut self,
        lower: &[Vec2],
        upper: &[Vec2],
        [low_m, high_m]: [f32; 2],
        style: impl Into<VertexStyle>,
    ) {
        let style = style.into();
        for ((a, b), (d, c)) in edges(lower).zip(edges(upper)) {
            self.face(&[at_height(a, low_m), at_height(b, low_m), at_height(c, high_m), at_height(d, high_m)], style);
        }
    }

    pub fn prism(&mut self, outline: &[Vec2], heights_m: [f32; 2], color: Color32) {
        self.side_faces(outline, outline, heights_m, color);
        self.top_face(outline, heights_m[1], color);
    }

    pub fn block(&mut self, center_m: Vec2, half_m: Vec2, heights_m: [f32; 2], color: Color32) {
        let corners: Vec<_> = outline(half_m, false).into_iter().map(|corner| corner + center_m).collect();
        self.prism(&corners, heights_m, color);
    }

    /// An upright rectangle that faces +z, `out_m` from the origin.
    pub fn panel(&mut self, x_m: f32, half_width_m: f32, [low_m, high_m]: [f32; 2], out_m: f32, color: Color32) {
        let (left, right) = (x_m - half_width_m, x_m + half_width_m);
        let corners = [(left, low_m), (right, low_m), (right, high_m), (left, high_m)];
        self.face(&corners.map(|(x, y)| vec3(x, y, out_m)), color);
    }

    /// Runs `build` for each side of an outline, given its length, with the origin in its middle and +z outward.
    pub(crate) fn on_sides(&mut self, outline: &[Vec2], mut build: impl FnMut(&mut Self, f32)) {
        for (from, to) in edges(outline) {
            self.moved(placed_at(from.midpoint(to), (to - from).perp()), |mesh| build(mesh, from.distance(to)));
        }
    }

    /// The shadow of something upright, which is turned to `axis` in the world.
    pub(crate) fn cast_shadow(&mut self, outline: &[Vec2], height_m: f32, axis: Vec2) {
        let reach_m = vec2(axis.x, -axis.y).rotate(SHADOW_M) * height_m;
        for (from, to) in edges(outline).filter(|&(from, to)| (to - from).perp().dot(reach_m) > 0.0) {
            self.surface(3, 2, false, |row, column| {
                let (share, alpha) = [(1.0, 0.0), (0.85, 0.15), (0.0, 0.26)][row];
                (at_height([from, to][column] + reach_m * share, SHADOW_LIFT_M), shade(alpha))
            });
        }
    }

    /// The soft shadow under something.
    pub(crate) fn blob_shadow(&mut self, center_m: Vec2, radii_m: Vec2) {
        let stretch = Affine3A::from_scale_rotation_translation(
            at_height(radii_m, 1.0),
            Quat::IDENTITY,
            at_height(center_m, 0.0) + Vec3::Y * SHADOW_LIFT_M,
        );
        self.moved(stretch, |mesh| mesh.flat_ring(&[(1.0, shade(0.0)), (0.55, shade(0.18)), (0.0, shade(0.24))], 12));
    }
}

fn shade(alpha: f32) -> VertexStyle {
    VertexStyle::from(Color32::from_rgb(16, 20, 40)).with_alpha(alpha)
}

/// A lighter or darker shade of a colour.
pub fn shaded(color: Color32, brightness: f32) -> Color32 {
    let [red, green, blue] = [color.r(), color.g(), color.b()].map(|channel| (f32::from(channel) * brightness) as u8);
    Color32::from_rgb(red, green, blue)
}
