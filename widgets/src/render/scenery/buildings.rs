//! Buildings, towers, thin walls and fountains.

use egui::Color32;
use glam::{Vec2, vec2, vec3};

use super::builder::{PropBuilder, PropModel};
use super::shapes::shaded;
use crate::render::mesh::{Mesh, round};
use crate::theme::rgb;

pub const ROOM_HEIGHT_M: f32 = 2.8;
pub const WATER: u32 = 0x5f9fc4;
const STOREY_M: f32 = 3.1;
const BAY_M: f32 = 2.3;
/// Keeps a vast building from having a vast mesh.
const MAX_BAYS: usize = 24;

const PLASTERS: [u32; 6] = [0xdcbb9c, 0xe8d6b2, 0xcfab92, 0xe4cba6, 0xd9b7a2, 0xd5d0bd];
const ROOFS: [u32; 3] = [0xa85f48, 0x96594a, 0x6f7683];
const PAINTS: [u32; 4] = [0x4f7f6c, 0xa8503f, 0x4a6a94, 0xc79a45];
const STONE: u32 = 0xb9b0a0;
const TRIM: u32 = 0xf3ede0;
const GLASS: u32 = 0x7189a3;

impl PropBuilder<'_> {
    pub fn building(&mut self) -> PropModel {
        let half_m = self.area.half_size_m;
        let usual_storeys = if half_m.min_element() < 2.0 { 1 } else { 2 + self.rng.below(2) };
        let height_m = self.height_or(usual_storeys as f32 * STOREY_M);
        let plaster = self.rng.pick(&PLASTERS);
        let (plaster, roof, paint) = (self.color_or(plaster), rgb(self.rng.pick(&ROOFS)), rgb(self.rng.pick(&PAINTS)));
        let (walls, plinth, eaves) = (self.outline(0.0), self.outline(0.04), self.outline(0.3));
        let ridge_m = half_m - half_m.min_element() + 0.01;
        let ridge: Vec<_> = walls.iter().map(|corner| corner.signum() * ridge_m).collect();
        let rise_m = (half_m.min_element() * 0.55).min(2.6);
        let solid = self.mesh.part(|mesh| {
            mesh.side_faces(&walls, &walls, [0.0, height_m], plaster);
            mesh.side_faces(&walls, &eaves, [height_m * 0.96, height_m], rgb(TRIM));
            mesh.side_faces(&eaves, &ridge, [height_m, height_m + rise_m], roof);
            mesh.top_face(&ridge, height_m + rise_m, roof);
        });
        let is_shop = self.area.has_word("shop bakery kiosk cafe café tavern inn market stall");
        let storeys = ((height_m / STOREY_M + 0.15) as usize).min(MAX_BAYS);
        let detail = self.mesh.part(|mesh| {
            mesh.prism(&plinth, [0.0, height_m.min(4.0) * 0.12], shaded(plaster, 0.8));
            mesh.on_sides(&walls, |mesh, length_m| {
                // An odd number, so that the door is in the middle.
                let bays = ((length_m / BAY_M) as usize).clamp(1, MAX_BAYS).saturating_sub(1) | 1;
                let has_door = length_m > half_m.max_element() * 2.0 - 0.01;
                for (storey, bay) in (0..storeys).flat_map(|storey| (0..bays).map(move |bay| (storey, bay))) {
                    let x_m = ((bay as f32 + 0.5) / bays as f32 - 0.5) * length_m;
                    if storey == 0 && has_door && bay == bays / 2 {
                        door(mesh, paint);
                    } else {
                        window(
                            mesh,
                            x_m,
                            height_m / storeys as f32 * storey as f32 + 1.0,
                            (storey > 0).then_some(paint),
                        );
                    }
                }
                if is_shop && has_door && storeys > 0 {
                    awning(mesh, (length_m * 0.8).min(9.0), paint);
                }
            });
        });
        PropModel { solid, detail, ..self.upright(height_m + rise_m / 2.0, shaded(plaster, 0.8)) }
    }

    pub(crate) fn tower(&mut self) -> PropModel {
        let is_pillar = self.area.half_size_m.min_element() < 0.7;
        let (height_m, stone) = (self.height_or(if is_pillar { ROOM_HEIGHT_M } else { 7.0 }), self.color_or(STONE));
        let (walls, eaves) = (self.outline(0.0), self.outline(0.25));
        let solid = self.mesh.part(|mesh| {
            mesh.prism(&walls, [0.0, height_m], stone);
            if !is_pillar {
                let tip: Vec<_> = eaves.iter().map(|&corner| corner * 0.01).collect();
                mesh.side_faces(&walls, &eaves, [height_m * 0.95, height_m], shaded(stone, 0.85));
                mesh.side_faces(&eaves, &tip, [height_m, height_m + 2.4], rgb(ROOFS[2]));
            }
        });
        let mut side = 0;
        let detail = self.mesh.part(|mesh| {
            mesh.on_sides(&walls, |mesh, length_m| {
                side += 1;
                if side % 3 == 0 && !is_pillar {
                    let sill_m = height_m * if side % 2 == 0 { 0.35 } else { 0.68 };
                    mesh.panel(
                        0.0,
                        (length_m * 0.45).min(0.4),
                        [sill_m, sill_m + height_m * 0.14],
                        0.02,
                        rgb(0x3d4350),
                    );
                }
            });
        });
        PropModel { solid, detail, ..self.upright(height_m, stone) }
    }

    pub fn partition(&mut self) -> PropModel {
        let (height_m, walls, panelling) = (self.height_or(ROOM_HEIGHT_M), self.outline(0.0), self.outline(0.015));
        let plaster = self.color_or(if self.is_indoors { 0xeadfc9 } else { STONE });
        let (cap, lift_m) = (shaded(plaster, 0.62), self.lift_m);
        let solid = self.mesh.part(|mesh| {
            mesh.side_faces(&walls, &walls, [0.0, height_m], plaster);
            mesh.top_face(&walls, height_m + lift_m, cap);
        });
        let detail = self.mesh.part(|mesh| {
            if !self.is_indoors || height_m < 2.2 {
                return;
            }
            mesh.prism(&panelling, [0.0, 0.95], rgb(0x8fa396));
            mesh.on_sides(&walls, |mesh, length_m| {
                let count = ((length_m / 3.2) as usize).min(MAX_BAYS);
                for index in 0..count {
                    let x_m = ((index as f32 + 0.5) / count as f32 - 0.5) * length_m;
                    let paint = rgb(self.rng.pick(&PAINTS)).lerp_to_gamma(plaster, 0.35);
                    mesh.panel(x_m, 0.42, [1.45, 2.1], 0.01, rgb(0x7a5c44));
                    mesh.panel(x_m, 0.39, [1.48, 2.07], 0.015, rgb(TRIM));
                    mesh.panel(x_m, 0.32, [1.55, 2.0], 0.02, rgb(0xbcd3de));
                    mesh.panel(x_m, 0.32, [1.55, 1.65 + 0.2 * self.rng.unit()], 0.025, paint);
                }
            });
        });
        PropModel { solid, detail, ..self.upright(height_m, cap) }
    }

    pub fn fountain(&mut self) -> PropModel {
        let (height_m, radius_m) = (self.height_or(0.55), self.area.half_size_m.min_element());
        let (rim, basin) = (self.outline(0.0), self.outline(-(radius_m * 0.2).min(0.4)));
        let (stone, water) = (rgb(0xcdc5b5), self.color_or(WATER).lerp_to_gamma(rgb(0x9fd4e6), 0.35));
        let solid = self.mesh.part(|mesh| {
            mesh.side_faces(&rim, &rim, [0.0, height_m], stone);
            mesh.side_faces(&rim, &basin, [height_m; 2], stone);
            mesh.side_faces(&basin, &basin, [height_m, height_m * 0.7], shaded(stone, 0.85));
            mesh.top_face(&basin, height_m * 0.7, water);
        });
        let size = (radius_m / 3.0).min(1.0);
        let detail = self.mesh.part(|mesh| {
            let rings = |rings: &[(f32, f32)]| -> Vec<_> {
                rings.iter().map(|&(up_m, out_m)| round(height_m * 0.7 + up_m * size, out_m * size)).collect()
            };
            let stem = [(0.0, 0.5), (0.2, 0.26), (0.6, 0.22), (0.8, 0.8), (0.98, 1.05), (1.0, 0.95)];
            mesh.loft(&rings(&stem), 16, stone.into());
            mesh.loft(&rings(&[(0.96, 0.98), (0.97, 0.0)]), 16, water.into());
            mesh.loft(&rings(&[(0.95, 0.16), (1.4, 0.1), (1.55, 0.42), (1.6, 0.45), (1.61, 0.0)]), 12, stone.into());
            mesh.loft(&rings(&[(1.6, 0.04), (1.95, 0.1), (2.1, 0.0)]), 6, rgb(0xd8eef7).into());
        });
        PropModel { solid, detail, ..self.upright(height_m, stone) }
    }
}

