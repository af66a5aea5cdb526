use mien_base::ids::{CharacterId, ControllerId, GroupId, PlaceId, ProfileId};

use super::CharacterDef;
use crate::defs::expr::Expr;

/// The controller and profiles that produce a character's, or the user's, body language.
#[derive(Clone, Debug, Default)]
pub struct BodyLanguageDef {
    pub controller: Option<ControllerId>,
    pub profile: Option<ProfileId>,
    pub people: ProfileAssignments,
}

/// A profile for each kind of person.
#[derive(Clone, Debug, Default)]
pub struct ProfileAssignments(pub Vec<(PersonFilter, ProfileId)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PersonFilter {
    User,
    /// That character, and all that inherit from it through `like`.
    Character(CharacterId),
    Group(GroupId),
}

/// A place, or a point of the story, that loads profiles for those in it.
#[derive(Clone, Debug)]
pub struct Situation {
    pub zone: Option<PlaceId>,
    pub condition: Option<Expr>,
    pub profile: Option<ProfileId>,
    pub roles: ProfileAssignments,
}

impl PersonFilter {
    /// Whether a person matches. `character` is `None` for the user.
    pub fn fits(self, character: Option<&CharacterDef>) -> bool {
        match self {
            Self::User => character.is_none(),
            Self::Character(id) => character.is_some_and(|character| character.lineage.contains(&id)),
            Self::Group(id) => character.is_some_and(|character| character.groups.contains(&id)),
        }
    }
}

impl ProfileAssignments {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The profile of the last entry that matches.
    pub fn profile_for(&self, character: Option<&CharacterDef>) -> Option<ProfileId> {
        self.0.iter().rfind(|&&(whom, _)| whom.fits(character)).map(|&(_, profile)| profile)
    }
}
