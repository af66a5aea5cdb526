//! A game's world, to and from a saved game.

use std::collections::BTreeMap;

use mien_base::ids::{Id, Name, PersonId, PlaceId};

use super::World;
use super::hosted::{game_outcome, give_percepts, receive};
use crate::protocol::host_input::{HostEvent, HostStep, NamedParty, NamedPercept, PlacedThing};
use crate::protocol::{
    FailureReason, GivenPercept, Intent, Intents, OrderOutcome, SensedPerson, WorldEvent, WorldReport,
};
use crate::saved::{SavedBody, SavedPerson, SavedRun};

impl World {
    /// The events that the last tick sent.
    pub fn pending_events(&self) -> impl Iterator<Item = HostEvent> {
        let name = |person: Option<PersonId>| person.map(|person| self.state.scene.people.name(person).clone());
        self.state.events.iter().map(move |&WorldEvent { event, actor, target, strength, at, is_echo }| {
            HostEvent::Event {
                event: self.state.scene.program.vocabulary.events.name(event).clone(),
                actor: name(actor),
                target: name(target),
                strength,
                at,
                is_echo,
            }
        })
    }

    pub(crate) fn saved(&self, person: PersonId, report: &WorldReport) -> SavedBody {
        let (body, places) = (&self.state.bodies[person.index()], &self.state.scene.program.vocabulary.places);
        let named = |ids: &[PlaceId]| ids.iter().map(|&place| places.name(place).clone()).collect();
        let (scene, things) = (&self.state.scene, self.state.things.iter());
        let percept = |it: &GivenPercept| NamedPercept {
            other: scene.people.name(it.person).clone(),
            sense: scene.program.vocabulary.senses.name(it.sense).clone(),
            strength: it.strength,
            height_m: it.height_m,
        };
        let mut percepts = report.given.get(&person).map(|own| own.iter().map(percept).collect::<Vec<_>>());
        percepts.iter_mut().for_each(|percepts| percepts.sort_by(|a, b| a.other.cmp(&b.other)));
        SavedBody {
            percepts,
            noticed: things
                .filter(|(_, thing)| thing.noticed_by.contains(&person))
                .map(|(name, _)| name.clone())
                .collect(),
            spot: body.spot(),
            is_seated: body.is_seated,
            places: named(&body.places),
            inside: Some(named(&report.percepts[person.index()].inside)),
            step: body.assignment().cloned(),
            has_failed: body.outcome.map(|outcome| matches!(outcome, OrderOutcome::Failed(_))),
        }
    }

    pub(crate) fn saved_things(&self) -> BTreeMap<Name, PlacedThing> {
        let (events, things) = (&self.state.scene.program.vocabulary.events, self.state.things.iter());
        things
            .map(|(name, it)| (name.clone(), PlacedThing { event: events.name(it.event).clone(), at: it.at }))
            .collect()
    }

    /// For a world that has not run.
    pub(crate) fn restore(&mut self, saved: &SavedRun, intents: &Intents, report: &mut WorldReport) {
        for (name, thing) in &saved.things {
            receive(&mut self.state, &HostEvent::Thing { name: name.clone(), placed: Some(thing.clone()) });
        }
        self.state.shown_walls = saved.walls.clone();
        for (person, saved) in self.state.scene.clone().people.known(&saved.people) {
            self.restore_body(person, saved, report);
        }
        saved.events.iter().for_each(|event| _ = receive(&mut self.state, event));
        intents.each.iter().for_each(|intent| self.perception.allow_for(intent));
    }

    /// Brings back someone who has just been added.
    pub(crate) fn bring_back(
        &mut self,
        person: PersonId,
        saved: &SavedPerson,
        intent: &Intent,
        report: &mut WorldReport,
    ) {
        self.restore_body(person, saved, report);
        self.perception.allow_for(intent);
        // Whom they saw when they left may be anywhere by now.
        self.state.relocated.push(person);
    }

    fn restore_body(&mut self, person: PersonId, saved: &SavedPerson, report: &mut WorldReport) {
        let (scene, SavedPerson { body: saved, mind, .. }) = (self.state.scene.clone(), saved);
        let places = |names: &[Name]| {
            names.iter().filter_map(|name| scene.program.vocabulary.places.id(name)).collect::<Vec<_>>()
        };
        let body = &mut self.state.bodies[person.index()];
        saved.spot.into_iter().for_each(|spot| body.put_at(spot));
        saved.step.iter().for_each(|step| body.take_on(step.clone(), &scene));
        body.outcome = saved.has_failed.map(game_outcome);
        (body.is_seated, body.places) = (saved.is_seated, places(&saved.places));
        if matches!(body.assignment(), Some(HostStep { target: Some(NamedParty::Person(_)), .. }))
            && body.attending().is_none()
        {
            body.finish(OrderOutcome::Failed(FailureReason::NoTarget));
        }
        self.perception.restore(person, body);
        let percept = &mut report.percepts[person.index()];
        percept.inside = saved.inside.as_deref().map(places).unwrap_or_default().into();
        if saved.inside.is_none() {
            self.state.terrain.add_places(body.position_m, &body.places, &mut percept.inside);
        }
        percept.sightings = self.sightings(&mind.sighted).into();
        report.statuses[person.index()].speed_m_per_s = mind.body_language.speed_m_per_s as f32;
        give_percepts(&scene, person, saved.percepts.as_deref(), report);
        for name in &saved.noticed {
            self.state.things.get_mut(name).into_iter().for_each(|thing| _ = thing.noticed_by.insert(person));
        }
    }

    fn sightings(&self, sighted: &BTreeMap<Name, Vec<Name>>) -> Vec<SensedPerson> {
        let scene = &self.state.scene;
        let sighting = |(person, senses): (_, &Vec<Name>)| {
            let senses = senses.iter().filter_map(|name| scene.program.vocabulary.senses.id(name));
            SensedPerson { person, senses: senses.fold(0, |bits, sense| bits | 1 << sense.0) }
        };
        let mut sightings: Vec<_> = scene.people.known(sighted).map(sighting).collect();
        sightings.sort_unstable_by_key(|sighting| sighting.person);
        sightings
    }
}
