//! A walk under way: its goal, its path and the time that it has left.

use glam::DVec2;
use mien_base::time::{Tick, ticks};

use super::crowd::TOUCHING_M;
use super::path::Path;

/// How near counts as at a spot, at a person, and at a spot that must be stood on.
const AT_SPOT_M: f64 = 0.5;
const AT_PERSON_M: f64 = TOUCHING_M + 0.1;
pub(super) const ON_SPOT_M: f64 = 0.1;
/// A walk fails once it has taken this many times as long as its route should, and then some.
const TIMEOUT_FACTOR: f64 = 3.0;
const GRACE_S: f64 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub goal_m: DVec2,
    pub within_m: f64,
    pub hurry: f64,
    pub arrival: Arrival,
    pub path: Path,
    /// Where the goal was when the path was found.
    pub planned_goal_m: DVec2,
    /// Missing until there is a path.
    pub time_left: Option<Allowance>,
}

/// What happens at the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Arrival {
    Stop,
    /// The goal is whoever the body attends to, and follows them.
    Meet,
    /// The goal is to be stood on: a newcomer's own place, or one in a queue.
    Home,
    /// The goal is the entrance of the seat that is claimed.
    Sit {
        ticks: Tick,
    },
    /// The goal is a door.
    Vanish,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// When the last of it was spent.
    pub as_of: Tick,
    pub walking: f32,
    pub waiting: u32,
}

impl Walk {
    pub fn to(goal_m: DVec2, within_m: f64, arrival: Arrival) -> Self {
        let least_m = match arrival {
            Arrival::Stop | Arrival::Vanish => AT_SPOT_M,
            Arrival::Meet => AT_PERSON_M,
            Arrival::Home | Arrival::Sit { .. } => ON_SPOT_M,
        };
        let within_m = within_m.max(least_m);
        Self { goal_m, within_m, hurry: 1.0, arrival, path: Path::default(), planned_goal_m: goal_m, time_left: None }
    }

    pub fn hurrying(self, hurry: f64) -> Self {
        Self { hurry, ..self }
    }

    pub fn forget_route(&mut self) {
        (self.path, self.time_left) = (Path::default(), None);
    }

    /// An object may be set into a wall, but a person or a door behind one has not been reached.
    pub fn must_see_goal(&self) -> bool {
        matches!(self.arrival, Arrival::Meet | Arrival::Vanish)
    }

    /// How long what is left of the route may take.
    pub fn ticks_allowed(&self, from: DVec2, speed_m_per_s: f64) -> f32 {
        ticks(TIMEOUT_FACTOR * self.path.length_m(from) / speed_m_per_s + GRACE_S) as f32
    }

    /// Others may have pushed the walker back or sent them a longer way. The time that this costs counts as waiting.
    pub fn make_up_for_others(&mut self, here: DVec2, speed_m_per_s: f64) {
        let allowed = self.ticks_allowed(here, speed_m_per_s);
        if let Some(left) = &mut self.time_left {
            let lacking = ((allowed - left.walking) as u32).min(left.waiting);
            (left.walking, left.waiting) = (left.walking + lacking as f32, left.waiting - lacking);
        }
    }

    /// Counts the time since the last call, as waiting or else at `rate`. Returns whether any is left.
    pub fn spend_time(&mut self, now: Tick, is_waiting: bool, rate: f64) -> bool {
        let Some(left) = &mut self.time_left else { return true };
        let passed = (now - std::mem::replace(&mut left.as_of, now)) as u32;
        match left.waiting.checked_sub(passed).filter(|_| is_waiting) {
            Some(waiting) => left.waiting = waiting,
            None => left.walking -= passed as f32 * rate as f32,
        }
        left.walking >= 0.0
    }
}
