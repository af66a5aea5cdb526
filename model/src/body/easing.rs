//! Ways to get from one value to another without a jolt.

/// A number that follows a target, starting and stopping gently.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Eased {
    pub value: f32,
    /// Follows the target, and is followed by the value.
    pub ahead: f32,
}

impl Eased {
    /// It is nine tenths of the way there after about `duration_s`. An infinite `step_s` arrives at once.
    #[inline]
    pub fn follow(&mut self, target: f32, duration_s: f32, step_s: f32) {
        let share = (3.5 * step_s / duration_s).min(1.0);
        self.ahead += (target - self.ahead) * share;
        self.value += (self.ahead - self.value) * share;
        if (target - self.value).abs() + (target - self.ahead).abs() < 1e-3 {
            *self = Self { value: target, ahead: target };
        }
    }
}

/// Moves a share by `step` towards 1 or 0.
#[inline]
pub(super) fn ramp(share: &mut f32, is_on: bool, step: f32) {
    *share = (*share + if is_on { step } else { -step }).clamp(0.0, 1.0);
}

/// From 0 to 1, level at both ends and beyond them.
pub(super) fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// 0 at both ends, and 1 half way.
pub(super) fn hump(share: f32) -> f32 {
    4.0 * share * (1.0 - share)
}

/// A sine that goes round once as `turns` rises by 1.
pub(super) fn wave(turns: f32) -> f32 {
    libm::sinf(std::f32::consts::TAU * turns)
}

/// Within 0 and `most`, and 0 if it is not a number.
#[inline]
pub(super) fn sane(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
