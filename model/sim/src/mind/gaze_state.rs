//! Whom a character is looking at, and for how long.

use mien_base::ids::PersonId;
use mien_base::random::Rng;
use mien_base::time::{Tick, ticks};
use mien_program::defs::body::HALO_POINTS;

use super::partner::PartnerState;
use crate::scene::Migration;

const GLANCE_AWAY_S: [f64; 2] = [0.35, 0.8];
/// Eyes that stay averted move to another halo point this often.
const WANDER_S: [f64; 2] = [1.5, 4.0];

#[derive(Clone, Debug)]
pub(super) struct GazeState {
    /// The person being looked at. `None` while the eyes are averted.
    pub at: Option<PersonId>,
    pub since: Tick,
    pub halo: u8,
    /// The current look lasts at least until this tick.
    pub until: Tick,
    /// How long this look can be mutual or, while the eyes are averted, how long they stay on one halo point.
    pub max_ticks: Tick,
    pub rng: Rng,
}

impl GazeState {
    pub fn new(rng: Rng) -> Self {
        Self { at: None, since: 0, halo: 0, until: 0, max_ticks: 0, rng }
    }

    pub fn turn_to(&mut self, partner: Option<&PartnerState>, tick: Tick, mutual_s: f64) {
        let mut within = |[least, most]: [f64; 2]| self.rng.between(least, most);
        let (length_s, max_s) = match partner {
            Some(partner) => ((0.8 + 3.0 * partner.gaze_share) * within([0.6, 1.4]), mutual_s * within([0.7, 1.3])),
            None => (within(GLANCE_AWAY_S), within(WANDER_S)),
        };
        (self.at, self.since) = (partner.and_then(|partner| partner.other), tick);
        (self.until, self.max_ticks) = (tick + ticks(length_s), ticks(max_s));
        self.halo = self.rng.below(HALO_POINTS.into()) as u8;
    }

    #[must_use]
    pub fn migrated(&self, migration: &Migration<'_>) -> Self {
        Self { at: self.at.and_then(|at| migration.people.get(at)), ..self.clone() }
    }
}
