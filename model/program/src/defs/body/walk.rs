use glam::{FloatExt, Vec3, vec3};

use super::easing::{Eased, Easing, hump, ramp, smooth, span_s, wave};
use super::{Joint, PoseParam, PoseValues};

/// Below this speed the walk cycle does not play.
pub(super) const SLOWEST_M_PER_S: f32 = 0.08;
const FASTEST_M_PER_S: f32 = 20.0;
/// Up to this speed, the arms keep their posture.
pub(super) const EDGING_M_PER_S: f32 = 0.45;
/// An unhurried pace, and the ground that two steps cover at it.
pub(super) const STROLL_M_PER_S: f32 = 1.3;
const STROLL_STRIDE_M: f32 = 1.25;
/// The farthest that the hips travel over a planted foot. Longer strides leave the ground, and become a run.
const REACH_M: f32 = 0.78;
const HEEL_STRIKE_DEG: f32 = 14.0;
const TOE_OFF_DEG: f32 = -42.0;

/// The state of the walk cycle, which is two steps long.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WalkCycle {
    /// From 0 to 1, starting as the left heel lands.
    pub(super) phase: f32,
    /// The last speed while moving. It is kept after a stop, so that the current step can finish.
    pub(super) speed_m_per_s: Eased,
    pub(super) under_way: f32,
}

/// Multipliers on the plain walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GaitScale {
    pub stride: f32,
    pub lift: f32,
    pub swing: f32,
}

/// A foot's offset from its standing position during the walk cycle.
pub(super) struct FootOffset {
    pub offset_m: Vec3,
    pub toes_up_rad: f32,
}

impl GaitScale {
    pub(crate) const PLAIN: Self = Self { stride: 1.0, lift: 1.0, swing: 1.0 };
    /// Each field's JSON key and limits, in field order.
    pub const RANGES: [(&str, [f64; 2]); 3] = [("stride", [0.4, 1.5]), ("lift", [0.0, 4.0]), ("swing", [0.0, 3.0])];

    pub(super) fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            stride: self.stride.lerp(other.stride, share),
            lift: self.lift.lerp(other.lift, share),
            swing: self.swing.lerp(other.swing, share),
        }
    }
}

impl WalkCycle {
    /// Whether a tick at this speed may change it.
    #[inline]
    pub fn is_astir(&self, speed_m_per_s: f32) -> bool {
        (speed_m_per_s.abs() > SLOWEST_M_PER_S) | (self.under_way != 0.0)
    }

    /// Lets one tick pass. The cycle goes by distance and not time, so that a planted foot does not slide.
    #[inline]
    pub fn advance(&mut self, speed_m_per_s: f32, is_seated: bool, stride_scale: f32) {
        if self.ease(speed_m_per_s, is_seated, 1) {
            let distance_m = speed_m_per_s.clamp(-FASTEST_M_PER_S, FASTEST_M_PER_S) * span_s(1);
            let phase = self.phase + distance_m / self.stride_m(stride_scale);
            self.phase =
                if (0.0..2.0).contains(&phase) { phase - f32::from(phase >= 1.0) } else { phase.rem_euclid(1.0) };
        }
    }

    /// Returns whether the feet are stepping.
    #[inline]
    pub(super) fn ease(&mut self, speed_m_per_s: f32, is_seated: bool, ticks: u16) -> bool {
        let is_stepping = speed_m_per_s.abs() > SLOWEST_M_PER_S && !is_seated;
        if is_stepping {
            self.speed_m_per_s.follow(speed_m_per_s.abs().min(FASTEST_M_PER_S), Easing::over(0.3, ticks));
        }
        ramp(&mut self.under_way, is_stepping, span_s(ticks) / 0.3);
        is_stepping
    }

    /// 0 when standing, and 1 when walking.
    pub(super) fn share(&self) -> f32 {
        smooth(self.under_way)
    }

    /// Like [`Self::share`], but 0 at speeds up to [`EDGING_M_PER_S`].
    pub(super) fn brisk_share(&self) -> f32 {
        self.share() * smooth(self.speed_m_per_s.value / EDGING_M_PER_S - 1.0)
    }

    #[inline]
    fn running(&self) -> f32 {
        smooth((self.speed_m_per_s.value - 2.0) * 1.25)
    }

    #[inline]
    fn stride_m(&self, stride_scale: f32) -> f32 {
        let scale = (self.speed_m_per_s.value * STROLL_M_PER_S.recip()).sqrt().max(0.3);
        STROLL_STRIDE_M * scale * stride_scale * (1.0 + 0.15 * self.running())
    }

    /// `side` is 1 for the left foot and -1 for the right.
    pub(super) fn tread(&self, side: f32, gait: GaitScale) -> FootOffset {
        let stride_m = self.stride_m(gait.stride);
        let travel_m = (0.6 * stride_m).min(REACH_M);
        let (planted, phase) = (travel_m / stride_m, (self.phase + 0.25 - 0.25 * side).fract());
        let (behind, lift_m, toes_up_deg) = if phase < planted {
            let done = phase / planted;
            (
                done,
                0.0,
                HEEL_STRIKE_DEG * smooth(1.0 - done / 0.2) + TOE_OFF_DEG * ((done - 0.5) / 0.5).max(0.0).powi(2),
            )
        } else {
            let done = (phase - planted) / (1.0 - planted);
            let height_m = (0.05 * gait.lift + 0.16 * self.running()) * hump(done);
            (1.0 - smooth(done), height_m, TOE_OFF_DEG.lerp(HEEL_STRIKE_DEG, smooth(done)))
        };
        FootOffset {
            offset_m: vec3(-0.025 * side, lift_m, travel_m * (0.42 - behind)) * self.share(),
            toes_up_rad: toes_up_deg.to_radians() * self.share() * travel_m / REACH_M,
        }
    }

    /// Swings the free arms against the legs, and the shoulders against the hips.
    pub(super) fn swing(&self, shape: &mut PoseValues, free_arms: [f32; 2], gait: GaitScale) {
        let (share, running) = (self.share(), self.running());
        let vigour = (self.speed_m_per_s.value / STROLL_M_PER_S).min(1.7);
        let left_ahead = wave(self.phase + 0.27) * vigour;
        shape.add(Joint::Hips, vec3(1.5 * vigour + 5.0 * running, 0.0, -4.0 * left_ahead) * share);
        shape.add(Joint::Chest, vec3(3.0 * running, 0.0, 7.0 * left_ahead) * share);
        shape.add(Joint::Neck, vec3(-vigour - 6.0 * running, 0.0, -3.0 * left_ahead) * share);
        shape[PoseParam::ShiftLeft] += 0.014 * wave(self.phase) * share;
        shape[PoseParam::ShiftUp] -= (0.005 + 0.035 * running) * share;
        for (arm, free) in
            [[Joint::LeftArm, Joint::LeftForearm], [Joint::RightArm, Joint::RightForearm]].into_iter().zip(free_arms)
        {
            let ahead = -arm[0].side() * left_ahead * gait.swing;
            shape.add(arm[0], Vec3::X * (17.0 * ahead - 8.0 * running) * share * free);
            shape.add(arm[1], Vec3::X * (8.0 + 8.0 * ahead + 55.0 * running) * share * free);
        }
    }
}
