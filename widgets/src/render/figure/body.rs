//! The trunk, limbs, hands and shoes. Limbs end in balls that share their joint's centre, so no bend opens a gap.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, vec3, vec4};

use super::Lod;
use super::color_slot::ColorSlot;
use super::rig::{
    CHEST, FINGERS, HEAD, HIPS, JOINTS_AT_REST_M as REST, KNUCKLES_M, LEGS, MID_FINGERS_M, NECK, SHOULDERS, SIDES,
    SPINE, THUMB_M,
};
use crate::render::mesh::{Mesh, Ring, VertexStyle, round, smoothed, turn};
use crate::theme::rgb;

const TOP: [Ring; 10] = [
    vec4(0.9, 0.17, 0.11, -0.006),
    vec4(0.97, 0.162, 0.109, -0.002),
    vec4(1.06, 0.147, 0.103, 0.003),
    vec4(1.15, 0.148, 0.106, 0.006),
    vec4(1.25, 0.157, 0.116, 0.009),
    vec4(1.325, 0.17, 0.108, 0.004),
    vec4(1.385, 0.2, 0.082, -0.003),
    vec4(1.42, 0.174, 0.06, -0.006),
    vec4(1.445, 0.08, 0.052, -0.007),
    vec4(1.456, 0.04, 0.04, -0.005),
];

const SEAT: [Ring; 5] = [
    vec4(0.79, 0.0, 0.0, -0.005),
    vec4(0.805, 0.08, 0.055, -0.006),
    vec4(0.86, 0.146, 0.08, -0.01),
    vec4(0.93, 0.157, 0.094, -0.008),
    vec4(0.99, 0.14, 0.09, 0.0),
];

/// From the heel to the toe: how far ahead, half the width, half the height, and how far down the middle is.
const SHOE: [Ring; 7] = [
    vec4(-0.066, 0.0, 0.0, -0.035),
    vec4(-0.054, 0.032, 0.038, -0.042),
    vec4(-0.01, 0.043, 0.05, -0.051),
    vec4(0.05, 0.047, 0.043, -0.044),
    vec4(0.12, 0.049, 0.031, -0.031),
    vec4(0.168, 0.034, 0.023, -0.025),
    vec4(0.186, 0.0, 0.0, -0.022),
];

pub fn add(mesh: &mut Mesh, detail: Lod) {
    add_trunk(mesh, detail);
    for side in 0..2 {
        add_arm(mesh, side, detail);
        add_hand(mesh, side, detail);
        add_leg(mesh, side, detail);
    }
}

/// A low-polygon figure with no joints, for people who are a few pixels high.
pub fn add_unposed(mesh: &mut Mesh) {
    mesh.loft(&[vec4(0.0, 0.14, 0.1, 0.0), vec4(0.92, 0.21, 0.14, 0.0)], 4, rgb(0x454d61).into());
    mesh.loft(&[vec4(0.85, 0.25, 0.15, 0.0), vec4(1.42, 0.28, 0.15, 0.0), round(1.5, 0.0)], 4, VertexStyle::TINTED);
    mesh.loft(&[round(1.42, 0.0), round(1.62, 0.14), round(1.77, 0.0)], 4, rgb(0xc99872).into());
}

pub fn add_speck(mesh: &mut Mesh) {
    mesh.loft(&[round(0.0, 0.0), round(1.15, 0.33), round(1.77, 0.0)], 3, VertexStyle::TINTED);
}

/// A point of a ring that is a little squarer than an ellipse, as a chest is.
fn on_trunk(ring: Ring, angle_rad: f32) -> Vec3 {
    let (x, z) = angle_rad.sin_cos();
    let reach = (x.abs().powf(2.5) + z.abs().powf(2.5)).powf(-0.4);
    vec3(ring.y * x * reach, ring.x, ring.w + ring.z * z * reach)
}

