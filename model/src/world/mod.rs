//! The built-in stage: bodies on a ground. It carries out the minds' intents and reports what each perceives.

mod body;
mod buckets;
mod doors;
mod hosted;
mod orders;
mod perception;
mod route;
mod screens;
mod seating;
mod steering;
mod terrain;
mod tour;
mod walk;

use std::sync::Arc;

use body::Task;
pub use body::{Body, Question};
use buckets::Buckets;
use glam::DVec2;
use terrain::Terrain;
use tour::Tour;

use crate::exchange::{Action, FailureReason, Happening, Intent, Outcome, Percept, Report, Stimulus, USUAL_SIGHTINGS};
use crate::geometry::heading;
use crate::ids::{EventId, Id, PersonId};
use crate::parallel::for_each;
use crate::scene::{Migration, Scene};
use crate::time::Tick;

#[derive(Clone, Debug)]
pub struct World {
    scene: Arc<Scene>,
    terrain: Arc<Terrain>,
    bodies: Vec<Body>,
    /// Everyone's position when the tick began, by area and by person.
    crowd: Buckets<(PersonId, DVec2)>,
    positions: Vec<DVec2>,
    /// To be reported in the next tick.
    events: Vec<Happening>,
    tour: Tour,
    /// What a game's sense filter refuses in the next tick.
    hidden: Vec<(u32, u32, u16)>,
}

/// What a body can read while it moves.
struct Ground<'a> {
    scene: &'a Scene,
    terrain: &'a Terrain,
    crowd: &'a Buckets<(PersonId, DVec2)>,
    positions: &'a [DVec2],
    user_facing: DVec2,
    tick: Tick,
}

impl World {
    pub fn new(scene: Arc<Scene>) -> Self {
        let terrain = Arc::new(Terrain::new(scene.size_m, scene.areas.clone()));
        Self::on(scene, terrain)
    }

