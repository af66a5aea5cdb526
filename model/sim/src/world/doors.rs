//! Arriving and leaving. Both happen at a door, out of the user's sight wherever a door allows it.

use glam::DVec2;
use mien_base::ids::Id;

use super::body::{Body, BodyTask, FADE};
use super::environment::Environment;
use super::state::WorldState;
use super::terrain::Terrain;
use super::walk::Walk;
use crate::protocol::Intent;
use crate::scene::Scene;

/// Nobody comes through a door while someone is this near it, and whoever leaves has reached it.
const DOORWAY_M: f64 = 1.0;

/// The doors that someone at `from` can walk to, and of those the ones that are best hidden from the user.
fn best_doors(scene: &Scene, terrain: &Terrain, from: DVec2, (user_m, facing): (DVec2, DVec2)) -> Vec<DVec2> {
    let region = terrain.region_at(terrain.standable_near(from));
    let spots = scene.doors_m().into_iter().map(|door| terrain.standable_near(door));
    let mut doors: Vec<_> = spots.filter(|&door| terrain.region_at(door) == region).collect();
    let secrecy =
        |door: DVec2| if terrain.occluders.hide(user_m, door) { 2 } else { u8::from(facing.dot(door - user_m) < 0.0) };
    let best = doors.iter().map(|&door| secrecy(door)).max();
    doors.retain(|&door| Some(secrecy(door)) == best);
    doors.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
    doors
}

/// Brings in those who are to arrive. One at a time, in the order of names, since a doorway holds one.
pub(super) fn admit(state: &mut WorldState, intents: &[Intent]) {
    let user = &state.bodies[state.scene.user.index()];
    let (user, mut taken) = ((user.position_m, user.facing), Vec::new());
    for (body, _) in state.bodies.iter_mut().zip(intents).filter(|(body, intent)| intent.wants_in && body.is_absent()) {
        let mut doors = best_doors(&state.scene, &state.terrain, body.home_m, user);
        // Someone whose place no door leads to can only fade in there.
        doors.extend(doors.is_empty().then_some(body.home_m));
        let is_free = |door: &DVec2| {
            !taken.contains(door)
                && state.crowd.near(*door, DOORWAY_M).all(|(_, there)| there.distance(*door) > DOORWAY_M)
        };
        if let Some(door) = doors.into_iter().find(is_free) {
            (body.position_m, body.presence) = (door, FADE);
            body.facing = (body.home_m - door).normalize_or(body.facing);
            taken.push(door);
        }
    }
}

impl Body {
    pub(super) fn vanish(&mut self) {
        (self.presence, self.task, self.speech, self.question) = (0.0, BodyTask::Nothing, None, None);
        self.leave_seat();
    }

    pub(super) fn remedy(&self, environment: &Environment<'_>) -> BodyTask {
        let user = (environment.positions[environment.scene.user.index()], environment.user_facing);
        match best_doors(environment.scene, environment.terrain, self.position_m, user).first() {
            Some(&door) => BodyTask::Walk(Walk { then_vanish: true, ..Walk::to(door, DOORWAY_M) }),
            None => BodyTask::Vanish,
        }
    }
}
