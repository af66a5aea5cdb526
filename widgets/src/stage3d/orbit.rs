//! The camera that the user turns about a point of the ground.

use std::f32::consts::FRAC_PI_2;

use egui::{Key, Pos2, Rect, Response};
use glam::{Vec2, Vec3, Vec3Swizzles as _, vec2};

use super::camera::{Camera, Shot, raised};
use super::handling::{Nudge, TURN_RAD, presses};

/// The camera turns about a point at the height of a chest.
const FOCUS_M: f32 = 1.1;
const NEAREST_M: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Orbit {
    /// `None` fits the ground to the widget, at any size.
    shot: Option<Shot>,
}

/// How far the pointer was dragged in one frame, in points.
#[derive(Clone, Copy, Default)]
pub struct Drag {
    pub turn: Vec2,
    pub pan: Vec2,
}

impl Orbit {
    pub fn fit(&mut self) {
        self.shot = None;
    }

    /// Goes near a point, and turns about it from then on.
    pub(crate) fn close_in_on(&mut self, at_m: Vec2, from: Shot) {
        self.shot = Some(Shot { focus_m: raised(at_m, FOCUS_M), distance_m: from.distance_m.min(9.0), ..from });
    }

    pub fn follow(&mut self, response: &Response, drag: Drag, mut nudge: Nudge, ground_m: Vec2) -> Shot {
        let whole = whole(ground_m, response.rect);
        if nudge.wants_fit {
            self.fit();
        }
        let before = self.shot.unwrap_or(whole);
        let (mut shot, camera) = (before, Camera::new(before, response.rect));
        let [a, d, w, s] = [Key::A, Key::D, Key::W, Key::S].map(|key| presses(response, key));
        let mut steps = vec2(d - a, s - w);
        if response.ctx.input(|input| input.modifiers.shift) {
            steps += std::mem::take(&mut nudge.arrows);
        }

        let pan_m = (steps * 40.0 - drag.pan) / camera.scale_at(shot.distance_m);
        let onward = Vec2::from_angle(shot.heading_rad);
        let mut focus_m = shot.focus_m.xz() + onward.perp() * pan_m.x - onward * pan_m.y / shot.dip_rad.sin().max(0.3);
        let turn_rad = drag.turn * TURN_RAD + nudge.turn_rad();
        shot.heading_rad += turn_rad.x;
        shot.dip_rad = (shot.dip_rad + turn_rad.y).clamp(0.03, 1.55);
        if nudge.zoom != 0.0 {
            shot.distance_m =
                (shot.distance_m * (-nudge.zoom).exp()).clamp(NEAREST_M, whole.distance_m * 2.0 + NEAREST_M);
            // What is under the pointer stays there.
            let aim = |pointer: Pos2| camera.level_point_m(pointer, FOCUS_M);
            let aim_m = response.hover_pos().and_then(aim).unwrap_or(focus_m).clamp(Vec2::ZERO, ground_m);
            focus_m = aim_m.lerp(focus_m, shot.distance_m / before.distance_m);
        }
        shot.focus_m = raised(focus_m.clamp(Vec2::ZERO, ground_m), FOCUS_M);
        if shot != before {
            self.shot = Some(shot);
        }
        shot
    }
}

/// From the south, so that north is up, as in the view from above.
fn whole(ground_m: Vec2, screen: Rect) -> Shot {
    let focus_m = raised(ground_m * vec2(0.5, 0.56), FOCUS_M);
    let shot = Shot { focus_m, heading_rad: -FRAC_PI_2, dip_rad: 0.78, distance_m: 0.0, field_rad: 0.6 };
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| raised(corner * ground_m, 0.0));
    let fitted = shot.framing(corners.into_iter().flat_map(|foot| [foot, foot + Vec3::Y * 2.5]), screen.aspect_ratio());
    Shot { distance_m: fitted.distance_m * 1.02, ..fitted }
}
