//! A game's world, to and from a saved game.

use mien_base::ids::{Id, PersonId};

use super::World;
use super::hosted::{game_outcome, receive};
use crate::protocol::host_input::HostEvent;
use crate::protocol::{OrderOutcome, WorldEvent};
use crate::saved::{SavedBody, SavedPerson, SavedRun};

impl World {
    /// The events that the last tick sent.
    pub fn pending_events(&self) -> impl Iterator<Item = HostEvent> {
        let name = |person: Option<PersonId>| person.map(|person| self.state.scene.people.name(person).clone());
        self.state.events.iter().map(move |&WorldEvent { event, actor, target, strength }| HostEvent::Event {
            event: self.state.scene.program.vocabulary.events.name(event).clone(),
            actor: name(actor),
            target: name(target),
            strength,
        })
    }

    pub fn saved(&self, person: PersonId) -> SavedBody {
        let body = &self.state.bodies[person.index()];
        SavedBody {
            spot: body.spot(),
            is_seated: body.is_seated,
            places: body
                .places
                .iter()
                .map(|&place| self.state.scene.program.vocabulary.places.name(place).clone())
                .collect(),
            step: body.assignment().cloned(),
            has_failed: body.outcome.map(|outcome| matches!(outcome, OrderOutcome::Failed(_))),
        }
    }

    /// For a world that has not run.
    pub fn restore(&mut self, saved: &SavedRun) {
        let scene = self.state.scene.clone();
        for (person, SavedPerson { body: saved, .. }) in scene.people.known(&saved.people) {
            let body = &mut self.state.bodies[person.index()];
            saved.spot.into_iter().for_each(|spot| body.put_at(spot));
            saved.step.iter().for_each(|step| body.take_on(step.clone(), &scene));
            body.outcome = saved.has_failed.map(game_outcome);
            body.is_seated = saved.is_seated;
            receive(
                &mut self.state,
                &HostEvent::Inside { character: scene.people.name(person).clone(), places: saved.places.clone() },
            );
        }
        saved.events.iter().for_each(|event| _ = receive(&mut self.state, event));
    }
}
