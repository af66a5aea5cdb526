//! Benches, tables, chairs, counters, stoves and shelves.

use egui::Color32;
use glam::{Affine3A, Vec2, Vec3, vec2};

use super::builder::{PropBuilder, PropModel};
use super::shapes::{outline, placed_at, shaded};
use crate::render::camera::at_height;
use crate::render::mesh::{Mesh, MeshRange, round};
use crate::theme::rgb;

pub const SEAT_M: f32 = 0.45;
pub const TIMBER: u32 = 0xa8794f;
const IRON: u32 = 0x45484f;
const WARES: [u32; 5] = [0xb5563f, 0x4f7f6c, 0xe0c06a, 0x54719c, 0xefe9dc];

impl PropBuilder<'_> {
    /// A chair for each seat outside the prop's outline, facing the prop.
    pub(crate) fn chairs(&mut self) -> MeshRange {
        let area = self.area;
        self.mesh.part(|mesh| {
            for &seat_m in area.seats_m.iter().filter(|&&seat_m| !area.contains(seat_m)) {
                mesh.moved(placed_at(seat_m, -seat_m), |mesh| {
                    seat(mesh, vec2(0.21, 0.21), shaded(rgb(TIMBER), 0.8), None)
                });
            }
        })
    }

    /// A blob shadow under the prop, and under each of its chairs.
    fn blob_shadows(&mut self) -> MeshRange {
        self.mesh.part(|mesh| {
            mesh.blob_shadow(Vec2::ZERO, self.area.half_size_m * 1.25 + 0.2);
            self.area.seats_m.iter().for_each(|&seat_m| mesh.blob_shadow(seat_m, Vec2::splat(0.38)));
        })
    }

    /// Sitters face +z in the bench's own space, so its back is toward -z.
    pub fn bench(&mut self) -> PropModel {
        let (half_m, is_soft) = (self.area.half_size_m, self.area.has_word("sofa couch"));
        let color = self.color_or(if is_soft { 0x9c5a52 } else { TIMBER });
        // Knees must clear the front edge.
        let depth_m = half_m.y.min(0.3);
        let solid = self.mesh.part(|mesh| {
            if is_soft {
                mesh.block(Vec2::ZERO, vec2(half_m.x, depth_m), [0.05, SEAT_M], color);
                mesh.block(vec2(0.0, -depth_m), vec2(half_m.x + 0.01, 0.1), [0.05, 0.88], shaded(color, 0.9));
            } else {
                seat(mesh, vec2(half_m.x, depth_m), color, Some(rgb(IRON)));
            }
        });
        PropModel { solid, detail: self.chairs(), shadow: self.blob_shadows(), height_m: 0.9, ..PropModel::default() }
    }

    pub fn table(&mut self) -> PropModel {
        let (area, top, height_m) = (self.area, self.outline(0.0), self.height_or(0.74));
        let color = self.color_or(0xc49a6c);
        let solid = self.mesh.part(|mesh| {
            mesh.prism(&top, [height_m - 0.04, height_m], color);
            if area.is_round {
                let stem = [round(0.0, 0.24), round(0.03, 0.22), round(0.06, 0.04), round(height_m - 0.02, 0.035)];
                mesh.loft(&stem, 10, rgb(IRON).into());
            } else {
                for corner in outline(area.half_size_m * 0.86, false) {
                    mesh.block(corner, Vec2::splat(0.028), [0.0, height_m - 0.02], shaded(color, 0.75));
                }
            }
            for &seat_m in area.seats_m.iter().filter(|_| self.is_indoors) {
                let at_m = seat_m.normalize_or_zero() * area.half_size_m * 0.55;
                let cup = [(0.0, 0.065), (0.008, 0.07), (0.01, 0.025), (0.04, 0.038), (0.07, 0.04), (0.06, 0.0)];
                add_vessel(mesh, at_height(at_m, height_m), &cup, rgb(0xf6f2ea));
            }
        });
        PropModel { solid, detail: self.chairs(), shadow: self.blob_shadows(), height_m, ..PropModel::default() }
    }

    pub fn counter(&mut self) -> PropModel {
        let (height_m, color) = (self.height_or(1.0), self.color_or(0x8a5f41));
        let (body, top) = (self.outline(-0.04), self.outline(0.02));
        let solid = self.mesh.part(|mesh| {
            mesh.side_faces(&body, &body, [0.0, height_m], color);
            mesh.prism(&top, [height_m - 0.05, height_m], rgb(0xe3ddd0));
            let half_m = self.area.half_size_m;
            let along = if half_m.x > half_m.y { Vec2::X } else { Vec2::Y };
            for (index, offset_m) in
                spread(half_m.max_element() * 2.0, 0.42).enumerate().filter(|(index, _)| index % 5 < 3)
            {
                let bottle = [(0.0, 0.04), (0.16, 0.042), (0.21, 0.014), (0.28, 0.014), (0.28, 0.0)];
                let bowl = [(0.0, 0.05), (0.03, 0.1), (0.08, 0.13), (0.1, 0.09), (0.12, 0.0)];
                let profile = if index % 5 == 2 { bowl } else { bottle };
                add_vessel(mesh, at_height(along * offset_m, height_m), &profile, rgb(self.rng.pick(&WARES)));
            }
            mesh.on_sides(&body, |mesh, length_m| {
                for x_m in spread(length_m, 0.7) {
                    mesh.panel(x_m, 0.27, [height_m * 0.15, height_m * 0.82], 0.008, shaded(color, 0.85));
                }
            });
        });
        PropModel { solid, detail: self.chairs(), ..self.upright(height_m, color) }
    }

    pub fn stove(&mut self) -> PropModel {
        let (height_m, steel, body) = (self.height_or(0.9), self.color_or(0xb4b9bf), self.outline(0.0));
        let half_m = self.area.half_size_m;
        let solid = self.mesh.part(|mesh| {
            mesh.prism(&body, [0.0, height_m], steel);
            for at_m in spread(half_m.x * 2.0, 0.4).flat_map(|x| spread(half_m.y * 2.0, 0.4).map(move |y| vec2(x, y))) {
                let hob: Vec<_> = outline(Vec2::splat(0.13), true).into_iter().map(|corner| corner + at_m).collect();
                mesh.top_face(&hob, height_m + 0.005, rgb(IRON));
            }
            mesh.on_sides(&body, |mesh, length_m| {
                for x_m in spread(length_m, 0.7) {
                    mesh.panel(x_m, 0.26, [height_m * 0.25, height_m * 0.72], 0.008, rgb(IRON));
                }
            });
        });
        PropModel { solid, detail: self.chairs(), ..self.upright(height_m, steel) }
    }

    pub(crate) fn shelves(&mut self) -> PropModel {
        let (height_m, color, body) = (self.height_or(1.9), self.color_or(TIMBER), self.outline(0.0));
        let solid = self.mesh.part(|mesh| mesh.prism(&body, [0.0, height_m], color));
        let detail = self.mesh.part(|mesh| {
            mesh.on_sides(&body, |mesh, length_m| {
                for low_m in spread(height_m, 0.42).map(|up_m| up_m + height_m / 2.0 - 0.16).filter(|_| length_m > 0.7)
                {
                    mesh.panel(0.0, length_m / 2.0 - 0.04, [low_m, low_m + 0.34], 0.005, shaded(color, 0.5));
                    for x_m in spread(length_m - 0.1, 0.16) {
                        let high_m = low_m + 0.14 + 0.16 * self.rng.unit();
                        mesh.panel(x_m, 0.055, [low_m, high_m], 0.01, rgb(self.rng.pick(&WARES)));
                    }
                }
            });
        });
        PropModel { solid, detail, ..self.upright(height_m, color) }
    }
}

