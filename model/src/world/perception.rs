use glam::DVec2;
use smallvec::SmallVec;

use super::{Body, Ground};
use crate::exchange::{Field, Percept, Sighting};
use crate::geometry::Shape;
use crate::ids::{Id, PersonId, SenseId};

/// In a dense crowd, a character perceives only the nearest so many.
const MOST_SIGHTINGS: usize = 64;

impl Ground<'_> {
    pub fn perceive(&self, me: PersonId, body: &Body, fields: &[Field], percept: &mut Percept) {
        let here = body.position_m;
        percept.position_m = here;
        percept.is_seated = body.is_seated;
        percept.inside.clear();
        percept.inside.extend(self.terrain.places_at(here));

        let reach_m = fields.iter().map(|field| field.reach_m).fold(0.0, f64::max);
        let mut screens = SmallVec::<[(u32, Shape); 8]>::new();
        for screen in self.terrain.screens_near(here, reach_m) {
            if screens.iter().all(|(index, _)| *index != screen.0) {
                screens.push(screen);
            }
        }
        let unblockable =
            (0..).zip(fields).filter(|(_, field)| field.through_walls).fold(0, |bits, (bit, _)| bits | 1u16 << bit);
        let sightings = &mut percept.sightings;
        sightings.clear();
        self.crowd.near(here, reach_m).for_each(|&(person, there)| {
            if here.distance_squared(there) > reach_m * reach_m || person == me {
                return;
            }
            let mut senses = covering(fields, body.facing, there - here);
            if senses & !unblockable != 0 && screens.iter().any(|(_, wall)| wall.cuts(here, there)) {
                senses &= unblockable;
            }
            // Attention is a part of view.
            if senses >> SenseId::VIEW.0 & 1 == 0 {
                senses &= !(1 << SenseId::ATTENTION.0);
            }
            if senses != 0 {
                sightings.push(Sighting { person, senses });
            }
        });
        if sightings.len() > MOST_SIGHTINGS {
            let rank = |sighting: &Sighting| {
                (here.distance_squared(self.positions[sighting.person.index()]).to_bits(), sighting.person)
            };
            sightings.select_nth_unstable_by_key(MOST_SIGHTINGS, rank);
            sightings.truncate(MOST_SIGHTINGS);
        }
        sightings.sort_unstable_by_key(|sighting| sighting.person);
    }
}

/// A bit for each field that covers what lies at `offset`.
fn covering(fields: &[Field], facing: DVec2, offset: DVec2) -> u16 {
    let (distance, ahead) = (offset.length(), facing.dot(offset));
    let covers = |field: &Field| (distance <= field.reach_m) & (ahead >= (field.half_angle_cos - 1e-12) * distance);
    fields.iter().rev().fold(0, |bits, field| bits << 1 | u16::from(covers(field)))
}
