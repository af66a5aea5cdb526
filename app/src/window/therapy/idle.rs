use std::time::{Duration, SystemTime};

use egui::Context;

/// How long the workspace stays unlocked with nobody at it.
const LIMIT_S: f64 = 600.0;

/// Goes by the wall clock, which also runs while the computer sleeps.
pub struct IdleTimer {
    /// Missing where the platform has no clock.
    last_used: Option<SystemTime>,
    advanced_s: f64,
}

impl IdleTimer {
    pub fn new(has_clock: bool) -> Self {
        Self { last_used: has_clock.then(SystemTime::now), advanced_s: 0.0 }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.last_used.is_some());
    }

    pub fn advance(&mut self, seconds: f64) {
        self.advanced_s += seconds;
    }

    /// Until it has, it has the window woken to ask again.
    pub fn has_run_out(&self, ctx: &Context) -> bool {
        let elapsed = self.last_used.and_then(|time| time.elapsed().ok()).unwrap_or_default();
        let left_s = LIMIT_S - self.advanced_s - elapsed.as_secs_f64();
        if left_s > 0.0 && self.last_used.is_some() {
            // The window's own timer stands still in sleep, so it is never set far ahead.
            ctx.request_repaint_after(Duration::from_secs_f64(left_s.min(20.0)));
        }
        left_s <= 0.0
    }
}
