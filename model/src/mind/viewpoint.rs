//! Supplies the variables for a running character's expressions.

use super::conversation::{Conversation, Conversations};
use super::face::Face;
use super::state::{Aim, Mind};
use crate::controls::Controls;
use crate::exchange::{Happening, Party, Percept, Report};
use crate::expr::{Aspect, Gauge, Role, Scope, Toward, Var};
use crate::format::FactScope;
use crate::ids::{AttitudeId, FactId, GroupId, Id, PersonId, SenseId};
use crate::personality::Personality;
use crate::program::FEELING_RANGE;
use crate::scene::Scene;
use crate::time::seconds;

/// What every mind can read during a tick, and none can change.
pub(super) struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub controls: &'a Controls,
    pub report: &'a Report,
    faces: &'a [Face],
    conversations: &'a Conversations,
    world_facts: &'a [f64],
    /// The report's events, sorted by actor and by target, so that each mind can find its own by binary search.
    by_actor: Vec<Happening>,
    by_target: Vec<Happening>,
    /// For each person, whether they are the actor of any event.
    is_actor: Vec<bool>,
}

/// What `target`, `actor` and `other` refer to in the expression being evaluated.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roles {
    pub aim: Option<Aim>,
    pub target: Option<Party>,
    pub actor: Option<PersonId>,
    pub other: Option<PersonId>,
    pub strength: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Viewpoint<'a> {
    pub mind: &'a Mind,
    pub me: PersonId,
    pub around: &'a Surroundings<'a>,
    pub roles: Roles,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        controls: &'a Controls,
        report: &'a Report,
        faces: &'a [Face],
        conversations: &'a Conversations,
        world_facts: &'a [f64],
    ) -> Self {
        let (mut by_actor, mut by_target) = (report.events.clone(), report.events.clone());
        by_actor.sort_by_key(|happening| happening.actor);
        by_target.sort_by_key(|happening| happening.target);
        let mut is_actor = vec![false; faces.len()];
        by_actor.iter().filter_map(|happening| happening.actor).for_each(|actor| is_actor[actor.index()] = true);
        Self {
            scene: controls.scene(),
            controls,
            report,
            faces,
            conversations,
            world_facts,
            by_actor,
            by_target,
            is_actor,
        }
    }

    pub fn percept(&self, person: PersonId) -> &'a Percept {
        &self.report.percepts[person.index()]
    }

    pub fn face(&self, person: PersonId) -> &'a Face {
        &self.faces[person.index()]
    }

    pub fn conversation(&self, person: PersonId) -> Option<&'a Conversation> {
        self.conversations.get(self.face(person).conversation)
    }

    pub fn are_together(&self, a: PersonId, b: PersonId) -> bool {
        self.face(a).conversation.is_some_and(|id| self.face(b).conversation == Some(id))
    }

    pub fn distance_m(&self, a: PersonId, b: PersonId) -> f64 {
        self.percept(a).position_m.distance(self.percept(b).position_m)
    }

    pub fn nearest(&self, to: PersonId, people: impl Iterator<Item = PersonId>) -> Option<PersonId> {
        let here = self.percept(to).position_m;
        let measured = people.map(|person| (here.distance_squared(self.percept(person).position_m), person));
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, person)| person)
    }

    pub fn events_by(&self, actor: Option<PersonId>) -> &[Happening] {
        if actor.is_some_and(|actor| !self.is_actor[actor.index()]) {
            return &[];
        }
        run_of(&self.by_actor, actor, |happening| happening.actor)
    }

    pub fn events_at(&self, target: PersonId) -> &[Happening] {
        run_of(&self.by_target, Some(target), |happening| happening.target)
    }

    fn groups(&self, person: PersonId) -> &'a [GroupId] {
        self.scene.character(person).map_or(&[], |character| &character.groups)
    }
}

fn run_of(sorted: &[Happening], wanted: Option<PersonId>, key: fn(&Happening) -> Option<PersonId>) -> &[Happening] {
    &sorted[sorted.partition_point(|item| key(item) < wanted)..sorted.partition_point(|item| key(item) <= wanted)]
}

