//! User input that turns and zooms an automatic camera.

use egui::{Key, Response};
use glam::{Vec2, Vec3, vec2};

use crate::input::keys;
use crate::render::camera::CameraShot;

/// How far a drag of one point turns a camera.
pub const TURN_RAD: f32 = 0.007;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraAdjustment {
    /// Added to the camera's heading and pitch.
    pub turn_rad: Vec2,
    /// From 0 for whole bodies to 1 for faces.
    closeness: f32,
}

/// Camera input from the wheel and the keys, for one frame.
#[derive(Clone, Copy, Default)]
pub struct CameraInput {
    /// Presses of the arrows, to the right and down.
    pub arrows: Vec2,
    /// The natural logarithm of the zoom factor.
    pub zoom: f32,
    pub wants_fit: bool,
}

impl CameraInput {
    /// Consumes the input, so that the wheel does not scroll a panel and the arrows do not move the focus.
    pub fn take(response: &Response) -> Self {
        let mut camera_input = Self::default();
        if response.contains_pointer() {
            camera_input.zoom = response
                .ctx
                .input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta).y * 0.002 + input.zoom_delta().ln());
        }
        if keys::hold_focus(response, keys::ARROWS) {
            let presses = |key| presses(response, key);
            camera_input.arrows = vec2(
                presses(Key::ArrowRight) - presses(Key::ArrowLeft),
                presses(Key::ArrowDown) - presses(Key::ArrowUp),
            );
            camera_input.zoom += (presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus)) * 0.22;
            camera_input.wants_fit = presses(Key::F) > 0.0;
        }
        camera_input
    }

    /// The rotation from the arrow keys, which move the camera in the direction that they point.
    pub(crate) fn turn_rad(self) -> Vec2 {
        self.arrows * -0.15
    }
}

/// How often a key was pressed for this widget, and not as part of a shortcut.
pub fn presses(response: &Response, key: Key) -> f32 {
    let count = response.ctx.input(|input| if input.modifiers.command { 0 } else { input.num_presses(key) });
    if response.has_focus() { count as f32 } else { 0.0 }
}

impl CameraAdjustment {
    pub fn follow(&mut self, drag: Vec2, camera_input: CameraInput) {
        self.turn_rad += drag * TURN_RAD + camera_input.turn_rad();
        self.turn_rad.y = self.turn_rad.y.clamp(-0.2, 1.2);
        self.closeness = (self.closeness + camera_input.zoom * 0.66).clamp(0.0, 1.0);
        if camera_input.wants_fit {
            *self = Self::default();
        }
    }

    /// `whole` shows whole bodies, and zooming closes in on `face_m`.
    pub(crate) fn applied_to(self, whole: CameraShot, face_m: Vec3) -> CameraShot {
        let nearest_m = whole.distance_m.min(1.1);
        CameraShot {
            focus_m: whole.focus_m.lerp(face_m, 1.0 - (1.0 - self.closeness).powi(2)),
            heading_rad: whole.heading_rad + self.turn_rad.x,
            pitch_rad: whole.pitch_rad + self.turn_rad.y,
            distance_m: whole.distance_m * (nearest_m / whole.distance_m).powf(self.closeness),
            ..whole
        }
    }
}
