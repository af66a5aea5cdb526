//! Simulated time.

/// A count of simulation steps.
pub type Tick = u64;

pub const TICKS_PER_SECOND: u64 = 30;
pub const TICK_S: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// The nearest whole number of ticks; 0 for a negative time.
pub fn ticks(seconds: f64) -> Tick {
    (seconds * TICKS_PER_SECOND as f64).round() as Tick
}

#[inline]
pub fn seconds(ticks: Tick) -> f64 {
    ticks as f64 / TICKS_PER_SECOND as f64
}

/// The share of something that is left after `elapsed_s`, if it halves every `half_life_s`.
#[inline]
pub fn decay(elapsed_s: f64, half_life_s: f64) -> f64 {
    if half_life_s > 0.0 { libm::exp2(-elapsed_s / half_life_s) } else { 0.0 }
}

/// A thousand years. A later tick in a saved game is clamped to this, so that sums of ticks cannot overflow.
pub const LATEST: Tick = 1 << 40;

/// A time such as "0:42" or "1:05:00".
pub fn clock(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
