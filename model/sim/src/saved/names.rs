//! Visits every name of the project that a saved game holds, to follow renames and to find what is gone.

use std::collections::BTreeMap;

use mien_base::ids::Name;
use mien_program::defs::Namespace::{self, Event, Fact, Place, Pole, Sense};
use mien_program::files::format::Kind::{Behaviour, Character, Goal, Machine, Profile, Scenario};

use super::{NamedHeld, SavedGoal, SavedGoalKey, SavedMemory, SavedMind, SavedPerson, SavedProgress, SavedRun};
use crate::host_batch::HostBatch;
use crate::protocol::Stimulus;
use crate::protocol::host_input::{Command, HostEvent, NamedParty};

/// It may change each name. The owner in a namespace has the name that it had before the visit.
pub struct NameVisitor<'a>(pub &'a mut dyn FnMut(Namespace, &mut Name));

impl NameVisitor<'_> {
    pub fn visit(&mut self, space: Namespace, name: &mut Name) {
        (self.0)(space, name);
    }

    fn each<'n>(&mut self, space: Namespace, names: impl IntoIterator<Item = &'n mut Name>) {
        names.into_iter().for_each(|name| self.visit(space.clone(), name));
    }

    fn keys<V>(&mut self, space: Namespace, map: &mut BTreeMap<Name, V>) {
        for (mut name, value) in std::mem::take(map) {
            self.visit(space.clone(), &mut name);
            map.insert(name, value);
        }
    }

    fn parties<'n>(&mut self, parties: impl IntoIterator<Item = &'n mut NamedParty>) {
        for party in parties {
            match party {
                NamedParty::Group(name) => self.visit(Namespace::Group, name),
                NamedParty::Place(name) => self.visit(Place, name),
                NamedParty::Person(_) | NamedParty::Spot(_) => {}
            }
        }
    }

    fn held(&mut self, held: &mut NamedHeld) {
        self.keys(Fact, held);
        self.parties(held.values_mut());
    }

    fn goal_keys<'n>(&mut self, keys: impl IntoIterator<Item = &'n mut SavedGoalKey>) {
        for key in keys {
            self.visit(Namespace::Asset(Goal), &mut key.goal);
            self.parties(&mut key.target);
        }
    }

    fn host_event(&mut self, host_event: &mut HostEvent) {
        match host_event {
            HostEvent::Event { event, .. } => self.visit(Event, event),
            HostEvent::Inside { places, .. } => self.each(Place, places),
            HostEvent::Thing { placed, .. } => self.each(Event, placed.as_mut().map(|thing| &mut thing.event)),
            HostEvent::Command { command, .. } => match command {
                Command::Perform { behaviour, target } => {
                    self.visit(Namespace::Asset(Behaviour), behaviour);
                    self.parties(target);
                }
                Command::TakeGoal { goal, target } => {
                    self.visit(Namespace::Asset(Goal), goal);
                    self.parties(target);
                }
                Command::DropGoal { goal } => self.visit(Namespace::Asset(Goal), goal),
                Command::SetFeeling { pole, .. } => self.visit(Pole, pole),
                Command::SetPairFact { fact, .. } => self.visit(Fact, fact),
                Command::Suspend | Command::Resume => {}
            },
            HostEvent::StepEnded { .. }
            | HostEvent::StandIn { .. }
            | HostEvent::Seated { .. }
            | HostEvent::Detail { .. }
            | HostEvent::ThoughtInterval { .. } => {}
        }
    }
}

/// `action` gives the action that a character's step calls for.
pub fn visit_stimulus(stimulus: &mut Stimulus, action: impl Fn(&Name) -> Option<Name>, names: &mut NameVisitor<'_>) {
    match stimulus {
        Stimulus::SetTrait { name, .. } => names.visit(Pole, name),
        Stimulus::SetFact { name, .. } => names.visit(Fact, name),
        Stimulus::Stack { profile, .. } => names.visit(Namespace::Asset(Profile), profile),
        Stimulus::Game(HostEvent::StepEnded { character, result: Some(result), .. }) => {
            action(character).into_iter().for_each(|action| names.visit(Namespace::Result(action), result));
        }
        Stimulus::Game(host_event) => names.host_event(host_event),
        _ => {}
    }
}

impl HostBatch {
    pub fn visit_names(&mut self, names: &mut NameVisitor<'_>) {
        match self {
            Self::Added(people) => names.each(Namespace::Asset(Character), people.iter_mut().map(|(_, file)| file)),
            Self::Returned(people) => people.iter_mut().for_each(|(_, person)| person.visit_names(names)),
            Self::Remembered(memories) => memories.iter_mut().for_each(|memory| memory.visit_names(names)),
            Self::Perceived(observers) => {
                let percepts = observers.iter_mut().flat_map(|(_, percepts)| percepts).flatten();
                names.each(Sense, percepts.map(|percept| &mut percept.sense));
            }
            Self::Removed(_) | Self::Moved(_) | Self::Hidden(_) | Self::HiddenSpots(_) | Self::Walls(_) => {}
        }
    }
}