impl Roles {
    pub fn pursuing(aim: Aim) -> Self {
        Self { aim: Some(aim), target: aim.target, ..Self::default() }
    }

    pub fn witnessing(happening: &Happening) -> Self {
        let target = happening.target.map(Party::Person);
        Self { actor: happening.actor, target, strength: happening.strength, ..Self::default() }
    }
}

impl Viewpoint<'_> {
    fn in_role(&self, role: Role) -> Option<Party> {
        match role {
            Role::Me => Some(Party::Person(self.me)),
            Role::Target => self.roles.target,
            Role::Actor => self.roles.actor.map(Party::Person),
            Role::Other => self.roles.other.map(Party::Person),
            Role::User => Some(Party::Person(self.around.scene.user)),
        }
    }

    pub fn person(&self, role: Role) -> Option<PersonId> {
        self.in_role(role)?.person()
    }

    pub fn party(&self, toward: Toward) -> Option<Party> {
        match toward {
            Toward::Role(role) => self.in_role(role),
            Toward::GroupOf(role) => self.groups_in(role).first().copied().map(Party::Group),
            Toward::Group(group) => Some(Party::Group(group)),
            Toward::Place(place) => Some(Party::Place(place)),
        }
    }

    /// The groups of whoever has a role. A group counts as a member of itself, so one resting value serves for both it
    /// and its members.
    fn groups_in(&self, role: Role) -> &[GroupId] {
        match (role, &self.roles.target) {
            (Role::Target, Some(Party::Group(group))) => std::slice::from_ref(group),
            _ => self.person(role).map_or(&[], |person| self.around.groups(person)),
        }
    }

    pub fn resting_attitude(&self, attitude: AttitudeId, toward: Party) -> f64 {
        let about = Self { roles: Roles { target: Some(toward), ..Roles::default() }, ..*self };
        self.around.scene.program.attitudes[attitude.index()]
            .rest
            .value(&about)
            .clamp(FEELING_RANGE[0], FEELING_RANGE[1])
    }

    /// An attitude's current value. Toward a person, the offsets toward their groups are added too.
    pub fn attitude(&self, attitude: AttitudeId, toward: Party) -> f64 {
        let groups = toward.person().map_or(&[][..], |person| self.around.groups(person));
        let parties = [toward].into_iter().chain(groups.iter().copied().map(Party::Group));
        let stirred: f64 = parties.map(|party| self.mind.stirred_at(self.around.report.tick, attitude, party)).sum();
        (self.resting_attitude(attitude, toward) + stirred).clamp(FEELING_RANGE[0], FEELING_RANGE[1])
    }

    fn face(&self, role: Role) -> Option<&Face> {
        self.person(role).map(|person| self.around.face(person))
    }

    fn fact(&self, role: Role, id: FactId) -> Option<f64> {
        match (self.around.scene.program.vocabulary.facts[id].scope, role) {
            // Others see a change on the next tick, but the character who made it must see it at once.
            (FactScope::World, _) => {
                let (fact, own) = (self.around.scene.program.vocabulary.facts[id], self.mind.shared_changes.iter());
                Some(
                    own.filter(|change| change.fact == id)
                        .fold(self.around.world_facts[id.index()], |value, change| change.applied(value, fact)),
                )
            }
            (FactScope::Character, Role::Me) => Some(self.mind.facts[id.index()]),
            (FactScope::Character, _) => Some(self.face(role)?.facts[id.index()]),
            (FactScope::Goal | FactScope::Pair, _) => {
                let own = &self.mind.pursuit(self.roles.aim?)?.facts;
                own.iter().find(|(fact, _)| *fact == id).map(|&(_, value)| value)
            }
        }
    }

    fn aspect(&self, role: Role, aspect: Aspect) -> f64 {
        let own = self.around.percept(self.me);
        f64::from(match (aspect, self.person(role)) {
            (Aspect::Exists, _) => self.in_role(role).is_some(),
            (Aspect::IsAlly, _) => self.groups_in(role).iter().any(|group| self.around.groups(self.me).contains(group)),
            (_, None) => false,
            (Aspect::Distance, Some(person)) => return self.around.distance_m(self.me, person),
            (Aspect::SeesMe, Some(person)) => self.around.percept(person).perceives(self.me, SenseId::VIEW),
            (Aspect::InView, Some(person)) => own.perceives(person, SenseId::VIEW),
            (Aspect::InAttention, Some(person)) => own.perceives(person, SenseId::ATTENTION),
            (Aspect::IsUser, Some(person)) => person == self.around.scene.user,
            (Aspect::IsMe, Some(person)) => person == self.me,
            (Aspect::Busy, Some(person)) => self.around.face(person).is_busy,
            (Aspect::Seated, Some(person)) => self.around.percept(person).is_seated,
            (Aspect::Talking, Some(person)) => self.around.face(person).is_talking,
            (Aspect::Listening, Some(person)) => {
                self.around.conversation(person).and_then(Conversation::talker).is_some_and(|talker| talker != person)
            }
            (Aspect::Conversing, Some(person)) => self.around.face(person).conversation.is_some(),
            (Aspect::Walking, Some(person)) => self.around.face(person).is_walking,
            (Aspect::WithMe, Some(person)) => self.around.are_together(self.me, person),
            (Aspect::Staring, Some(person)) => {
                let face = self.around.face(person);
                let since = face.looks_at.filter(|&at| at == self.me).map(|_| face.looks_since);
                return since.map_or(0.0, |since| seconds(self.around.report.tick.saturating_sub(since)));
            }
        })
    }

    fn gauge(&self, gauge: Gauge) -> f64 {
        let tick = self.around.report.tick;
        match gauge {
            Gauge::Time => seconds(tick),
            Gauge::Strength => self.roles.strength,
            Gauge::PeopleNear => self.around.percept(self.me).perceived(SenseId::ATTENTION).count() as f64,
            Gauge::PeopleInView => self.around.percept(self.me).perceived(SenseId::VIEW).count() as f64,
            Gauge::GoalAge => {
                let pursuit = self.roles.aim.or(self.mind.current).and_then(|aim| self.mind.pursuit(aim));
                pursuit.map_or(0.0, |pursuit| seconds(tick.saturating_sub(pursuit.since)))
            }
        }
    }
}