fn window(mesh: &mut Mesh, x_m: f32, sill_m: f32, shutters: Option<Color32>) {
    if let Some(paint) = shutters {
        mesh.panel(x_m, 0.82, [sill_m, sill_m + 1.4], 0.015, paint.lerp_to_gamma(rgb(STONE), 0.35));
    }
    mesh.panel(x_m, 0.52, [sill_m - 0.1, sill_m + 1.48], 0.03, rgb(TRIM));
    for side in [-0.235, 0.235] {
        mesh.panel(x_m + side, 0.205, [sill_m, sill_m + 1.4], 0.045, rgb(GLASS));
    }
}

fn door(mesh: &mut Mesh, paint: Color32) {
    mesh.panel(0.0, 0.72, [0.0, 2.35], 0.05, rgb(TRIM));
    mesh.panel(0.0, 0.6, [0.0, 2.23], 0.065, shaded(paint, 0.8));
    mesh.panel(0.0, 0.42, [1.15, 2.0], 0.08, rgb(GLASS));
    mesh.block(Vec2::ZERO, vec2(0.85, 0.3), [0.0, 0.1], rgb(STONE));
}

fn awning(mesh: &mut Mesh, width_m: f32, paint: Color32) {
    let stripes = (width_m / 0.4) as usize | 1;
    for stripe in 0..stripes {
        let [left, right] = [stripe, stripe + 1].map(|edge| (edge as f32 / stripes as f32 - 0.5) * width_m);
        let color = if stripe % 2 == 0 { paint } else { rgb(TRIM) };
        let mut cloth = [vec3(left, 2.5, 0.9), vec3(right, 2.5, 0.9), vec3(right, 2.9, 0.0), vec3(left, 2.9, 0.0)];
        mesh.face(&cloth, color);
        cloth.reverse();
        mesh.face(&cloth, color);
        mesh.panel(left.midpoint(right), (right - left) / 2.0, [2.34, 2.5], 0.9, color);
    }
}
