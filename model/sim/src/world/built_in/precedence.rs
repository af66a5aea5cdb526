//! A walker's place in a queue, and their step aside.

use glam::DVec2;
use mien_base::ids::PersonId;
use mien_base::time::{TICKS_PER_SECOND, Tick};

use super::path::Path;

/// How often someone who is held up asks.
const ASK_EVERY: Tick = TICKS_PER_SECOND / 3;
/// Someone who has walked freely for this long has lost their place in the queue.
const FORGET_AFTER: Tick = 3 * TICKS_PER_SECOND;
/// Someone is in a jam who is held up within this distance of one spot for a whole period. Periods begin together for
/// everyone, so that nobody hands on a rank from the last.
const JAM_M: f64 = 1.0;
const JAM_PERIOD: Tick = 8 * TICKS_PER_SECOND;

/// Someone's place in a queue.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Precedence {
    /// When they were first held up, and last.
    held: Option<(Tick, Tick)>,
    /// Like the first of `held`, but it may be taken over from someone who waits behind.
    pub since: Tick,
    next_request: Tick,
    /// Where they are being held up, and the period in which that will count as a jam.
    jam: (DVec2, Tick),
}

/// The lower goes first: since when someone has waited, and who.
pub(super) type Rank = (Tick, PersonId);

/// A step out of someone's way, and the wait there.
#[derive(Clone, Debug)]
pub(super) struct Detour {
    pub asker: PersonId,
    pub rank: Rank,
    pub path: Path,
    /// The point of the asker's route that is beside the refuge, and the route's direction there.
    pub passing: (DVec2, DVec2),
    pub is_passed: bool,
    pub since: Tick,
    pub until: Tick,
}

impl Precedence {
    pub fn current(&self, tick: Tick) -> Option<(Tick, Tick)> {
        self.held.filter(|&(_, last)| tick <= last + FORGET_AFTER)
    }

    pub fn note_held(&mut self, tick: Tick) {
        let first = self.current(tick).map(|(first, _)| first);
        (self.since, self.held) = (self.waiting_since(tick), Some((first.unwrap_or(tick), tick)));
    }

    pub fn held_for(&self, tick: Tick) -> Tick {
        self.current(tick).map_or(0, |(first, _)| tick - first)
    }

    pub fn waiting_since(&self, tick: Tick) -> Tick {
        self.current(tick).map_or(tick, |_| self.since)
    }

    pub fn take_over(&mut self, since: Tick, tick: Tick) {
        self.note_held(tick);
        self.since = self.since.min(since);
    }

    /// True once in each period of a jam.
    pub fn is_jammed(&mut self, here: DVec2, tick: Tick) -> bool {
        let period = tick / JAM_PERIOD;
        if self.current(tick).is_none() || here.distance_squared(self.jam.0) > JAM_M * JAM_M {
            self.jam = (here, period + 2);
        }
        let is_due = period >= self.jam.1;
        self.jam.1 = self.jam.1.max(period + 1);
        is_due
    }

    /// Returns whether it is time to ask again.
    pub fn may_ask(&mut self, tick: Tick) -> bool {
        let is_due = tick >= self.next_request;
        self.next_request = if is_due { tick + ASK_EVERY } else { self.next_request };
        is_due
    }
}
