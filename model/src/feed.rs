//! What passes between a game and the world that stands in for it.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::geometry::{angle_of, heading};
use crate::ids::Name;
use crate::time::Tick;

const MM_PER_M: f64 = 1000.0;
const PARTS_OF_A_DEGREE: f64 = 100.0;

/// What a game tells in bulk. A number that stands for a person is their place among everyone, in the order of names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feed {
    /// Each name, with the character that they are.
    Added(Vec<(Name, Name)>),
    Removed(Vec<Name>),
    Moved(Vec<(u32, Spot)>),
    /// Who fails to perceive whom in this tick, with a bit for each sense that the game's filter refused.
    Hidden(Vec<(u32, u32, u16)>),
}

/// Millimetres east and south, and hundredths of a degree from east. Whole numbers keep a recording small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot([i32; 3]);

/// What a game tells now and then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "news", rename_all = "snake_case")]
pub enum News {
    Event {
        event: Name,
        actor: Option<Name>,
        target: Option<Name>,
        strength: f64,
    },
    /// `since` says which step, so that late news of an earlier one ends nothing.
    StepEnded {
        character: Name,
        since: Tick,
        has_failed: bool,
    },
    Seated {
        character: Name,
        is_seated: bool,
    },
    Inside {
        character: Name,
        places: Vec<Name>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NamedParty {
    Person(Name),
    Group(Name),
    Place(Name),
}

/// One step of a behaviour, left to the game to carry out. Saved games hold it as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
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
}

impl Action {
    /// Whether such a step ends by itself when its time is up. The game must end the others.
    pub fn is_timed(self) -> bool {
        !matches!(self, Self::GoTo | Self::GoAway | Self::Wander | Self::Sit)
    }
}

impl Feed {
    pub fn bytes(&self) -> usize {
        const NAME_BYTES: usize = 48;
        size_of::<Self>()
            + match self {
                Self::Added(people) => 2 * NAME_BYTES * people.len(),
                Self::Removed(people) => NAME_BYTES * people.len(),
                Self::Moved(moves) => size_of_val(&**moves),
                Self::Hidden(pairs) => size_of_val(&**pairs),
            }
    }
}

impl Spot {
    pub(crate) const FARTHEST_M: f64 = 2_000_000.0;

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
