use mien_base::ids::{
    ActionId, AttitudeId, BehaviourId, Catalog, ControlId, ControllerId, EventId, FactId, GoalId, GroupId, Id, LineId,
    MachineId, MoodId, MotionId, PersonId, PlaceId, ProfileId, ResultId, SenseId, SituationId, SlotId, StateId,
    TraitId, TransitionId,
};
use mien_program::defs::{BehaviourOrigin, ControlValues, Namespace, Renames};
use mien_program::files::format::Kind;

use super::{AreaId, Scene};
use crate::protocol::Party;

/// Maps each id of one scene to its id in the next. All running state is carried across a reload with this.
pub struct Migration<'a> {
    pub old: &'a Scene,
    pub new: &'a Scene,
    pub people: Remap<PersonId>,
    pub traits: Remap<TraitId>,
    pub moods: Remap<MoodId>,
    pub attitudes: Remap<AttitudeId>,
    pub facts: Remap<FactId>,
    pub groups: Remap<GroupId>,
    pub places: Remap<PlaceId>,
    pub senses: Remap<SenseId>,
    pub events: Remap<EventId>,
    pub goals: Remap<GoalId>,
    pub behaviours: Remap<BehaviourId>,
    pub machines: Remap<MachineId>,
    pub lines: Remap<LineId>,
    pub profiles: Remap<ProfileId>,
    pub motions: Remap<MotionId>,
    pub situations: Remap<SituationId>,
    pub controllers: Remap<ControllerId>,
    controls: Remap<ControlId>,
    actions: Remap<ActionId>,
    /// The results of each old action.
    results: Vec<Remap<ResultId>>,
    /// The slots of each old controller.
    slots: Vec<Remap<SlotId>>,
    /// The states and transitions of each old machine.
    parts: Vec<(Remap<StateId>, Remap<TransitionId>)>,
}

#[derive(Default)]
pub struct Remap<I>(Vec<Option<I>>);

impl<I: Id> Remap<I> {
    fn between<T>(renames: &Renames, space: &Namespace, old: &Catalog<I, T>, new: &Catalog<I, T>) -> Self {
        Self(renames.map(space, old, new))
    }

    fn by_name<T>(old: &Catalog<I, T>, new: &Catalog<I, T>) -> Self {
        Self(old.names().map(|name| new.id(name)).collect())
    }

    fn is_identity(&self) -> bool {
        self.0.iter().enumerate().all(|(old, new)| new.map(Id::index) == Some(old))
    }

    /// The new id, or `None` if the item was deleted.
    pub fn get(&self, old: I) -> Option<I> {
        *self.0.get(old.index())?
    }

    /// Moves values that are listed by old id into `fresh`, which is listed by new id.
    pub fn carry<T>(&self, values: impl IntoIterator<Item = T>, fresh: &mut [T]) {
        for (new, value) in self.0.iter().zip(values).filter_map(|(new, value)| Some(((*new)?, value))) {
            fresh[new.index()] = value;
        }
    }

    /// The `(old, new)` ids of each item that still exists.
    pub fn pairs(&self) -> impl Iterator<Item = (I, I)> {
        self.0.iter().enumerate().filter_map(|(old, new)| Some((I::new(old), (*new)?)))
    }
}

impl<'a> Migration<'a> {
    pub fn new(old: &'a Scene, new: &'a Scene, renames: &Renames) -> Self {
        let (before, after) = (&old.program, &new.program);
        let (old_words, new_words) = (&before.vocabulary, &after.vocabulary);
        let machines = Remap::between(renames, &Namespace::Asset(Kind::Machine), &before.machines, &after.machines);
        let parts = before.machines.iter().map(|(id, name, machine)| {
            let Some(next) = machines.get(id).map(|id| &after.machines[id]) else { return Default::default() };
            (
                Remap::between(renames, &Namespace::State(name.clone()), &machine.states, &next.states),
                Remap::between(renames, &Namespace::Transition(name.clone()), &machine.transitions, &next.transitions),
            )
        });
        let controllers =
            Remap::between(renames, &Namespace::Asset(Kind::Controller), &before.controllers, &after.controllers);
        let slots = before.controllers.iter().map(|(id, name, controller)| {
            let Some(next) = controllers.get(id).map(|id| &after.controllers[id]) else { return Remap::default() };
            Remap::between(renames, &Namespace::Node(name.clone()), &controller.slots, &next.slots)
        });
        let people = Namespace::Person(old.scenario_name.clone().unwrap_or_default());
        let renamed = new.people.renamed_from(&old.people);
        let person = |id| {
            let name = old.people.has(id).then(|| old.people.name(id))?;
            renames.find(&people, name, |name| new.people.id(name)).or_else(|| renamed.get(&id).copied())
        };
        let controls = Namespace::Control(old.scenario_name.clone().unwrap_or_default());
        let (old_actions, new_actions) = (&old_words.contract.actions, &new_words.contract.actions);
        let actions = Remap::between(renames, &Namespace::Action, old_actions, new_actions);
        let results = old_actions.iter().map(|(id, name, action)| {
            let Some(next) = actions.get(id).map(|id| &new_actions[id]) else { return Remap::default() };
            Remap::between(renames, &Namespace::Result(name.clone()), &action.results, &next.results)
        });
        let mut migration = Self {
            results: results.collect(),
            actions,
            old,
            new,
            lines: Remap::by_name(&before.lines, &after.lines),
            controls: Remap::between(
                renames,
                &controls,
                &old.scenario.exposure.controls,
                &new.scenario.exposure.controls,
            ),
            parts: parts.collect(),
            slots: slots.collect(),
            controllers,
            profiles: Remap::between(renames, &Namespace::Asset(Kind::Profile), &before.profiles, &after.profiles),
            motions: Remap::by_name(&before.motions, &after.motions),
            situations: Remap::by_name(&old.scenario.situations, &new.scenario.situations),
            people: Remap(old.people.slots().map(person).collect()),
            traits: Remap::between(renames, &Namespace::Pole, &old_words.traits, &new_words.traits),
            moods: Remap::between(renames, &Namespace::Pole, &old_words.moods, &new_words.moods),
            attitudes: Remap::between(renames, &Namespace::Pole, &old_words.attitudes, &new_words.attitudes),
            facts: Remap::between(renames, &Namespace::Fact, &old_words.facts, &new_words.facts),
            groups: Remap::between(renames, &Namespace::Group, &old_words.groups, &new_words.groups),
            places: Remap::between(renames, &Namespace::Place, &old_words.places, &new_words.places),
            senses: Remap::between(renames, &Namespace::Sense, &old_words.senses, &new_words.senses),
            events: Remap::between(renames, &Namespace::Event, &old_words.events, &new_words.events),
            goals: Remap::between(renames, &Namespace::Asset(Kind::Goal), &before.goals, &after.goals),
            behaviours: Remap::between(
                renames,
                &Namespace::Asset(Kind::Behaviour),
                &before.behaviours,
                &after.behaviours,
            ),
            machines,
        };
        migration.follow_transitions();
        migration
    }

