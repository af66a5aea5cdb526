use std::ops::{Index, IndexMut};

use glam::{Quat, Vec3, vec3};

use super::{Axis, FacialExpression, Joint, PoseParam};

/// How far the fingers of an idle hand are curled.
const GRIP_AT_EASE: f32 = 0.25;

/// A value for every [`PoseParam`]: how a body differs from the relaxed standing pose.
#[derive(Clone, Debug, PartialEq)]
pub struct PoseValues(pub(super) [f32; PoseParam::COUNT]);

impl PoseValues {
    /// Adds bend, tilt and turn to a joint.
    pub(super) fn add(&mut self, joint: Joint, degrees: Vec3) {
        for (axis, degrees) in Axis::ALL.into_iter().zip(degrees.to_array()) {
            self[PoseParam::Angle(joint, axis)] += degrees;
        }
    }

    pub(super) fn lerp(&self, other: &Self, share: f32) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + (other.0[index] - self.0[index]) * share))
    }

    pub(super) fn keep_within_limits(&mut self) {
        for param in PoseParam::all() {
            let [low, high] = param.range();
            self[param] = self[param].clamp(low as f32, high as f32);
        }
    }

    /// A joint's bend, tilt and turn from the straight skeleton.
    pub(super) fn angles_rad(&self, joint: Joint) -> Vec3 {
        (Vec3::from(Axis::ALL.map(|axis| self[PoseParam::Angle(joint, axis)])) + at_ease(joint)).map(f32::to_radians)
    }

    /// A joint's rotation. Bend and tilt form one swing that is applied after the turn, so angles can be summed in any
    /// order with no gimbal lock.
    pub(super) fn rotation(&self, joint: Joint) -> Quat {
        let Vec3 { x: bend, y: tilt, z: turn } = self.angles_rad(joint);
        let side = joint.side();
        let swing = match joint {
            Joint::Hips | Joint::Spine | Joint::Chest | Joint::Neck | Joint::Head => vec3(bend, 0.0, -tilt),
            Joint::LeftShoulder | Joint::RightShoulder => vec3(0.0, -bend, tilt) * side,
            Joint::LeftShin | Joint::RightShin => vec3(bend, 0.0, 0.0),
            _ => vec3(-bend, 0.0, tilt * side),
        };
        Quat::from_scaled_axis(swing) * Quat::from_rotation_y(turn * side)
    }

    /// Every joint's rotation. A shoulder moves its arm without rotating it, so that a shrug does not flap the elbows.
    pub(super) fn rotations(&self) -> [Quat; Joint::COUNT] {
        Joint::TABLE.map(|(joint, _, parent, _)| match (joint, parent) {
            (Joint::LeftArm | Joint::RightArm, Some(shoulder)) => {
                self.rotation(shoulder).inverse() * self.rotation(joint)
            }
            _ => self.rotation(joint),
        })
    }

    pub(super) fn shift_m(&self) -> Vec3 {
        vec3(self[PoseParam::ShiftLeft], self[PoseParam::ShiftUp], self[PoseParam::ShiftForward])
    }

    pub(super) fn expression(&self) -> FacialExpression {
        let grip = |grip: f32| GRIP_AT_EASE + grip * if grip > 0.0 { 1.0 - GRIP_AT_EASE } else { GRIP_AT_EASE };
        FacialExpression {
            smile: self[PoseParam::Smile],
            frown: self[PoseParam::Frown],
            brows_up: self[PoseParam::BrowsUp],
            mouth_open: self[PoseParam::MouthOpen],
            eyes_closed: self[PoseParam::EyesClosed],
            left_grip: grip(self[PoseParam::LeftGrip]),
            right_grip: grip(self[PoseParam::RightGrip]),
        }
    }
}

/// A joint's angles in the relaxed standing pose, in which no limb is quite straight.
fn at_ease(joint: Joint) -> Vec3 {
    match joint {
        Joint::LeftArm | Joint::RightArm => vec3(-3.0, 7.0, -10.0),
        Joint::LeftForearm | Joint::RightForearm => vec3(15.0, 0.0, 0.0),
        Joint::LeftThigh | Joint::RightThigh => vec3(2.0, 1.0, 7.0),
        Joint::LeftShin | Joint::RightShin => vec3(5.0, 0.0, 0.0),
        _ => Vec3::ZERO,
    }
}

impl Default for PoseValues {
    fn default() -> Self {
        Self([0.0; PoseParam::COUNT])
    }
}

impl Index<PoseParam> for PoseValues {
    type Output = f32;

    #[inline]
    fn index(&self, param: PoseParam) -> &f32 {
        &self.0[param.index()]
    }
}

impl IndexMut<PoseParam> for PoseValues {
    #[inline]
    fn index_mut(&mut self, param: PoseParam) -> &mut f32 {
        &mut self.0[param.index()]
    }
}