/// Skins a vertex of the trunk: it blends between neighbouring spine bones, and with the shoulder at the top corners.
fn bent(at_m: Vec3, slot: ColorSlot) -> (Vec3, VertexStyle) {
    let ramp = |from: f32, to: f32, value: f32| egui::remap_clamp(value, from..=to, 0.0..=1.0);
    let shoulder = SHOULDERS[usize::from(at_m.x < 0.0)];
    let (bone, other, share) = match at_m.y {
        ..1.12 => (HIPS, SPINE, ramp(0.97, 1.12, at_m.y)),
        ..1.28 => (SPINE, CHEST, ramp(1.13, 1.28, at_m.y)),
        _ => (CHEST, shoulder, ramp(1.28, 1.39, at_m.y) * ramp(0.05, 0.16, at_m.x.abs())),
    };
    (at_m, VertexStyle { bones: [bone as u8, other as u8], blend: (share * 255.0) as u8, ..slot.on(bone) })
}

fn top_rings(detail: Lod) -> Vec<Ring> {
    match detail {
        Lod::Coarse => [0, 2, 4, 7, 9].map(|index| TOP[index]).to_vec(),
        _ => smoothed(&TOP, detail.of([2, 1, 1])),
    }
}

fn add_trunk(mesh: &mut Mesh, detail: Lod) {
    let sides = detail.of([24, 12, 6]);
    for (rings, slot) in
        [(&top_rings(detail)[..], ColorSlot::Top), (&SEAT[detail.of([0, 0, 2])..], ColorSlot::Trousers)]
    {
        mesh.surface(rings.len(), sides, true, |row, column| bent(on_trunk(rings[row], turn(column, sides)), slot));
    }
    let neck = [(1.42, CHEST, 0.95), (1.47, NECK, 0.88), (1.51, NECK, 0.74), (1.55, HEAD, 0.74)];
    let sides = detail.of([14, 8, 4]);
    mesh.surface(neck.len(), sides, true, |row, column| {
        let (height_m, bone, brightness) = neck[row];
        let at_m = on_trunk(vec4(height_m, 0.043, 0.044, -0.004), turn(column, sides));
        (at_m, ColorSlot::Skin.on(bone).dimmed(brightness))
    });
    if detail != Lod::Coarse {
        let collar = [round(-0.012, 0.068), round(0.006, 0.064), round(0.014, 0.056), round(0.004, 0.04)];
        let tilt = Affine3A::from_rotation_translation(Quat::from_rotation_x(0.12), vec3(0.0, 1.446, -0.004));
        mesh.moved(tilt, |mesh| mesh.loft(&collar, sides, ColorSlot::Top.on(CHEST).dimmed(0.84)));
    }
}

/// The shirt and the lapels that an open jacket shows.
pub fn add_jacket(mesh: &mut Mesh, detail: Lod) {
    let rings = top_rings(detail);
    let mut strip = |slot: ColorSlot, brightness: f32, lift_m: f32, half_width_m: &dyn Fn(f32) -> f32| {
        mesh.surface(rings.len() - 1, 5, false, |row, column| {
            let ring = rings[row];
            let angle_rad = (half_width_m(ring.x) / ring.y).min(0.7) * (column as f32 / 2.0 - 1.0);
            let (at_m, style) = bent(on_trunk(ring, angle_rad) + vec3(0.0, 0.0, lift_m), slot);
            (at_m, style.dimmed(brightness))
        });
    };
    let opening_m = |height_m: f32| egui::remap_clamp(height_m, 1.1..=1.42, 0.022..=0.045);
    strip(ColorSlot::Shirt, 1.0, 0.005, &opening_m);
    if detail != Lod::Coarse {
        strip(ColorSlot::Top, 0.8, 0.0025, &|height_m| opening_m(height_m) * 2.3 - 0.022);
    }
}

fn add_arm(mesh: &mut Mesh, side: usize, detail: Lod) {
    let (arm, sides) = (SHOULDERS[side] + 1, detail.of([14, 7, 4]));
    let (elbow_m, wrist_m) = (REST[arm + 1], REST[arm + 2]);
    let shoulder_m = REST[arm] - vec3(0.009 * SIDES[side], 0.02, 0.002);
    if detail == Lod::Coarse {
        mesh.limb(elbow_m, shoulder_m, &[0.045, 0.052], sides, ColorSlot::Top.on(arm));
        return mesh.limb(wrist_m, elbow_m, &[0.032, 0.042], sides, ColorSlot::Forearm.on(arm + 1));
    }
    mesh.limb(elbow_m, shoulder_m, &[0.0405, 0.045, 0.049, 0.05], sides, ColorSlot::Top.on(arm));
    mesh.limb(wrist_m + Vec3::Y * 0.018, elbow_m, &[0.028, 0.032, 0.039, 0.039], sides, ColorSlot::Forearm.on(arm + 1));
}