impl SavedRun {
    /// All but those of its people.
    pub fn visit_own_names(&mut self, names: &mut NameVisitor<'_>) {
        names.each(Namespace::Asset(Scenario), &mut self.scenario);
        names.keys(Fact, &mut self.facts);
        names.held(&mut self.held);
        names.keys(Place, &mut self.objects);
        names.each(Namespace::Asset(Profile), self.conversations.going.iter_mut().flat_map(|talk| &mut talk.profiles));
        self.events.iter_mut().for_each(|event| names.host_event(event));
        names.each(Event, self.things.values_mut().map(|thing| &mut thing.event));
    }
}

impl SavedPerson {
    pub fn visit_names(&mut self, names: &mut NameVisitor<'_>) {
        let body = &mut self.body;
        names.each(Namespace::Asset(Character), &mut self.character);
        names.each(Place, body.places.iter_mut().chain(body.inside.iter_mut().flatten()));
        names.each(Sense, body.percepts.iter_mut().flatten().map(|percept| &mut percept.sense));
        if let Some(step) = &mut body.step {
            names.visit(Namespace::Asset(Behaviour), &mut step.behaviour);
            names.parties(&mut step.target);
            names.each(Namespace::Action, step.call.as_mut().map(|call| &mut call.action));
        }
        self.mind.visit_names(names);
    }
}

impl SavedMind {
    fn visit_names(&mut self, names: &mut NameVisitor<'_>) {
        names.keys(Pole, &mut self.traits);
        names.keys(Pole, &mut self.moods);
        names.keys(Pole, &mut self.mood_pushes);
        for (attitude, toward, ..) in &mut self.attitudes {
            names.visit(Pole, attitude);
            names.parties([toward]);
        }
        names.keys(Fact, &mut self.facts);
        names.held(&mut self.held);
        for (fact, about, _) in &mut self.pair_facts {
            names.visit(Fact, fact);
            names.parties([about]);
        }
        self.goals.iter_mut().for_each(|goal| goal.visit_names(names));
        names.goal_keys(self.barred_until.iter_mut().map(|(key, _)| key).chain(&mut self.current));
        if let Some(activity) = &mut self.activity {
            names.visit(Namespace::Asset(Behaviour), &mut activity.behaviour);
            names.parties(&mut activity.target);
            names.goal_keys(&mut activity.goal_key);
            if let Some(SavedProgress::Queueing { object, .. }) = &mut activity.progress {
                names.visit(Place, object);
            }
        }
        for claim in self.turn.iter_mut().chain(&mut self.reservation) {
            names.visit(Place, &mut claim.object);
            names.goal_keys(&mut claim.goal);
        }
        names.each(Sense, self.sighted.values_mut().flatten());
        names.keys(Namespace::Asset(Machine), &mut self.machine_draws);
        let layers = self.body_language.profiles.iter_mut().map(|layer| &mut layer.profile);
        names.each(Namespace::Asset(Profile), layers.chain(&mut self.body_language.talk.profile));
        if let Some(game) = &mut self.game {
            game.results.iter_mut().for_each(|(action, result)| names.visit(Namespace::Result(action.clone()), result));
            names.keys(Namespace::Action, &mut game.results);
        }
    }
}

impl SavedGoal {
    fn visit_names(&mut self, names: &mut NameVisitor<'_>) {
        names.goal_keys([&mut self.goal_key]);
        for timer in &mut self.timers {
            if let Some((machine, ..)) = self.machines.get(timer.depth) {
                names.visit(Namespace::Transition(machine.clone()), &mut timer.transition);
            }
        }
        for (machine, state, taking) in &mut self.machines {
            names.visit(Namespace::State(machine.clone()), state);
            names.each(Namespace::Transition(machine.clone()), taking);
            names.visit(Namespace::Asset(Machine), machine);
        }
        names.keys(Fact, &mut self.facts);
        names.held(&mut self.held);
        names.parties(&mut self.picked);
        names.each(Event, self.pending.iter_mut().map(|(event, ..)| event));
    }
}

impl SavedMemory {
    pub fn visit_names(&mut self, names: &mut NameVisitor<'_>) {
        names.keys(Pole, &mut self.attitudes);
        names.keys(Fact, &mut self.facts);
        names.keys(Namespace::Asset(Goal), &mut self.barred_until);
    }
}
