use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::easing::{Eased, Easing, smooth};
use super::{AnimationInput, Joint, PoseParam, PoseValues, SkeletonPose, eye_height_m};

pub const HALO_POINTS: u8 = 6;
/// The point between the eyes, from the head's joint.
pub const EYES_IN_HEAD_M: Vec3 = vec3(0.0, 0.10, 0.08);

/// Where averted eyes rest: sideways and up from the other's eyes, as fractions of the distance. People look down and
/// aside more often than up.
const HALO: [[f32; 2]; HALO_POINTS as usize] =
    [[0.36, -0.08], [-0.36, -0.1], [0.26, -0.3], [-0.24, -0.32], [0.32, 0.14], [-0.4, 0.04]];
/// People who talk stand at a slight angle, not squarely face to face.
const OBLIQUE_DEG: f32 = 15.0;
/// Horizontal and vertical limits. The next two constants have the same layout.
const EYE_LIMITS_DEG: Vec2 = vec2(45.0, 35.0);
/// Within this angle, a glance is made mostly by the eyes and not the head.
const GLANCE_DEG: Vec2 = vec2(24.0, 20.0);
const HEAD_LIMITS_DEG: Vec2 = vec2(75.0, 35.0);
/// A target farther round than this is ignored.
const BEHIND_DEG: f32 = 125.0;

/// Where the trunk, the head and the eyes are turned. Angles are to the figure's left and up, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LookAtState {
    /// 1 while there is someone to attend to, and otherwise 0.
    pub attending: Eased,
    pub bearing: Eased,
    /// Which way the body turns away from the other person: 1 is left, and -1 is right.
    pub side: Eased,
    pub turns_right: bool,
    pub head: [Eased; 2],
    /// Not eased: eyes jump in less than a tick.
    pub look_at_m: Option<Vec3>,
    /// What `attending`, `bearing` and the two of `head` are easing toward.
    pub targets: [f32; 4],
}

impl LookAtState {
    pub fn new(turns_right: bool) -> Self {
        Self { turns_right, ..Self::default() }
    }

    pub fn aim(&mut self, input: &AnimationInput<'_>) {
        let eyes_m = Vec3::Y * eye_height_m(input.is_seated);
        let in_view = |point_m: Option<Vec3>| {
            let point_m = point_m.filter(|point_m| point_m.length_squared().is_finite())?;
            Some((point_m, angles_deg(point_m - eyes_m))).filter(|(_, angles)| angles.x.abs() < BEHIND_DEG)
        };
        let attended = in_view(input.attend_to_m);
        let looked_at =
            if input.look_at_m == input.attend_to_m { attended } else { in_view(input.look_at_m).or(attended) };
        self.look_at_m = looked_at.map(|(point_m, _)| point_m);

        let bearing = attended.map_or(Vec2::ZERO, |(_, angles)| angles);
        if bearing.x.abs() > 20.0 {
            self.turns_right = bearing.x > 0.0;
        }
        let glance = looked_at.map_or(Vec2::ZERO, |(_, angles)| angles - bearing);
        let head = bearing + glance - 0.75 * glance.clamp(-GLANCE_DEG, GLANCE_DEG);
        self.targets = [f32::from(attended.is_some()), bearing.x.clamp(-60.0, 60.0), head.x, head.y];
    }

    pub fn ease(&mut self, ticks: u16) {
        let [attending, bearing, head @ ..] = self.targets;
        self.attending.follow(attending, Easing::over(1.0, ticks));
        self.bearing.follow(bearing, Easing::over(1.2, ticks));
        self.side.follow(if self.turns_right { -1.0 } else { 1.0 }, Easing::over(1.5, ticks));
        for (eased, target) in self.head.iter_mut().zip(head) {
            eased.follow(target, Easing::over(0.5, ticks));
        }
    }

    /// Turns the trunk and the head. Returns how far the feet turn, in radians.
    pub fn turn(&self, shape: &mut PoseValues, walking: f32, seated: f32) -> f32 {
        let away = (OBLIQUE_DEG * self.attending.value + shape[PoseParam::Away]).max(0.0);
        let body = (self.bearing.value + self.side.value * away) * (1.0 - walking);
        let feet = 0.75 * body * (1.0 - 0.8 * seated);
        let trunk = (body - feet).clamp(-35.0, 35.0);
        // The head compensates for a slight turn of the body. It partly follows a larger one, which gives a sidelong
        // look.
        let shunning = 0.5 * self.side.value * (away - OBLIQUE_DEG).max(0.0) * (1.0 - walking);
        let head = vec2(self.head[0].value + shunning - feet - trunk, self.head[1].value);
        let head = head.clamp(-HEAD_LIMITS_DEG, HEAD_LIMITS_DEG);
        // Someone who is lying down cannot turn on the spot.
        let upright = smooth(2.0 - shape.angles_rad(Joint::Hips).xy().length() / 0.5);
        for joint in [Joint::Spine, Joint::Chest] {
            shape.add(joint, Vec3::Z * 0.5 * trunk * upright);
        }
        for joint in [Joint::Neck, Joint::Head] {
            shape.add(joint, vec3(-head.y, 0.0, head.x) * 0.5 * upright);
        }
        feet.to_radians() * upright
    }

    /// Aims the eyes. Call it last, since it starts from the head's final position.
    pub fn aim_eyes(&self, pose: &mut SkeletonPose) {
        let Some(target_m) = self.look_at_m else { return };
        let head = pose.frames()[Joint::Head as usize];
        let angles = angles_deg(head.inverse().transform_point3(target_m) - EYES_IN_HEAD_M);
        pose.eyes_rad = angles.clamp(-EYE_LIMITS_DEG, EYE_LIMITS_DEG).map(f32::to_radians);
    }
}

fn angles_deg(way: Vec3) -> Vec2 {
    vec2(libm::atan2f(way.x, way.z), libm::atan2f(way.y, way.xz().length())).map(f32::to_degrees)
}

/// A halo point: one of the points around another's head at which averted eyes rest. `eyes_m` and the result are in the
/// looker's local space.
pub fn halo_point(eyes_m: Vec3, index: u8) -> Vec3 {
    let [aside, up] = HALO[usize::from(index % HALO_POINTS)];
    let ahead = eyes_m.with_y(0.0).normalize_or(Vec3::Z);
    // The halo grows with distance, so that looking away is as plain from afar as from near.
    eyes_m + (Vec3::Y.cross(ahead) * aside + Vec3::Y * up) * eyes_m.xz().length().max(0.5)
}
