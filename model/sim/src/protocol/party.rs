use mien_base::ids::{GroupId, PersonId, PlaceId};
use serde::{Deserialize, Serialize};

/// Whom or what a goal, an attitude or a walk is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Party {
    Person(PersonId),
    Group(GroupId),
    Place(PlaceId),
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
