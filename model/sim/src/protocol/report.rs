//! From the world to the minds: what each person perceives in a tick.

use glam::DVec2;
use mien_base::ids::{EventId, PersonId, PlaceId, SenseId};
use mien_base::time::Tick;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::stimulus::Stimulus;

/// Room for this many sightings is enough for most people in most ticks.
pub(crate) const TYPICAL_SIGHTINGS: usize = 16;

/// Everything that the minds learn in one tick. The same reports always give the same decisions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldReport {
    pub tick: Tick,
    pub stimuli: Vec<Stimulus>,
    /// One for each person.
    pub percepts: Vec<Percept>,
    pub events: Vec<WorldEvent>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Percept {
    pub position_m: DVec2,
    /// A unit vector.
    pub facing: DVec2,
    pub is_seated: bool,
    /// Not in the scene: such a person senses nobody, and nobody senses them.
    #[serde(default)]
    pub is_absent: bool,
    pub inside: SmallVec<[PlaceId; 4]>,
    /// Sorted by person.
    pub sightings: Vec<SensedPerson>,
    /// How the last order ended, in the tick after it did.
    pub outcome: Option<OrderOutcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SensedPerson {
    pub person: PersonId,
    /// A bit for each sense that perceives them.
    pub senses: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OrderOutcome {
    Done,
    Answered(usize),
    Failed(FailureReason),
}

/// Why a step could not be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureReason {
    NoTarget,
    NoPlace,
    NoRoute,
    NoSeat,
    TooSlow,
    Game,
}

/// A named event.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldEvent {
    pub event: EventId,
    pub actor: Option<PersonId>,
    pub target: Option<PersonId>,
    pub strength: f64,
}

impl Percept {
    pub fn perceives(&self, person: PersonId, sense: SenseId) -> bool {
        let found = self.sightings.binary_search_by_key(&person, |sighting| sighting.person);
        found.is_ok_and(|index| self.sightings[index].by(sense))
    }

    pub(crate) fn perceived(&self, sense: SenseId) -> impl Iterator<Item = PersonId> {
        self.sightings.iter().filter(move |sighting| sighting.by(sense)).map(|sighting| sighting.person)
    }
}

impl SensedPerson {
    pub fn by(self, sense: SenseId) -> bool {
        self.senses >> sense.0 & 1 == 1
    }
}

impl FailureReason {
    /// What follows "it failed, because".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::NoTarget => "there was no person or place to go to",
            Self::NoPlace => "the scenario has no such place",
            Self::NoRoute => "there was no way to get there",
            Self::NoSeat => "there was no free seat within reach",
            Self::TooSlow => "the walk took far longer than it should",
            Self::Game => "the game said that it could not be done",
        }
    }
}
