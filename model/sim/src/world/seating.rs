//! Who gets which seat.

use mien_base::ids::Id;

use super::body::Body;
use super::terrain::Terrain;
use crate::protocol::{BodyAction, Intent};
use crate::scene::{Scene, StartPosition};

/// Those who have yet to arrive are given a place too, and choose last, so that nobody's place depends on how many
/// are there. Whoever finds none stands.
pub(super) fn seat_crowds(scene: &Scene, terrain: &Terrain, bodies: &mut [Body]) {
    let sitters = scene.people.iter().filter_map(|(id, _, person)| match person.start {
        StartPosition::Seated(_, on) => Some((person.turn.map(|(_, turn)| turn), id, on)),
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

/// Reserves a seat for each new order to sit. One at a time, in the order of names, since two may want the same seat.
pub(super) fn claim_seats(terrain: &Terrain, bodies: &mut [Body], intents: &[Intent]) {
    let mut taken: Option<Vec<bool>> = None;
    for (index, intent) in intents.iter().enumerate() {
        let Some(BodyAction::Sit { on, .. }) = intent.order.as_ref().map(|order| &order.action) else { continue };
        let taken = taken.get_or_insert_with(|| {
            let mut taken = vec![false; terrain.seats.len()];
            bodies.iter().filter_map(|body| body.seat).for_each(|seat| taken[seat] = true);
            taken
        });
        let body = &mut bodies[index];
        body.seat.into_iter().for_each(|seat| taken[seat] = false);
        body.seat = terrain.nearest_seat(body.position_m, *on, taken);
        body.seat.into_iter().for_each(|seat| taken[seat] = true);
    }
}
