//! The skull, nose, ears and hair. The eyes, brows and mouth are painted by `figure.wgsl`.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Quat, Vec3, vec3, vec4};

use super::Lod;
use super::color_slot::ColorSlot;
use super::rig::{HEAD, SIDES};
use crate::render::mesh::{Mesh, Ring, on_ring, ring_at, smoothed, turn};

const CROWN_M: f32 = 1.736;
/// Hair that is longer than this hangs straight.
const WIDEST_M: f32 = 1.63;

const SKULL: [Ring; 11] = [
    vec4(1.484, 0.0, 0.0, 0.046),
    vec4(1.489, 0.029, 0.031, 0.045),
    vec4(1.506, 0.055, 0.06, 0.032),
    vec4(1.535, 0.074, 0.083, 0.017),
    vec4(1.57, 0.085, 0.095, 0.007),
    vec4(1.61, 0.089, 0.1, 0.001),
    vec4(1.65, 0.09, 0.102, -0.001),
    vec4(1.686, 0.081, 0.093, -0.002),
    vec4(1.713, 0.061, 0.071, -0.004),
    vec4(1.73, 0.033, 0.039, -0.005),
    vec4(CROWN_M, 0.0, 0.0, -0.005),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hair {
    Crop,
    Parted,
    Quiff,
    Curls,
    Bob,
    Long,
    Bun,
}

pub fn add_skull(mesh: &mut Mesh, detail: Lod) {
    let rings = match detail {
        Lod::Coarse => [0, 2, 4, 7, 10].map(|index| SKULL[index]).to_vec(),
        _ => smoothed(&SKULL, detail.of([2, 1, 1])),
    };
    mesh.loft(&rings, detail.of([32, 12, 6]), ColorSlot::Skin.on(HEAD));
}

pub fn add_nose_and_ears(mesh: &mut Mesh, detail: Lod) {
    if detail == Lod::Coarse {
        return;
    }
    let (skin, sides) = (ColorSlot::Skin.on(HEAD), detail.of([12, 5, 5]));
    let nose = [
        vec4(1.561, 0.0, 0.0, 0.1),
        vec4(1.564, 0.012, 0.012, 0.101),
        vec4(1.572, 0.0155, 0.019, 0.101),
        vec4(1.583, 0.0115, 0.017, 0.099),
        vec4(1.6, 0.008, 0.011, 0.096),
        vec4(1.62, 0.006, 0.005, 0.094),
    ];
    mesh.loft(&smoothed(&nose, detail.of([2, 1, 1])), sides, skin.dimmed(0.97));
    for side in SIDES {
        let turned = Quat::from_rotation_y(-0.45 * side) * Quat::from_rotation_x(-0.2);
        mesh.moved(Affine3A::from_rotation_translation(turned, vec3(0.091 * side, 1.596, -0.004)), |mesh| {
            mesh.ball(Vec3::ZERO, vec3(0.008, 0.026, 0.017), sides, skin);
            if detail == Lod::Fine {
                mesh.ball(vec3(0.005 * side, 0.0, 0.002), vec3(0.004, 0.016, 0.009), 8, skin.dimmed(0.8));
            }
        });
    }
}

impl Hair {
    pub const ALL: [Self; 7] = [Self::Crop, Self::Parted, Self::Quiff, Self::Curls, Self::Bob, Self::Long, Self::Bun];

    /// The height of the hair's edge, at an angle from ahead between -π and π. It always clears the raised brows.
    fn edge_m(self, angle_rad: f32) -> f32 {
        let line: &[(f32, f32)] = match self {
            Self::Bob => &[(0.0, 1.674), (0.75, 1.668), (1.0, 1.63), (1.2, 1.525), (PI, 1.515)],
            Self::Long => &[(0.0, 1.695), (0.7, 1.672), (1.05, 1.62), (1.3, 1.48), (2.0, 1.45), (PI, 1.41)],
            Self::Bun => &[(0.0, 1.692), (0.8, 1.672), (1.35, 1.62), (1.7, 1.618), (2.1, 1.565), (PI, 1.545)],
            _ => &[(0.0, 1.683), (0.8, 1.68), (1.15, 1.64), (1.35, 1.6), (1.6, 1.625), (2.05, 1.565), (PI, 1.54)],
        };
        let next = line.partition_point(|point| point.0 < angle_rad.abs()).clamp(1, line.len() - 1);
        let ((from, high), (to, low)) = (line[next - 1], line[next]);
        let sweep_m =
            if self == Self::Parted { 0.016 * angle_rad * (1.3 - angle_rad.abs()).max(0.0) * 2.0 } else { 0.0 };
        egui::remap_clamp(angle_rad.abs(), from..=to, high..=low) + sweep_m
    }

    /// How far it stands off the skull. `down` goes from 0 at the crown to 1 at the edge.
    fn thickness_m(self, angle_rad: f32, down: f32) -> f32 {
        let (front, middle) = (angle_rad.cos().max(0.0), (down * PI).sin().max(0.0));
        match self {
            Self::Crop => 0.009 - 0.003 * down,
            Self::Parted => 0.015 - 0.006 * down + 0.012 * front * down * (1.0 - 0.6 * angle_rad.sin()),
            Self::Quiff => 0.013 - 0.006 * down + 0.03 * front * front * down * down,
            Self::Curls => 0.028 - 0.012 * down * down + 0.005 * middle * (angle_rad * 9.0).sin() * (down * 17.0).sin(),
            Self::Bob => 0.014 + 0.008 * middle,
            Self::Long => 0.012 + 0.008 * middle,
            Self::Bun => 0.009 + 0.003 * middle,
        }
    }

    pub fn add(self, mesh: &mut Mesh, detail: Lod) {
        let (skull, style) = (smoothed(&SKULL, 4), ColorSlot::Hair.on(HEAD));
        let (rows, sides) = (detail.of([12, 5, 3]), detail.of([44, 16, 8]));
        let hangs = matches!(self, Self::Bob | Self::Long);
        let center_m = vec3(0.0, WIDEST_M, 0.0);
        // The first two rows are the underside, which runs from inside the head out to the edge.
        mesh.surface(rows + 3, sides, true, |row, column| {
            let angle_rad = turn(column, sides) - PI;
            let down = 1.0 - row.saturating_sub(2) as f32 / rows as f32;
            let height_m = egui::lerp(CROWN_M..=self.edge_m(angle_rad), 1.0 - (down * FRAC_PI_2).cos());
            let ring = ring_at(&skull, if hangs { height_m.max(WIDEST_M) } else { height_m });
            let on_skull_m = on_ring(ring, angle_rad).with_y(height_m);
            let outward = (on_skull_m - center_m.with_y(height_m.min(WIDEST_M))).normalize_or(Vec3::Y);
            let is_strand = detail == Lod::Fine && column % 3 == 0;
            match row {
                0 => (center_m, style.dimmed(0.5)),
                1 => (on_skull_m - outward * 0.002 - Vec3::Y * 0.003, style.dimmed(0.75)),
                _ => {
                    let slack_m = detail.of([0, 2, 6]) as f32 * 0.001;
                    let at_m = on_skull_m + outward * (self.thickness_m(angle_rad, down) + slack_m);
                    (at_m, style.dimmed(if is_strand { 1.0 - 0.14 * down } else { 1.0 }))
                }
            }
        });
        if self == Self::Bun {
            mesh.ball(vec3(0.0, 1.705, -0.105), Vec3::splat(0.044), detail.of([12, 6, 4]), style);
        }
    }
}
