//! The data that a host game and the simulation send each other.

use glam::DVec2;
use mien_base::geometry::{angle_of, heading};
use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_program::defs::ArgumentValue;
use serde::{Deserialize, Serialize};

use super::party::{MM_PER_M, Spot};

const PARTS_OF_A_DEGREE: f64 = 100.0;

/// A position in millimetres east and south, and a facing in hundredths of a degree from east. Integers keep recordings
/// small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedTransform([i32; 3]);

/// A single event from a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "news", rename_all = "snake_case")]
pub enum HostEvent {
    Event {
        event: Name,
        actor: Option<Name>,
        target: Option<Name>,
        strength: f64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Spot>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_echo: bool,
    },
    /// `since` identifies the step, so that a late report about an earlier step is ignored.
    StepEnded {
        character: Name,
        since: Tick,
        has_failed: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        result: Option<Name>,
    },
    /// The game leaves an action to its stand-in.
    StandIn {
        character: Name,
        since: Tick,
    },
    Seated {
        character: Name,
        is_seated: bool,
    },
    Inside {
        character: Name,
        places: Vec<Name>,
    },
    Detail {
        character: Name,
        detail: Detail,
    },
    /// 0 is whenever something is due.
    ThoughtInterval {
        character: Name,
        ticks: u16,
    },
    Command {
        character: Name,
        #[serde(flatten)]
        command: Command,
    },
    /// Puts a thing at a spot or, with nothing, takes it away.
    Thing {
        name: Name,
        placed: Option<PlacedThing>,
    },
}

/// What a game's script tells one mind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    Perform { behaviour: Name, target: Option<NamedParty> },
    TakeGoal { goal: Name, target: Option<NamedParty> },
    DropGoal { goal: Name },
    Suspend,
    Resume,
    SetFeeling { pole: Name, toward: Option<Name>, value: f64 },
    SetPairFact { fact: Name, about: Name, value: f64 },
}

/// Whoever first perceives the spot notices the event there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedThing {
    pub event: Name,
    pub at: Spot,
}

/// Someone whom a game says that a character perceives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedPercept {
    pub other: Name,
    pub sense: Name,
    pub strength: f32,
    pub height_m: f32,
}

/// How often a character's body language is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// Reduced among more than 100 characters, for those who are over 20 m from a user who has been placed.
    #[default]
    Automatic,
    /// In every tick.
    Full,
    /// Twice a second in a conversation, and otherwise every two seconds. Poses still move smoothly.
    Reduced,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NamedParty {
    Person(Name),
    Group(Name),
    Place(Name),
    Spot(Spot),
}

/// One step of a behaviour, for the game to carry out. Saved games store this struct, so no field may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostStep {
    pub since: Tick,
    pub behaviour: Name,
    pub animation: Option<Name>,
    pub action: Action,
    pub target: Option<NamedParty>,
    pub ticks: Tick,
    pub distance_m: f64,
    pub hurry: f64,
    pub line: Option<Name>,
    pub choices: Vec<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<ActionCall>,
}

/// One of the contract's actions, with its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionCall {
    pub action: Name,
    pub arguments: Vec<(Name, ArgumentValue)>,
    /// Whether it ends when the step's time is up, as it does with no game.
    pub is_stand_in: bool,
}

/// What a step asks of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Stay put, and play the animation if there is one.
    Stand,
    /// Turn to the target or, with none, any way.
    Face,
    /// Say the line to the target.
    Say,
    /// Put the line and its choices to the user.
    Ask,
    /// Stay with those in the conversation.
    Converse,
    /// Walk to within the distance of the target.
    GoTo,
    /// Walk the distance away from the target or, with none, any way.
    GoAway,
    /// Walk to any spot within the distance.
    Wander,
    /// Walk to a seat at the target, and sit there for the time given.
    Sit,
    /// Walk out of the scene. The game then removes the character.
    Leave,
    /// Carry out one of the actions of the project's contract.
    Game,
}

impl Action {
    /// Whether such a step ends by itself when its time is up. The game must end the others.
    pub fn is_timed(self) -> bool {
        match self {
            Self::Stand | Self::Face | Self::Say | Self::Ask | Self::Converse => true,
            Self::GoTo | Self::GoAway | Self::Wander | Self::Sit | Self::Leave | Self::Game => false,
        }
    }
}

impl HostEvent {
    /// Whether it is an event that has this person as its actor or its target.
    pub fn names(&self, name: &Name) -> bool {
        matches!(self, Self::Event { actor, target, .. } if [actor, target].into_iter().flatten().any(|who| who == name))
    }
}

impl PackedTransform {
    pub const FARTHEST_M: f64 = 2_000_000.0;

    pub fn new(position_m: DVec2, facing_deg: f64) -> Self {
        let [east, south] = (position_m * MM_PER_M).round().as_ivec2().to_array();
        let turn = (facing_deg % 360.0 * PARTS_OF_A_DEGREE).round() as i32;
        Self([east, south, turn.rem_euclid(360 * PARTS_OF_A_DEGREE as i32)])
    }

    pub fn of(position_m: DVec2, facing: DVec2) -> Self {
        Self::new(position_m, angle_of(facing).to_degrees())
    }

    pub fn position_m(self) -> DVec2 {
        DVec2::new(self.0[0].into(), self.0[1].into()) / MM_PER_M
    }

    pub fn facing_deg(self) -> f64 {
        f64::from(self.0[2]) / PARTS_OF_A_DEGREE
    }

    pub fn facing(self) -> DVec2 {
        heading(self.facing_deg().to_radians())
    }
}
