//! What every world has, whoever moves its bodies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mien_base::ids::{EventId, Id, Name, PersonId};

use super::body::{Body, BodyTask};
use super::terrain::Terrain;
use crate::protocol::{FailureReason, OrderOutcome, Spot, Stimulus, WorldEvent, WorldReport};
use crate::scene::{Migration, Scene};

#[derive(Clone, Debug)]
pub(super) struct WorldState {
    pub scene: Arc<Scene>,
    pub terrain: Arc<Terrain>,
    pub bodies: Vec<Body>,
    /// To be reported in the next tick.
    pub events: Vec<WorldEvent>,
    /// Those whom a game has put in other places since the last tick.
    pub relocated: Vec<PersonId>,
    pub things: BTreeMap<Name, Thing>,
    /// A game's walls, which are only drawn.
    pub shown_walls: Arc<[[Spot; 2]]>,
}

/// Something that a game has put at a spot. Each person notices its event once.
#[derive(Clone, Debug)]
pub(super) struct Thing {
    pub event: EventId,
    pub at: Spot,
    pub noticed_by: BTreeSet<PersonId>,
}

impl WorldState {
    pub fn new(scene: Arc<Scene>, terrain: Arc<Terrain>, is_present: impl Fn(&Scene, PersonId) -> bool) -> Self {
        let bodies = scene.people.ids().map(|person| Body::new(&scene, &terrain, person, is_present(&scene, person)));
        let (events, relocated, things, shown_walls) = Default::default();
        Self { bodies: bodies.collect(), events, relocated, things, shown_walls, scene, terrain }
    }

    /// Takes in a touch or an answer.
    pub fn apply(&mut self, stimulus: &Stimulus) {
        let user = self.scene.user;
        match stimulus {
            Stimulus::Touch { character } => {
                let Some(target) = self
                    .scene
                    .people
                    .id(character)
                    .filter(|&target| target != user && !self.bodies[target.index()].is_absent())
                else {
                    return;
                };
                let toward = self.bodies[target.index()].position_m;
                let body = &mut self.bodies[user.index()];
                body.facing = (toward - body.position_m).normalize_or(body.facing);
                self.events.push(WorldEvent::new(EventId::TOUCHED, Some(user), Some(target)));
            }
            Stimulus::Answer { character, choice } => {
                let asker = self.scene.people.id(character).map(|person| &mut self.bodies[person.index()]);
                if let Some(body) =
                    asker.filter(|body| body.question.as_ref().is_some_and(|asked| *choice < asked.choices.len()))
                {
                    body.finish(OrderOutcome::Answered(*choice));
                }
            }
            _ => {}
        }
    }

    /// Moves into `report` the events of the last tick, and those that are scheduled for this one.
    pub fn report_events(&mut self, report: &mut WorldReport) {
        report.events.clear();
        report.events.append(&mut self.events);
        let person = |name: &Option<_>| name.as_deref().and_then(|name| self.scene.people.id(name));
        // Without its actor, an event would reach everyone. A game's scenario has no people of its own.
        let has_left = |name: &Option<_>| !self.scene.is_hosted && name.is_some() && person(name).is_none();
        let due = self.scene.scenario.schedule.iter().filter(|due| due.is_due(report.tick));
        report.events.extend(due.filter(|due| !has_left(&due.actor) && !has_left(&due.target)).map(|due| {
            let at = due.at_m.map(|at_m| Spot::at(self.scene.tiling.point(at_m)));
            WorldEvent {
                strength: due.strength,
                at,
                ..WorldEvent::new(due.event, person(&due.actor), person(&due.target))
            }
        }));
    }

    /// Ends what was aimed at people who are gone.
    pub fn forget(&mut self, is_gone: impl Fn(PersonId) -> bool) {
        self.relocated.retain(|&person| !is_gone(person));
        self.things.values_mut().for_each(|thing| thing.noticed_by.retain(|&person| !is_gone(person)));
        self.events.retain(|event| !event.actor.into_iter().chain(event.target).any(&is_gone));
        for body in self.bodies.iter_mut().filter(|body| body.attending().is_some_and(&is_gone)) {
            body.finish(OrderOutcome::Failed(FailureReason::NoTarget));
        }
    }

    /// Takes over the bodies and events of the world before a reload. `adapt` is given each body that is kept, then the
    /// body that the new scene starts that person with, and their old and new id.
    pub fn inherit(&mut self, old: &Self, migration: &Migration<'_>, adapt: impl Fn(&mut Body, &Body, [PersonId; 2])) {
        for (was, now) in migration.people.pairs() {
            let (placed, mut body) = (&mut self.bodies[now.index()], old.bodies[was.index()].clone());
            if let BodyTask::Ordered(Some(other)) | BodyTask::Assigned(_, Some(other)) = &mut body.task {
                match migration.people.get(*other) {
                    Some(new) => *other = new,
                    None => body.finish(OrderOutcome::Failed(FailureReason::NoTarget)),
                }
            }
            body.places = body.places.iter().filter_map(|&place| migration.places.get(place)).collect();
            adapt(&mut body, placed, [was, now]);
            *placed = body;
        }
        self.relocated.extend(old.relocated.iter().filter_map(|&person| migration.people.get(person)));
        self.things.extend(old.things.iter().filter_map(|(name, thing)| {
            let noticed_by = thing.noticed_by.iter().filter_map(|&person| migration.people.get(person)).collect();
            Some((name.clone(), Thing { event: migration.events.get(thing.event)?, at: thing.at, noticed_by }))
        }));
        self.shown_walls = old.shown_walls.clone();
        let person = |person: Option<PersonId>| person.map_or(Some(None), |old| migration.people.get(old).map(Some));
        self.events.extend(old.events.iter().filter_map(|event| {
            Some(WorldEvent {
                event: migration.events.get(event.event)?,
                actor: person(event.actor)?,
                target: person(event.target)?,
                ..*event
            })
        }));
    }
}