impl Scope for Viewpoint<'_> {
    #[inline]
    fn personality(&self) -> &Personality {
        &self.mind.personality
    }

    fn value(&self, var: Var) -> f64 {
        let vocabulary = &self.around.scene.program.vocabulary;
        match var {
            Var::Trait(Role::Me, id) => self.mind.personality.get(id),
            Var::Trait(role, id) => self.face(role).map_or(vocabulary.traits[id], |face| face.personality.get(id)),
            Var::Mood(Role::Me, id) => self.mind.moods[id.index()],
            Var::Mood(role, id) => self.face(role).map_or(0.0, |face| face.moods[id.index()]),
            Var::Attitude(id, toward) => self.party(toward).map_or(0.0, |party| self.attitude(id, party)),
            Var::Fact(role, id) => self.fact(role, id).unwrap_or(vocabulary.facts[id].default),
            Var::PairFact(id, toward) => {
                let own = self.party(toward).and_then(|party| self.mind.pair_facts.get(&(party, id)));
                own.copied().unwrap_or(vocabulary.facts[id].default)
            }
            Var::About(role, aspect) => self.aspect(role, aspect),
            Var::Own(gauge) => self.gauge(gauge),
            Var::Member(role, group) => f64::from(self.groups_in(role).contains(&group)),
            Var::Inside(role, place) => {
                f64::from(self.person(role).is_some_and(|person| self.around.percept(person).inside.contains(&place)))
            }
            Var::HasGoal(goal) => f64::from(self.mind.pursuits.iter().any(|pursuit| pursuit.aim.goal == goal)),
        }
    }
}
