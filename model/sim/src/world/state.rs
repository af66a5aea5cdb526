//! What every world has, whoever moves its bodies.

use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::heading;
use mien_base::ids::{EventId, Id, PersonId};
use mien_base::time::Tick;

use super::body::{Body, BodyTask};
use super::environment::Environment;
use super::spatial_grid::SpatialGrid;
use super::terrain::Terrain;
use super::walk::Walk;
use crate::protocol::{FailureReason, OrderOutcome, Stimulus, WorldEvent, WorldReport};
use crate::scene::{Migration, Scene};

#[derive(Clone, Debug)]
pub(super) struct WorldState {
    pub scene: Arc<Scene>,
    pub terrain: Arc<Terrain>,
    pub bodies: Vec<Body>,
    /// Everyone's position when the tick began, by area and by person.
    pub crowd: SpatialGrid<(PersonId, DVec2)>,
    positions: Vec<DVec2>,
    /// To be reported in the next tick.
    pub events: Vec<WorldEvent>,
    /// Those whom a game has put in other places since the last tick.
    pub relocated: Vec<PersonId>,
}

impl WorldState {
    pub fn new(scene: Arc<Scene>, terrain: Arc<Terrain>, is_present: impl Fn(&Scene, PersonId) -> bool) -> Self {
        let bodies = scene.people.ids().map(|person| Body::new(&scene, &terrain, person, is_present(&scene, person)));
        Self {
            bodies: bodies.collect(),
            crowd: SpatialGrid::new(scene.size_m),
            positions: Vec::new(),
            events: Vec::new(),
            relocated: Vec::new(),
            scene,
            terrain,
        }
    }

    /// The bodies, beside what they can read.
    pub fn split(&mut self, tick: Tick) -> (&mut [Body], Environment<'_>) {
        let Self { scene, terrain, bodies, crowd, positions, .. } = self;
        let user_facing = bodies[scene.user.index()].facing;
        (bodies, Environment { scene, terrain, crowd, positions, user_facing, tick })
    }

    pub fn index_positions(&mut self) {
        self.positions.clear();
        self.positions.extend(self.bodies.iter().map(|body| body.position_m));
        let present = self.scene.people.ids().zip(&self.bodies).filter(|(_, body)| !body.is_absent());
        self.crowd.fill(present.map(|(person, &Body { position_m: at, .. })| ((at, at), (person, at))));
    }

    /// Takes in what the user did with their own body. A walk needs the positions to be indexed.
    pub fn apply(&mut self, stimulus: &Stimulus) {
        let user = self.scene.user;
        match stimulus {
            Stimulus::MoveUser { to } if DVec2::from(*to).is_finite() => {
                let (body, to) = (&mut self.bodies[user.index()], self.terrain.standable_near((*to).into()));
                body.facing = (to - body.position_m).normalize_or(body.facing);
                body.position_m = to;
            }
            Stimulus::WalkUser { to, turn } if DVec2::from(*to).is_finite() && turn.is_finite() => {
                let (bodies, environment) = self.split(0);
                let body = &mut bodies[user.index()];
                body.position_m = environment.walked(user, body.position_m, (*to).into());
                body.facing = heading((turn % 360.0).to_radians());
            }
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
                self.events.push(WorldEvent {
                    event: EventId::TOUCHED,
                    actor: Some(user),
                    target: Some(target),
                    strength: 1.0,
                });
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
        report.events.extend(self.scene.scenario.schedule.iter().filter(|due| due.is_due(report.tick)).map(|due| {
            WorldEvent {
                event: due.event,
                actor: person(&due.actor),
                target: person(&due.target),
                strength: due.strength,
            }
        }));
    }

    /// Takes over the bodies and events of the world before a reload. `adapt` is given each body that is kept, then the
    /// body that the new scene starts that person with, and their old and new id.
    pub fn inherit(&mut self, old: &Self, migration: &Migration<'_>, adapt: impl Fn(&mut Body, &Body, [PersonId; 2])) {
        for (was, now) in migration.people.pairs() {
            let (placed, mut body) = (&mut self.bodies[now.index()], old.bodies[was.index()].clone());
            if let BodyTask::Stand { attend: Some(other), .. }
            | BodyTask::Assigned(_, Some(other))
            | BodyTask::Walk(Walk { target_person: Some(other), .. }) = &mut body.task
            {
                match migration.people.get(*other) {
                    Some(new) => *other = new,
                    None => body.finish(OrderOutcome::Failed(FailureReason::NoTarget)),
                }
            }
            body.home_m = placed.home_m;
            body.places = body.places.iter().filter_map(|&place| migration.places.get(place)).collect();
            adapt(&mut body, placed, [was, now]);
            *placed = body;
        }
        self.relocated.extend(old.relocated.iter().filter_map(|&person| migration.people.get(person)));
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