    /// Steps in place, and a behaviour's copy for a `with`, have names that change with their transition. A behaviour
    /// that is gone gives way to the one that its transition has now.
    fn follow_transitions(&mut self) {
        let (before, after) = (&self.old.program, &self.new.program);
        for (was, now) in self.machines.pairs() {
            for (old, new) in self.parts[was.index()].1.pairs() {
                let performed = before.machines[was].transitions[old].behaviour;
                let Some((old, new)) = performed.zip(after.machines[now].transitions[new].behaviour) else { continue };
                let is_same = match before.behaviours[old].origin {
                    BehaviourOrigin::InPlace => after.behaviours[new].origin == BehaviourOrigin::InPlace,
                    BehaviourOrigin::Copy(of) => {
                        self.behaviours.get(old).is_none()
                            && self.behaviours.get(of) == Some(after.shown_behaviour(new))
                    }
                    BehaviourOrigin::File | BehaviourOrigin::BuiltIn => false,
                };
                if is_same || self.behaviours.get(old).is_none() {
                    self.behaviours.0[old.index()] = Some(new);
                }
            }
        }
    }

    pub fn result(&self, action: ActionId, result: ResultId) -> Option<(ActionId, ResultId)> {
        let new = self.actions.get(action)?;
        Some((new, self.results[action.index()].get(result)?))
    }

    pub fn object(&self, old: AreaId) -> Option<AreaId> {
        let area = self.old.area(old);
        let name = self.new.program.vocabulary.places.name(self.places.get(*area.labels.first()?)?);
        self.new.object_named(area.shape.centre, name)
    }

    /// Whether every mood, attitude and party has the id that it had.
    pub fn keeps_feelings(&self) -> bool {
        let has_same_moods = self.old.program.moods.len() == self.new.program.moods.len() && self.moods.is_identity();
        has_same_moods
            && self.attitudes.is_identity()
            && self.people.is_identity()
            && self.groups.is_identity()
            && self.places.is_identity()
    }

    /// A value whose control is gone keeps its name, so that a ceiling holds again if the control comes back.
    pub(crate) fn control_values(&self, values: &ControlValues) -> ControlValues {
        let [old, new] = [self.old, self.new].map(|scene| &scene.scenario.exposure.controls);
        let renamed = |name| Some(new.name(self.controls.get(old.id(name)?)?));
        values.iter().map(|(name, &value)| (renamed(name).unwrap_or(name).clone(), value)).collect()
    }

    pub fn states(&self, old_machine: MachineId) -> &Remap<StateId> {
        &self.parts[old_machine.index()].0
    }

    pub fn transitions(&self, old_machine: MachineId) -> &Remap<TransitionId> {
        &self.parts[old_machine.index()].1
    }

    pub fn slots(&self, old_controller: ControllerId) -> &Remap<SlotId> {
        &self.slots[old_controller.index()]
    }

    pub fn party(&self, old: Party) -> Option<Party> {
        match old {
            Party::Person(id) => self.people.get(id).map(Party::Person),
            Party::Group(id) => self.groups.get(id).map(Party::Group),
            Party::Place(id) => self.places.get(id).map(Party::Place),
            Party::Spot(_) => Some(old),
        }
    }

    /// Maps an optional target. `None` means that it was deleted, and `Some(None)` that there was no target.
    pub fn target(&self, old: Option<Party>) -> Option<Option<Party>> {
        old.map_or(Some(None), |party| self.party(party).map(Some))
    }
}
