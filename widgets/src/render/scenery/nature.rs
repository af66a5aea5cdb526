//! Trees, plants, fires, hills and patches of ground.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::area::{Prop, SceneryKind};
use super::builder::{PropBuilder, PropModel};
use super::buildings::WATER;
use super::furniture::{SEAT_M, TIMBER};
use super::shapes::{Pattern, placed_at, shaded};
use crate::render::camera::at_height;
use crate::render::mesh::{Mesh, round, turn};
use crate::render::rng::NameRng;
use crate::theme::rgb;

pub const GRASS: u32 = 0x93ab74;
pub const PAVING: u32 = 0xd6cebf;
const LEAVES: u32 = 0x628f55;
const BARK: u32 = 0x755a43;

/// A hill's profile: the fraction of its height at a fraction of its radius.
pub fn slope(out: f32) -> f32 {
    (1.0 - out * out).max(0.0).powi(2)
}

impl PropBuilder<'_> {
    pub fn tree(&mut self) -> PropModel {
        let radius_m = self.area.half_size_m.min_element();
        let height_m = self.height_or((4.0 + 3.5 * radius_m).min(12.0));
        let (leaves, crown_m) = (self.color_or(LEAVES).lerp_to_gamma(rgb(0x86b265), 0.3), height_m * 0.36);
        let trunk_m = (radius_m * 0.5).min(height_m * 0.07);
        let solid = self.mesh.part(|mesh| tree(mesh, &mut self.rng, height_m, trunk_m, leaves, 9));
        PropModel {
            solid,
            shadow: self.mesh.part(|mesh| mesh.blob_shadow(Vec2::ZERO, Vec2::splat(crown_m * 1.4))),
            stump: self.mesh.part(|mesh| {
                mesh.loft(&[round(0.0, trunk_m), round(0.3, trunk_m), round(0.3, 0.0)], 8, rgb(BARK).into())
            }),
            bounds_m: Some([vec3(-crown_m, height_m * 0.36, -crown_m), vec3(crown_m, height_m, crown_m)]),
            height_m,
            ..PropModel::default()
        }
    }

    pub fn plant(&mut self) -> PropModel {
        let (height_m, leaves) = (self.height_or(1.3), self.color_or(LEAVES));
        let (foot, rim, half_m) = (self.outline(-0.12), self.outline(-0.05), self.area.half_size_m);
        let solid = self.mesh.part(|mesh| {
            mesh.side_faces(&foot, &rim, [0.0, height_m * 0.3], rgb(0xb56f4f));
            mesh.top_face(&rim, height_m * 0.3, rgb(0x54402f));
            for index in 0..7 {
                let (out, up) = if index == 0 { (0.0, 0.76) } else { (0.5, 0.46 + 0.2 * self.rng.unit()) };
                let at_m = at_height(Vec2::from_angle(turn(index, 6)) * half_m * out, height_m * up);
                let style = shaded(leaves, 0.9 + 0.3 * self.rng.unit()).into();
                mesh.ball(at_m, at_height(half_m * 0.55, height_m * 0.24), 7, style);
            }
        });
        PropModel {
            solid,
            shadow: self.mesh.part(|mesh| mesh.blob_shadow(Vec2::ZERO, half_m * 1.6)),
            height_m,
            ..PropModel::default()
        }
    }

    pub fn hedge(&mut self) -> PropModel {
        let height_m = self.height_or(if self.area.kind == SceneryKind::Wall { 2.2 } else { 1.0 });
        let (leaves, [foot, waist, top]) =
            (self.color_or(LEAVES), [-0.08, 0.0, -0.15].map(|margin| self.outline(margin)));
        let solid = self.mesh.part(|mesh| {
            mesh.side_faces(&foot, &waist, [0.0, height_m * 0.8], leaves);
            mesh.side_faces(&waist, &top, [height_m * 0.8, height_m], shaded(leaves, 1.08));
            mesh.top_face(&top, height_m, shaded(leaves, 1.15));
        });
        PropModel { solid, ..self.upright(height_m, leaves) }
    }

    /// Each seat gets a log to sit on.
    pub fn fire(&mut self) -> PropModel {
        let (radius_m, flame) = (self.area.half_size_m.min_element(), self.color_or(0xf09a3a));
        let solid = self.mesh.part(|mesh| {
            for index in 0..9 {
                let at_m = at_height(Vec2::from_angle(turn(index, 9)) * radius_m * 0.85, 0.05);
                mesh.ball(at_m, Vec3::splat(radius_m * 0.26), 5, rgb(0x8d8a85).into());
            }
            for (at, size, color) in
                [(Vec2::ZERO, 1.0, flame), (Vec2::X, 0.65, rgb(0xf7cf58)), (vec2(-0.7, 0.6), 0.7, rgb(0xe8642f))]
            {
                let rings = [(0.0, 0.3), (0.35, 0.42), (0.9, 0.2), (1.6, 0.0)];
                mesh.moved(placed_at(at * radius_m * 0.3, Vec2::Y), |mesh| {
                    mesh.loft(&rings.map(|(up, out)| round(up, out) * radius_m * size), 6, color.into());
                });
            }
            for &seat_m in &self.area.seats_m {
                let log = [round(0.0, 0.22), round(SEAT_M, 0.2), round(SEAT_M, 0.19), round(SEAT_M, 0.0)];
                mesh.moved(placed_at(seat_m, Vec2::Y), |mesh| mesh.loft(&log, 8, rgb(TIMBER).into()));
            }
        });
        PropModel { solid, height_m: radius_m * 1.6, ..PropModel::default() }
    }

    pub fn hill(&mut self) -> PropModel {
        const BANDS: usize = 8;
        let (half_m, lift_m) = (self.area.half_size_m, self.lift_m);
        let (height_m, color) = (self.height_or(half_m.min_element() * 0.3), self.color_or(GRASS));
        let ground = self.mesh.part(|mesh| {
            mesh.surface(BANDS + 1, 28, true, |row, column| {
                let out = 1.0 - row as f32 / BANDS as f32;
                let at_m =
                    at_height(Vec2::from_angle(-turn(column, 28)) * half_m * out, height_m * slope(out) + lift_m);
                (at_m, Pattern::Turf.of(color.lerp_to_gamma(rgb(GRASS), 0.2 + 0.5 * out * out)))
            });
        });
        PropModel { ground, height_m, ..PropModel::default() }
    }

    pub fn wood(&mut self) -> PropModel {
        let (half_m, leaves) = (self.area.half_size_m, self.color_or(LEAVES).lerp_to_gamma(rgb(LEAVES), 0.6));
        let (count, height_m) = (((half_m.element_product() / 2.2) as usize).clamp(1, 40), self.height_or(4.5));
        let solid = self.mesh.part(|mesh| {
            for index in 0..count {
                // The golden angle spreads them evenly.
                let at_m =
                    Vec2::from_angle(index as f32 * 2.4) * half_m * 0.9 * ((index as f32 + 0.5) / count as f32).sqrt();
                let own_m = height_m * (0.8 + 0.3 * self.rng.unit());
                mesh.moved(placed_at(at_m, Vec2::Y), |mesh| tree(mesh, &mut self.rng, own_m, 0.13, leaves, 6));
            }
        });
        let bounds_m = Some([at_height(-half_m, height_m * 0.36), at_height(half_m, height_m)]);
        PropModel { solid, bounds_m, height_m, ..self.patch(Prop::Turf) }
    }

    pub(crate) fn patch(&mut self, prop: Prop) -> PropModel {
        let area = self.area;
        let (pattern, usual) = match prop {
            Prop::Water => (Pattern::Turf, WATER),
            Prop::Turf => (Pattern::Turf, GRASS),
            _ if area.has_word("kitchen tile tiled") => (Pattern::Tiles, 0xdfe3e2),
            _ if self.is_indoors && !area.has_word("terrace street pavement yard") => (Pattern::Boards, super::BOARDS),
            _ if area.has_word("camp field mud sand") => (Pattern::Turf, 0xb8a888),
            _ => (Pattern::Paving, 0xc4baa8),
        };
        // A zone's colour marks it on the plan, and is too strong for a floor.
        let own_share = if area.kind == SceneryKind::Zone && prop == Prop::Floor { 0.22 } else { 0.55 };
        let color = rgb(usual).lerp_to_gamma(self.color_or(usual), own_share);
        let (outline, lift_m) = (self.outline(0.0), self.lift_m);
        PropModel {
            ground: self.mesh.part(|mesh| mesh.top_face(&outline, lift_m, pattern.of(color))),
            ..PropModel::default()
        }
    }
}

fn tree(mesh: &mut Mesh, rng: &mut NameRng, height_m: f32, trunk_m: f32, leaves: egui::Color32, sides: usize) {
    let trunk = [round(0.0, trunk_m * 1.5), round(height_m * 0.07, trunk_m), round(height_m * 0.6, trunk_m * 0.6)];
    mesh.loft(&trunk, sides, rgb(BARK).into());
    mesh.moved(Affine3A::from_scale(Vec3::splat(height_m)), |mesh| {
        mesh.ball(Vec3::Y * 0.76, vec3(0.25, 0.24, 0.25), sides, shaded(leaves, 1.1).into());
        let clumps = sides / 2;
        for index in 0..clumps {
            let at = at_height(Vec2::from_angle(turn(index, clumps) + rng.unit()) * 0.17, 0.55 + 0.08 * rng.unit());
            mesh.ball(at, vec3(0.21, 0.18, 0.21), sides, shaded(leaves, 0.88 + 0.2 * rng.unit()).into());
        }
    });
}
