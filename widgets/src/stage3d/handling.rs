//! How the user turns and zooms a camera that frames people by itself.

use egui::{Key, Response};
use glam::{Vec2, Vec3, vec2};

use super::camera::Shot;
use crate::keys;

/// How far a drag of one point turns a camera.
pub const TURN_RAD: f32 = 0.007;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Handling {
    /// Round the people, and up over them.
    pub turn_rad: Vec2,
    /// From 0 for whole bodies to 1 for faces.
    closeness: f32,
}

/// What the wheel and the keys ask of a camera in one frame.
#[derive(Clone, Copy, Default)]
pub struct Nudge {
    /// Presses of the arrows, to the right and down.
    pub arrows: Vec2,
    /// The logarithm of how much nearer to go.
    pub zoom: f32,
    pub wants_fit: bool,
}

impl Nudge {
    /// It keeps the wheel from scrolling a panel, and the arrows from moving the focus.
    pub fn take(response: &Response) -> Self {
        let mut nudge = Self::default();
        if response.contains_pointer() {
            nudge.zoom = response
                .ctx
                .input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta).y * 0.002 + input.zoom_delta().ln());
        }
        if keys::hold_focus(response, keys::ARROWS) {
            let presses = |key| presses(response, key);
            nudge.arrows = vec2(
                presses(Key::ArrowRight) - presses(Key::ArrowLeft),
                presses(Key::ArrowDown) - presses(Key::ArrowUp),
            );
            nudge.zoom += (presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus)) * 0.22;
            nudge.wants_fit = presses(Key::F) > 0.0;
        }
        nudge
    }

    /// The arrows carry the camera the way that they point.
    pub(crate) fn turn_rad(self) -> Vec2 {
        self.arrows * -0.15
    }
}

/// How often a key was pressed for this widget, and not as part of a shortcut.
pub fn presses(response: &Response, key: Key) -> f32 {
    let count = response.ctx.input(|input| if input.modifiers.command { 0 } else { input.num_presses(key) });
    if response.has_focus() { count as f32 } else { 0.0 }
}

impl Handling {
    pub fn follow(&mut self, drag: Vec2, nudge: Nudge) {
        self.turn_rad += drag * TURN_RAD + nudge.turn_rad();
        self.turn_rad.y = self.turn_rad.y.clamp(-0.2, 1.2);
        self.closeness = (self.closeness + nudge.zoom * 0.66).clamp(0.0, 1.0);
        if nudge.wants_fit {
            *self = Self::default();
        }
    }

    /// `whole` shows whole bodies, and zooming closes in on `face_m`.
    pub(crate) fn applied_to(self, whole: Shot, face_m: Vec3) -> Shot {
        let nearest_m = whole.distance_m.min(1.1);
        Shot {
            focus_m: whole.focus_m.lerp(face_m, 1.0 - (1.0 - self.closeness).powi(2)),
            heading_rad: whole.heading_rad + self.turn_rad.x,
            dip_rad: whole.dip_rad + self.turn_rad.y,
            distance_m: whole.distance_m * (nearest_m / whole.distance_m).powf(self.closeness),
            ..whole
        }
    }
}
