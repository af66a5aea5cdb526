use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3};

use super::Joint;

/// A body at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SkeletonPose {
    /// Each joint's rotation relative to its parent.
    pub rotations: [Quat; Joint::COUNT],
    /// How far the hips are from their place at rest.
    pub shift_m: Vec3,
    pub expression: FacialExpression,
    /// How far the eyes are turned in the head: to the figure's left, and up.
    pub eyes_rad: Vec2,
}

/// The face and fingers. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FacialExpression {
    pub smile: f32,
    /// Brows down and together, and the corners of the mouth down.
    pub frown: f32,
    pub brows_up: f32,
    pub mouth_open: f32,
    pub eyes_closed: f32,
    /// From an open hand to a fist.
    pub left_grip: f32,
    pub right_grip: f32,
}

impl SkeletonPose {
    /// The pose that is `share` of the way to another.
    #[must_use]
    pub fn blended(&self, to: &Self, share: f32) -> Self {
        let mix = |part: fn(&FacialExpression) -> f32| part(&self.expression).lerp(part(&to.expression), share);
        Self {
            rotations: std::array::from_fn(|joint| self.rotations[joint].lerp(to.rotations[joint], share)),
            shift_m: self.shift_m.lerp(to.shift_m, share),
            eyes_rad: self.eyes_rad.lerp(to.eyes_rad, share),
            expression: FacialExpression {
                smile: mix(|face| face.smile),
                frown: mix(|face| face.frown),
                brows_up: mix(|face| face.brows_up),
                mouth_open: mix(|face| face.mouth_open),
                eyes_closed: mix(|face| face.eyes_closed),
                left_grip: mix(|face| face.left_grip),
                right_grip: mix(|face| face.right_grip),
            },
        }
    }

    /// Each joint's transform in the figure's local space.
    pub fn frames(&self) -> [Affine3A; Joint::COUNT] {
        let mut frames = [Affine3A::IDENTITY; Joint::COUNT];
        for (index, (_, _, parent, offset_m)) in Joint::TABLE.into_iter().enumerate() {
            let above = parent.map_or(Affine3A::from_translation(self.shift_m), |parent| frames[parent as usize]);
            frames[index] = above * Affine3A::from_rotation_translation(self.rotations[index], offset_m);
        }
        frames
    }
}