    fn on(scene: Arc<Scene>, terrain: Arc<Terrain>) -> Self {
        let mut bodies: Vec<_> = scene.people.ids().map(|person| Body::new(&scene, &terrain, person)).collect();
        seating::seat_crowds(&scene, &terrain, &mut bodies);
        let tour = Tour::new(scene.walks_route && !scene.scenario.exposure.route.is_empty());
        Self {
            crowd: Buckets::new(scene.size_m),
            tour,
            positions: Vec::new(),
            events: Vec::new(),
            hidden: Vec::new(),
            scene,
            terrain,
            bodies,
        }
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Whether someone is in the scene.
    pub fn has(&self, person: PersonId) -> bool {
        !self.bodies[person.index()].is_absent()
    }

    pub fn is_on_route(&self) -> bool {
        self.tour.is_walking
    }

    /// Takes in what the user did.
    pub fn apply(&mut self, stimulus: &Stimulus) {
        let user = self.scene.user;
        self.tour.is_walking &= !matches!(stimulus, Stimulus::MoveUser { .. } | Stimulus::WalkUser { .. });
        match stimulus {
            Stimulus::Game(news) if self.scene.is_hosted => _ = self.hear(news),
            Stimulus::FollowRoute { is_walking } => {
                self.tour.is_walking = *is_walking && !self.scene.scenario.exposure.route.is_empty();
            }
            Stimulus::MoveUser { to } if DVec2::from(*to).is_finite() => {
                let (body, to) = (&mut self.bodies[user.index()], self.terrain.standable_near((*to).into()));
                body.facing = (to - body.position_m).normalize_or(body.facing);
                body.position_m = to;
            }
            Stimulus::WalkUser { to, turn } if DVec2::from(*to).is_finite() && turn.is_finite() => {
                self.index_positions();
                let (scene, terrain, crowd, positions) = (&*self.scene, &*self.terrain, &self.crowd, &*self.positions);
                let ground = Ground { scene, terrain, crowd, positions, user_facing: DVec2::X, tick: 0 };
                self.bodies[user.index()].position_m = ground.walked(user, positions[user.index()], (*to).into());
                self.bodies[user.index()].facing = heading((turn % 360.0).to_radians());
            }
            Stimulus::Touch { character } => {
                let Some(target) = self.scene.people.id(character).filter(|&target| target != user && self.has(target))
                else {
                    return;
                };
                let toward = self.bodies[target.index()].position_m;
                let body = &mut self.bodies[user.index()];
                body.facing = (toward - body.position_m).normalize_or(body.facing);
                self.events.push(Happening {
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
                    body.finish(Outcome::Answered(*choice));
                }
            }
            _ => {}
        }
    }

    /// Fills in `report` for its tick. `intents` are the latest, which say how far each sense reaches.
    pub fn report(&mut self, intents: &[Intent], report: &mut Report) {
        report.events.clear();
        report.events.append(&mut self.events);
        let person = |name: &Option<_>| name.as_deref().and_then(|name| self.scene.people.id(name));
        report.events.extend(self.scene.scenario.schedule.iter().filter(|due| due.is_due(report.tick)).map(|due| {
            Happening {
                event: due.event,
                actor: person(&due.actor),
                target: person(&due.target),
                strength: due.strength,
            }
        }));
        self.observe(intents, report);
        Self::hide(&std::mem::take(&mut self.hidden), report);
        for (body, percept) in self.bodies.iter_mut().zip(&mut report.percepts) {
            percept.outcome = body.outcome.take();
        }
    }

    /// Fills in where everyone is and whom they perceive. It changes nothing that a run depends on.
    pub(crate) fn observe(&mut self, intents: &[Intent], report: &mut Report) {
        self.index_positions();
        // Given their room together, the lists lie side by side in memory, in the order in which they are read.
        let blank = || Percept { sightings: Vec::with_capacity(USUAL_SIGHTINGS), ..Percept::default() };
        report.percepts.resize_with(self.bodies.len(), blank);
        let ground = Ground {
            scene: &self.scene,
            terrain: &self.terrain,
            crowd: &self.crowd,
            positions: &self.positions,
            user_facing: self.bodies[self.scene.user.index()].facing,
            tick: report.tick,
        };
        for_each(&mut report.percepts, |index, percept| {
            ground.perceive(PersonId::new(index), &self.bodies[index], &intents[index].fields, percept);
        });
    }

    fn index_positions(&mut self) {
        self.positions.clear();
        self.positions.extend(self.bodies.iter().map(|body| body.position_m));
        let present = self.scene.people.ids().zip(&self.bodies).filter(|(_, body)| !body.is_absent());
        if self.scene.is_hosted {
            self.crowd =
                Buckets::around(self.bodies.iter().filter(|body| !body.is_absent()).map(|body| body.position_m));
        }
        self.crowd.fill(present.map(|(person, &Body { position_m: at, .. })| ((at, at), (person, at))));
    }

    /// Carries out one tick's intents.
    pub fn advance(&mut self, tick: Tick, intents: &[Intent]) {
        self.events.extend(intents.iter().flat_map(|intent| &intent.emitted));
        if self.scene.is_hosted {
            return self.assign(tick, intents);
        }
        self.claim_seats(intents);
        let ground = Ground {
            scene: &self.scene,
            terrain: &self.terrain,
            crowd: &self.crowd,
            positions: &self.positions,
            user_facing: self.bodies[self.scene.user.index()].facing,
            tick,
        };
        self.tour.advance(&mut self.bodies, &ground);
        for_each(&mut self.bodies, |index, body| {
            if body.is_absent() || index == self.scene.user.index() {
                return;
            }
            if let Some(order) = &intents[index].order {
                body.obey(&order.action, intents[index].gait, &ground);
            }
            body.advance(PersonId::new(index), &intents[index], &ground);
        });
        self.admit(intents);
    }

    /// One at a time, in the order of names, since two may want the same seat.
    fn claim_seats(&mut self, intents: &[Intent]) {
        let mut taken: Option<Vec<bool>> = None;
        for (index, intent) in intents.iter().enumerate() {
            let Some(Action::Sit { on, .. }) = intent.order.as_ref().map(|order| &order.action) else { continue };
            let taken = taken.get_or_insert_with(|| {
                let mut taken = vec![false; self.terrain.seats.len()];
                self.bodies.iter().filter_map(|body| body.seat).for_each(|seat| taken[seat] = true);
                taken
            });
            let body = &mut self.bodies[index];
            body.seat.into_iter().for_each(|seat| taken[seat] = false);
            body.seat = self.terrain.nearest_seat(body.position_m, *on, taken);
            body.seat.into_iter().for_each(|seat| taken[seat] = true);
        }
    }

    /// `scene` is the migration's new one.
    pub fn migrate(&mut self, scene: Arc<Scene>, migration: &Migration<'_>) {
        let is_same_ground = (scene.size_m, &scene.areas) == (self.scene.size_m, &self.scene.areas);
        let mut fresh = if is_same_ground { Self::on(scene, self.terrain.clone()) } else { Self::new(scene) };
        for (old, new) in migration.people.pairs() {
            let (placed, mut body) = (&mut fresh.bodies[new.index()], self.bodies[old.index()].clone());
            if let Task::Stand { attend: Some(other), .. }
            | Task::Assigned(_, Some(other))
            | Task::Walk(walk::Walk { quarry: Some(other), .. }) = &mut body.task
            {
                match migration.people.get(*other) {
                    Some(new) => *other = new,
                    None => body.finish(Outcome::Failed(FailureReason::NoTarget)),
                }
            }
            body.home_m = placed.home_m;
            body.places = body.places.iter().filter_map(|&place| migration.places.get(place)).collect();
            if migration.new.is_hosted {
                *placed = body;
                continue;
            }
            let was_moved = migration.old.people[old].start != migration.new.people[new].start;
            if was_moved {
                (body.position_m, body.facing) = (placed.position_m, placed.facing);
            }
            if was_moved || !is_same_ground {
                body.adapt_to(&fresh.terrain);
            }
            *placed = body;
        }
        let person = |person: Option<PersonId>| person.map_or(Some(None), |old| migration.people.get(old).map(Some));
        fresh.events.extend(self.events.iter().filter_map(|old| {
            Some(Happening {
                event: migration.events.get(old.event)?,
                actor: person(old.actor)?,
                target: person(old.target)?,
                ..*old
            })
        }));
        fresh.tour = self.tour;
        *self = fresh;
    }
}
