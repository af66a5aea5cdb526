//! All that passes between minds and a world. Each tick the world sends a report, and gets intents back.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::feed::News;
use crate::ids::{BehaviourId, EventId, GroupId, Name, PersonId, PlaceId, SenseId};
use crate::program::ControlValues;
use crate::time::Tick;

/// Room for this many sightings is enough for most people in most ticks.
pub(crate) const USUAL_SIGHTINGS: usize = 16;

/// Whom or what a goal, an attitude or a walk is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Party {
    Person(PersonId),
    Group(GroupId),
    Place(PlaceId),
}

/// Something done to a run from outside. It goes by names, so it means the same in every version of a project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "input", rename_all = "snake_case")]
pub enum Stimulus {
    MoveUser {
        to: [f64; 2],
    },
    /// The user walks in the first person: as far toward `to` as walls and people allow, facing `turn` degrees clockwise from east.
    WalkUser {
        to: [f64; 2],
        turn: f64,
    },
    /// The user clicks on someone.
    Touch {
        character: Name,
    },
    /// The user picks one of the choices that someone offers.
    Answer {
        character: Name,
        choice: usize,
    },
    SetTrait {
        character: Name,
        name: Name,
        value: f64,
    },
    /// The user types in the chat, to someone or else to whoever is nearest.
    Say {
        text: Name,
        to: Option<Name>,
    },
    /// Changes someone's profile stack. `toward` picks out a person profile.
    Stack {
        character: Name,
        profile: Name,
        toward: Option<Name>,
        change: StackChange,
    },
    /// Settles someone's draw in this tick. `option` is a transition of `machine` or, with none, an idle behaviour.
    Force {
        character: Name,
        machine: Option<Name>,
        option: Name,
    },
    /// A fact of one character or, with none, of the world.
    SetFact {
        character: Option<Name>,
        name: Name,
        value: f64,
    },
    /// Moves some of the scenario's controls, as far as the ceiling allows.
    SetControls {
        values: ControlValues,
    },
    /// Replaces the hardest value that each control may have.
    SetCeiling {
        ceiling: ControlValues,
    },
    /// Shifts one person's trait by so many points, or adds so much of an adjective, in place of what was added before.
    Adjust {
        character: Name,
        name: Name,
        by: f64,
    },
    Send {
        character: Name,
        errand: Errand,
    },
    /// Starts or stops the user's walk along the scenario's route.
    FollowRoute {
        is_walking: bool,
    },
    /// From a game that owns the world.
    Game(News),
}

/// What one person can be asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    ComeOver,
    Look,
    Leave,
    ComeBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StackChange {
    Load,
    Unload,
    /// These two keep it within its tier.
    Raise,
    Lower,
}

/// Everything that the minds learn in one tick. The same reports always give the same decisions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub tick: Tick,
    pub stimuli: Vec<Stimulus>,
    /// One for each person.
    pub percepts: Vec<Percept>,
    pub events: Vec<Happening>,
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
    pub sightings: Vec<Sighting>,
    /// How the last order ended, in the tick after it did.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub person: PersonId,
    /// A bit for each sense that perceives them.
    pub senses: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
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
pub struct Happening {
    pub event: EventId,
    pub actor: Option<PersonId>,
    pub target: Option<PersonId>,
    pub strength: f64,
}

/// What one mind asks of its body in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intent {
    /// One for each sense.
    pub fields: SmallVec<[Field; 3]>,
    pub gait: Gait,
    /// Missing outside a conversation.
    pub company: Option<Company>,
    /// Replaces whatever the body is doing.
    pub order: Option<Order>,
    pub emitted: Vec<Happening>,
    /// From someone who is absent, and is to arrive.
    pub wants_in: bool,
}

/// How to stand with the others in a conversation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Company {
    pub centre_m: DVec2,
    /// From -1 to 1: a step back, or a step toward them.
    pub approach: f64,
}

/// The sector that a sense covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub reach_m: f64,
    pub half_angle_cos: f64,
    pub through_walls: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gait {
    pub pace_m_per_s: f64,
    pub personal_distance_m: f64,
    /// How much costly ground counts in choosing a route.
    pub reluctance: f64,
}

/// One step of a behaviour, for the body to carry out.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub behaviour: BehaviourId,
    pub animation: Option<Name>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Stand {
        ticks: Tick,
    },
    /// Stays with its company.
    Converse {
        ticks: Tick,
    },
    /// With no target, it fails.
    GoTo {
        target: Option<Party>,
        within_m: Option<f64>,
        hurry: f64,
    },
    /// With no target, in any direction.
    GoAway {
        target: Option<Party>,
        distance_m: f64,
        hurry: f64,
    },
    Wander {
        distance_m: f64,
        hurry: f64,
    },
    /// With no target, in any direction.
    Face {
        target: Option<Party>,
    },
    Say {
        line: Name,
        to: Option<PersonId>,
        ticks: Tick,
    },
    Ask {
        line: Name,
        choices: Vec<Name>,
        ticks: Tick,
    },
    Sit {
        on: PlaceId,
        ticks: Tick,
    },
    /// From the door to its own place.
    WalkIn,
    /// To a door, and through it.
    WalkOut,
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

impl Errand {
    pub const ALL: [Self; 4] = [Self::ComeOver, Self::Look, Self::Leave, Self::ComeBack];

    pub fn label(self) -> &'static str {
        ["Come over", "Look at the client", "Leave", "Come back"][self as usize]
    }
}

impl Stimulus {
    /// Whether a game's characters can take it. The others move bodies or controls, which a game's run leaves to the game.
    pub(crate) fn is_for_a_game(&self) -> bool {
        matches!(
            self,
            Self::Game(_)
                | Self::Answer { .. }
                | Self::SetTrait { .. }
                | Self::Say { .. }
                | Self::Stack { .. }
                | Self::Force { .. }
                | Self::SetFact { .. }
        )
    }
}

impl Gait {
    const SLOWEST_M_PER_S: f64 = 0.05;
    pub(crate) const FASTEST_M_PER_S: f64 = 12.0;

    pub fn speed_m_per_s(self, hurry: f64) -> f64 {
        (self.pace_m_per_s * hurry).clamp(Self::SLOWEST_M_PER_S, Self::FASTEST_M_PER_S)
    }
}

impl Party {
    pub fn person(self) -> Option<PersonId> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }
}

impl From<PersonId> for Party {
    fn from(person: PersonId) -> Self {
        Self::Person(person)
    }
}

impl Sighting {
    pub fn by(self, sense: SenseId) -> bool {
        self.senses >> sense.0 & 1 == 1
    }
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
