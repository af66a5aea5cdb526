//! Arriving and leaving. Both happen at a door, out of the user's sight wherever a door allows it.

use glam::DVec2;
use mien_base::ids::{Id, PersonId};

use super::BuiltInDriver;
use super::agent::{Agent, AgentTick, Task};
use super::movement::FADE;
use super::walk::{Arrival, Walk};
use crate::scene::{Departures, Scene};
use crate::world::body::{Body, BodyTask};
use crate::world::state::WorldState;
use crate::world::terrain::Terrain;

/// Nobody comes through a door while someone is this near it, and whoever leaves has reached it.
const DOORWAY_M: f64 = 1.0;

/// The doors that someone at `from` can walk to, and of those the ones that are best hidden from the user.
fn best_doors(scene: &Scene, terrain: &Terrain, from: DVec2, (user_m, facing): (DVec2, DVec2)) -> Vec<DVec2> {
    let region = terrain.mesh.region_at(terrain.standable_near(from));
    let spots = scene.doors_m().into_iter().map(|door| terrain.standable_near(door));
    let mut doors: Vec<_> = spots.filter(|&door| terrain.mesh.region_at(door) == region).collect();
    let secrecy =
        |door: DVec2| if terrain.occluders.hide(user_m, door) { 2 } else { u8::from(facing.dot(door - user_m) < 0.0) };
    let best = doors.iter().map(|&door| secrecy(door)).max();
    doors.retain(|&door| Some(secrecy(door)) == best);
    doors.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
    doors
}

impl BuiltInDriver {
    /// Brings in someone who is to arrive, if a doorway is free.
    pub(super) fn admit(&mut self, state: &mut WorldState, person: PersonId) {
        let (user, home_m) = (&state.bodies[state.scene.user.index()], self.agents[person.index()].home_m);
        let mut doors = best_doors(&state.scene, &state.terrain, home_m, (user.position_m, user.facing));
        // Someone whose place no door leads to can only fade in there.
        doors.extend(doors.is_empty().then_some(home_m));
        if let Some(door) = doors.into_iter().find(|&door| self.crowd.has_room(person, door, DOORWAY_M)) {
            let body = &mut state.bodies[person.index()];
            (body.position_m, body.presence) = (door, FADE);
            body.facing = (home_m - door).normalize_or(body.facing);
            self.crowd.put_suddenly(person, door);
        }
    }

    /// Lets a newcomer fade in at their start, or as near to it as there is room.
    pub fn add(&mut self, state: &mut WorldState, person: PersonId) {
        self.crowd.make_room(person);
        let body = &mut state.bodies[person.index()];
        (body.position_m, body.presence) = (self.free_spot_near(&state.terrain, person, body.position_m), FADE);
        person.put(Agent::new(&state.scene, person, body.position_m), &mut self.agents);
        self.crowd.put_suddenly(person, body.position_m);
    }

    /// Call this before the bodies forget them too.
    pub fn forget(&mut self, state: &mut WorldState, gone: &Departures) {
        gone.people().iter().for_each(|&person| self.crowd.remove(person));
        self.route_walk.askers.retain(|&asker| !gone.has(asker));
        for (person, (agent, body)) in state.scene.people.slots().zip(self.agents.iter_mut().zip(&mut state.bodies)) {
            let was_giving_way =
                agent.detour.take_if(|detour| gone.has(detour.asker) || gone.has(detour.rank.1)).is_some();
            if was_giving_way && let Task::Walk(walk) = &mut agent.task {
                walk.forget_route();
            }
            let was_attending = body.attending().is_some_and(|other| gone.has(other));
            // Only a walk to them has to fail. A line can be finished without its listener.
            if was_attending && !matches!(agent.task, Task::Walk(_)) {
                body.task = BodyTask::Ordered(None);
            }
            if was_giving_way || was_attending {
                self.crowd.wake(person);
            }
        }
    }

    /// Makes everyone else absent at once, with no walk to a door.
    pub fn keep_only(&mut self, state: &mut WorldState, is_wanted: impl Fn(PersonId) -> bool) {
        for person in state.scene.people.ids().filter(|&person| !is_wanted(person)) {
            self.agents[person.index()].vanish(&mut state.bodies[person.index()]);
            self.crowd.remove(person);
        }
    }
}

impl Agent {
    pub fn vanish(&mut self, body: &mut Body) {
        (body.presence, body.task, body.speech, body.question) = (0.0, BodyTask::Nothing, None, None);
        (self.task, self.detour, self.seat_exit) = (Task::Nothing, None, None);
        self.leave_seat(body);
    }
}

impl AgentTick<'_> {
    pub fn walk_out(&self) -> Task {
        let world = self.world;
        let user = (world.crowd.position_m(world.scene.user), world.user_facing);
        match best_doors(world.scene, world.terrain, self.agent.footing_m(self.body), user).first() {
            Some(&door) => Task::Walk(Walk::to(door, DOORWAY_M, Arrival::Vanish)),
            None => Task::Vanish,
        }
    }
}
