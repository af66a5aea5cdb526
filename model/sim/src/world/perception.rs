//! Who perceives whom. Most of a large crowd's time goes here.

use glam::DVec2;
use mien_base::ids::{Id, PersonId, SenseId};
use smallvec::SmallVec;

use super::body::Body;
use super::environment::Environment;
use crate::protocol::{Percept, SenseCone, SensedPerson};

/// In a dense crowd, a character perceives only the nearest so many.
const MAX_SIGHTINGS: usize = 64;

type SensedCandidates = SmallVec<[SensedPerson; MAX_SIGHTINGS]>;

impl Environment<'_> {
    pub fn perceive(&self, me: PersonId, body: &Body, fields: &[SenseCone], percept: &mut Percept) {
        percept.position_m = body.position_m;
        percept.facing = body.facing;
        percept.is_seated = body.is_seated;
        percept.is_absent = body.is_absent();
        percept.inside.clear();
        percept.sightings.clear();
        if percept.is_absent {
            return;
        }
        percept.inside.extend(self.terrain.places_at(body.position_m));
        percept.inside.extend_from_slice(&body.places);
        let Some(widest) = fields.iter().copied().reduce(enclosing) else { return };
        let sightings = &mut SensedCandidates::new();
        self.gather(me, body, widest, sightings);
        self.sift(body, fields, sightings);
        if sightings.len() > MAX_SIGHTINGS {
            let rank = |sighting: &SensedPerson| {
                (body.position_m.distance_squared(self.position_of(*sighting)).to_bits(), sighting.person)
            };
            sightings.select_nth_unstable_by_key(MAX_SIGHTINGS, rank);
            sightings.truncate(MAX_SIGHTINGS);
        }
        sightings.sort_unstable_by_key(|sighting| sighting.person);
        percept.sightings.extend_from_slice(sightings);
    }

    fn position_of(&self, sighting: SensedPerson) -> DVec2 {
        self.positions[sighting.person.index()]
    }

    /// Adds everyone in `field`, with no senses yet.
    fn gather(&self, me: PersonId, body: &Body, field: SenseCone, sightings: &mut SensedCandidates) {
        for row in self.crowd.rows_within((body.position_m - field.reach_m, body.position_m + field.reach_m)) {
            let mut kept = sightings.len();
            sightings.extend(row.iter().map(|_| SensedPerson { person: me, senses: 0 }));
            let slots = sightings.as_mut_slice();
            // Writing each and then perhaps counting it avoids a branch that no processor can predict.
            for &(person, there) in row {
                slots[kept].person = person;
                kept += usize::from(covers(field, body.facing, there - body.position_m) & (person != me));
            }
            sightings.truncate(kept);
        }
    }

    /// Works out which senses perceive each, and leaves out those whom none does.
    fn sift(&self, body: &Body, fields: &[SenseCone], sightings: &mut SensedCandidates) {
        let here = body.position_m;
        let spots = sightings.iter().map(|&sighting| self.position_of(sighting));
        let bounds = spots.fold((here, here), |(low, high), there| (low.min(there), high.max(there)));
        let occluders = self.terrain.occluders.within(bounds);
        let unblockable = bits(fields, |field| field.through_walls);
        sightings.retain_mut(|sighting| {
            let there = self.position_of(*sighting);
            let mut senses = bits(fields, |field| covers(field, body.facing, there - here));
            if senses & !unblockable != 0 && occluders.iter().any(|occluder| occluder.hides(here, there)) {
                senses &= unblockable;
            }
            // Attention is a part of view.
            if senses >> SenseId::VIEW.0 & 1 == 0 {
                senses &= !(1 << SenseId::ATTENTION.0);
            }
            sighting.senses = senses;
            senses != 0
        });
    }
}

fn enclosing(a: SenseCone, b: SenseCone) -> SenseCone {
    SenseCone { reach_m: a.reach_m.max(b.reach_m), half_angle_cos: a.half_angle_cos.min(b.half_angle_cos), ..a }
}

fn covers(field: SenseCone, facing: DVec2, offset: DVec2) -> bool {
    // Comparing squares that keep their sign saves a square root.
    let squared = |value: f64| value * value.abs();
    let distance_squared = offset.length_squared();
    (distance_squared <= squared(field.reach_m))
        & (squared(facing.dot(offset)) >= squared(field.half_angle_cos - 1e-12) * distance_squared)
}

/// A bit for each field that passes.
fn bits(fields: &[SenseCone], passes: impl Fn(SenseCone) -> bool) -> u16 {
    fields.iter().rev().fold(0, |bits, &field| bits << 1 | u16::from(passes(field)))
}