/// A cup, a bowl or a bottle, from its heights and radii.
fn add_vessel(mesh: &mut Mesh, at_m: Vec3, profile_m: &[(f32, f32)], color: Color32) {
    let rings: Vec<_> = profile_m.iter().map(|&(up_m, out_m)| round(up_m, out_m)).collect();
    mesh.moved(Affine3A::from_translation(at_m), |mesh| mesh.loft(&rings, 8, color.into()));
}

/// Even offsets from the middle of a length, at least `gap_m` apart, and never very many.
fn spread(length_m: f32, gap_m: f32) -> impl Iterator<Item = f32> {
    let count = ((length_m / gap_m) as usize).min(20);
    (0..count).map(move |index| ((index as f32 + 0.5) / count as f32 - 0.5) * length_m)
}

/// A seat with legs and a slatted back, facing +z.
fn seat(mesh: &mut Mesh, half_m: Vec2, color: Color32, legs: Option<Color32>) {
    let back_m = -half_m.y + 0.02;
    mesh.block(Vec2::ZERO, half_m, [SEAT_M - 0.04, SEAT_M], color);
    for low_m in [0.6, 0.76] {
        mesh.block(vec2(0.0, back_m), vec2(half_m.x, 0.014), [low_m, low_m + 0.11], color);
    }
    for corner in outline(half_m - 0.02, false) {
        let high_m = if corner.y < 0.0 { 0.88 } else { SEAT_M - 0.02 };
        mesh.block(corner, Vec2::splat(0.019), [0.0, high_m], legs.unwrap_or(shaded(color, 0.85)));
    }
}
