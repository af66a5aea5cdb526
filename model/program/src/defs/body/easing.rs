//! Easing functions.

/// A number that follows a target, starting and stopping gently.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Eased {
    pub value: f32,
    /// The first of two smoothing stages: `ahead` follows the target, and `value` follows `ahead`.
    pub ahead: f32,
}

impl Eased {
    /// Eases toward `target`, covering 90% of the way in about `duration_s`. An infinite `step_s` arrives at once.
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

/// Moves `share` by `step` towards 1 if `is_on`, and otherwise towards 0.
#[inline]
pub(super) fn ramp(share: &mut f32, is_on: bool, step: f32) {
    *share = (*share + if is_on { step } else { -step }).clamp(0.0, 1.0);
}

/// Smoothstep, clamped to 0..=1.
pub(super) fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A parabola that is 0 at 0 and 1, and 1 at 0.5.
pub(super) fn hump(share: f32) -> f32 {
    4.0 * share * (1.0 - share)
}

/// A sine wave with a period of 1.
pub(super) fn wave(turns: f32) -> f32 {
    libm::sinf(std::f32::consts::TAU * turns)
}

/// Clamps to `0..=most`. NaN becomes 0.
#[inline]
pub(super) fn clamp_or_zero(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
