//! Where everyone stands or sits when a run starts, and after a reload.

use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::heading;
use mien_base::ids::{Id, PersonId};

use super::BuiltInDriver;
use super::agent::{Agent, SeatExit, Task};
use super::crowd::{Crowd, Motion, Stance, TOUCHING_M};
use super::route_walk::RouteWalk;
use crate::protocol::OrderOutcome;
use crate::scene::{Migration, Scene, StartPosition};
use crate::world::body::{Body, BodyTask};
use crate::world::state::WorldState;
use crate::world::terrain::Terrain;

/// Spots are tried along a spiral: each is this far round from the last, and this many times as far out.
const GOLDEN_ANGLE_RAD: f64 = 2.399_963_229_728_653;
const SPIRAL_GROWTH: f64 = 1.03;
const SPIRAL_SPOTS: u32 = 256;
/// Someone who is moved to make room is put at least this far from the others.
const ELBOW_ROOM_M: f64 = TOUCHING_M + 0.1;

impl BuiltInDriver {
    pub fn new(scene: Arc<Scene>, terrain: Arc<Terrain>) -> (Self, WorldState) {
        let mut state = WorldState::new(scene.clone(), terrain.clone(), Scene::starts_present);
        let positions = || state.bodies.iter().map(|body| body.position_m);
        let mut driver = Self {
            agents: scene
                .people
                .ids()
                .zip(positions())
                .map(|(person, at_m)| Agent::new(&scene, person, at_m))
                .collect(),
            crowd: Crowd::new(scene.size_m, positions()),
            next_motions: Vec::new(),
            claims: vec![None; terrain.seats.count()],
            route_walk: RouteWalk::new(scene.walks_route && !scene.scenario.exposure.route.is_empty()),
        };
        // Those who have yet to arrive are given a place too, and choose last, so that nobody's place depends on how
        // many are there.
        let mut order: Vec<_> = scene.people.ids().collect();
        order.sort_by_cached_key(|&id| {
            let person = &scene.people[id];
            let is_standing = !matches!(person.start, StartPosition::Seated(..));
            (id != scene.user, !person.is_placed, is_standing, person.turn.map(|(_, turn)| turn))
        });
        order.iter().for_each(|&person| driver.place(&mut state, person));
        for (person, body) in scene.people.ids().zip(&mut state.bodies).filter(|(_, body)| body.is_absent()) {
            driver.agents[person.index()].vanish(body);
            driver.crowd.remove(person);
        }
        (driver, state)
    }

    /// Seats someone who starts seated. Whoever finds no seat stands.
    fn place(&mut self, state: &mut WorldState, person: PersonId) {
        let (terrain, body) = (&*state.terrain, &mut state.bodies[person.index()]);
        if let StartPosition::Seated(_, on) = state.scene.people[person].start
            && let Some((seat, entrance_m)) = self.claim_seat(terrain, person, body.position_m, on)
        {
            let agent = &mut self.agents[person.index()];
            (agent.seat_exit, agent.home_m) =
                (Some(SeatExit::seat_at_once(terrain, body, seat, entrance_m)), entrance_m);
            self.crowd.put(person, Motion::seated_at(body.position_m));
        } else {
            self.stand_clear(terrain, person, body);
            self.agents[person.index()].home_m = body.position_m;
        }
    }

    fn stand_clear(&mut self, terrain: &Terrain, person: PersonId, body: &mut Body) {
        body.position_m = self.free_spot_near(terrain, person, body.position_m);
        self.crowd.put_suddenly(person, body.position_m);
    }

    /// `spot` if nobody else is there, and otherwise a free spot nearby on the same ground. In a full room it is `spot`.
    pub(super) fn free_spot_near(&self, terrain: &Terrain, person: PersonId, spot: DVec2) -> DVec2 {
        if self.crowd.has_room(person, spot, TOUCHING_M) {
            return spot;
        }
        let (mesh, turn) = (&terrain.mesh, heading(GOLDEN_ANGLE_RAD) * SPIRAL_GROWTH);
        // Each starts the spiral in another direction, or many who share one spot would use it up.
        let first = heading(GOLDEN_ANGLE_RAD * f64::from(person.0)) * ELBOW_ROOM_M / 2.0;
        let offsets = std::iter::successors(Some(first), |offset| Some(offset.rotate(turn)));
        let spots = offsets.take(SPIRAL_SPOTS as usize).map(|offset| spot + offset);
        let Some(region) = mesh.region_at(spot) else { return spot };
        let is_free = |near, room_m| mesh.region_at(near) == Some(region) && self.crowd.has_room(person, near, room_m);
        let in_view = spots.clone().find(|&near| is_free(near, ELBOW_ROOM_M) && mesh.is_clear(spot, near));
        in_view.or_else(|| spots.clone().find(|&near| is_free(near, TOUCHING_M))).unwrap_or(spot)
    }

