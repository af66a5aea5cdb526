//! A game's world, to and from a saved game.

use super::World;
use super::hosted::{game_outcome, receive};
use crate::exchange::{Happening, Outcome};
use crate::feed::News;
use crate::ids::{Id, PersonId};
use crate::saved;

impl World {
    /// The events that the last tick sent.
    pub(crate) fn unreported(&self) -> impl Iterator<Item = News> {
        let name = |person: Option<PersonId>| person.map(|person| self.state.scene.people.name(person).clone());
        self.state.events.iter().map(move |&Happening { event, actor, target, strength }| News::Event {
            event: self.state.scene.program.vocabulary.events.name(event).clone(),
            actor: name(actor),
            target: name(target),
            strength,
        })
    }

    pub fn saved(&self, person: PersonId) -> saved::Body {
        let body = &self.state.bodies[person.index()];
        saved::Body {
            spot: body.spot(),
            is_seated: body.is_seated,
            places: body
                .places
                .iter()
                .map(|&place| self.state.scene.program.vocabulary.places.name(place).clone())
                .collect(),
            step: body.assignment().cloned(),
            has_failed: body.outcome.map(|outcome| matches!(outcome, Outcome::Failed(_))),
        }
    }

    /// For a world that has not run.
    pub fn restore(&mut self, saved: &saved::Run) {
        let scene = self.state.scene.clone();
        for (person, saved::Person { body: saved, .. }) in scene.people.known(&saved.people) {
            let body = &mut self.state.bodies[person.index()];
            saved.spot.into_iter().for_each(|spot| body.put_at(spot));
            saved.step.iter().for_each(|step| body.take_on(step.clone(), &scene));
            body.outcome = saved.has_failed.map(game_outcome);
            body.is_seated = saved.is_seated;
            receive(
                &mut self.state,
                &News::Inside { character: scene.people.name(person).clone(), places: saved.places.clone() },
            );
        }
        saved.events.iter().for_each(|event| _ = receive(&mut self.state, event));
    }
}
