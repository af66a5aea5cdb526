//! The joints, laid out as a body.

use egui::{Ui, vec2};
use mien_json::diagnostic::capitalised;
use mien_program::defs::body::{Axis, Joint};
use mien_widgets::Theme;
use mien_widgets::controls::Button;
use mien_widgets::theme::space;

const TRUNK: [Joint; 5] = [Joint::Head, Joint::Neck, Joint::Chest, Joint::Spine, Joint::Hips];
const LEFT_ARM: [Joint; 4] = [Joint::LeftShoulder, Joint::LeftArm, Joint::LeftForearm, Joint::LeftHand];
const LEFT_LEG: [Joint; 3] = [Joint::LeftThigh, Joint::LeftShin, Joint::LeftFoot];

pub fn title(joint: Joint) -> String {
    capitalised(&joint.name().replace('_', " "))
}

/// The slider's label: what increasing the angle does.
pub fn meaning(joint: Joint, axis: Axis) -> &'static str {
    match (joint.min(joint.opposite()), axis) {
        (Joint::LeftForearm, Axis::Bend) => "Bend the elbow",
        (Joint::LeftForearm, _) => "Turn palm forward",
        (Joint::LeftHand, Axis::Bend) => "Bend to the thumb",
        (Joint::LeftHand, _) => "Tilt back",
        (Joint::LeftShin, _) => "Bend the knee",
        (Joint::LeftFoot, Axis::Bend) => "Bend toes up",
        (_, Axis::Bend) => "Bend forward",
        (Joint::LeftShoulder, _) => "Tilt up",
        (_, Axis::Tilt) if joint == joint.opposite() => "Tilt left",
        (_, Axis::Turn) if joint == joint.opposite() => "Turn left",
        (_, Axis::Tilt) => "Tilt outward",
        (_, Axis::Turn) => "Turn outward",
    }
}

/// A row for the trunk and for each limb. A dot marks the joints that are set.
pub fn show(ui: &mut Ui, chosen: &mut Joint, is_set: impl Fn(Joint) -> bool) {
    for row in [&TRUNK[..], &LEFT_ARM, &LEFT_ARM.map(Joint::opposite), &LEFT_LEG, &LEFT_LEG.map(Joint::opposite)] {
        let width = ((ui.available_width() + space::XS) / row.len() as f32 - space::XS).floor();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            for &joint in row {
                let title = title(joint);
                let button = ui.add(Button::secondary(&title).selected(joint == *chosen).width(width));
                if is_set(joint) {
                    ui.painter().circle_filled(
                        button.rect.right_top() + vec2(-5.5, 5.5),
                        2.5,
                        Theme::of(ui.ctx()).accent,
                    );
                }
                if button.clicked() {
                    *chosen = joint;
                }
            }
        });
    }
}
