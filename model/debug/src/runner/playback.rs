//! The clock that turns real time into ticks.

use mien_base::time::TICK_S;

/// A run that cannot keep up owes at most this much simulated time, so it slows down and does not spiral.
const MAX_OWED_S: f64 = 1.0;

#[derive(Debug)]
pub(super) struct Playback {
    pub is_playing: bool,
    /// Simulated seconds to a real one.
    speed: f64,
    /// Simulated time that has come due and has not been run.
    owed_s: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { is_playing: false, speed: 1.0, owed_s: 0.0 }
    }
}

impl Playback {
    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(0.01, 1000.0);
    }

    pub fn forget_owed_time(&mut self) {
        self.owed_s = 0.0;
    }

    pub fn elapse(&mut self, real_s: f64) {
        if self.is_playing {
            self.owed_s = (self.owed_s + real_s * self.speed).min(MAX_OWED_S.max(self.speed / 10.0));
        }
    }

    /// Real seconds until a tick is due; nothing while paused.
    pub fn next_tick_in_s(&self) -> Option<f64> {
        self.is_playing.then(|| (TICK_S - self.owed_s).max(0.0) / self.speed)
    }

    /// Whether a tick is due. If so, it is counted as run.
    pub fn take_due_tick(&mut self) -> bool {
        let is_due = self.is_playing && self.owed_s >= TICK_S;
        if is_due {
            self.owed_s -= TICK_S;
        }
        is_due
    }
}
