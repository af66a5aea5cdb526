//! Puts the feet on the ground, and bends the legs to reach them from wherever the hips are.

use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use super::feet::FootLag;
use super::walk::WalkCycle;
use super::{GaitScale, Joint, PoseValues, SkeletonPose, eye_height_m};

const LEGS: [[Joint; 3]; 2] =
    [[Joint::LeftThigh, Joint::LeftShin, Joint::LeftFoot], [Joint::RightThigh, Joint::RightShin, Joint::RightFoot]];
const ANKLE_HEIGHT_M: f32 = 0.08;
/// From the ankle, the points over which a foot rolls.
const HEEL_M: Vec3 = vec3(0.0, -ANKLE_HEIGHT_M, -0.05);
const TOES_M: Vec3 = vec3(0.0, -ANKLE_HEIGHT_M, 0.14);

/// The inputs that place the legs, other than the pose values.
pub(super) struct LegSolver<'a> {
    pub walk: &'a WalkCycle,
    pub gait: GaitScale,
    pub seated: f32,
    /// How far the feet and hips are turned to the left.
    pub yaw_rad: f32,
    pub lags: [FootLag; 2],
}

/// Where a leg should be, in the figure's local space.
struct LegTarget {
    /// The point under the ankle when the foot is flat.
    sole_m: Vec3,
    toes_up_rad: f32,
    foot: Quat,
    /// Used only to choose which way the knee points.
    thigh: Quat,
}

impl LegSolver<'_> {
    /// Sets the hips and the legs.
    pub fn place(&self, pose: &mut SkeletonPose, shape: &PoseValues) {
        let yaw = Quat::from_rotation_y(self.yaw_rad);
        let mut footings = LEGS.map(|leg| LegTarget::standing(shape, leg));
        // Bent legs lower the body, and raised hips lift the feet.
        let sunk_m = footings[0].sole_m.y.min(footings[1].sole_m.y);
        let tiptoe_m = footings.iter().map(|footing| footing.roll_m().y).fold(f32::INFINITY, f32::min);
        let standing_m = yaw * shape.shift_m() + Vec3::Y * (tiptoe_m - sunk_m);
        pose.shift_m = standing_m.lerp(Vec3::Y * (eye_height_m(true) - eye_height_m(false)), self.seated);
        pose.rotations[Joint::Hips as usize] = yaw * shape.rotation(Joint::Hips);

        for (footing, [thigh, ..]) in footings.iter_mut().zip(LEGS) {
            let tread = self.walk.tread(thigh.side(), self.gait);
            footing.sole_m += tread.offset_m + Vec3::Y * (shape.shift_m().y.max(0.0) - sunk_m);
            footing.toes_up_rad += tread.toes_up_rad;
            footing.foot *= Quat::from_rotation_x(-tread.toes_up_rad);
            footing.sit(thigh.side(), self.seated);
        }
        let yaws = self.lags.map(|lag| Quat::from_rotation_y(self.yaw_rad + lag.yaw_rad));
        let ankles_m = [0, 1].map(|foot| yaws[foot] * footings[foot].ankle_m() + Vec3::Y * self.lags[foot].lift_m);
        for (ankle_m, leg) in ankles_m.into_iter().zip(LEGS) {
            let down_m = hip_m(pose, leg[0]) - ankle_m;
            let length_m = 0.999 * (leg[1].offset_m() + leg[2].offset_m()).length();
            let highest_m = (length_m * length_m - down_m.xz().length_squared()).max(0.0).sqrt();
            pose.shift_m.y -= (down_m.y - highest_m).max(0.0);
        }
        for (foot, footing) in footings.iter().enumerate() {
            // The knee points between the hips and the toes.
            let knee = yaw.lerp(yaws[foot], 0.5);
            reach(pose, LEGS[foot], ankles_m[foot], knee * footing.thigh, yaws[foot] * footing.foot);
        }
    }
}

impl LegTarget {
    /// Leg angles are relative to the ground, so that the hips can lean and turn while the feet stay put.
    fn standing(shape: &PoseValues, [thigh, shin, foot]: [Joint; 3]) -> Self {
        let below_hip_m = shape.rotation(thigh) * (shin.offset_m() + shape.rotation(shin) * foot.offset_m());
        Self {
            sole_m: Joint::Hips.offset_m() + thigh.offset_m() + below_hip_m - Vec3::Y * ANKLE_HEIGHT_M,
            toes_up_rad: shape.angles_rad(foot).x,
            foot: Quat::from_rotation_y(shape.angles_rad(thigh).z * thigh.side()) * shape.rotation(foot),
            thigh: shape.rotation(thigh),
        }
    }

    fn sit(&mut self, side: f32, seated: f32) {
        let splayed = Quat::from_rotation_y(0.1 * side);
        self.sole_m = self.sole_m.lerp(vec3(0.12 * side, 0.0, 0.4 + 0.03 * side), seated);
        self.toes_up_rad *= 1.0 - seated;
        self.foot = self.foot.lerp(splayed, seated);
        self.thigh = self.thigh.lerp(splayed * Quat::from_rotation_x(-1.5), seated);
    }

    /// How far the ankle moves as the foot rolls on to its heel or its toes.
    fn roll_m(&self) -> Vec3 {
        let pivot_m = if self.toes_up_rad > 0.0 { HEEL_M } else { TOES_M };
        pivot_m - Quat::from_rotation_x(-self.toes_up_rad) * pivot_m
    }

    fn ankle_m(&self) -> Vec3 {
        self.sole_m + Vec3::Y * ANKLE_HEIGHT_M + self.roll_m()
    }
}

fn hip_m(pose: &SkeletonPose, thigh: Joint) -> Vec3 {
    Joint::Hips.offset_m() + pose.shift_m + pose.rotations[Joint::Hips as usize] * thigh.offset_m()
}

/// Two-bone IK: bends the knee until the leg spans the distance to the ankle, then swings the thigh by the smallest
/// arc.
fn reach(pose: &mut SkeletonPose, [thigh, shin, foot]: [Joint; 3], ankle_m: Vec3, thigh_hint: Quat, foot_turn: Quat) {
    let way_m = ankle_m - hip_m(pose, thigh);
    let (upper_m, lower_m) = (shin.offset_m().length(), foot.offset_m().length());
    let cosine = (way_m.length_squared() - upper_m * upper_m - lower_m * lower_m) / (2.0 * upper_m * lower_m);
    let knee = Quat::from_rotation_x(libm::acosf(cosine.clamp(-0.9, 1.0)));
    let along = (thigh_hint * (shin.offset_m() + knee * foot.offset_m())).normalize();
    let thigh_turn = Quat::from_rotation_arc(along, way_m.normalize_or(along)) * thigh_hint;
    pose.rotations[thigh as usize] = (pose.rotations[Joint::Hips as usize].inverse() * thigh_turn).normalize();
    pose.rotations[shin as usize] = knee;
    pose.rotations[foot as usize] = ((thigh_turn * knee).inverse() * foot_turn).normalize();
}
