use mien_base::ids::Id;

use super::{FEELING_RANGE, Program};
use crate::defs::expr::{BuiltinPersonVar, ExprRole, PartyRef, Scope, Var};
use crate::defs::personality::Personality;
use crate::files::format::FactScope;

/// Supplies variables for a character outside any simulation. A variable that is not given has its resting value, its
/// default, or 0.
#[derive(Clone, Copy)]
pub struct AssumedScope<'a> {
    pub program: &'a Program,
    pub personality: &'a Personality,
    /// If a variable is listed twice, the later value wins.
    pub values: &'a [(Var, f64)],
}

impl AssumedScope<'_> {
    /// The value that is given for a variable, under any of its names.
    pub fn given(&self, var: Var) -> Option<f64> {
        let is_it =
            |other: Var| other == var || may_be_alias(other, var) && self.canonical(other) == self.canonical(var);
        self.values.iter().rfind(|(other, _)| is_it(*other)).map(|&(_, value)| value)
    }

    /// One name for all that mean the same here, as `liking` and `liking(user)` do where the target is the user.
    pub fn canonical(&self, var: Var) -> Var {
        match var {
            Var::Trait(role, id) => Var::Trait(self.person(role), id),
            Var::Mood(role, id) => Var::Mood(self.person(role), id),
            Var::Fact(role, id) if self.program.vocabulary.facts[id].scope == FactScope::Character => {
                Var::Fact(self.person(role), id)
            }
            // A fact of the world or of the goal is the same whoever is asked for it.
            Var::Fact(_, id) => Var::Fact(ExprRole::Me, id),
            Var::Attitude(id, toward) => Var::Attitude(id, self.party(toward)),
            Var::PairFact(id, toward) => Var::PairFact(id, self.party(toward)),
            _ => var,
        }
    }

    /// Whether it names a target that does not exist, or the group of someone who is known to have none.
    pub fn is_nobody(&self, toward: PartyRef) -> bool {
        let is_outside = |group| self.given(Var::Member(ExprRole::Me, group)) == Some(0.0);
        match self.party(toward) {
            PartyRef::GroupOf(ExprRole::Me) => self.program.vocabulary.groups.ids().all(is_outside),
            PartyRef::GroupOf(ExprRole::User) => true,
            party => {
                party.role() == Some(ExprRole::Target)
                    && self.value(Var::About(ExprRole::Target, BuiltinPersonVar::Exists)) == 0.0
            }
        }
    }

    /// The value to which one of the character's own moods or attitudes returns. It is 0 for any other variable.
    pub fn resting(&self, var: Var) -> f64 {
        // A resting value cannot read a mood or an attitude, so this does not recurse for ever.
        let rest = match self.canonical(var) {
            Var::Mood(ExprRole::Me, id) => self.program.moods[id.index()].rest.value(self),
            Var::Attitude(id, toward) if !self.is_nobody(toward) => {
                self.program.attitudes[id.index()].rest.value(&AttitudeScope { assumed: self, toward })
            }
            _ => 0.0,
        };
        rest.clamp(FEELING_RANGE[0], FEELING_RANGE[1])
    }

    fn holds(&self, var: Var) -> bool {
        self.given(var).is_some_and(|value| value != 0.0)
    }

    fn person(&self, role: ExprRole) -> ExprRole {
        match role {
            ExprRole::Target if self.holds(Var::About(role, BuiltinPersonVar::IsUser)) => ExprRole::User,
            ExprRole::Target if self.holds(Var::About(role, BuiltinPersonVar::IsMe)) => ExprRole::Me,
            _ => role,
        }
    }

    /// The party under its canonical name. Someone's group is the first that they are given.
    pub fn party(&self, toward: PartyRef) -> PartyRef {
        match toward {
            PartyRef::Role(role) => PartyRef::Role(self.person(role)),
            PartyRef::GroupOf(role) => {
                let role = self.person(role);
                let group = self.values.iter().find_map(|&(var, _)| match var {
                    Var::Member(member, group) if member == role && self.holds(var) => Some(group),
                    _ => None,
                });
                group.map_or(PartyRef::GroupOf(role), PartyRef::Group)
            }
            _ => toward,
        }
    }
}

impl Scope for AssumedScope<'_> {
    #[inline]
    fn personality(&self) -> &Personality {
        self.personality
    }

    fn value(&self, var: Var) -> f64 {
        let vocabulary = &self.program.vocabulary;
        match (self.canonical(var), self.given(var)) {
            (Var::Trait(ExprRole::Me, id), _) => self.personality.get(id),
            (_, Some(value)) => value,
            (Var::Trait(_, id), None) => vocabulary.traits[id],
            (Var::Mood(..) | Var::Attitude(..), None) => self.resting(var),
            (Var::Fact(_, id) | Var::PairFact(id, _), None) => vocabulary.facts[id].default,
            (Var::About(_, BuiltinPersonVar::Exists), None) => 1.0,
            (
                Var::About(ExprRole::Me, BuiltinPersonVar::IsMe) | Var::About(ExprRole::User, BuiltinPersonVar::IsUser),
                None,
            ) => 1.0,
            (_, None) => 0.0,
        }
    }
}

/// What an attitude's resting value reads. Its target is whom the attitude is about, and not the goal's.
struct AttitudeScope<'a> {
    assumed: &'a AssumedScope<'a>,
    toward: PartyRef,
}

impl Scope for AttitudeScope<'_> {
    fn personality(&self) -> &Personality {
        self.assumed.personality
    }

    fn value(&self, var: Var) -> f64 {
        let Self { assumed, toward } = *self;
        match (toward, var) {
            _ if var.role() != Some(ExprRole::Target) => assumed.value(var),
            (PartyRef::Role(own), _) => {
                let value = assumed.value(var.with_roles(|_| own));
                // It may be given under the target's name.
                assumed.given(var).filter(|_| assumed.person(ExprRole::Target) == own).unwrap_or(value)
            }
            (PartyRef::Group(own), Var::Member(_, group)) => f64::from(own == group),
            (PartyRef::Group(own), Var::About(_, BuiltinPersonVar::IsAlly)) => {
                assumed.value(Var::Member(ExprRole::Me, own))
            }
            (_, Var::Trait(_, id)) => assumed.program.vocabulary.traits[id],
            _ => 0.0,
        }
    }
}

/// Whether two variables differ at most in whom they are about.
fn may_be_alias(first: Var, second: Var) -> bool {
    match (first, second) {
        (Var::Trait(_, a), Var::Trait(_, b)) => a == b,
        (Var::Mood(_, a), Var::Mood(_, b)) => a == b,
        (Var::Attitude(a, _), Var::Attitude(b, _)) => a == b,
        (Var::Fact(_, a), Var::Fact(_, b)) | (Var::PairFact(a, _), Var::PairFact(b, _)) => a == b,
        _ => false,
    }
}
