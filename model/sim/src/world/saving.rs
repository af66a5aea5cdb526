//! A game's world, to and from a saved game.

use std::collections::BTreeMap;

use mien_base::ids::{Id, Name, PersonId, PlaceId};

use super::World;
use super::hosted::{game_outcome, receive};
use crate::protocol::host_input::HostEvent;
use crate::protocol::{Intents, OrderOutcome, SensedPerson, WorldEvent, WorldReport};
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
        SavedBody {
            spot: body.spot(),
            is_seated: body.is_seated,
            places: named(&body.places),
            inside: Some(named(&report.percepts[person.index()].inside)),
            step: body.assignment().cloned(),
            has_failed: body.outcome.map(|outcome| matches!(outcome, OrderOutcome::Failed(_))),
        }
    }

    /// For a world that has not run.
    pub(crate) fn restore(&mut self, saved: &SavedRun, intents: &Intents, report: &mut WorldReport) {
        let scene = self.state.scene.clone();
        let places = |names: &[Name]| {
            names.iter().filter_map(|name| scene.program.vocabulary.places.id(name)).collect::<Vec<_>>()
        };
        for (person, SavedPerson { body: saved, mind, .. }) in scene.people.known(&saved.people) {
            let body = &mut self.state.bodies[person.index()];
            saved.spot.into_iter().for_each(|spot| body.put_at(spot));
            saved.step.iter().for_each(|step| body.take_on(step.clone(), &scene));
            body.outcome = saved.has_failed.map(game_outcome);
            (body.is_seated, body.places) = (saved.is_seated, places(&saved.places));
            self.perception.restore(person, body);
            let percept = &mut report.percepts[person.index()];
            percept.inside = saved.inside.as_deref().map(places).unwrap_or_default().into();
            if saved.inside.is_none() {
                self.state.terrain.add_places(body.position_m, &body.places, &mut percept.inside);
            }
            percept.sightings = self.sightings(&mind.sighted).into();
            report.statuses[person.index()].speed_m_per_s = mind.body_language.speed_m_per_s as f32;
        }
        saved.events.iter().for_each(|event| _ = receive(&mut self.state, event));
        intents.each.iter().for_each(|intent| self.perception.allow_for(intent));
    }

    /// A restored scene has its people in the order of their names, so the result is sorted by id.
    fn sightings(&self, sighted: &BTreeMap<Name, Vec<Name>>) -> Vec<SensedPerson> {
        let scene = &self.state.scene;
        let sighting = |(person, senses): (_, &Vec<Name>)| {
            let senses = senses.iter().filter_map(|name| scene.program.vocabulary.senses.id(name));
            SensedPerson { person, senses: senses.fold(0, |bits, sense| bits | 1 << sense.0) }
        };
        scene.people.known(sighted).map(sighting).collect()
    }
}
