//! From the world to the minds: what each person perceives in a tick.

use glam::DVec2;
use mien_base::ids::{EventId, Id, PersonId, PlaceId, SenseId};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::stimulus::Stimulus;

/// The most ticks between two of a person's scans, and so the longest that a sighting can take: 0.2 s.
pub const SCAN_EVERY: Tick = TICKS_PER_SECOND / 5;
/// A move of this much in one tick is a teleport, and does not count as walking.
pub const LEAP_M: f64 = 0.5;

/// Everything that the minds learn in one tick. The same reports always give the same decisions.
///
/// The world keeps one report, and rewrites only what has changed. Both lists are indexed by person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldReport {
    pub tick: Tick,
    pub stimuli: Vec<Stimulus>,
    pub statuses: Vec<BodyStatus>,
    pub percepts: Vec<Percept>,
    pub events: Vec<WorldEvent>,
}

/// What is reported of everyone in every tick. It is kept small, since each tick reads all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyStatus {
    pub position_m: DVec2,
    /// A unit vector.
    pub facing: DVec2,
    /// Below 0 when stepping backwards.
    pub speed_m_per_s: f32,
    pub is_seated: bool,
    /// Not in the scene: such a person senses nobody, and nobody senses them.
    pub is_absent: bool,
    pub changes: Changes,
}

/// What is new to one person in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Their percept was made anew, though perhaps the same.
    pub has_scanned: bool,
    /// Their sightings differ from their earlier ones.
    pub sightings: bool,
    /// The sightings differ in a sense other than view.
    pub other_senses: bool,
    pub places: bool,
    /// They have sat down, stood up, come or gone.
    pub body: bool,
    /// Their order has ended.
    pub outcome: bool,
    /// They are the target or a witness of an event.
    pub events: bool,
}

/// What someone perceived at their last scan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Percept {
    pub inside: SmallVec<[PlaceId; 4]>,
    /// Sorted by id.
    pub sightings: Vec<SensedPerson>,
    /// What `sightings` was before, in a tick in which it has changed.
    pub earlier: Vec<SensedPerson>,
    /// How the last order ended. [`WorldReport::outcome`] says whether that is news.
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

impl WorldReport {
    /// How someone's order ended, in the tick after it did.
    pub fn outcome(&self, person: PersonId) -> Option<OrderOutcome> {
        self.statuses[person.index()].changes.outcome.then(|| self.percepts[person.index()].outcome)?
    }
}

impl Percept {
    /// Calls `changed` for each person who is sensed otherwise than earlier, with the senses before and after.
    #[inline]
    pub fn for_each_change(&self, mut changed: impl FnMut(PersonId, u16, u16)) {
        let mut earlier = self.earlier.iter().peekable();
        for sighting in &self.sightings {
            while let Some(gone) = earlier.next_if(|old| old.person < sighting.person) {
                changed(gone.person, gone.senses, 0);
            }
            let before = earlier.next_if(|old| old.person == sighting.person).map_or(0, |old| old.senses);
            if before != sighting.senses {
                changed(sighting.person, before, sighting.senses);
            }
        }
        earlier.for_each(|gone| changed(gone.person, gone.senses, 0));
    }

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
