//! Easing functions.

use mien_base::time::TICK_S;

/// A number that follows a target, starting and stopping gently.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Eased {
    pub value: f32,
    /// The first of two smoothing stages: `ahead` follows the target, and `value` follows `ahead`.
    pub ahead: f32,
}

/// How far any number eases in some ticks.
#[derive(Clone, Copy)]
pub(super) struct Easing {
    /// The share of a stage's distance from the target that is left.
    kept: f32,
    /// How much of the first stage's distance passes to the second.
    passed: f32,
}

impl Easing {
    /// It covers 90% of the way in about `duration_s`.
    #[inline]
    pub fn over(duration_s: f32, ticks: u16) -> Self {
        let share = (3.5 * TICK_S as f32 / duration_s).min(1.0);
        Self { kept: power(1.0 - share, ticks), passed: f32::from(ticks) * share }
    }
}

impl Eased {
    #[inline]
    pub fn follow(&mut self, target: f32, Easing { kept, passed }: Easing) {
        let lead = self.ahead - target;
        let (gap, lead) = (kept * (self.value - target + passed * lead), kept * lead);
        let is_moving = f32::from(gap.abs() + lead.abs() >= 1e-3);
        *self = Self { value: target + gap * is_moving, ahead: target + lead * is_moving };
    }
}

/// `f32::powi` may round differently from one platform to the next.
#[inline]
fn power(mut base: f32, mut exponent: u16) -> f32 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent & 1 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent >> 1);
    }
    result
}

/// So many ticks, in seconds.
#[inline]
pub(super) fn span_s(ticks: u16) -> f32 {
    f32::from(ticks) * TICK_S as f32
}

/// Moves `share` by `step` towards 1 if `is_on`, and otherwise towards 0.
#[inline]
pub(super) fn ramp(share: &mut f32, is_on: bool, step: f32) {
    *share = (*share + step * (2.0 * f32::from(is_on) - 1.0)).clamp(0.0, 1.0);
}

/// Smoothstep, clamped to 0..=1.
#[inline]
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
