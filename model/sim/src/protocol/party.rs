use glam::DVec2;
use mien_base::ids::{GroupId, PersonId, PlaceId};
use serde::{Deserialize, Serialize};

pub(crate) const MM_PER_M: f64 = 1000.0;

/// Whom or what a goal, an attitude or a walk is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Party {
    Person(PersonId),
    Group(GroupId),
    Place(PlaceId),
    Spot(Spot),
}

/// A point on the ground, in millimetres east and south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot([i32; 2]);

impl Spot {
    pub fn at(position_m: DVec2) -> Self {
        Self((position_m * MM_PER_M).round().as_ivec2().to_array())
    }

    pub fn position_m(self) -> DVec2 {
        DVec2::from(self.0.map(f64::from)) / MM_PER_M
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