    /// After a reload, whoever was given another start goes there, and nobody is left inside a new obstacle.
    pub fn migrate(
        &mut self,
        old: &WorldState,
        scene: Arc<Scene>,
        terrain: Arc<Terrain>,
        migration: &Migration<'_>,
    ) -> WorldState {
        let (fresh, mut state) = Self::new(scene.clone(), terrain.clone());
        let before = std::mem::replace(self, fresh);
        let is_same_ground = Arc::ptr_eq(&terrain, &old.terrain);
        let was_moved =
            |was: PersonId, now: PersonId| migration.old.people[was].start != migration.new.people[now].start;
        state.inherit(old, migration, |body, placed, [was, now]| {
            if was_moved(was, now) {
                let agent = &self.agents[now.index()];
                (body.position_m, body.facing) = (agent.footing_m(placed), placed.facing);
            }
        });
        scene.people.ids().for_each(|person| self.crowd.remove(person));
        self.claims.fill(None);
        let mut is_settled = vec![false; state.bodies.len()];
        for (was, now) in migration.people.pairs() {
            let (body, agent) = (&mut state.bodies[now.index()], &mut self.agents[now.index()]);
            *agent = Agent { home_m: agent.home_m, ..before.agents[was.index()].migrated(migration) };
            is_settled[now.index()] = is_same_ground && !was_moved(was, now);
            if !is_settled[now.index()] {
                body.position_m = if was_moved(was, now) { body.position_m } else { agent.footing_m(body) };
                agent.adapt_to(&terrain, body);
            } else if !body.is_absent() {
                self.crowd.put(now, before.crowd.motions[was.index()]);
                agent.seat.into_iter().for_each(|seat| self.claims[seat.index()] = Some(now));
                if matches!(body.task, BodyTask::Nothing) && !matches!(agent.task, Task::Nothing) {
                    self.crowd.wake(now);
                }
            }
            if body.is_absent() {
                self.crowd.motions[now.index()] = Motion::at(body.position_m);
            }
        }
        for (person, body) in
            scene.people.ids().zip(&mut state.bodies).filter(|(id, body)| !is_settled[id.index()] && !body.is_absent())
        {
            self.fit_in(&terrain, person, body);
        }
        let askers = before.route_walk.askers.iter().filter_map(|&asker| migration.people.get(asker)).collect();
        self.route_walk = before.route_walk;
        self.route_walk.askers = askers;
        state
    }

    /// Puts someone who is new, or has been moved, among those who were there.
    fn fit_in(&mut self, terrain: &Terrain, person: PersonId, body: &mut Body) {
        match self.agents[person.index()].seat {
            Some(seat) if self.holder(seat).is_none() => {
                self.claims[seat.index()] = Some(person);
                self.crowd.put(person, Motion::seated_at(body.position_m));
            }
            _ => {
                let agent = &mut self.agents[person.index()];
                body.position_m = agent.footing_m(body);
                agent.adapt_to(terrain, body);
                self.stand_clear(terrain, person, body);
            }
        }
    }
}

impl Motion {
    fn seated_at(position_m: DVec2) -> Self {
        let mut motion = Self::at(position_m);
        motion.stance = Stance::Seated;
        motion
    }
}

impl Agent {
    fn migrated(&self, migration: &Migration<'_>) -> Self {
        let mut agent = self.clone();
        agent.detour = agent.detour.take().and_then(|mut detour| {
            (detour.asker, detour.rank.1) = (migration.people.get(detour.asker)?, migration.people.get(detour.rank.1)?);
            Some(detour)
        });
        agent
    }

    /// The ground has changed under the body, or it was put elsewhere, so its seat and its route no longer hold.
    fn adapt_to(&mut self, terrain: &Terrain, body: &mut Body) {
        if self.seat.is_some() && !matches!(body.task, BodyTask::Nothing) {
            body.finish(OrderOutcome::Done);
        }
        self.leave_seat(body);
        (self.seat_exit, self.detour) = (None, None);
        body.position_m = terrain.standable_near(body.position_m);
        if let Task::Walk(walk) = &mut self.task {
            walk.forget_route();
        }
    }
}
