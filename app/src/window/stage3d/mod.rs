//! The running scene in three dimensions.

use egui::{Response, Ui, Vec2};
use mien_model::unstable::body::Pose;
use mien_widgets::stage3d;

/// One figure, or two who face each other, on a plain backdrop. A drag orbits, and the wheel zooms to the faces.
pub fn show_figures(ui: &mut Ui, id_salt: impl egui::AsIdSalt, size: Vec2, poses: &[Pose]) -> Response {
    let poses: Vec<_> = poses.iter().map(drawn).collect();
    stage3d::show_figures(ui, ui.make_persistent_id(id_salt), size, &poses)
}

fn drawn(pose: &Pose) -> stage3d::Pose {
    let face = pose.expression;
    stage3d::Pose {
        joints: pose.frames(),
        eyes_rad: pose.eyes_rad,
        eyes_closed: face.eyes_closed,
        mouth_open: face.mouth_open,
        smile: face.smile,
        frown: face.frown,
        brows_up: face.brows_up,
        grips: [face.left_grip, face.right_grip],
    }
}