fn add_hand(mesh: &mut Mesh, side: usize, detail: Lod) {
    let hand = SHOULDERS[side] + 3;
    let skin = |bone: usize| ColorSlot::Skin.on(bone);
    mesh.moved(Affine3A::from_translation(REST[hand]), |mesh| {
        if detail == Lod::Coarse {
            return mesh.ball(vec3(0.0, -0.07, 0.0), vec3(0.028, 0.085, 0.045), 4, skin(hand));
        }
        let palm = [
            vec4(-0.099, 0.0, 0.0, 0.0),
            vec4(-0.091, 0.013, 0.04, 0.0),
            vec4(-0.06, 0.017, 0.043, 0.001),
            vec4(-0.025, 0.02, 0.035, 0.002),
            vec4(0.0, 0.02, 0.025, 0.0),
            vec4(0.02, 0.016, 0.018, 0.0),
        ];
        mesh.loft(&palm, detail.of([12, 6, 6]), skin(hand));
        let sides = detail.of([8, 4, 4]);
        mesh.limb(THUMB_M + vec3(0.0, -0.054, 0.04), THUMB_M, &[0.0095, 0.012, 0.016], sides, skin(FINGERS[side] + 2));
        // At lower detail, two thick fingers replace the four.
        let fingers: &[(f32, f32, f32)] = match detail {
            Lod::Fine => {
                &[(0.029, 0.032, 0.0098), (0.0098, 0.039, 0.01), (-0.0098, 0.033, 0.0098), (-0.029, 0.018, 0.009)]
            }
            _ => &[(0.017, 0.03, 0.018), (-0.017, 0.022, 0.018)],
        };
        for &(ahead_m, tip_m, radius_m) in fingers {
            let (root_m, middle_m) = (KNUCKLES_M + Vec3::Z * ahead_m, MID_FINGERS_M + Vec3::Z * ahead_m * 1.08);
            let end_m = middle_m + vec3(0.0, -tip_m, ahead_m * 0.06);
            mesh.limb(middle_m, root_m, &[radius_m, radius_m * 1.15], sides, skin(FINGERS[side]));
            mesh.limb(end_m, middle_m, &[radius_m * 0.85, radius_m], sides, skin(FINGERS[side] + 1));
        }
    });
}

fn add_leg(mesh: &mut Mesh, side: usize, detail: Lod) {
    let (thigh, sides) = (LEGS[side], detail.of([14, 7, 4]));
    let (hip_m, knee_m, ankle_m) =
        (REST[thigh] - vec3(0.008 * SIDES[side], 0.01, 0.003), REST[thigh + 1], REST[thigh + 2]);
    let [upper, lower]: [&[f32]; 2] = match detail {
        Lod::Coarse => [&[0.064, 0.082], &[0.05, 0.064]],
        _ => [&[0.057, 0.068, 0.079, 0.078], &[0.043, 0.047, 0.053, 0.0565]],
    };
    mesh.limb(knee_m, hip_m, upper, sides, ColorSlot::Trousers.on(thigh));
    mesh.limb(ankle_m + Vec3::Y * 0.015, knee_m, lower, sides, ColorSlot::Trousers.on(thigh + 1));
    if detail == Lod::Coarse {
        return mesh.ball(ankle_m + vec3(0.0, -0.04, 0.05), vec3(0.06, 0.045, 0.14), 4, ColorSlot::Shoes.on(thigh + 2));
    }
    let lying = Affine3A::from_rotation_translation(Quat::from_rotation_x(FRAC_PI_2), ankle_m.with_y(0.0));
    let mut shoe = |rings: &[Ring], slot: ColorSlot| {
        mesh.moved(lying, |mesh| {
            mesh.surface(rings.len(), sides, true, |row, column| {
                (on_trunk(rings[row], turn(column, sides)), slot.on(thigh + 2))
            });
        });
    };
    shoe(&SHOE, ColorSlot::Shoes);
    if detail == Lod::Fine {
        shoe(&SHOE.map(|ring| vec4(ring.x * 1.03, ring.y * 1.06, ring.z.min(0.009), -0.009)), ColorSlot::Sole);
    }
}
