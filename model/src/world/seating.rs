//! Seats those who start seated.

use super::body::Body;
use super::terrain::Terrain;
use crate::ids::Id;
use crate::scene::{Scene, Start};

/// Those who have yet to arrive are given a place too, and choose last, so that nobody's place depends on how many
/// are there. Whoever finds none stands.
pub(super) fn seat_crowds(scene: &Scene, terrain: &Terrain, bodies: &mut [Body]) {
    let sitters = scene.people.iter().filter_map(|(id, _, person)| match person.start {
        Start::Seated(_, on) => Some((person.turn.map(|(_, turn)| turn), id, on)),
        _ => None,
    });
    let (mut sitters, mut taken) = (sitters.collect::<Vec<_>>(), vec![false; terrain.seats.len()]);
    sitters.sort_unstable();
    for (_, person, on) in sitters {
        let body = &mut bodies[person.index()];
        let Some(index) = terrain.nearest_seat(body.position_m, on, &taken) else { continue };
        let seat = terrain.seats[index];
        taken[index] = true;
        body.home_m = terrain.on_ground(seat.position_m);
        if !body.is_absent() {
            (body.position_m, body.facing, body.is_seated, body.seat) = (body.home_m, seat.facing, true, Some(index));
        }
    }
}
